#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "mgmoments/io/networks/listing.hpp"

namespace mgmoments::io {

/// For nodes that are numbered rows first.
SideNodes rows_then_columns(std::size_t rows, std::size_t columns);

/// Of a matrix whose columns are numbered after its rows.
Sides matrix_sides(std::size_t rows, std::size_t columns, bool is_labelled);

/// The sides that the nodes' marks give, if there are two and every edge joins them. The lesser
/// mark, such as 0 or false, is that of the rows.
std::optional<Sides> marked_sides(const Arcs& arcs, std::span<const std::string> marks);

/// What the input declares, or else what its edges show beyond chance.
std::optional<Sides> apparent_sides(const Listing& listing);

/// For an input that is to be bipartite. Throws InputError if its sides cannot be told.
SideNodes required_sides(const Listing& listing);

}  // namespace mgmoments::io
