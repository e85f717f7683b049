#include "mgmoments/io/tables/csv_writer.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <ostream>

namespace mgmoments::io {
namespace {

/// A sign and then nothing that a spreadsheet could call or compute: "-", "+7", "-1.5e-3".
bool is_signed_literal(std::string_view text) {
  const auto skip = [&text](std::string_view characters, std::size_t most) {
    const std::size_t count = std::min({text.find_first_not_of(characters), text.size(), most});
    text.remove_prefix(count);
    return count > 0;
  };
  if (!skip("+-", 1)) return false;
  if (skip("0123456789.", text.size()) && skip("eE", 1)) {
    skip("+-", 1);
    if (!skip("0123456789", text.size())) return false;
  }
  return text.empty();
}

bool is_formula(std::string_view text) {
  // Spreadsheets may trim blanks. Passing over apostrophes too keeps '=x apart from a guarded =x.
  const std::size_t start = text.find_first_not_of(" \t\r\n'");
  return start != std::string_view::npos &&
         std::string_view("=+-@").find(text[start]) != std::string_view::npos &&
         !is_signed_literal(text.substr(start));
}

}  // namespace

std::string spreadsheet_safe(std::string_view text) {
  return (is_formula(text) ? "'" : "") + std::string(text);
}

void remove_spreadsheet_guards(std::vector<std::string>& labels) {
  std::vector<std::string*> guarded;
  for (std::string& label : labels) {
    if (!is_formula(label)) continue;
    if (!label.starts_with('\'')) return;
    guarded.push_back(&label);
  }
  for (std::string* label : guarded) label->erase(0, 1);
}

std::string csv_text(std::string_view text) {
  std::string safe = spreadsheet_safe(text);
  // Beyond RFC 4180: other programs' separators and comment marks, and blanks they would trim.
  const bool plain = safe.find_first_of(",\"\r\n\t;#") == std::string::npos &&
                     !safe.starts_with(' ') && !safe.ends_with(' ');
  if (plain) return safe;
  std::string quoted = "\"";
  for (const char character : safe) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

std::string csv_number(double value) {
  // The spellings that R, pandas, NumPy and Julia all read.
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "Inf" : "-Inf";
  return fmt::format(FMT_COMPILE("{}"), value);
}

CsvWriter& CsvWriter::text(std::string_view text) {
  return verbatim(csv_text(text));
}

CsvWriter& CsvWriter::number(double value) {
  return verbatim(csv_number(value));
}

void CsvWriter::end_row() {
  if (!row_.empty()) row_.pop_back();
  row_.push_back('\n');
  stream_.write(row_.data(), std::ssize(row_));
  row_.clear();
}

void CsvWriter::header(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) text(name);
  end_row();
}

}  // namespace mgmoments::io
