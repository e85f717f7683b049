#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "mgmoments/io/text/table_reader.hpp"

// What the values of unnamed columns suggest. These only ever lead to a refusal, never to a guess.
namespace mgmoments::io {

/// Whether no two rows start alike.
bool has_distinct_starts(std::span<const TableRow> rows);

/// Whether some multigraph has these degrees.
bool could_be_degrees(std::span<const std::string> values);

/// Whether two columns could hold a node and its degree.
bool could_be_labelled_degrees(const TableReader& table);

/// Whether the three columns from `first` on could be a time and two nodes.
bool could_be_time_first(std::span<const TableRow> rows, std::size_t first);

/// Whether a column could hold times rather than weights.
bool could_be_times(std::span<const TableRow> rows, std::size_t column);

/// Whether one column writes the nodes as 7 and the other as 7.0, as pandas does after an NA.
bool differ_by_decimal_point(std::span<const TableRow> rows, std::size_t source,
                             std::size_t target);

}  // namespace mgmoments::io
