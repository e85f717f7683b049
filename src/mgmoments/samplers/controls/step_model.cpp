// The coefficients of a multigraph's controls, from independent geometric entries. Counted in steps
// of t edges, such an entry is geometric again, so each level has the formulas of the first.
#include <algorithm>
#include <bit>

#include "mgmoments/samplers/controls/control_model.hpp"

namespace mgmoments::samplers {
namespace {

/// A longer step leaves more of W mod t, and a shorter one amplifies the noise in the counts.
constexpr double kLongestStep = 0.6;
/// A node counts swaps of a step if its heaviest mean is this many steps or more.
constexpr double kLeastReach = 0.5;

std::uint32_t level_for(double mean) {
  return std::bit_width(static_cast<std::uint32_t>(kLongestStep * mean) | 1U) - 1;
}

double step_of(std::size_t level) {
  return static_cast<double>(std::uint64_t{1} << level);
}

/// What the fit expects of the pairs that have at least one step of edges, at each level.
class StepFit {
 public:
  StepFit(const Problem& problem, std::size_t colours)
      : problem_(problem), colours_(static_cast<double>(colours)) {
    const std::size_t top = problem.class_count() - 1;
    const ClassPairs pairs = problem.space.pairs();
    const auto heaviest = [&](std::size_t a) {
      return problem.fitted(a, a < pairs.row_end(top) ? top : top - 1);
    };
    levels_.resize(level_for(heaviest(top)) + 1);
    for (std::size_t level = 0, first = 0; level < levels_.size(); ++level) {
      while (level > 0 && heaviest(first) < kLeastReach * step_of(level)) ++first;
      levels_[level].first_class = first;
      levels_[level].rows.resize(problem.class_count());
    }
    pairs.for_each([&](std::size_t a, std::size_t b) {
      double chance = problem.fitted(a, b) / (1 + problem.fitted(a, b));
      for (Level& level : levels_) {
        if (b < level.first_class || chance < 1e-12) break;
        level.rows[a].add(pairs.partners(a, b), chance);
        if (a != b) level.rows[b].add(pairs.partners(b, a), chance);
        level.edges += static_cast<double>(pairs.count(a, b)) * chance;
        chance *= chance;
      }
    });
  }

  std::size_t level_count() const { return levels_.size(); }
  std::size_t first_class(std::size_t level) const { return levels_[level].first_class; }

  struct Cell {
    std::uint32_t level = 0;
    double step = 1;
    double steps = 0;  ///< the mean of floor(W / step)
    double edges = 0;  ///< the pairs that reach the step
    /// Of the variance of those steps, what the control should remove: near 1 on light entries, and
    /// near 0 between hubs, where the counts of swaps vary more than their difference.
    double share = 0;
  };

  Cell cell(std::size_t a, std::size_t b) const {
    const double mean = problem_.fitted(a, b);
    Cell cell{.level = std::min<std::uint32_t>(level_for(mean), levels_.size() - 1)};
    const Level& level = levels_[cell.level];
    if (std::min(a, b) < level.first_class || problem_.space.least_weight(a, b) > 0) return cell;
    double chance = mean / (1 + mean);
    for (std::uint32_t squarings = 0; squarings < cell.level; ++squarings) chance *= chance;
    cell.step = step_of(cell.level);
    cell.steps = chance / (1 - chance);
    cell.edges = level.edges;
    // Squared relative spreads of the raising and lowering swaps. The degree explains part of a
    // row's.
    double raising = 1 / ((colours_ - 1) * level.rows[a].count * level.rows[b].count);
    for (const std::size_t end : {a, b}) {
      const Row& row = level.rows[end];
      raising += std::max(0.0, row.variance / (row.count * row.count) -
                                   cell.step * cell.step / problem_.rows[end].weight_variance);
    }
    const double lowering = 1 / (3 * level.edges);
    cell.share = 1 / (1 + cell.steps * cell.steps * raising +
                      (1 + cell.steps) * (1 + cell.steps) * lowering);
    return cell;
  }

 private:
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
  double colours_;
  std::vector<Level> levels_;
};

/// The corner that leaves the worst entry the least variance, for a quarter of the cost of a draw.
HeavyCorner choose_corner(const Problem& problem, const Measuring& measuring, const StepFit& fit) {
  constexpr double kRepeatsPerIndependentDraw = 2;
  constexpr double kLinesPerPairRepeated = 3;
  constexpr double kShareOfDraw = 0.25;
  constexpr double kMostRepeats = 128;
  const std::size_t top = problem.class_count() - 1;
  const auto variance_left = [&](std::size_t a) { return 1 - fit.cell(a, top).share; };
  HeavyCorner best{.first_class = problem.class_count(), .repeats = 0};
  double least_variance = variance_left(problem.classes.part_of(problem.node_count() - 2)) / 2;
  for (std::size_t first = top; first > 0 && first >= measuring.least_corner_class; --first) {
    const NodeId nodes = problem.node_count() - problem.classes.first(first);
    if (nodes < 4) continue;
    const double affordable = kShareOfDraw * measuring.draw_cost /
                              (kLinesPerPairRepeated * static_cast<double>(triangle_size(nodes)));
    const double outside = variance_left(first - 1);
    const double repeats =
        std::min({affordable, kMostRepeats, kRepeatsPerIndependentDraw / outside});
    const double variance = std::max(outside, kRepeatsPerIndependentDraw / repeats);
    if (variance < least_variance) {
      best = {.first_class = first, .repeats = static_cast<std::size_t>(repeats)};
      least_variance = variance;
    }
  }
  return best;
}

}  // namespace

void fit_step_controls(const Measuring& measuring, ControlModel& model) {
  constexpr double kLeastShare = 0.02;
  const Problem& problem = model.problem;
  const StepFit fit(problem, measuring.colours);
  model.corner = choose_corner(problem, measuring, fit);
  model.first_classes.assign(fit.level_count(), problem.class_count());
  problem.space.pairs().for_each([&](std::size_t a, std::size_t b) {
    if (model.corner.holds(a, b)) return;
    const auto [level, step, steps, edges, share] = fit.cell(a, b);
    if (!(share > kLeastShare)) return;
    // Each step of the pair leaves its nodes that much less, which lowers the raising swaps.
    const double crowding = step * step / problem.rows[a].weight_variance +
                            step * step / problem.rows[b].weight_variance;
    const double gain = share * (1 + steps) / (1 + crowding * steps * (2 + 3 * steps));
    CellTerms& terms = model.terms(a, b);
    terms.level = level;
    terms.gain = static_cast<float>(gain);
    terms.presence_gain = static_cast<float>(share / (1 + crowding * steps));
    const double trust = gain / (1 + steps);
    terms.square = static_cast<float>(trust * trust) * terms.weight * (1 + terms.weight);
    model.responses(a, b) = {
        static_cast<float>(gain * steps * step),
        static_cast<float>(std::min(1.0, std::max(step * gain / (2 * edges), 1 - share)))};
    model.first_classes[level] = fit.first_class(level);
  });
}

}  // namespace mgmoments::samplers
