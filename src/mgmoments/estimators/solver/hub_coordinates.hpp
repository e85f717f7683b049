#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "mgmoments/estimators/free_parts.hpp"

namespace mgmoments::estimators {

/// A part, which must outlive this, as one node of the largest degree, the hub, and all the rest.
///
/// A number x_i for each node is held as x_hub + x_i for each class of the rest and then, last,
/// -2 x_hub. The pair (hub, i) has the first, and any other pair the sum of three. A hub that
/// holds most edges makes x_hub + x_i cancel, and in this form it never has to be computed.
///
/// Only a loopless undirected part has a hub. In any other the rest is all of it, the last number
/// is 0, and each node's loop takes the place of its entry with the hub.
struct HubSplit {
  explicit HubSplit(const FreePart& whole);
  /// With the row sums of these means for its degrees.
  HubSplit(const FreePart& whole, const ClassMatrix& means);

  /// The cells of a row that lie among the rest are those below this.
  std::size_t row_end(std::size_t a) const {
    return ClassPairs(rest, part.model, part.columns).row_end(a);
  }

  const FreePart& part;
  bool has_hub = false;
  /// The row of the entries with the hub: rest.size(), unless another node has its degree.
  std::size_t hub_class = 0;
  double ends_with_hub = 0;  ///< what each of them adds to the node's degree: 0 if there are none
  double hub_degree = 0;
  std::vector<DegreeClass> rest;
  std::vector<double> sizes;    ///< of the rest's classes
  std::vector<double> degrees;  ///< likewise
  double rest_edges = 0;        ///< those that miss the hub, the same in every graph
};

/// How far the row sums of some means are from the degrees.
struct Misfit {
  /// Takes the means among the rest, and those with the hub, by class.
  Misfit(const HubSplit& split, const ClassMatrix& means, std::span<const double> with_hub);
  Misfit() = default;

  std::vector<double> excess;  ///< in hub coordinates
  double largest = 0;          ///< relative to the degree
  double squares = 0;          ///< the sum of the squares of such ratios
};

/// The covariance of the degrees when entries are independent, in hub coordinates.
/// With two sides it is singular along +1 on the rows and -1 on the columns.
/// Sums run in a fixed order, so results have the same bits on every machine.
class DegreeCovariance {
 public:
  /// Takes means as Misfit does, and keeps a reference to them.
  DegreeCovariance(const HubSplit& split, const ClassMatrix& means,
                   std::span<const double> with_hub);

  /// Conjugate gradients, until the residual has shrunk by `tolerance`.
  std::vector<double> solve(std::vector<double> right_side, double tolerance) const;

 private:
  std::vector<double> times(const std::vector<double>& x) const;
  std::vector<double> precondition(const std::vector<double>& residual) const;
  void find_star();
  void balance_sides(std::vector<double>& residual) const;

  const HubSplit& split_;
  const ClassMatrix& means_;
  std::vector<double> with_hub_;   // variances
  std::vector<double> rest_sums_;  // of each row, without the hub
  std::vector<double> diagonal_;
  double hub_variance_ = 0;
  std::vector<double> star_;  // the direction that moves only the entries that miss a directed hub
  double star_variance_ = 0;
};

}  // namespace mgmoments::estimators
