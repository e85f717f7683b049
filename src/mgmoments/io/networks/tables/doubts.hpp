#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/io/networks/listing.hpp"
#include "mgmoments/io/text/table_reader.hpp"

// Other readings that a table's values allow, for which it is refused as an edge list.
namespace mgmoments::io {

/// Whether some multigraph has these degrees.
bool could_be_degrees(const std::vector<double>& values);

/// Whether two columns could hold a node and its degree.
bool could_be_labelled_degrees(const TableReader& table);

/// Whether two or three columns could be those of a matrix. If it `is_bipartite`, any few rows can.
bool could_be_incidence(const TableReader& table, bool is_bipartite);

/// Whether the three columns from `first` on could be a time and two nodes.
bool could_be_time_first(std::span<const TableRow> rows, std::size_t first);

/// Whether the last of those three could hold times rather than weights.
bool could_be_times(std::span<const TableRow> rows, std::size_t first);

/// Whether the rows name every pair of four nodes or more, and none twice in one direction.
bool lists_all_pairs(const TableReader& table, std::size_t source, std::size_t target);

/// Whether a cell such as "Bob; Cy" is a list of nodes that have rows of their own.
bool has_lists_in_cells(const TableReader& table);

/// The items of such a cell.
std::vector<std::string_view> items_of(std::string_view cell);

/// Whether the first row could be the numbers that pandas gives to columns without names.
bool could_be_numbered_header(const TableReader& table);

/// Throws InputError if the first row, whose `count` labels are the first nodes, could be a header:
/// no other row has any of them.
void require_joined_first_row(TableReader& table, const TableRow& first, std::size_t count,
                              const Listing& listing);

[[noreturn]] void refuse_first_row(TableReader& table, const TableRow& first,
                                   std::string_view reading);

}  // namespace mgmoments::io
