#include "mgmoments/samplers/sparse/star.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "mgmoments/core/parallel.hpp"
#include "mgmoments/samplers/sparse/cycles.hpp"

namespace mgmoments::samplers {
namespace {

constexpr std::size_t kStarChainsPerBlock = 2;

Degree leaf_edges(const Problem& problem) {
  return problem.space.edge_count() - problem.space.degrees().back();
}

class alignas(64) StarChain {
 public:
  StarChain(const Problem& problem, const RandomStream& random, const std::vector<Edge>& start)
      : problem_(problem), random_(random), spokes_(problem.node_count() - 1) {
    const NodeId hub = problem.node_count() - 1;
    for (const auto& [i, j, weight] : start) {
      if (std::max(i, j) == hub) {
        spokes_[std::min(i, j)] += weight;
      } else {
        edges_.insert(edges_.end(), static_cast<std::size_t>(weight), Ends{i, j});
      }
    }
  }

  /// Each edge is offered a pair, or the place of another edge, and stays if a node there is full.
  void advance() {
    const std::uint64_t leaves = spokes_.size();
    const std::uint64_t pairs = triangle_size(leaves - 1);
    for (Ends& edge : edges_) {
      Ends offer = edges_.back();
      if (const std::uint64_t ticket = random_.below(pairs + edges_.size() - 1); ticket < pairs) {
        offer.first = static_cast<NodeId>(random_.below(leaves));
        offer.second = static_cast<NodeId>((offer.first + 1 + random_.below(leaves - 1)) % leaves);
      } else if (&edges_[ticket - pairs] != &edge) {
        offer = edges_[ticket - pairs];
      }
      ++spokes_[edge.first];
      ++spokes_[edge.second];
      if (spokes_[offer.first] > 0 && spokes_[offer.second] > 0) edge = offer;
      --spokes_[edge.first];
      --spokes_[edge.second];
    }
  }

  std::vector<Edge> edges() const {
    std::vector<Edge> all = merged(edges_);
    const auto hub = static_cast<NodeId>(spokes_.size());
    for (NodeId leaf = 0; leaf < hub; ++leaf) {
      if (spokes_[leaf] > 0) all.push_back({leaf, hub, spokes_[leaf]});
    }
    return all;
  }

  void measure(std::size_t chain, Tally& tally) const {
    std::array<std::size_t, kSumCount> groups{};
    for (const Sum sum : {kWeight, kPresence, kSquare})
      groups[sum] = chain % tally.shape().groups[sum];
    const auto add = [&](std::size_t a, std::size_t b, const std::array<double, kSumCount>& terms) {
      for (const Sum sum : {kWeight, kPresence, kSquare}) {
        tally.sums(sum, a, b)[groups[sum]] += static_cast<float>(terms[sum]);
      }
    };
    measure_spokes(tally.model(), add);
    measure_leaves(tally.model(), add);
  }

  std::vector<std::span<std::byte>> state() {
    return {bytes_of_value(random_), bytes_of(edges_), bytes_of(spokes_)};
  }

 private:
  std::vector<Edge> merged(std::span<const Ends> list) const {
    std::vector<Edge> each;
    for (const auto [i, j] : list) each.push_back({i, j, 1});
    return Multigraph(spokes_.size(), std::move(each)).edges();
  }

  template <typename Add>
  void measure_spokes(const ControlModel& model, const Add& add) const {
    const std::size_t top = problem_.class_count() - 1;
    for (std::size_t b = 0; b < top; ++b) {
      const CellTerms& terms = model.terms(top, b);
      std::array<double, kSumCount> sums{};
      for (NodeId leaf = problem_.classes.first(b); leaf < problem_.classes.end(b); ++leaf) {
        const double offset = static_cast<double>(spokes_[leaf] - terms.least) - terms.weight;
        sums[kWeight] += offset;
        sums[kPresence] += (spokes_[leaf] > 0 ? 1.0 : 0.0) - terms.presence;
        sums[kSquare] += offset * offset;
      }
      add(top, b, sums);
    }
  }

  /// The last edge stands for all. Where it lands on W others it adds 1 to the weight, 1 / (W + 1)
  /// to the presence, and W + 1 to the square.
  template <typename Add>
  void measure_leaves(const ControlModel& model, const Add& add) const {
    const Partition& classes = problem_.classes;
    const Ends lifted = edges_.back();
    const auto is_open = [&](NodeId leaf) {
      return spokes_[leaf] > 0 || leaf == lifted.first || leaf == lifted.second;
    };
    std::vector<double> open(problem_.class_count() - 1);
    double all_open = 0;
    for (NodeId leaf = 0; leaf < spokes_.size(); ++leaf) {
      open[classes.part_of(leaf)] += is_open(leaf) ? 1 : 0;
      all_open += is_open(leaf) ? 1 : 0;
    }
    std::vector<Edge> others = merged(std::span(edges_).first(edges_.size() - 1));
    std::erase_if(others,
                  [&](const Edge& edge) { return !is_open(edge.source) || !is_open(edge.target); });
    double odds = all_open * (all_open - 1) / 2;
    for (const Edge& edge : others) odds += static_cast<double>(edge.weight);
    const double share = static_cast<double>(edges_.size()) / odds;

    const ClassPairs pairs = problem_.space.pairs();
    for (std::size_t a = 0; a < open.size(); ++a) {
      for (std::size_t b = 0; b < pairs.row_end(a); ++b) {
        const double mean = model.terms(a, b).weight;
        const auto count = static_cast<double>(pairs.count(a, b));
        const double landed = share * open[a] * (a == b ? (open[a] - 1) / 2 : open[b]);
        add(a, b,
            {landed - count * mean, landed - count * model.terms(a, b).presence,
             landed * (1 - 2 * mean) + count * mean * mean});
      }
    }
    for (const auto& [i, j, weight] : others) {
      const std::size_t a = classes.part_of(std::max(i, j));
      const std::size_t b = classes.part_of(std::min(i, j));
      const double more = share * static_cast<double>(weight);
      add(a, b, {more, 0, more * (static_cast<double>(weight) + 2 - 2 * model.terms(a, b).weight)});
    }
  }

  const Problem& problem_;
  RandomStream random_;
  std::vector<Ends> edges_;
  std::vector<Degree> spokes_;  ///< each leaf's edges to the hub
};

class StarBlock final : public Block {
 public:
  StarBlock(const Problem& problem, std::uint64_t seed, std::uint64_t first_chain,
            const StartingGraph& start) {
    for (std::uint64_t chain = first_chain; chain < first_chain + kStarChainsPerBlock; ++chain) {
      chains_.emplace_back(problem, RandomStream(seed, chain, Purpose::kMoves), start(chain));
    }
  }

  void advance() override {
    share_out(chains_.size(), [&](std::size_t chain) { chains_[chain].advance(); });
  }

  void measure(Tally& tally) const override {
    for (std::size_t chain = 0; chain < chains_.size(); ++chain)
      chains_[chain].measure(chain, tally);
  }

  std::vector<Edge> edges(std::size_t chain) const override { return chains_[chain].edges(); }

  std::vector<std::span<std::byte>> state() override {
    std::vector<std::span<std::byte>> both = chains_[0].state();
    std::ranges::copy(chains_[1].state(), std::back_inserter(both));
    return both;
  }

 private:
  std::vector<StarChain> chains_;
};

class StarPlan final : public Plan {
 public:
  explicit StarPlan(const Problem& problem)
      : Plan({.chains_per_block = kStarChainsPerBlock,
              .measuring = {.lands_edges = true},
              .chain_bytes = 8 * static_cast<double>(leaf_edges(problem) + problem.node_count())}),
        problem_(problem) {}

  std::unique_ptr<Block> make_block(std::uint64_t seed, std::uint64_t first_chain,
                                    const StartingGraph& start) const override {
    return std::make_unique<StarBlock>(problem_, seed, first_chain, start);
  }

 private:
  const Problem& problem_;
};

}  // namespace

bool is_nearly_a_star(const Problem& problem) {
  constexpr Degree kLeastLeaves = 16;
  constexpr Degree kMostEdges = 10'000'000;
  const Degree leaves = problem.node_count() - 1;
  const Degree edges = leaf_edges(problem);
  const std::vector<Degree>& degrees = problem.space.degrees();
  // The hub is a class of its own, and no two leaves are bound to be joined.
  return leaves >= kLeastLeaves && edges <= kMostEdges && 4 * edges <= leaves * degrees.front() &&
         16 * edges <= leaves * leaves && degrees.back() > degrees[leaves - 1] &&
         degrees[leaves - 1] + degrees[leaves - 2] <= problem.space.edge_count();
}

std::unique_ptr<Plan> plan_star(const Problem& problem) {
  return std::make_unique<StarPlan>(problem);
}

}  // namespace mgmoments::samplers
