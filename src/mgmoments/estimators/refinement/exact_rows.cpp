#include "mgmoments/estimators/refinement/exact_rows.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mgmoments/estimators/correction/damped_geometric.hpp"
#include "mgmoments/estimators/correction/expansion.hpp"
#include "mgmoments/estimators/refinement/row_law.hpp"
#include "mgmoments/estimators/solver/fit.hpp"

namespace mgmoments::estimators {
namespace {

constexpr double kMostPasses = 40;
constexpr double kLeastPasses = 8;
constexpr double kMostCellsVisited = 4e5;
constexpr double kSettled = 3e-4;
// Bernoulli entries this near to 1 have lost their odds to rounding.
constexpr double kNearlySure = 1e-10;

// An entry's log-odds are a sum over its two nodes, plus a shift from each of its rows and one
// from the ties between rows. Each pass finds those shifts anew, and then meets the degrees.
class RowPasses {
 public:
  RowPasses(const FreePart& part, const ClassMatrix& fitted)
      : part_(part),
        law_(part.law()),
        fitted_(fitted),
        means_(fitted),
        rows_(part.classes.size()),
        tie_shifts_(part.pairs().table(0.0)) {
    for (Row& row : rows_) {
      row.shifts.resize(part.pairs().layout().side);
      row.entries.resize(part.pairs().layout().side);
    }
  }

  // Gives the largest relative change of a mean, or nothing if the degrees cannot be met.
  std::optional<double> pass() {
    const ClassMatrix before = means_;
    ClassMatrix rises = part_.pairs().table(0.0);
    for (std::size_t a = 0; a < rows_.size(); ++a) update_row(a, rises);
    damping_ = damping_of(part_, means_);
    // No odds may pass their limit, so a rise that is too steep takes several passes.
    part_.pairs().for_each([&](std::size_t a, std::size_t b) {
      const double mean = means_(a, b);
      if (mean == 0) return;
      const double tie = damping_.precision(a, b) -
                         (part_.is_loop(a) ? 3 / rows_[b].variance : 1 / rows_[a].variance) -
                         1 / rows_[b].variance;
      const double shift = -tie * (0.5 + law_.s() * mean);
      const double rise = rises(a, b) + shift - std::exchange(tie_shifts_(a, b), shift);
      rises(a, b) =
          law_.s() > 0 ? std::min(rise, -log_odds(mean) / 2) : std::clamp(rise, -2.0, 2.0);
      tie_shifts_(a, b) -= rise - rises(a, b);
      means_(a, b) = mean / (1 + (1 + law_.s() * mean) * std::expm1(-rises(a, b)));
    });
    if (!meet_row_sums(part_, fitted_, means_)) return std::nullopt;
    double change = 0;
    part_.pairs().for_each([&](std::size_t a, std::size_t b) {
      const double unit = std::min(before(a, b), law_.variance(before(a, b)));
      if (unit > kNearlySure)
        change = std::max(change, std::abs(means_(a, b) - before(a, b)) / unit);
    });
    return change;
  }

  ExactRows result() const {
    const ClassMatrix blank = part_.pairs().table(0.0);
    ExactRows found{{means_, blank, blank, {}}, blank, tie_shifts_, blank, blank};
    part_.pairs().for_each([&](std::size_t a, std::size_t b) { describe(a, b, found); });
    return found;
  }

 private:
  struct Row {
    std::vector<double> shifts;  // by partner class
    std::vector<EntryInRow> entries;
    double variance = 0;     // of its sum, were its entries independent
    double light_shift = 0;  // of an entry too light to matter
  };

  double log_odds(double mean) const {
    return law_.s() > 0 ? -std::log1p(1 / mean) : std::log(mean / std::max(1 - mean, 1e-17));
  }

  // Of a row, with the class b or, past the classes, with itself.
  RowEntries entries_of(std::size_t a, std::size_t b) const {
    return part_.is_loop(b) ? RowEntries{1, 0, 2} : RowEntries{part_.partners(a, b)};
  }

  void update_row(std::size_t a, ClassMatrix& rises) {
    Row& row = rows_[a];
    std::vector<std::size_t> partners;
    std::vector<RowEntries> entries;
    row.variance = 0;
    for (std::size_t b = 0; b < row.shifts.size(); ++b) {
      RowEntries some = entries_of(a, b);
      const double mean = some.count > 0 ? either_way(means_, a, b) : 0;
      if (mean == 0) continue;
      some.log_odds = log_odds(mean) - row.shifts[b];
      partners.push_back(b);
      entries.push_back(some);
      row.variance += some.count * some.ends * some.ends * law_.variance(mean);
    }
    const std::vector<EntryInRow> given =
        condition_row(law_, entries, static_cast<double>(part_.classes[a].degree));
    row.light_shift = std::log(given[0].presence / law_.presence(given[0].free_mean));
    double shift = 0;
    for (std::size_t k = 0; k < partners.size(); ++k) {
      const std::size_t b = partners[k];
      if (law_.s() > 0 || given[k].free_mean < 1 - kNearlySure) {
        shift = log_odds(given[k].mean) - log_odds(given[k].free_mean);
      }
      either_way(rises, a, b) += (a == b ? 2 : 1) * (shift - std::exchange(row.shifts[b], shift));
      row.entries[b] = given[k];
    }
  }

  // A geometric law is omega2's, scaled by what it misses of the entry in its tighter row alone.
  void describe(std::size_t a, std::size_t b, ExactRows& found) const {
    const double mean = means_(a, b);
    if (mean == 0) return;
    const std::size_t tight = !part_.is_loop(a) && rows_[a].variance < rows_[b].variance ? a : b;
    const std::size_t other = a + b - tight;
    const EntryInRow& alone = rows_[tight].entries[other];
    const double squared_ends = part_.is_loop(a) ? 4 : 1;
    double others_variance = 0;  // in units of this entry
    for (std::size_t c = 0; c < rows_[tight].shifts.size(); ++c) {
      const RowEntries some = entries_of(tight, c);
      const double count =
          (some.count - (c == other ? 1 : 0)) * some.ends * some.ends / squared_ends;
      if (count > 0) others_variance += count * law_.variance(either_way(means_, tight, c));
    }
    const double weight = std::min(1.0, 1 / (others_variance * damping_.curvature(a, b)));
    found.shared_leverage(a, b) = damping_.leverage(a, b) * (1 - weight);
    if (part_.model.is_simple()) return;

    const Degree limit = part_.limit(a, b);
    const auto damped = [&](double own_mean, double curvature) {
      const double most = static_cast<double>(limit) - 1e-9;
      return DampedGeometric(std::min(own_mean, most), std::min(curvature, kMostCurvature), limit);
    };
    const DampedGeometric whole = damped(mean, damping_.curvature(a, b));
    const DampedGeometric in_row = damped(alone.mean, 1 / others_variance);
    const double chi = std::exp(whole.log_upper_tail(1) +
                                weight * (std::log(alone.presence) - in_row.log_upper_tail(1)));
    found.moments.chi(a, b) = std::min({chi, mean, 1.0});
    found.moments.sigma(a, b) =
        std::sqrt(whole.variance() * std::pow(alone.variance / in_row.variance(), weight));
    found.acting_variance(a, b) =
        alone.variance * rows_[tight].variance / (squared_ends * others_variance);
    double slope = log_odds(mean) - tie_shifts_(a, b);
    for (const auto& [end, partner] : {std::pair{a, b}, {b, a}}) {
      if (part_.is_loop(end)) continue;
      slope += std::sqrt(squared_ends) * (rows_[end].light_shift + 0.5 / rows_[end].variance) -
               rows_[end].shifts[partner];
    }
    found.log_odds(a, b) = slope;
  }

  const FreePart& part_;
  EntryLaw law_;
  const ClassMatrix& fitted_;
  ClassMatrix means_;
  std::vector<Row> rows_;
  ClassMatrix tie_shifts_;
  Damping damping_;
};

}  // namespace

std::optional<ExactRows> fit_exact_rows(const FreePart& part, const ClassMatrix& fitted,
                                        const Monitor& monitor) {
  RowPasses passes(part, fitted);
  const auto cells = static_cast<double>(part.classes.size() * part.classes.size());
  const double most_passes = std::clamp(kMostCellsVisited / cells, kLeastPasses, kMostPasses);
  for (int pass = 0; pass < most_passes; ++pass) {
    report(monitor, "refining");
    const std::optional<double> change = passes.pass();
    if (!change) break;
    if (*change <= kSettled) return passes.result();
  }
  return std::nullopt;
}

}  // namespace mgmoments::estimators
