#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace mgmoments::io {

struct TableRow {
  std::size_t line = 0;  ///< in the file, from 1
  std::vector<std::string> fields;
};

/// The rows of a small table, such as `label,group`, separated by commas, semicolons, tabs, bars
/// or spaces. Fields are unquoted or trimmed. Comments, empty rows, a title and empty trailing
/// fields are dropped; a header, if there is one, is the first row. Throws InputError.
std::vector<TableRow> read_table(const std::filesystem::path& path);

}  // namespace mgmoments::io
