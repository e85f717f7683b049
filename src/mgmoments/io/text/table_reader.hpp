#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/io/text/fields.hpp"
#include "mgmoments/io/text/input.hpp"

namespace mgmoments::io {

struct TableRow {
  std::size_t line = 0;  ///< in the file, from 1
  std::vector<std::string> fields;
  std::size_t written_width = 0;  ///< with the empty trailing fields

  /// Empty past the end.
  std::string_view operator[](std::size_t column) const {
    return column < fields.size() ? fields[column] : std::string_view();
  }
};

/// The rows of a small table, such as `label,group`, separated by commas, semicolons, tabs, bars
/// or spaces. Fields are unquoted or trimmed. Comments, empty rows, a title and empty trailing
/// fields are dropped; a header, if there is one, is the first row. Throws InputError.
std::vector<TableRow> read_table(const std::filesystem::path& path);

/// What to leave out of a table, beside its comments and empty rows.
struct TableTidying {
  bool titles = true;
  bool empty_columns = true;
  bool is_ragged = false;
  char delimiter = 0;  ///< where the format fixes it
};

/// Streams the rows that read_table gives. It reads a sample ahead, so that the caller can work
/// out what the table holds before taking its first row.
class TableReader {
 public:
  explicit TableReader(TextInput& input, TableTidying tidying = {});

  TextInput& input() { return input_; }
  const Dialect& dialect() const { return splitter_.dialect(); }
  /// The comments above the first row that is no title, without their marks.
  const std::vector<std::string>& comments() const { return comments_; }
  /// Clauses on the titles, and the comments among the rows, that have been skipped so far.
  std::string remarks() const;
  std::size_t title_rows() const { return title_rows_; }

  /// The first of the rows that are left.
  std::span<const TableRow> sample() const { return std::span(sample_).subspan(next_sample_); }
  bool sample_is_whole() const { return sample_is_whole_; }
  /// The commonest number of fields in the sample.
  std::size_t width() const { return width_; }
  /// Whether most of a column's values in the sample, past any heading, are numbers.
  bool is_numeric(std::size_t column) const { return column < numeric_.size() && numeric_[column]; }
  /// Whether the row has words, and no number, in the numeric columns.
  bool is_heading(const TableRow& row) const;
  /// Whether the sample's row `index` starts with a field that starts a later row too.
  bool recurs(std::size_t index) const;
  /// The values of a column in the sample.
  std::set<std::string_view> distinct(std::size_t column, std::size_t first_row = 0) const;
  /// Drops rows from the front of the sample.
  void skip_titles(std::size_t rows);

  /// Moves to the next row, and makes errors name its line. False at the end.
  bool next();
  const std::vector<std::string_view>& fields() { return splitter_.fields(); }
  /// The row's fields with the empty trailing ones.
  std::size_t written_width() const { return written_width_; }

 private:
  bool read_row();
  void split_row(std::string_view line);
  void pass_comment(std::string_view comment);
  void require_plain_comment(const TableRow& comment, std::size_t width);
  void find_empty_columns();
  void survey_columns();
  bool starts_with_title() const;

  TextInput& input_;
  FieldSplitter splitter_;
  std::string joined_lines_;
  TableRow last_comment_;  ///< above the first row, if it may be a row itself
  std::vector<std::string> comments_;
  std::vector<std::size_t> comment_lines_;
  std::vector<TableRow> sample_;
  std::vector<bool> numeric_;
  std::vector<bool> is_empty_column_;
  std::size_t next_sample_ = 0;
  std::size_t title_rows_ = 0;
  std::size_t inner_comments_ = 0;
  std::size_t width_ = 0;
  std::size_t written_width_ = 0;
  bool sample_is_whole_ = false;
};

}  // namespace mgmoments::io
