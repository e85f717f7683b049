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
constexpr std::size_t kSweepsPerDraw = 2;

/// Says of each pair's hash whether no edge, one edge or several have it, in two bits.
///
/// A swap is made only if its two old edges are alone in their cells and the cells of its two new
/// ones are empty. The same then holds of the swap back, so the law stays uniform, and no pair gets
/// two edges. A few swaps are refused for nothing, but each draw has a new hash and refuses others.
class PairFilter {
 public:
  static constexpr unsigned kOne = 1;
  static constexpr unsigned kSeveral = 3;

  PairFilter(std::span<const NodeId> ends, RandomStream& random)
      : factor_(random() | 1), offset_(random()) {
    constexpr std::size_t kLeastCellsPerEnd = 8;
    const std::size_t cells = std::bit_ceil(ends.size() * kLeastCellsPerEnd + 512);
    shift_ = 64 - std::countr_zero(cells);
    thread_local LargeVector<std::uint32_t> words;
    words.assign(cells / kCellsPerWord, 0);
    words_ = words.data();
    for (std::size_t end = 0; end < ends.size(); end += 2) {
      const std::uint32_t cell = cell_of(key(ends[end]), key(ends[end + 1]));
      word(cell) |= ((at(cell) << 1 | kOne) & kSeveral) << place(cell);
    }
  }

  std::uint64_t key(NodeId node) const { return node * factor_ + offset_; }
  std::uint32_t cell_of(std::uint64_t key, std::uint64_t other) const {
    return static_cast<std::uint32_t>(key * other >> shift_);
  }

  unsigned at(std::uint32_t cell) const { return word(cell) >> place(cell) & kSeveral; }
  void flip(std::uint32_t cell, unsigned one_or_zero) const {
    word(cell) ^= one_or_zero << place(cell);
  }
  void prefetch(std::uint32_t cell) const { __builtin_prefetch(&word(cell)); }

 private:
  static constexpr std::uint32_t kCellsPerWord = 16;

  std::uint32_t& word(std::uint32_t cell) const { return words_[cell / kCellsPerWord]; }
  static unsigned place(std::uint32_t cell) { return 2 * (cell % kCellsPerWord); }

  std::uint64_t factor_;
  std::uint64_t offset_;
  int shift_ = 0;
  std::uint32_t* words_ = nullptr;
};

class RewireChain final : public SimpleBlock {
 public:
  RewireChain(const Problem& /*problem*/, const RandomStream& random,
              const std::vector<Edge>& start)
      : random_(random) {
    ends_.reserve(2 * start.size());
    for (const Edge& edge : start) ends_.insert(ends_.end(), {edge.source, edge.target});
  }

  void advance() override {
    const PairFilter filter(ends_, random_);
    for (std::size_t sweep = 0; sweep < kSweepsPerDraw; ++sweep) run_sweep(filter);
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
  /// (i,k), (l,j) -> (i,j), (l,k), by trading the ends k and j.
  struct Proposal {
    std::uint32_t at_k;
    std::uint32_t at_j;
    NodeId i, k, l, j;
    std::array<std::uint32_t, 4> cells;
  };

  [[gnu::always_inline]] static void look_up(Proposal& swap, const NodeId* ends,
                                             const PairFilter& filter) {
    swap.k = ends[swap.at_k];
    swap.i = ends[swap.at_k ^ 1];
    swap.j = ends[swap.at_j];
    swap.l = ends[swap.at_j ^ 1];
    const std::uint64_t i = filter.key(swap.i);
    const std::uint64_t k = filter.key(swap.k);
    const std::uint64_t j = filter.key(swap.j);
    const std::uint64_t l = filter.key(swap.l);
    swap.cells = {filter.cell_of(i, k), filter.cell_of(l, j), filter.cell_of(i, j),
                  filter.cell_of(l, k)};
  }

  /// Each edge in turn is offered a random other. Batches let the memory be fetched at once.
  void run_sweep(const PairFilter filter) {
    constexpr std::uint32_t kBatch = 32;
    RandomStream random = random_;
    NodeId* const ends = ends_.data();
    const std::uint64_t end_count = ends_.size();
    const auto edge_count = static_cast<std::uint32_t>(end_count / 2);
    std::array<Proposal, kBatch> batch{};
    std::array<std::uint64_t, kBatch> bits{};
    const auto other_end = [&](std::uint64_t drawn) {
      return static_cast<std::uint32_t>((drawn >> 32) * end_count >> 32);
    };
    for (std::uint64_t& drawn : bits) drawn = random();
    for (std::uint32_t first = 0; first < edge_count; first += kBatch) {
      const std::uint32_t count = std::min(kBatch, edge_count - first);
      for (std::uint32_t next = 0; next < count; ++next) {
        Proposal& swap = batch[next];
        swap.at_k = 2 * (first + next) + static_cast<std::uint32_t>(bits[next] & 1);
        swap.at_j = other_end(bits[next]);
        bits[next] = random();
        __builtin_prefetch(ends + other_end(bits[next]));
        look_up(swap, ends, filter);
        for (const std::uint32_t cell : swap.cells) filter.prefetch(cell);
      }
      for (Proposal& swap : std::span(batch).first(count)) {
        if (((ends[swap.at_k] ^ swap.k) | (ends[swap.at_k ^ 1] ^ swap.i) |
             (ends[swap.at_j] ^ swap.j) | (ends[swap.at_j ^ 1] ^ swap.l)) != 0) [[unlikely]] {
          look_up(swap, ends, filter);  // an earlier swap of the batch has changed it
        }
        const auto [ik, lj, ij, lk] = swap.cells;
        const unsigned obstacles = ((filter.at(ik) | filter.at(lj)) ^ PairFilter::kOne) |
                                   filter.at(ij) | filter.at(lk) | unsigned{ij == lk} |
                                   unsigned{swap.i == swap.j} | unsigned{swap.l == swap.k};
        const unsigned accepted = obstacles == 0 ? 1 : 0;
        for (const std::uint32_t cell : {ik, lj, ij, lk}) filter.flip(cell, accepted);
        const NodeId change = (swap.k ^ swap.j) & -accepted;
        ends[swap.at_k] = swap.k ^ change;
        ends[swap.at_j] = swap.j ^ change;
      }
    }
    random_ = random;
  }

  RandomStream random_;
  LargeVector<NodeId> ends_;  ///< edge e joins ends_[2e] and ends_[2e + 1]
};

/// An edge that is likely to be there finds few free places to go to.
double rewire_cost(const Problem& problem) {
  if (problem.space.edge_count() > kMostRewiredEdges) {
    return std::numeric_limits<double>::infinity();
  }
  double variance = 0;
  for (std::size_t a = 0; a < problem.class_count(); ++a) {
    variance +=
        static_cast<double>(problem.space.classes()[a].size) * problem.rows[a].weight_variance;
  }
  constexpr double kNanosecondsPerEnd = 8;
  const auto ends = static_cast<double>(problem.space.degree_sum());
  return kNanosecondsPerEnd * ends * (ends / variance) * (ends / variance);
}

}  // namespace

Sampler rewire_sampler() {
  return {.name = "rewire",
          .description = "swaps on a list of edges, for sparse simple graphs",
          .stream_version = 1,
          .cost = rewire_cost,
          .plan =
              [](const Problem& problem) {
                const Degree edges = problem.space.edge_count();
                if (edges > kMostRewiredEdges) {
                  throw InputError("rewire lists every edge, and {} are more than its limit of {}",
                                   edges, kMostRewiredEdges);
                }
                return plan_simple<RewireChain>(problem, 8 * static_cast<double>(edges));
              },
          .models = {kSimpleGraphs}};
}

}  // namespace mgmoments::samplers
