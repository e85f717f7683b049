#pragma once

#include <cstddef>
#include <vector>

#include "mgmoments/analysis/communities/modularity.hpp"

namespace mgmoments::analysis {

/// The null between two different nodes as the sum over l of sign_l f_il f_jl. Factors add up over
/// a set of nodes, so the weight expected between any two sets costs one short inner product.
/// They only steer the search: every Q that is reported comes from the null itself.
struct NullFactors {
  std::vector<double> signs;
  std::vector<double> by_class;  ///< a row of rank() factors for each degree class

  std::size_t rank() const { return signs.size(); }
};

/// Exact for the textbook null, of rank 1 or 2. Any other is cut to the leading eigenpairs of
/// null_ij / sqrt(d_i d_j); the first eigenvalue left out bounds the error in Q.
NullFactors factor_null(const ModularityNull& null);

}  // namespace mgmoments::analysis
