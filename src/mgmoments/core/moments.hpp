#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "mgmoments/core/degrees.hpp"

namespace mgmoments {

/// For each of ClassPairs' margins, the sum of one node's entries. An undirected loop counts twice.
std::vector<double> row_sums(const DegreeSequence& degrees, const ClassMatrix& matrix);

/// The moments of the entries of W. What a method does not give is left empty.
struct Moments {
  ClassMatrix omega;         ///< E[W_ij]
  ClassMatrix chi;           ///< P(W_ij >= 1)
  ClassMatrix sigma;         ///< the standard deviation of W_ij
  std::vector<double> beta;  ///< by margin
};

struct MomentField {
  std::string_view name;
  ClassMatrix Moments::* matrix;
};

/// For code that treats the three matrices alike.
inline constexpr std::array<MomentField, 3> kMomentFields{
    {{"omega", &Moments::omega}, {"chi", &Moments::chi}, {"sigma", &Moments::sigma}}};

}  // namespace mgmoments
