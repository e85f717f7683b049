#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mgmoments::cli {

/// `text` with its control characters spelled out, so that it cannot steer a terminal.
std::string printable(std::string_view text);

/// Three significant digits in the unit that suits: "412 us", "1.20 s", "3.50 h".
std::string seconds_text(double seconds);

/// A ratio to three significant digits: "25.5%", "0.134%".
std::string percent_text(double ratio);

/// Columns of UTF-8 text, aligned by display width. Every cell goes through printable().
class TextTable {
 public:
  /// `alignments` has '<' or '>' for each column. With no `header`, none is printed.
  explicit TextTable(std::string alignments, const std::vector<std::string>& header = {});

  /// A short row leaves its last columns blank.
  void add_row(const std::vector<std::string>& cells);

  /// Every line starts with `indent` and ends with a newline.
  std::string text(std::string_view indent = "") const;

 private:
  std::string alignments_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace mgmoments::cli
