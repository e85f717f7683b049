#include "mgmoments/samplers/statistics/cell_reader.hpp"

#include <algorithm>
#include <cmath>

#include "mgmoments/core/entry_law.hpp"

namespace mgmoments::samplers {
namespace {

/// Calls add(group, value) for each of the values, with the coarser group that holds its chains.
template <typename Value, typename Add>
void fold_groups(const Value* values, std::size_t blocks, std::size_t fine, std::size_t coarse,
                 const Add& add) {
  if (fine == coarse) {
    for (std::size_t group = 0; group < blocks * fine; ++group) add(group, values[group]);
    return;
  }
  for (std::size_t block = 0; block < blocks; ++block, values += fine) {
    for (std::size_t group = 0; group < coarse; ++group) {
      add(block * coarse + group, (values[group] + values[group + coarse]) / 2);
    }
  }
}

}  // namespace

CellReader::CellReader(const Sums& sums, const RowCorrection& rows)
    : sums_(sums),
      rows_(rows),
      space_(sums.model().problem.space),
      weights_(sums.groups(kWeight)),
      others_(sums.groups(kSquare)) {}

void CellReader::read(std::size_t a, std::size_t b) {
  a_ = a;
  b_ = b;
  terms_ = sums_.model().terms(a, b);
  response_ = sums_.model().responses(a, b);
  range_ = space_.most_weight(a, b) - terms_.least;
  visits_ = sums_.visits(a, b) * static_cast<double>(space_.pairs().count(a, b));
  excess_ = variance_ = {};
  if (range_ == 0) return;

  load(kWeight, terms_.weight, response_.to_row, weights_);
  if (const auto fixed = sums_.model().problem.fixed_mean(a, b)) {
    excess_ = {*fixed - terms_.least, 0};
  } else {
    excess_ = estimate(weights_, terms_.weight, response_.to_event);
    excess_.mean = std::clamp(excess_.mean, 0.0, static_cast<double>(range_));
  }
  variance_ = find_variance();
}

MeanWithError CellReader::chi() {
  if (terms_.least > 0) return {1, 0};
  if (range_ <= 1) return excess_;
  const double step = 1U << terms_.level;
  load(kPresence, terms_.presence, terms_.presence_gain * terms_.presence / step, others_);
  // A control cancels an edge that is seldom there better than one that is seldom missing.
  const double event = terms_.level > 0 ? 1
                                        : std::max(response_.to_event,
                                                   space_.model().is_stubs() ? terms_.presence : 0);
  MeanWithError chi = estimate(others_, terms_.presence, event);
  chi.mean = std::clamp(chi.mean, 0.0, std::min(1.0, excess_.mean));
  return chi;
}

MeanWithError CellReader::find_variance() {
  const double mean = excess_.mean;
  if (range_ == 1) {
    // The second term is the curvature's, which is all that is left at a half. It grows with the
    // square of the error, so it is scaled to hold at four standard errors.
    const double slope = 1 - 2 * mean;
    return {mean * (1 - mean), (slope * slope + 16 * excess_.variance) * excess_.variance};
  }
  // The mean of (V - mean)^2, whose error is the variance's to first order.
  const double fitted = terms_.weight;
  const double shift = mean - fitted;
  // Only the square of an entry that has its fitted law follows its row, and its control is trusted
  // as far as it has. In any other, the row's share must cancel that in the weights below.
  const EntryLaw law(space_.model());
  const double lawful = terms_.square > 0 ? terms_.square / law.variance(fitted) : 0;
  const double with_row = lawful * (1 + 2 * law.s() * fitted) + (1 - lawful) * 2 * shift;
  load(kSquare, terms_.square + shift * shift, with_row * response_.to_row, others_);
  const auto& groups = sums_.shape().groups;
  fold_groups(weights_.data(), sums_.tallies.size(), groups[kWeight], groups[kSquare],
              [&](std::size_t group, double own) { others_[group] -= 2 * shift * (own - fitted); });
  MeanWithError variance = estimate(others_, terms_.square, response_.to_event);
  variance.mean = std::max(variance.mean, 0.0);
  return variance;
}

bool CellReader::has_varied() const {
  constexpr double kChangesPerChain = 16;
  return variance_.mean * visits_ >= kChangesPerChain;
}

double CellReader::rhat() const {
  return samplers::rhat({0, excess_.variance}, variance_.mean, static_cast<double>(sums_.chains()),
                        visits_);
}

void CellReader::load(Sum sum, double offset, double response, std::vector<double>& values) const {
  const auto& groups = sums_.shape().groups;
  sums_.read(sum, a_, b_, values.data());
  const double scale =
      static_cast<double>(values.size()) / (visits_ * static_cast<double>(sums_.chains()));
  for (double& value : values) value = offset + scale * value;
  for (const std::size_t end : space_.pairs().margins_of(a_, b_)) {
    fold_groups(rows_.excess(end), sums_.tallies.size(), groups[kWeight], groups[sum],
                [&](std::size_t group, float excess) { values[group] -= response * excess; });
  }
}

MeanWithError CellReader::estimate(const std::vector<double>& values, double centre,
                                   double event) const {
  MeanWithError found = mean_with_error(values);
  // The spread says nothing of an event not yet seen, so allow for one more.
  const double one_event = event / (visits_ * static_cast<double>(sums_.chains()));
  // All groups may share the rounding of floats, which also hides a mean of exactly 0.
  const double rounding = 1e-7 * centre;
  found.variance += one_event * one_event + rounding * rounding;
  if (std::abs(found.mean) < 10 * rounding) found.mean = 0;
  return found;
}

}  // namespace mgmoments::samplers
