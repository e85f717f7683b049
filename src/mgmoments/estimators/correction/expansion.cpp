#include "mgmoments/estimators/correction/expansion.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <utility>
#include <valarray>

#include "mgmoments/estimators/correction/node_matrix.hpp"

// The hub is set apart as in solver/hub_coordinates.hpp: a pair among the rest has the exponent
// theta_i + theta_j, and a pair with the hub has one variable of its own, phi_i. That way no
// covariance of a pair is a small difference of large ones. A part without a hub has each
// node's loop in that place, with phi_i = 2 theta_i, and means of 0 wherever no edge may lie.

namespace mgmoments::estimators {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::Index;

// One number for each pair of classes of the rest, column by column, then for each with the hub.
using PairValues = std::valarray<double>;

// A symmetric form on (theta, phi), in blocks.
struct BlockForm {
  NodeMatrix theta;
  NodeMatrix mixed;  // rows theta, columns phi
  NodeMatrix phi;
};

class EdgeworthSeries {
 public:
  EdgeworthSeries(const FreePart& part, const std::vector<double>& sizes, const ClassMatrix& means,
                  const ClassMatrix& shares)
      : part_(part),
        law_(part.law()),
        hub_class_(sizes.size() - (part.has_hub() ? 1 : 0)),
        count_(static_cast<Index>(sizes.back() > 1 ? sizes.size() : hub_class_)),
        sizes_(Eigen::Map<const ArrayXd>(sizes.data(), count_)) {
    if (part.has_hub() && sizes.back() > 1) sizes_(count_ - 1) -= 1;
    mean_.resize(static_cast<std::size_t>(count_ * (count_ + 1)));
    if (!shares.empty()) shares_ = ArrayXXd::Ones(count_, count_);
    for_each_pair([&](std::size_t pair, std::size_t a, std::size_t b) {
      mean_[pair] = either_way(means, a, b);
      if (!shares.empty()) shares_(static_cast<Index>(pair)) = either_way(shares, a, b);
    });
    v_ = law_.variance(mean_);
    inverse_ = invert_covariance();
  }

  Expansion terms() const {
    const PairValues kappa = law_.third_cumulant(mean_);
    const PairValues fourth = law_.fourth_cumulant(mean_);
    const PairValues fifth = law_.fifth_cumulant(mean_);
    const PairValues h = precision();
    const PairValues y = response(kappa * h);
    const PairValues source = kappa * y - fourth * h;
    const auto [cubes, z] = third_cumulant_terms(kappa, source);
    const PairValues second = kappa * (z / 4.0 + y * y / 8.0) -
                              fourth * (h * y / 4.0 + cubes / 6.0) + fifth * h * h / 8.0;
    const PairValues kept = variance_kept(h);
    const PairValues variance = v_ * (kept + v_ * z / 2.0 - kappa * cubes) +
                                (source * (2.0 * kept - 1.0) + kappa * kappa * h * h) / 2.0;
    return {.first_order = by_class((v_ * y - kappa * h) / 2.0),
            .second_order = by_class(second - v_ * response(second)),
            .variance = by_class(variance),
            .damping = damping(h, kept)};
  }

  Damping damping() const {
    const PairValues h = precision();
    return damping(h, variance_kept(h));
  }

 private:
  PairValues precision() const { return join(inverse_.theta.pair_form(), inverse_.phi.diagonal()); }

  Damping damping(const PairValues& h, const PairValues& kept) const {
    return {by_class(h), by_class(1.0 - kept), by_class(h / kept)};
  }

  // Pairs with the hub come last, so they win where the hub shares its class.
  template <typename Visit>
  void for_each_pair(Visit visit) const {
    const auto count = static_cast<std::size_t>(count_);
    for (std::size_t a = 0; a <= count; ++a) {
      for (std::size_t b = 0; b < count; ++b) {
        if (part_.has_sides() && (a == count || (a < part_.columns) == (b < part_.columns)))
          continue;
        if (a != b || sizes_(static_cast<Index>(b)) > 1)
          visit(a * count + b, std::min(a, hub_class_), b);
      }
    }
  }

  ClassMatrix by_class(const PairValues& values) const {
    ClassMatrix matrix = part_.pairs().table(kNoPair);
    for_each_pair([&](std::size_t pair, std::size_t a, std::size_t b) {
      either_way(matrix, a, b) = values[pair];
    });
    return matrix;
  }

  PairValues join(const ArrayXXd& rest, const ArrayXd& hub) const {
    PairValues values(mean_.size());
    std::copy_n(hub.data(), hub.size(), std::copy_n(rest.data(), rest.size(), &values[0]));
    return values;
  }
  NodeMatrix among_rest(const PairValues& values) const {
    ArrayXXd cells = Eigen::Map<const ArrayXXd>(&values[0], count_, count_);
    if (shares_.size() > 0) cells *= shares_;
    return NodeMatrix::of_pairs(sizes_, cells);
  }
  ArrayXd with_hub(const PairValues& values) const {
    return Eigen::Map<const ArrayXd>(&values[0] + count_ * count_, count_);
  }
  NodeMatrix diagonal(const ArrayXd& values) const {
    return NodeMatrix::diagonal_of(sizes_, values);
  }
  ArrayXd sums(const NodeMatrix& matrix) const { return matrix.times(ArrayXd::Ones(count_)); }

  // The sum over pairs of the rest of value (e_i + e_j)(e_i + e_j)'.
  NodeMatrix rest_form(const PairValues& values) const {
    const NodeMatrix pairs = among_rest(values);
    return pairs + diagonal(sums(pairs));
  }

  // S. Differences within a class are eigenvectors; class means take one small factorisation.
  BlockForm invert_covariance() const {
    const NodeMatrix rest = rest_form(v_);
    const NodeMatrix whole = rest + diagonal((part_.has_hub() ? 1 : 4) * with_hub(v_));
    const ArrayXd with_shift = sizes_ * sums(rest) / 2;
    Eigen::MatrixXd system(count_ + 1, count_ + 1);
    for (Index a = 0; a < count_; ++a) {
      for (Index b = 0; b < count_; ++b) system(a, b) = sizes_(a) * sizes_(b) * whole.blocks(a, b);
      system(a, a) += sizes_(a) * whole.extra(a);
      system(a, count_) = system(count_, a) = with_shift(a);
    }
    system(count_, count_) = with_shift.sum() / 2;
    if (!part_.has_hub()) {
      system.row(count_).head(count_).setZero();
      system.col(count_).head(count_).setZero();
    }
    if (part_.has_sides()) {
      // No entry sees the singular direction, so any stiffness along it will do.
      Index stiffest = 0;
      system.diagonal().head(count_).maxCoeff(&stiffest);
      system(stiffest, stiffest) *= 2;
    }
    Eigen::MatrixXd inverse = Eigen::MatrixXd::Identity(count_ + 1, count_ + 1);
    system.llt().solveInPlace(inverse);

    const ArrayXd within = (sizes_ > 1).select(whole.extra.inverse(), 0);
    BlockForm form{
        .theta = {&sizes_, inverse.topLeftCorner(count_, count_), within}, .mixed = {}, .phi = {}};
    form.theta.blocks.matrix().diagonal() -= (within / sizes_).matrix();
    if (!part_.has_hub()) return {form.theta, 2 * form.theta, 4 * form.theta};
    form.mixed = form.phi = form.theta;
    const ArrayXd half_shift = inverse.col(count_).head(count_) / 2;
    form.mixed.blocks.rowwise() += half_shift.transpose();
    form.theta.blocks += pair_sums(half_shift) + inverse(count_, count_) / 4;
    return form;
  }

  // For each pair e, the sum over pairs f of H_ef value_f.
  PairValues response(const PairValues& values) const {
    const ArrayXd rest = sums(among_rest(values));
    const ArrayXd hub = with_hub(values);
    return join(pair_sums(inverse_.theta.times(rest) + inverse_.mixed.times(hub)),
                inverse_.mixed.transposed().times(rest) + inverse_.phi.times(hub));
  }

  // 1 - v h. With the hub it can be tiny, and comes from the other terms of (C S)_ii = 1.
  PairValues variance_kept(const PairValues& h) const {
    const PairValues direct = 1.0 - v_ * h;
    const PairValues kept = !part_.has_hub() ? direct
                                             : join(among_rest(direct).blocks,
                                                    (rest_form(v_) * inverse_.mixed).diagonal());
    return kept.apply([](double share) { return std::max(share, 1e-18); });
  }

  // For each pair e, the sum of kappa_f H_ef^3, and that of H_ef N_fg H_ge, where N_fg is
  // kappa_f kappa_g H_fg^2 plus `source` on the diagonal.
  std::pair<PairValues, PairValues> third_cumulant_terms(const PairValues& kappa,
                                                         const PairValues& source) const {
    const auto& [p, q, r] = inverse_;
    const NodeMatrix qt = q.transposed();
    const NodeMatrix k = among_rest(kappa);
    const NodeMatrix k_sums = diagonal(sums(k));
    const NodeMatrix k_hub = diagonal(with_hub(kappa));
    // Row i: the third cumulants of the rest's degrees, contracted with row i of x and of y.
    const auto contract = [&](const NodeMatrix& x, const NodeMatrix& y) {
      return hadamard(x, y) * (k + k_sums) + hadamard(x, y * k) + hadamard(y, x * k);
    };
    const NodeMatrix pp = contract(p, p);
    const NodeMatrix qq = contract(qt, qt);
    const NodeMatrix rr = hadamard(r, r) * k_hub;
    const PairValues cubes =
        join((pp * p + hadamard(q, q) * k_hub * qt).pair_form(3), (qq * q + rr * r).diagonal());

    const NodeMatrix n_theta = (k + k_sums) * pp + 2 * contract(p, k * p) + rest_form(source);
    const NodeMatrix n_mixed = k_hub * qq;
    const NodeMatrix n_phi = k_hub * rr + diagonal(with_hub(source));
    const auto sandwich = [&](const NodeMatrix& theta, const NodeMatrix& phi) {
      return (theta * n_theta + 2 * (phi * n_mixed)) * theta.transposed() +
             phi * n_phi * phi.transposed();
    };
    return {cubes, join(sandwich(p, q).pair_form(), sandwich(qt, r).diagonal())};
  }

  const FreePart& part_;
  EntryLaw law_;
  std::size_t hub_class_;
  Index count_;  // of the rest's classes
  ArrayXd sizes_;
  ArrayXXd shares_;
  PairValues mean_;
  PairValues v_;
  BlockForm inverse_;
};

}  // namespace

Expansion expand(const FreePart& part, const std::vector<double>& sizes, const ClassMatrix& means,
                 const ClassMatrix& shares) {
  return EdgeworthSeries(part, sizes, means, shares).terms();
}

Damping damping_of(const FreePart& part, const ClassMatrix& means) {
  std::vector<double> sizes;
  sizes.reserve(part.classes.size());
  for (const DegreeClass& nodes : part.classes) sizes.push_back(static_cast<double>(nodes.size));
  const auto share = [&](std::size_t a, std::size_t b) { return part.partners(a, b) / sizes[b]; };
  const ClassMatrix shares = part.twins.empty() ? ClassMatrix() : part.pairs().tabulate(share);
  return EdgeworthSeries(part, sizes, means, shares).damping();
}

}  // namespace mgmoments::estimators
