#include "mgmoments/samplers/sparse/hub_moves.hpp"

#include <algorithm>
#include <numeric>

#include "mgmoments/samplers/chance.hpp"

namespace mgmoments::samplers {
namespace {

/// The most edges that one move shifts, which bounds its cost.
constexpr std::int64_t kLongestSlide = 255;

/// The weight of the graphs one step further along a line, over that of those before the step.
struct StepOdds {
  double after;
  double before;
};

/// A move along a line of graphs whose weights are log-concave, where odds(t) is for the step from
/// t to t + 1. The graphs above a random share of this one's weight form a slice (Neal, Annals of
/// Statistics 31(3), 2003), which is mirrored, or at times drawn from. A mirror redraws a geometric
/// entry outright.
template <typename Odds>
[[gnu::always_inline]] inline std::int64_t slide(std::int64_t most_down, std::int64_t most_up,
                                                 RandomStream& random, const Odds& odds) {
  const std::uint64_t bits = random();
  const auto window = static_cast<std::int64_t>(bits % (kLongestSlide + 1));
  most_up = std::min(most_up, window);
  most_down = std::min(most_down, kLongestSlide - window);
  const double share = unit_of(bits);
  std::int64_t up = 0;
  for (double level = share; up < most_up; ++up) {
    const auto [after, before] = odds(up);
    if (level * before > after) break;
    level *= before / after;
  }
  std::int64_t down = most_down;
  // Mostly the weights rise all the way down.
  if (const StepOdds last = odds(-most_down); last.after > last.before) {
    down = 0;
    for (double level = share; down < most_down; ++down) {
      const auto [after, before] = odds(-down - 1);
      if (level * after > before) break;
      level *= after / before;
    }
  }
  const bool mirrors = (bits >> 8) % 4 != 0 || up + down < 2;
  return (mirrors ? up
                  : static_cast<std::int64_t>(
                        random.below(static_cast<std::uint64_t>(up + down + 1)))) -
         down;
}

double fitted_presence(const Problem& problem, std::size_t a, std::size_t b) {
  return problem.fitted(a, b) / (1 + problem.fitted(a, b));
}

/// How often a member of class k must exchange with each later one, to forget its single edges to
/// the fringe. Their number varies by no more than its mean, nor than the member's other entries.
double visits_to_each(const Problem& problem, std::size_t k, double singles) {
  constexpr double kTimesForgotten = 3;
  singles += 1;
  double variance = 0;
  double moved = 0;
  for (std::size_t l = k; l < problem.class_count(); ++l) {
    const double partners = problem.space.pairs().partners(k, l);
    const double own = problem.fitted(k, l) * (1 + problem.fitted(k, l));
    variance += partners * own;
    moved += partners * std::min({own, singles / 2, kLongestSlide * kLongestSlide / 16.0});
  }
  return moved > 0 ? std::min(kTimesForgotten * singles, variance) / moved : 0;
}

}  // namespace

HubMoves::HubMoves(const Problem& problem, std::size_t core_class) : problem_(problem) {
  const std::size_t top = problem.class_count() - 1;
  if (core_class == 0 || core_class > top) return;
  const std::vector<DegreeClass>& classes = problem.space.classes();

  // A pair has as many single edges, on average, as its chance of being joined.
  std::vector<double> to_fringe;
  std::vector<double> squares;
  for (std::size_t k = core_class; k <= top; ++k) {
    double singles = 0;
    for (std::size_t a = 0; a < core_class; ++a) {
      singles += static_cast<double>(classes[a].size) * fitted_presence(problem, k, a);
    }
    to_fringe.insert(to_fringe.end(), classes[k].size, singles);
    squares.insert(squares.end(), classes[k].size, singles * singles);
    const double visits = visits_to_each(problem, k, singles);
    for (NodeId member = problem.classes.first(k); member < problem.classes.end(k); ++member) {
      const NodeId later = problem.node_count() - 1 - member;
      if (later > 0) exchanges_.push_back(static_cast<std::uint32_t>(visits * later + 2));
    }
  }
  members_ = Lottery(to_fringe);
  hubs_ = Lottery(squares);

  const std::size_t last = core_class - 1;
  const std::size_t second = problem.classes.part_of(problem.node_count() - 2);
  if (problem.fitted(last, top) < std::max(0.5, 2 * problem.fitted(last, second))) return;
  constexpr double kRehangsPerEnd = 0.6;
  std::vector<double> ends;
  for (std::size_t a = 0; a < core_class; ++a) {
    const double others = problem.rows[a].neighbours - fitted_presence(problem, a, top);
    ends.push_back(static_cast<double>(classes[a].size) * std::max(others, 1e-12));
  }
  classes_ = Lottery(ends);
  rehangs_ =
      8 + static_cast<std::size_t>(kRehangsPerEnd * std::accumulate(ends.begin(), ends.end(), 0.0));
}

void HubMoves::rehang(InnerCycles& inner, OuterCycles& outer, std::span<std::uint32_t> spokes,
                      RandomStream& shared_random) const {
  const std::span<Ends> edges = inner.moved[1];
  const std::size_t ends = 2 * edges.size() + outer.moved[1].size();
  if (ends == 0) return;
  RandomStream random = shared_random;
  const Partition& classes = problem_.classes;
  const auto size = [&](std::size_t a) { return classes.end(a) - classes.first(a); };
  for (std::size_t proposal = 0; proposal < rehangs_; ++proposal) {
    const std::size_t end = random.below(ends);
    Ends* const edge = end < 2 * edges.size() ? &edges[end / 2] : nullptr;
    NodeId& end_node = edge == nullptr ? outer.moved[1][end - 2 * edges.size()]
                       : end % 2 == 1  ? edge->second
                                       : edge->first;
    const NodeId a = end_node;
    const NodeId c = edge == nullptr ? a : edge->first ^ edge->second ^ a;
    const auto from = static_cast<std::uint32_t>(classes.part_of(a));
    const std::uint32_t to = classes_.draw(random);
    const NodeId b = classes.first(to) + static_cast<NodeId>(random.below(size(to)));
    const bool likely = random_unit(random) * classes_.tickets(to) * size(from) <
                        static_cast<double>(classes_.tickets(from)) * size(to);
    const std::uint32_t moved = NodeId{likely} & NodeId{spokes[b] > 0} & NodeId{b != c};
    spokes[b] -= moved;
    spokes[a] += moved;
    end_node = a ^ ((a ^ b) & -moved);
  }
  shared_random = random;
}

// The fringe's single ends lie in one random order, of which the first are joined in twos and the
// rest to the members. Given that order, the moves shift only the border between them, as far as
// the first two that would make a loop.
void HubMoves::exchange_with_core(InnerCycles& inner, OuterCycles& outer, SparseGraph& graph,
                                  RandomStream& random) const {
  if (exchanges_.empty()) return;
  LargeVector<Ends>& edges = inner.moved[1];
  LargeVector<NodeId>& ends = outer.moved[1];
  std::size_t left = ends.size();
  while (left >= 2 && ends[left - 1] != ends[left - 2]) left -= 2;
  const auto most_inner = static_cast<std::int64_t>(edges.size() + (ends.size() - left) / 2);
  const std::int64_t count =
      exchange(std::ssize(edges), most_inner, outer.of_members[1], graph.core.data(), random);
  change_members(outer.of_members[1], graph.core.data(), random);
  for (; std::ssize(edges) < count; ends.resize(ends.size() - 2)) {
    edges.push_back({ends.back(), ends[ends.size() - 2]});
  }
  for (; std::ssize(edges) > count; edges.pop_back()) {
    ends.insert(ends.end(), {edges.back().second, edges.back().first});
  }
}

// With F edges within the fringe and n_k to each member, the graphs weigh 1 / (2^F F! prod n_k!).
std::int64_t HubMoves::exchange(std::int64_t inner, std::int64_t most_inner,
                                std::span<std::uint32_t> singles, std::uint32_t* core,
                                RandomStream& shared_random) const {
  RandomStream random = shared_random;
  for (std::size_t k = 0; k < exchanges_.size(); ++k) {
    // Evenly over the later members, in fixed point.
    const std::uint64_t later = (singles.size() - 1 - k) << 32;
    const std::uint64_t stride = later / exchanges_[k];
    std::uint64_t place = random.below(stride);
    std::int64_t of_k = singles[k];
    for (std::uint32_t visit = 0; visit < exchanges_[k]; ++visit, place += stride) {
      const std::size_t l = k + 1 + (place >> 32);
      std::uint32_t& weight = core[triangle_size(l) + k];
      const std::int64_t of_l = singles[l];
      const std::int64_t change =
          slide(std::min<std::int64_t>(weight, inner), std::min({of_k, of_l, most_inner - inner}),
                random, [&](std::int64_t t) {
                  return StepOdds{static_cast<double>((of_k - t) * (of_l - t)),
                                  static_cast<double>(2 * (inner + t + 1))};
                });
      weight += static_cast<std::uint32_t>(change);
      singles[l] = static_cast<std::uint32_t>(of_l - change);
      of_k -= change;
      inner += change;
    }
    singles[k] = static_cast<std::uint32_t>(of_k);
  }
  shared_random = random;
  return inner;
}

// Exchanges do little where the fringe has hardly an edge within it. The members then have few
// single edges, and a few moves for each are enough.
void HubMoves::change_members(std::span<std::uint32_t> singles, std::uint32_t* core,
                              RandomStream& random) const {
  for (std::size_t turn = 0; singles.size() >= 3 && turn < 4 * singles.size(); ++turn) {
    const std::size_t k = turn % singles.size();
    const std::size_t m = members_.draw(random);
    const std::size_t l = hubs_.draw(random);
    if (k == m || k == l || m == l) continue;
    std::uint32_t& w_kl = core[triangle_index(k, l)];
    std::uint32_t& w_ml = core[triangle_index(m, l)];
    const auto change = static_cast<std::uint32_t>(
        slide(std::min(w_kl, singles[m]), std::min(w_ml, singles[k]), random, [&](std::int64_t t) {
          return StepOdds{static_cast<double>(singles[k] - t),
                          static_cast<double>(singles[m] + t + 1)};
        }));
    w_kl += change;
    w_ml -= change;
    singles[k] -= change;
    singles[m] += change;
  }
}

std::size_t HubMoves::count() const {
  return std::accumulate(exchanges_.begin(), exchanges_.end(), rehangs_);
}

}  // namespace mgmoments::samplers
