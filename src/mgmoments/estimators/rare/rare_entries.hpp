#pragma once

#include <span>

#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/estimators/estimate.hpp"
#include "mgmoments/estimators/free_part.hpp"

namespace mgmoments::estimators {

/// For each cell of a part. An error is not finite where nothing was learnt.
struct RareEntries {
  ClassMatrix omega;
  ClassMatrix standard_errors;
};

/// Whether a part is a simple one, small enough for sample_rare_entries(), with an edge or a gap
/// that ordinary chains would seldom see.
bool has_rare_entries(const FreePart& part, const ClassMatrix& omega);

/// Samples every edge and gap to about the same relative error, however rare it is, for about so
/// many nanoseconds. Takes a guess of omega, and a graph as MarkedChain does.
RareEntries sample_rare_entries(const FreePart& part, const ClassMatrix& omega,
                                std::span<const Edge> graph, double nanoseconds,
                                const Monitor& monitor);

}  // namespace mgmoments::estimators
