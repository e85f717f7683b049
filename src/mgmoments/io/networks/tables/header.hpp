#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mgmoments/io/networks/listing.hpp"
#include "mgmoments/io/text/table_reader.hpp"

namespace mgmoments::io {

using ColumnNames = std::span<const std::string>;

/// The two columns whose names pair up, as source and target do, or actor1 and actor2.
struct EndColumns {
  std::size_t source = 0;
  std::size_t target = 1;
  bool certain = false;  ///< no nodes would be called so
};

/// Every such pair, from the left.
std::vector<EndColumns> find_end_pairs(ColumnNames names);

/// The first that is certain, or else the first.
std::optional<EndColumns> find_ends(ColumnNames names);

/// The first name that is one of the `words`, once folded.
std::optional<std::size_t> find_named(ColumnNames names, std::string_view words);
std::optional<std::size_t> find_degree_column(ColumnNames names);

/// Whether a spreadsheet, R or pandas labels a total so.
bool is_total_name(std::string_view name);

/// A label without the number or the single letter that ends it.
std::string label_family(std::string_view label);

/// Names that say nothing, such as V1, V2, V3.
bool are_default_names(ColumnNames names);

/// Users and items are both numbered from 1, so only the names of two numeric `ends` can show that
/// they differ in kind.
std::optional<Sides> named_sides(ColumnNames names, const SideNodes& ends);

/// Skips whatever stands above a header that names the ends of edges, or degrees.
void skip_to_header(TableReader& table);

/// Whether the first row leaves a column of row names unheaded, as R and pandas do.
bool heads_row_names(const TableReader& table);

/// Whether the first row of an edge list is a header.
bool has_header_row(const TableReader& table);

/// The names in a last comment such as "# source, target, weight" or "# node degree".
std::optional<std::vector<std::string>> commented_header(const TableReader& table);

/// Throws InputError if the first row, whose `count` labels are the first nodes, could be a header:
/// no other row has any of them.
void require_joined_first_row(TableReader& table, const TableRow& first, std::size_t count,
                              const Listing& listing);

[[noreturn]] void refuse_first_row(TableReader& table, const TableRow& first,
                                   std::string_view reading);

}  // namespace mgmoments::io
