#include "mgmoments/samplers/simple/curveball.hpp"

#include <bit>
#include <limits>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/simple/simple_block.hpp"

namespace mgmoments::samplers {
namespace {

constexpr NodeId kMostTradingNodes = 1 << 15;

std::size_t row_words(NodeId nodes) {
  return (std::size_t{nodes} + 63) / 64;
}

template <typename Visit>
void for_each_bit(std::uint64_t bits, std::size_t word, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1)
    visit(static_cast<NodeId>(64 * word) + std::countr_zero(bits));
}

class CurveballChain final : public SimpleBlock {
 public:
  CurveballChain(const Problem& problem, const RandomStream& random, const std::vector<Edge>& start)
      : nodes_(problem.node_count()),
        edge_count_(start.size()),
        words_(row_words(nodes_)),
        random_(random),
        rows_(nodes_ * words_) {
    for (const Edge& edge : start) flip(edge.source, edge.target);
  }

  /// Each node trades with one at a distance in rank of any scale. Near ones can trade most of
  /// their neighbours even where the rows are nested, and far ones mix the whole.
  void advance() override {
    std::vector<NodeId> pool(nodes_);
    const auto scales = static_cast<std::uint64_t>(std::bit_width(nodes_));
    for (NodeId i = 0; i < nodes_; ++i) {
      const std::uint64_t reach = std::uint64_t{2} << random_.below(scales);
      const std::uint64_t first = i - std::min<std::uint64_t>(i, reach);
      const std::uint64_t others = std::min<std::uint64_t>(nodes_ - 1, i + reach) - first;
      const auto j = static_cast<NodeId>(first + random_.below(others));
      trade(i, j < i ? j : j + 1, pool.data());
    }
  }

  std::vector<Edge> edges(std::size_t /*chain*/) const override {
    std::vector<Edge> list(edge_count_);
    Edge* next = list.data();
    for (NodeId j = 1; j < nodes_; ++j) {
      for (std::size_t word = 0; word <= j / 64; ++word) {
        const std::uint64_t earlier = word < j / 64 ? ~std::uint64_t{0} : bit(j) - 1;
        for_each_bit(rows_[j * words_ + word] & earlier, word,
                     [&](NodeId i) { *next++ = {i, j, 1}; });
      }
    }
    return list;
  }

  std::vector<std::span<std::byte>> state() override {
    return {bytes_of_value(random_), bytes_of(rows_)};
  }

 private:
  static std::uint64_t bit(NodeId node) { return std::uint64_t{1} << node % 64; }

  void flip(NodeId i, NodeId j) {
    rows_[i * words_ + j / 64] ^= bit(j);
    rows_[j * words_ + i / 64] ^= bit(i);
  }

  void trade(NodeId i, NodeId j, NodeId* pool) {
    std::uint32_t count = 0;
    const auto list_only_of = [&](NodeId own, NodeId other) {
      for (std::size_t word = 0; word < words_; ++word) {
        std::uint64_t bits = rows_[own * words_ + word] & ~rows_[other * words_ + word];
        if (word == other / 64) bits &= ~bit(other);
        for_each_bit(bits, word, [&](NodeId node) { pool[count++] = node; });
      }
      return count;
    };
    const std::uint32_t of_i = list_only_of(i, j);
    if (of_i == 0) return;
    const std::uint32_t of_j = list_only_of(j, i) - of_i;

    // The node with fewer draws them from the pool. Those that it takes from the other's part
    // change hands, for as many of its own.
    NodeId* const own = of_i <= of_j ? pool : pool + of_i;
    NodeId* const others = of_i <= of_j ? pool + of_i : pool;
    std::uint32_t own_left = std::min(of_i, of_j);
    std::uint32_t others_left = std::max(of_i, of_j);
    RandomStream random = random_;
    for (std::uint32_t picks = own_left; picks > 0; --picks) {
      const auto pick = static_cast<std::uint32_t>(random.below(own_left + others_left));
      const std::uint32_t from_own = pick < own_left ? 1 : 0;
      own_left -= from_own;
      others_left -= 1 - from_own;
      NodeId* const part = from_own != 0 ? own : others;
      std::swap(part[from_own != 0 ? pick : pick - own_left],
                part[from_own != 0 ? own_left : others_left]);
    }
    random_ = random;
    for (std::uint32_t given = 0; given < own_left; ++given) {
      for (const NodeId node : {own[given], others[others_left + given]}) {
        flip(i, node);
        flip(j, node);
      }
    }
  }

  NodeId nodes_;
  std::size_t edge_count_;
  std::size_t words_;
  RandomStream random_;
  LargeVector<std::uint64_t> rows_;
};

double matrix_bytes(const Problem& problem) {
  return 8.0 * problem.node_count() * static_cast<double>(row_words(problem.node_count()));
}

}  // namespace

Sampler curveball_sampler() {
  const auto cost = [](const Problem& problem) {
    if (problem.node_count() > kMostTradingNodes) return std::numeric_limits<double>::infinity();
    constexpr double kNanosecondsPerEnd = 60;  // measuring included
    return kNanosecondsPerEnd * static_cast<double>(problem.space.degree_sum()) +
           matrix_bytes(problem);
  };
  const auto plan = [](const Problem& problem) {
    if (problem.node_count() > kMostTradingNodes) {
      throw InputError("curveball holds every pair, and {} nodes are more than its limit of {}",
                       problem.node_count(), kMostTradingNodes);
    }
    return plan_simple<CurveballChain>(problem, matrix_bytes(problem));
  };
  return {.name = "curveball",
          .description = "trades between rows of bits, for dense simple graphs",
          .stream_version = 1,
          .cost = cost,
          .plan = plan,
          .models = {kSimpleGraphs}};
}

}  // namespace mgmoments::samplers
