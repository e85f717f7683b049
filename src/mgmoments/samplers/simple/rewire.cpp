#include "mgmoments/samplers/simple/rewire.hpp"

#include <array>
#include <bit>
#include <limits>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/simple/simple_block.hpp"

namespace mgmoments::samplers {
namespace {

constexpr Degree kMostRewiredEdges = 100'000'000;
constexpr std::size_t kMatchingsPerDraw = 4;
constexpr std::size_t kLongestRun = 32;

constexpr std::uint32_t inverse_of(std::uint32_t odd) {
  std::uint32_t inverse = odd;
  for (int doubling = 0; doubling < 4; ++doubling) inverse *= 2 - odd * inverse;
  return inverse;
}

/// For one draw, names each node by a key that looks random, so that a pair's hash is one
/// operation.
class NodeKeys {
 public:
  explicit NodeKeys(RandomStream& random)
      : offset_(static_cast<std::uint32_t>(random())),
        first_(static_cast<std::uint32_t>(random()) | 1),
        second_(static_cast<std::uint32_t>(random()) | 1) {}

  void encode(std::span<NodeId> ends) const {
    for (NodeId& end : ends) end = mix((end + offset_) * first_) * second_;
  }

  void decode(std::span<NodeId> ends) const {
    const std::uint32_t first = inverse_of(first_);
    const std::uint32_t second = inverse_of(second_);
    for (NodeId& end : ends) end = mix(end * second) * first - offset_;
  }

 private:
  /// Its own inverse.
  static std::uint32_t mix(std::uint32_t bits) { return bits ^ bits >> 16; }

  std::uint32_t offset_;
  std::uint32_t first_;
  std::uint32_t second_;
};

/// What a pair of keys is hashed by. The first two put every loop in one cell, where it is refused.
enum class Hash { kUnordered, kOrdered, kWithLoops };

/// Says of each pair's hash whether no edge, one edge or several have it.
///
/// A swap is made only if its two old edges are alone in their cells and the cells of its two new
/// ones are empty. The same then holds of the swap back, so the law stays uniform, and no pair gets
/// two edges. A few swaps are refused for nothing, but each draw has a new hash and refuses others.
template <Hash kHash>
class PairFilter {
 public:
  static constexpr std::uint8_t kOne = 1;
  static constexpr std::uint8_t kSeveral = 3;

  explicit PairFilter(std::span<const NodeId> keys) {
    constexpr std::size_t kLeastCellsPerEnd = 10;
    thread_local LargeVector<std::uint8_t> cells;
    cells.reserve(std::size_t{2} << 20);  // a huge page, which spares the TLB
    cells.assign(std::bit_ceil(kLeastCellsPerEnd * keys.size() + 256), 0);
    cells_ = cells.data();
    shift_ = 32 - std::countr_zero(cells.size());
    if (kHash != Hash::kWithLoops) cells_[0] = kSeveral;
    for (std::size_t end = 0; end < keys.size(); end += 2) {
      std::uint8_t& taken = cell(keys[end], keys[end + 1]);
      taken = (taken << 1 | kOne) & kSeveral;
    }
  }

  std::uint8_t& cell(NodeId key, NodeId other) const {
    if (kHash == Hash::kUnordered) return cells_[(key ^ other) >> shift_];
    return cells_[(kHash == Hash::kOrdered ? key - other : key + other) >> shift_];
  }

 private:
  int shift_ = 0;
  std::uint8_t* cells_ = nullptr;
};

struct LastingTriangles {
  explicit LastingTriangles(const Problem& problem) : firsts(lasting_triangles(problem)) {}

  std::vector<NodeId> firsts;
};

/// A loop can be listed one way only, and so counts twice: a move that loses one is made half as
/// often.
template <Hash kHash>
class RewireChain final : public SimpleBlock {
 public:
  RewireChain(const LastingTriangles& triangles, const RandomStream& random,
              const std::vector<Edge>& start)
      : triangles_(triangles), random_(random) {
    ends_.reserve(2 * start.size());
    for (const Edge& edge : start) ends_.insert(ends_.end(), {edge.source, edge.target});
  }

  void advance() override {
    const NodeKeys keys(random_);
    keys.encode(ends_);
    const Filter filter(ends_);
    for (std::size_t matching = 0; matching < kMatchingsPerDraw; ++matching) swap_in_pairs(filter);
    if (kHash == Hash::kWithLoops) rotate_threes(filter);
    keys.decode(ends_);
    for (const NodeId first : triangles_.firsts) {
      if (random_() >> 63 != 0) reverse_triangle(first);
    }
  }

  std::vector<Edge> edges(std::size_t /*chain*/) const override {
    std::vector<Edge> list(ends_.size() / 2);
    for (std::size_t edge = 0; edge < list.size(); ++edge) {
      list[edge] = {ends_[2 * edge], ends_[2 * edge + 1], 1};
    }
    return list;
  }

  std::vector<std::span<std::byte>> state() override {
    return {bytes_of_value(random_), bytes_of(ends_)};
  }

 private:
  using Filter = PairFilter<kHash>;

  void reverse_triangle(NodeId first) {
    for (std::size_t end = 0; end < ends_.size(); end += 2) {
      if (ends_[end] - first < 3 && ends_[end + 1] - first < 3)
        std::swap(ends_[end], ends_[end + 1]);
    }
  }

  /// Gives each of three ends the partner of the next, which can trade a triangle for three loops.
  void rotate_threes(const Filter& filter) {
    constexpr int kTries = 64;
    for (int attempt = 0; attempt < kTries; ++attempt) {
      std::array<std::size_t, 3> picks{};
      for (std::size_t& pick : picks) pick = random_.below(ends_.size());
      std::array<std::uint8_t*, 3> old{};
      std::array<std::uint8_t*, 3> fresh{};
      int fewer_loops = 0;
      for (std::size_t at = 0; at < 3; ++at) {
        const NodeId own = ends_[picks[at]];
        const NodeId partner = ends_[picks[at] ^ 1];
        const NodeId next = ends_[picks[(at + 1) % 3] ^ 1];
        old[at] = &filter.cell(own, partner);
        fresh[at] = &filter.cell(own, next);
        fewer_loops += (own == partner ? 1 : 0) - (own == next ? 1 : 0);
      }
      const auto are_apart_and = [](const auto& cells, std::uint8_t state) {
        return cells[0] != cells[1] && cells[1] != cells[2] && cells[2] != cells[0] &&
               std::ranges::all_of(cells, [=](const std::uint8_t* cell) { return *cell == state; });
      };
      if (!are_apart_and(old, Filter::kOne) || !are_apart_and(fresh, 0)) continue;
      if (fewer_loops > 0 && random_.below(1U << fewer_loops) != 0) continue;
      for (std::size_t at = 0; at < 3; ++at) std::swap(*old[at], *fresh[at]);
      std::swap(ends_[picks[0] ^ 1], ends_[picks[1] ^ 1]);
      std::swap(ends_[picks[1] ^ 1], ends_[picks[2] ^ 1]);
    }
  }

  /// (i,k), (l,j) -> (i,j), (l,k) for each edge of one run and an edge of the other, if the filter
  /// allows. Random `bits` say how far apart in their runs those are, and which end of each is j.
  /// `coins` decide on the swaps that lose a loop.
  static void swap_runs(NodeId* __restrict first, NodeId* __restrict second, std::size_t length,
                        std::uint64_t bits, std::uint64_t coins, const Filter filter) {
    const auto partner = [=](std::size_t edge) {
      return second + 2 * ((edge + bits) & (length - 1));
    };
    std::array<std::array<std::uint8_t*, 4>, kLongestRun> cells;
    std::uint64_t turns = kHash == Hash::kOrdered ? 0 : bits >> 32;
    std::uint64_t refused = 0;
    for (std::size_t edge = 0; edge < length; ++edge, turns >>= 1) {
      NodeId* const other = partner(edge);
      const NodeId i = first[2 * edge];
      const NodeId k = first[2 * edge + 1];
      const NodeId l = other[turns & 1];
      const NodeId j = other[~turns & 1];
      if (kHash != Hash::kOrdered) {
        other[0] = j;
        other[1] = l;
      }
      if (kHash == Hash::kWithLoops && (i == k || l == j))
        refused |= coins & std::uint64_t{1} << edge;
      cells[edge] = {&filter.cell(i, k), &filter.cell(l, j), &filter.cell(i, j),
                     &filter.cell(l, k)};
      for (const std::uint8_t* cell : cells[edge]) __builtin_prefetch(cell);
    }
    // A branch here would be a coin toss. By XOR, the new edges share a cell only if the old do.
    for (std::size_t edge = 0; edge < length; ++edge) {
      const auto [ik, lj, ij, lk] = cells[edge];
      const std::array old{*ik, *lj, *ij, *lk};
      const std::uint64_t clash = kHash != Hash::kUnordered && ij == lk ? 1 : refused >> edge & 1;
      const std::uint8_t accepted =
          (((old[0] | old[1]) ^ Filter::kOne) | old[2] | old[3] | clash) == 0 ? 1 : 0;
      NodeId& j = partner(edge)[kHash == Hash::kOrdered ? 1 : 0];
      *ik = old[0] ^ accepted;
      *lj = old[1] ^ accepted;
      *ij = old[2] ^ accepted;
      *lk = old[3] ^ accepted;
      const NodeId change = (first[2 * edge + 1] ^ j) & -NodeId{accepted};
      first[2 * edge + 1] ^= change;
      j ^= change;
    }
  }

  /// Cuts the list into runs, and matches them at random. Any odds that ignore the graph keep the
  /// law. A few runs rest, so that one swap can be made alone.
  void swap_in_pairs(const Filter& filter) {
    constexpr std::uint64_t kRunsForOneAtRest = 64;
    const std::size_t edges = ends_.size() / 2;
    const std::size_t length = std::bit_floor(std::clamp<std::size_t>(edges / 256, 1, kLongestRun));
    std::vector<NodeId*> runs(edges / length);
    const std::size_t before_gap = random_.below(runs.size() + 1);
    for (std::size_t run = 0; run < runs.size(); ++run) {
      runs[run] = &ends_[2 * (run * length + (run < before_gap ? 0 : edges % length))];
      std::swap(runs[run], runs[random_.below(run + 1)]);
    }
    for (std::size_t run = 0; run + 1 < runs.size(); run += 2) {
      for (const std::size_t next : {run + 2, run + 3}) {
        for (std::size_t end = 0; next < runs.size() && end < 2 * length; end += 16)
          __builtin_prefetch(runs[next] + end);
      }
      const std::uint64_t bits = random_();
      if ((bits >> 8) % kRunsForOneAtRest != 0)
        swap_runs(runs[run], runs[run + 1], length, bits, kHash == Hash::kWithLoops ? random_() : 0,
                  filter);
    }
  }

  const LastingTriangles& triangles_;
  RandomStream random_;
  LargeVector<NodeId> ends_;  ///< edge e joins ends_[2e] and ends_[2e + 1]
};

/// An edge that is likely to be there finds few free places to go to.
double rewire_cost(const Problem& problem) {
  if (problem.space.edge_count() > kMostRewiredEdges) {
    return std::numeric_limits<double>::infinity();
  }
  double variance = 0;
  for (std::size_t margin = 0; margin < problem.rows.size(); ++margin) {
    const auto nodes = static_cast<double>(problem.space.pairs().margin(margin).size);
    variance += nodes * problem.rows[margin].weight_variance;
  }
  constexpr double kNanosecondsPerEnd = 8;
  const auto ends = static_cast<double>(problem.space.degree_sum());
  return kNanosecondsPerEnd * ends * (ends / variance) * (ends / variance);
}

template <Hash kHash>
std::unique_ptr<Plan> plan_hashed(const Problem& problem) {
  return std::make_unique<SimplePlan<RewireChain<kHash>, LastingTriangles>>(
      problem, 8 * static_cast<double>(problem.space.edge_count()));
}

std::unique_ptr<Plan> plan_rewire(const Problem& problem) {
  if (problem.space.edge_count() > kMostRewiredEdges) {
    throw InputError("rewire lists every edge, and {} are more than its limit of {}",
                     problem.space.edge_count(), kMostRewiredEdges);
  }
  const Model& model = problem.space.model();
  if (!model.is_undirected()) return plan_hashed<Hash::kOrdered>(problem);
  return model.has_loops() ? plan_hashed<Hash::kWithLoops>(problem)
                           : plan_hashed<Hash::kUnordered>(problem);
}

}  // namespace

Sampler rewire_sampler() {
  return {.name = "rewire",
          .description = "swaps on a list of edges, for sparse simple graphs",
          .stream_version = 1,
          .cost = rewire_cost,
          .plan = plan_rewire,
          .models = models_where(std::mem_fn(&Model::is_simple))};
}

}  // namespace mgmoments::samplers
