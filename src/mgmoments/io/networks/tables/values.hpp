#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "mgmoments/io/text/table_reader.hpp"

// What the values of unnamed columns suggest. They never decide which column is an end or a weight.
namespace mgmoments::io {

/// Whether no two rows start alike, at column `first`.
bool has_distinct_starts(std::span<const TableRow> rows, std::size_t first = 0);

/// Whether some multigraph has these degrees.
bool could_be_degrees(std::span<const std::string> values);

/// Whether two columns could hold a node and its degree.
bool could_be_labelled_degrees(const TableReader& table);

/// Whether the three columns from `first` on could be a time and two nodes.
bool could_be_time_first(std::span<const TableRow> rows, std::size_t first);

/// Whether the last of those three could hold times rather than weights.
bool could_be_times(std::span<const TableRow> rows, std::size_t first);

/// Whether the last of those three holds names that the other two hold too.
bool third_column_holds_nodes(std::span<const TableRow> rows, std::size_t first);

/// Whether a first row of 0,1 could be the header that pandas writes: as an edge, it alone is
/// listed twice.
bool could_be_column_numbers(const TableReader& table);

/// Whether one column writes the nodes as 7 and the other as 7.0, as pandas does after an NA.
bool differ_by_decimal_point(std::span<const TableRow> rows, std::size_t source,
                             std::size_t target);

}  // namespace mgmoments::io
