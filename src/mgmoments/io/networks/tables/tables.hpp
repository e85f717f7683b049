#pragma once

#include <string_view>

#include "mgmoments/io/networks/listing.hpp"
#include "mgmoments/io/networks/options.hpp"
#include "mgmoments/io/text/table_reader.hpp"

namespace mgmoments::io {

/// Whether a table holds degrees, edges or a matrix. Throws InputError if it could be two.
NetworkFormat classify_table(TableReader& table, const ReadOptions& options);

Listing read_degree_list(TableReader& table, const ReadOptions& options);
Listing read_edge_list(TableReader& table, const ReadOptions& options);
Listing read_adjacency_matrix(TableReader& table, const ReadOptions& options);

/// A number in a table, which may have a decimal comma. Throws InputError if it may have a
/// thousands separator.
std::optional<double> parse_table_number(std::string_view text, const TableReader& table,
                                         const ReadOptions& options);

}  // namespace mgmoments::io
