#pragma once

#include <functional>

#include "mgmoments/core/multigraph.hpp"

/// Statistics that take one pass over the edges. Those that are made from degrees serve only the
/// graphs that have them.
namespace mgmoments::analysis {

using GraphFunction = std::function<double(const Multigraph&)>;

/// Pearson's correlation of the degrees at the two ends of an edge, counting parallel edges: if it
/// is directed, its source's out-degree and its target's in-degree. NaN if either is constant.
GraphFunction degree_assortativity(const DegreeSequence& degrees);

/// Pearson's, against the product of the margins. Empty rows and columns are left out.
GraphFunction chi_squared(const DegreeSequence& degrees);

/// The share of a directed graph's edges, loops aside, that can each be paired with an edge back
/// (Squartini et al., Sci. Rep. 3, 2729, 2013). NaN with no such edges.
double reciprocity(const Multigraph& graph);

double largest_weight(const Multigraph& graph);
double loop_count(const Multigraph& graph);

}  // namespace mgmoments::analysis
