#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "mgmoments/io/text/table_reader.hpp"

// Other readings that a table's values allow. These only ever lead to a refusal.
namespace mgmoments::io {

std::size_t count_distinct(std::span<const TableRow> rows, std::size_t column);

/// Whether some multigraph has these degrees.
bool could_be_degrees(std::span<const std::string> values);

/// Whether two columns could hold a node and its degree.
bool could_be_labelled_degrees(const TableReader& table);

/// Whether two or three columns could be those of a matrix.
bool could_be_incidence(const TableReader& table);

/// Whether the three columns from `first` on could be a time and two nodes.
bool could_be_time_first(std::span<const TableRow> rows, std::size_t first);

/// Whether the last of those three could hold times rather than weights.
bool could_be_times(std::span<const TableRow> rows, std::size_t first);

}  // namespace mgmoments::io
