// The coefficients of a multigraph's controls, from independent geometric entries. Counted in steps
// of t edges, such an entry is geometric again, so each level has the formulas of the first.
#include <algorithm>
#include <bit>
#include <optional>

#include "mgmoments/samplers/controls/control_model.hpp"
#include "mgmoments/samplers/share_cells.hpp"

namespace mgmoments::samplers {
namespace {

/// Of the longest step that suits a mean.
std::size_t level_for(double mean) {
  return std::bit_width(static_cast<std::uint32_t>(0.8 * mean) | 1U) - 1;
}

/// Slopes are 0, or a power of two from this one up, so that many cells share each.
constexpr double kLeastSlope = 0.125;
constexpr std::size_t kSlopes = 8;
constexpr double kRepeatsPerIndependentDraw = 2;

double step_of(std::size_t level) {
  return static_cast<double>(std::uint64_t{1} << level);
}

/// What the fit expects of the pairs that have at least one step of edges, at each level.
class StepFit {
 public:
  StepFit(const Problem& problem, const Measuring& measuring)
      : problem_(problem), measuring_(measuring) {
    const ClassPairs pairs = problem.space.pairs();
    choose_levels();
    for (Level& level : levels_) level.rows.resize(pairs.margin_count());
    const auto nanoseconds = [&](std::size_t level) {
      return 10 *
             static_cast<double>(triangle_size(pairs.layout().side - levels_[level].first_class));
    };
    share_ranges(0, levels_.size(), nanoseconds, [&](std::size_t first, std::size_t end) {
      std::vector<double> edges(end);
      pairs.for_each([&](std::size_t a, std::size_t b) {
        if (a == pairs.loop_row() || b < levels_[first].first_class) return;
        double chance = problem.fitted(a, b) / (1 + problem.fitted(a, b));
        for (std::size_t index = 0; index < end; ++index, chance *= chance) {
          if (b < levels_[index].first_class || chance < 1e-12) break;
          if (index < first) continue;
          problem.for_each_end(a, b, [&](std::size_t margin, std::size_t, double entries) {
            levels_[index].rows[margin].add(entries, chance);
          });
          edges[index] += static_cast<double>(pairs.count(a, b)) * chance;
        }
      });
      for (std::size_t index = first; index < end; ++index) levels_[index].edges = edges[index];
    });
  }

  double edges(std::size_t level) const { return levels_[level].edges; }
  std::size_t level_count() const { return levels_.size(); }
  std::size_t first_class(std::size_t level) const { return levels_[level].first_class; }

  std::vector<double> neighbours(std::size_t level) const {
    std::vector<double> counts(levels_[level].rows.size());
    std::ranges::transform(levels_[level].rows, counts.begin(), &Row::count);
    return counts;
  }

  struct Cell {
    std::size_t level = 0;
    double step = 1;
    double steps = 0;  ///< the mean of floor(W / step)
    double edges = 0;  ///< the pairs that reach the step
    /// Of the variance of those steps, what the control should remove: near 1 on light entries, and
    /// near 0 between hubs, where the counts of swaps vary more than their difference.
    double share = 0;
    double slope = 0;
    double left = 1;  ///< of the entry's variance
  };

  /// With the step that should leave the least variance. A longer one leaves more of W mod t, and a
  /// shorter one amplifies the noise in the counts of swaps.
  Cell cell(std::size_t a, std::size_t b) const {
    if (problem_.space.least_weight(a, b) > 0) return {};
    constexpr std::size_t kStepsTried = 4;
    const double mean = problem_.fitted(a, b);
    const std::size_t last = std::min(level_for(mean), levels_.size() - 1);
    Cell best;
    double chance = mean / (1 + mean);
    for (std::size_t level = 0; level <= last; ++level, chance *= chance) {
      if (level + kStepsTried <= last || std::min(a, b) < levels_[level].first_class) continue;
      if (const Cell cell = at_level(a, b, level, chance); cell.left < best.left) best = cell;
    }
    return best;
  }

 private:
  void choose_levels() {
    if (!problem_.space.model().is_undirected()) {
      levels_.resize(level_for(std::ranges::max(problem_.fitted.cells())) + 1);
      return;
    }
    // A node counts swaps of a step if its heaviest mean is this many steps or more.
    constexpr double kLeastReach = 1.2;
    const std::size_t top = problem_.class_count() - 1;
    const auto heaviest = [&](std::size_t a) {
      return problem_.fitted(a, a < problem_.space.pairs().row_end(top) ? top : top - 1);
    };
    levels_.resize(level_for(heaviest(top)) + 1);
    for (std::size_t level = 1, first = 0; level < levels_.size(); ++level) {
      while (heaviest(first) < kLeastReach * step_of(level)) ++first;
      levels_[level].first_class = first;
    }
  }

  Cell at_level(std::size_t a, std::size_t b, std::size_t index, double chance) const {
    const double mean = problem_.fitted(a, b);
    const auto ends = problem_.space.pairs().margins_of(a, b);
    Cell cell{.level = index};
    const Level& level = levels_[cell.level];
    cell.step = step_of(cell.level);
    cell.steps = chance / (1 - chance);
    cell.edges = level.edges;
    // Squared relative spreads of the raising and lowering swaps. The degree explains part of a
    // row's.
    const double by_colour = 1 / (static_cast<double>(measuring_.colours - 1) *
                                  level.rows[ends[0]].count * level.rows[ends[1]].count);
    double raising = 0;
    for (const std::size_t end : ends) {
      const Row& row = level.rows[end];
      raising += std::max(0.0, row.variance / (row.count * row.count) -
                                   cell.step * cell.step / problem_.rows[end].weight_variance);
    }
    const double lowering = 1 / (3 * level.edges);
    double noise = cell.steps * cell.steps * raising;
    if (measuring_.weighs) {
      cell.slope = cell.steps / (1 + 2 * noise);
      noise *= noise / (0.5 + noise);
    }
    cell.share = 1 / (1 + noise + cell.steps * cell.steps * by_colour +
                      (1 + cell.steps) * (1 + cell.steps) * lowering);
    // The row correction knows one excess for each row, which cannot be that of all its levels.
    constexpr double kUnshared = 0.3;
    const double of_remainder = (cell.step * cell.step - 1) / (12 * mean * (1 + mean));
    const double unshared = kUnshared * cell.steps * cell.steps * raising * cell.share * cell.share;
    cell.left = of_remainder + (1 - of_remainder) * (1 - cell.share + unshared);
    return cell;
  }

  struct Row {
    double count = 0;
    double variance = 0;

    void add(double partners, double chance) {
      count += partners * chance;
      variance += partners * chance * (1 - chance);
    }
  };
  struct Level {
    std::size_t first_class = 0;
    std::vector<Row> rows;
    double edges = 0;
  };

  const Problem& problem_;
  Measuring measuring_;
  std::vector<Level> levels_;
};

/// Stirring a corner keeps each node's total in it. This is the share of the variance of its
/// lightest entry with the top hub that follows that total, and so survives any number of repeats.
double share_held_by_row(const Problem& problem, std::size_t first) {
  const auto variance = [&](std::size_t b) {
    return problem.fitted(first, b) * (1 + problem.fitted(first, b));
  };
  double inside = 0;
  for (std::size_t b = first; b < problem.class_count(); ++b) {
    inside += problem.space.pairs().partners(first, b) * variance(b);
  }
  return variance(problem.class_count() - 1) *
         (1 / inside - 1 / problem.rows[first].weight_variance);
}

/// The corner that leaves the worst entry the least variance, for a part of the cost of a draw.
HeavyCorner choose_corner(const Problem& problem, const Measuring& measuring, const StepFit& fit) {
  constexpr double kLinesPerPairRepeated = 3;
  const double share_of_draw = measuring.weighs ? 0.4 : 0.25;
  const double most_repeats = measuring.weighs ? 128 : 256;
  const std::size_t top = problem.class_count() - 1;
  const auto variance_left = [&](std::size_t a) { return fit.cell(a, top).left; };
  HeavyCorner best{.first_class = problem.class_count(), .repeats = 0};
  const double without_corner = variance_left(problem.classes.part_of(problem.node_count() - 2));
  double least_variance = without_corner / 2;
  for (std::size_t first = top; first > 0 && first >= measuring.least_corner_class; --first) {
    const NodeId nodes = problem.node_count() - problem.classes.first(first);
    if (nodes < 4) continue;
    if (!measuring.weighs && share_held_by_row(problem, first) >
                                 std::min(without_corner, std::max(0.1, variance_left(first)))) {
      continue;
    }
    const double affordable = share_of_draw * measuring.draw_cost /
                              (kLinesPerPairRepeated * static_cast<double>(triangle_size(nodes)));
    const double outside = variance_left(first - 1);
    const double repeats =
        std::min({affordable, most_repeats, kRepeatsPerIndependentDraw / outside});
    const double variance = std::max(outside, kRepeatsPerIndependentDraw / repeats);
    if (variance < least_variance) {
      best = {.first_class = first, .repeats = static_cast<std::size_t>(repeats)};
      least_variance = variance;
    }
  }
  return best;
}

/// Cells of one level and about the same slope have the same key, and so the same Weighting.
std::uint16_t weighting_key(const StepFit::Cell& cell) {
  const std::size_t doublings = std::min<std::size_t>(
      kSlopes - 1, std::bit_width(static_cast<std::uint32_t>(1.4 * cell.slope / kLeastSlope)));
  return static_cast<std::uint16_t>(cell.level * kSlopes + doublings);
}

/// Lists the weightings whose keys the cells hold, and gives each cell its place in that list.
void list_weightings(const Measuring& measuring, const StepFit& fit, ControlModel& model) {
  std::vector<std::optional<std::uint16_t>> places(model.level_count() * kSlopes);
  std::vector<Weighting>& list = model.weightings;
  model.problem.space.pairs().for_each([&](std::size_t a, std::size_t b) {
    CellTerms& terms = model.terms(a, b);
    if (terms.gain == 0) return;
    std::optional<std::uint16_t>& place = places[terms.weighting];
    if (!place) {
      place = list.size();
      const std::size_t doublings = terms.weighting % kSlopes;
      const double slope = doublings > 0 ? kLeastSlope * step_of(doublings - 1) : 0;
      // Only light entries gain by it. About three edges in four join unlike colours.
      const bool counts_edges = measuring.weighs && terms.level == 0 && slope <= 1;
      list.push_back(
          {terms.level, slope, counts_edges ? 1 + (1 + slope) / (0.75 * fit.edges(0) + 8) : 1, b});
      model.first_classes[terms.level] = fit.first_class(terms.level);
    }
    terms.weighting = *place;
    list[*place].first_class = std::min(list[*place].first_class, b);
  });
}

}  // namespace

void fit_step_controls(const Measuring& measuring, ControlModel& model) {
  constexpr double kLeastShare = 0.02;
  // A row's excess comes from its cells' own noise too, so they take it back in proportion.
  constexpr double kOwnNoise = 1.5;
  const Problem& problem = model.problem;
  const StepFit fit(problem, measuring);
  if (measuring.draw_cost > 0) model.corner = choose_corner(problem, measuring, fit);
  model.first_classes.assign(fit.level_count(), problem.class_count());
  for (std::size_t level = 0; level < fit.level_count(); ++level)
    model.neighbours.push_back(fit.neighbours(level));
  share_cells(problem.space.pairs(), [&](std::size_t a, std::size_t b) {
    CellTerms& terms = model.terms(a, b);
    CellResponse& response = model.responses(a, b);
    // An entry varies no more than the rest of either row does.
    double variance = terms.weight * (1.0 + terms.weight);
    const auto ends = problem.space.pairs().margins_of(a, b);
    for (const std::size_t end : ends) {
      const double rest =
          problem.rows[end].weight_variance - problem.fitted(a, b) * (1 + problem.fitted(a, b));
      variance = std::clamp(rest, 0.0, variance);
    }
    response.to_row = static_cast<float>(kOwnNoise * variance);
    const bool is_repeated = model.corner.holds(a, b);
    const StepFit::Cell cell = fit.cell(a, b);
    if (!(cell.share > kLeastShare) || (is_repeated && !measuring.weighs)) return;

    // Each step of the pair leaves its nodes that much less, which lowers the raising swaps.
    const auto [level, step, steps, edges, share, slope, left] = cell;
    const double crowding = step * step / problem.rows[ends[0]].weight_variance +
                            step * step / problem.rows[ends[1]].weight_variance;
    const double gain = share * (1 + steps) / (1 + crowding * steps * (2 + 3 * steps));
    const double trust = gain / (1 + steps);
    terms.level = static_cast<std::uint16_t>(level);
    terms.weighting = weighting_key(cell);
    terms.gain = static_cast<float>(gain);
    terms.presence_gain = static_cast<float>(share / (1 + crowding * steps));
    terms.square = static_cast<float>(trust * trust * variance);

    double to_row = gain * steps * step + kOwnNoise * left * variance;
    if (is_repeated) {
      terms.repeat = static_cast<float>(left / kRepeatsPerIndependentDraw);
      const double repeats = static_cast<double>(model.corner.repeats) * terms.repeat;
      to_row = (to_row + repeats * variance / 2) / (1 + repeats);
    } else {
      response.to_event = static_cast<float>(std::clamp(step * gain / (2 * edges), 1 - share, 1.0));
    }
    response.to_row = static_cast<float>(to_row);
  });
  list_weightings(measuring, fit, model);
}

}  // namespace mgmoments::samplers
