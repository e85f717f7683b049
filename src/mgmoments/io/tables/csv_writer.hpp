#pragma once

#include <concepts>
#include <initializer_list>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace mgmoments::io {

/// `text`, with an apostrophe in front if a spreadsheet would run it as a formula. Numbers such as
/// -1.5 stay as they are, and different texts stay different.
std::string spreadsheet_safe(std::string_view text);
/// Undoes that for the labels of one table. If any is a bare formula, nothing guarded the table,
/// and its apostrophes stay. So different labels stay different.
void remove_spreadsheet_guards(std::vector<std::string>& labels);

/// One field as it stands in a file, for writers that repeat it many times.
std::string csv_text(std::string_view text);
std::string csv_number(double value);

/// RFC 4180 rows with "\n" line ends: `csv.text(label).number(0.5).integer(3).end_row()`.
class CsvWriter {
 public:
  explicit CsvWriter(std::ostream& stream) : stream_(stream) {}

  CsvWriter& text(std::string_view text);
  /// The shortest text that reads back as the same double; NaN, Inf or -Inf otherwise.
  CsvWriter& number(double value);
  CsvWriter& integer(std::integral auto value) { return verbatim(std::to_string(value)); }
  /// A field made by csv_text() or csv_number().
  CsvWriter& verbatim(std::string_view field) {
    row_.append(field).push_back(',');
    return *this;
  }
  /// Hands the row to the stream.
  void end_row();

  void header(std::initializer_list<std::string_view> names);

 private:
  std::ostream& stream_;
  std::string row_;
};

}  // namespace mgmoments::io
