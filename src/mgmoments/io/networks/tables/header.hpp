#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mgmoments/io/text/table_reader.hpp"

namespace mgmoments::io {

using ColumnNames = std::span<const std::string>;

/// The two columns whose names pair up, as source and target do, or actor1 and actor2.
struct EndColumns {
  std::size_t source = 0;
  std::size_t target = 1;
  bool certain = false;  ///< no nodes would be called so
  bool unique = true;    ///< no other names pair up as well
};

std::optional<EndColumns> find_ends(ColumnNames names);

std::optional<std::size_t> find_degree_column(ColumnNames names);

/// Whether two columns are named for two kinds of node, as userId and movieId are.
bool name_two_modes(std::string_view source, std::string_view target);

/// Whether a spreadsheet, R or pandas labels a total so.
bool is_total_name(std::string_view name);

/// Names that say nothing, such as V1, V2, V3.
bool are_default_names(ColumnNames names);

/// Skips whatever stands above a header that names the ends of edges, or degrees.
void skip_to_header(TableReader& table);

/// Whether the first row leaves a column of row names unheaded, as R and pandas do.
bool heads_row_names(const TableReader& table);

/// Whether the first row of an edge list is a header.
bool has_header_row(const TableReader& table);

/// The names in a last comment such as "# source, target, weight" or "# node degree".
std::optional<std::vector<std::string>> commented_header(const TableReader& table);

/// "sym", "asym" or "bip", from the first line of a KONECT file.
std::optional<std::string> konect_kind(const TableReader& table);

}  // namespace mgmoments::io
