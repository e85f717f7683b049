#include "mgmoments/samplers/statistics/cell_reader.hpp"

#include <algorithm>
#include <numeric>

namespace mgmoments::samplers {

CellReader::CellReader(const Problem& problem, const HeavyCorner& heavy, const ControlModel* model,
                       const RowCorrection* rows, std::span<const Tally> tallies,
                       std::uint64_t draws)
    : problem_(problem),
      heavy_(heavy),
      model_(model),
      rows_(rows),
      tallies_(tallies),
      draws_(static_cast<double>(draws)),
      chains_(tallies.size() * tallies.front().shape().chains),
      weights_(chains_),
      weight_controls_(chains_),
      corrections_(chains_),
      per_lowering_(chains_),
      row_excess_(chains_),
      plain_(chains_),
      control_(chains_) {}

void CellReader::read(std::size_t a, std::size_t b) {
  a_ = a;
  b_ = b;
  least_ = static_cast<double>(problem_.classes.least_weight(a, b));
  terms_ = draws_ * static_cast<double>(problem_.space.pair_count(a, b)) *
           static_cast<double>(heavy_.holds(a, b) ? 1 + heavy_.repeats : 1);
  gain_ = model_ != nullptr ? model_->gain(a, b) : 0;

  load(kWeight, weights_);
  plain_excess_ = mean_with_error(weights_);
  mean_square_ = total(kSquare) / (terms_ * static_cast<double>(chains_));
  rare_ = least_ == 0 && mean_square_ * terms_ < 1;

  if (gain_ > 0) {
    load(kWeightControl, weight_controls_);
    const double response = model_->response(a, b);
    for (std::size_t chain = 0; chain < chains_; ++chain) {
      per_lowering_[chain] = 1 / (rows_->lowering(a)[chain] + rows_->lowering(b)[chain]);
      row_excess_[chain] = rows_->excess(a)[chain] + rows_->excess(b)[chain];
      weight_controls_[chain] *= gain_ * per_lowering_[chain];
      corrections_[chain] = weight_controls_[chain] - response * row_excess_[chain];
    }
  }
  excess_ = problem_.has_fixed_means() ? MeanWithError{plain_excess_.mean, 0}
                                       : estimate(weights_, corrections_, gain_ * per_lowering_[0]);
  excess_.mean =
      std::clamp(excess_.mean, 0.0, static_cast<double>(problem_.space.most_weight(a, b)) - least_);
}

MeanWithError CellReader::chi() {
  if (least_ > 0) return {1, 0};
  if (is_two_valued()) return excess_;
  load(kPresence, plain_);
  if (gain_ > 0) {
    load(kPresenceControl, control_);
    const double mean = problem_.fitted(a_, b_);
    const double gain = 1 / (1 + mean / problem_.rows[a_].weight_variance +
                             mean / problem_.rows[b_].weight_variance);
    for (std::size_t chain = 0; chain < chains_; ++chain) {
      control_[chain] =
          gain * (control_[chain] * per_lowering_[chain] - mean / (1 + mean) * row_excess_[chain]);
    }
  }
  MeanWithError chi = estimate(independent(plain_), independent(control_), per_lowering_[0]);
  chi.mean = std::clamp(chi.mean, 0.0, std::min(1.0, excess_.mean));
  return chi;
}

MeanWithError CellReader::variance() {
  const double centre = excess_.mean;
  if (is_two_valued()) {
    // The second term is the curvature's, which is all that is left at a half.
    const double slope = 1 - 2 * centre;
    return {centre * (1 - centre), (slope * slope + 2 * excess_.variance) * excess_.variance};
  }
  // The mean of (V - centre)^2, whose error is the variance's to first order.
  load(kSquare, plain_);
  for (std::size_t chain = 0; chain < chains_; ++chain) {
    plain_[chain] += centre * (centre - 2 * weights_[chain]);
  }
  if (gain_ > 0) {
    load(kSquareControl, control_);
    const double mean = problem_.fitted(a_, b_);
    const double response = model_->response(a_, b_) * (1 + 4 * mean);
    for (std::size_t chain = 0; chain < chains_; ++chain) {
      control_[chain] = gain_ * control_[chain] * per_lowering_[chain] +
                        2 * mean * weight_controls_[chain] - response * row_excess_[chain] -
                        2 * centre * corrections_[chain];
    }
  }
  MeanWithError variance =
      estimate(independent(plain_), independent(control_), gain_ * per_lowering_[0]);
  variance.mean = std::max(variance.mean, 0.0);
  return variance;
}

bool CellReader::has_varied() const {
  constexpr double kChangesPerChain = 16;
  return (mean_square_ - plain_excess_.mean * plain_excess_.mean) * terms_ >= kChangesPerChain;
}

double CellReader::rhat() const {
  return samplers::rhat(plain_excess_, mean_square_, static_cast<double>(chains_), terms_);
}

void CellReader::load(Sum sum, std::vector<double>& values) const {
  const Tally& first = tallies_.front();
  const std::size_t slot = first.slot(sum, 0);
  const std::size_t groups = first.groups(sum);
  const std::size_t sharing = first.shape().chains / groups;
  const double scale = 1 / (terms_ * static_cast<double>(sharing));
  double* next = values.data();
  for (const Tally& tally : tallies_) {
    const double* sums = tally.cell(a_, b_) + slot;
    for (std::size_t copy = 0; copy < sharing; ++copy) {
      next = std::transform(sums, sums + groups, next, [=](double value) { return value * scale; });
    }
  }
}

double CellReader::total(Sum sum) const {
  const std::size_t slot = tallies_.front().slot(sum, 0);
  double all = 0;
  for (const Tally& tally : tallies_) {
    const double* sums = tally.cell(a_, b_) + slot;
    all = std::accumulate(sums, sums + tally.groups(sum), all);
  }
  return all;
}

std::span<const double> CellReader::independent(std::vector<double>& values) const {
  if (!tallies_.front().shape().paired) return values;
  const std::size_t half = tallies_.front().shape().chains / 2;
  std::size_t count = 0;
  for (std::size_t first = 0; first < chains_; first += 2 * half) {
    for (std::size_t chain = first; chain < first + half; ++chain) {
      values[count++] = (values[chain] + values[chain + half]) / 2;
    }
  }
  return std::span(values).first(count);
}

MeanWithError CellReader::estimate(std::span<const double> plain, std::span<const double> control,
                                   double step) const {
  Controlled best;
  if (gain_ == 0) {
    best = {mean_with_error(plain), false};
  } else if (rare_) {
    best = {mean_of_sums(plain, control), true};
  } else {
    best = controlled_mean(plain, control);
  }
  // The spread says nothing of an event not yet seen, so allow for one more.
  const double one_event = (best.whole ? step : 1) / (terms_ * static_cast<double>(chains_));
  // On a graph of a few states a regression can fit perfectly, and its error would be a guess.
  if (!best.whole && best.estimate.variance < one_event * one_event) {
    best.estimate = mean_with_error(plain);
  }
  best.estimate.variance += one_event * one_event;
  return best.estimate;
}

bool CellReader::is_two_valued() const {
  return static_cast<double>(problem_.space.most_weight(a_, b_)) - least_ <= 1;
}

}  // namespace mgmoments::samplers
