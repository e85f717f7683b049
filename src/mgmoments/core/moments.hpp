#pragma once

#include <array>
#include <limits>
#include <string_view>
#include <vector>

#include "mgmoments/core/degrees.hpp"
#include "mgmoments/core/symmetric_matrix.hpp"

namespace mgmoments {

/// One number for each pair of degree classes, describing two different nodes of them.
using ClassMatrix = SymmetricMatrix<double>;

/// What a ClassMatrix holds where no such pair exists: in the own cell of a class of one.
inline constexpr double kNoPair = std::numeric_limits<double>::quiet_NaN();

/// For each class, the sum of one node's row.
std::vector<double> row_sums(const DegreeSequence& degrees, const ClassMatrix& matrix);

/// The moments of the entries of W. What a method does not give is left empty.
struct Moments {
  ClassMatrix omega;         ///< E[W_ij]
  ClassMatrix chi;           ///< P(W_ij >= 1)
  ClassMatrix sigma;         ///< the standard deviation of W_ij
  std::vector<double> beta;  ///< by class
};

struct MomentField {
  std::string_view name;
  ClassMatrix Moments::* matrix;
};

/// For code that treats the three matrices alike.
inline constexpr std::array<MomentField, 3> kMomentFields{
    {{"omega", &Moments::omega}, {"chi", &Moments::chi}, {"sigma", &Moments::sigma}}};

}  // namespace mgmoments
