#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "mgmoments/core/multigraph.hpp"

/// Statistics of triples of nodes. All ignore loops, and all but the census ignore directions.
namespace mgmoments::analysis {

/// Triples of nodes that are all adjacent, whatever the weights.
std::uint64_t triangle_count(const Multigraph& graph);

/// The share of paths of two edges that a third closes, whatever the weights; 0 with no such path.
double global_clustering(const Multigraph& graph);

/// The mean number of edges that close a path of two edges, where parallel edges make different
/// paths. It is Zhang and Horvath's coefficient (Stat. Appl. Genet. Mol. Biol. 4(1), 2005) summed
/// over the nodes, without their division by the largest weight: a test would measure that weight.
double weighted_clustering(const Multigraph& graph);

/// The connected triads, in Holland and Leinhardt's names and order.
inline constexpr std::array<std::string_view, 13> kTriadNames{
    "021D", "021U", "021C", "111D", "111U", "030T", "030C",
    "201",  "120D", "120U", "120C", "210",  "300"};

/// How many triples of a directed graph induce each of those, whatever the weights.
std::array<std::uint64_t, kTriadNames.size()> triad_census(const Multigraph& graph);

}  // namespace mgmoments::analysis
