#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "mgmoments/core/multigraph.hpp"
#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/probes.hpp"
#include "mgmoments/samplers/problem.hpp"
#include "mgmoments/samplers/tally.hpp"

namespace mgmoments::samplers {

/// A fixed number of independent chains, each of which keeps the law of a Problem's model. One
/// thread calls a block at a time, and the block may share_out() its work.
class Block {
 public:
  virtual ~Block() = default;

  /// Makes the moves that lie between two draws.
  virtual void advance() = 0;

  /// One chain's distinct edges, in any order. With two sides, their sources are the rows.
  virtual std::vector<Edge> edges(std::size_t chain) const = 0;

  /// The same, but a pair may be listed more than once.
  virtual std::vector<Edge> edges_in_any_parts(std::size_t chain) const { return edges(chain); }

  /// The distinct edges on Problem::input_node, as Multigraph::edges() has them: if that takes no
  /// sorting, and otherwise none.
  virtual std::vector<Edge> sorted_input_edges(std::size_t /*chain*/) const { return {}; }

  /// All that changes as the chains run. Copying these bytes out and back resumes them.
  virtual std::vector<std::span<std::byte>> state() = 0;

  /// These add the present graphs. By default they go through edges(), and add no controls.
  virtual void measure(Tally& tally) const;
  virtual void probe(Probes& probes) const;

  /// Stirs the tally's HeavyCorner and adds its pairs again, for all its repeats, if Measuring says
  /// that it can.
  virtual void repeat_corner(Tally& /*tally*/) {}
};

/// A graph that owes nothing to any other, on Problem::input_node. A pair may be listed twice.
using ExactDraw = std::function<std::vector<Edge>(RandomStream&)>;

/// What the driver must know of a plan.
struct Design {
  std::size_t chains_per_block = 1;
  std::size_t default_chains = 32;
  Measuring measuring = {};
  double chain_bytes = 0;     ///< roughly, so that a run too large for the machine is refused
  ExactDraw exact_draw = {};  ///< where the model has one
  /// About how many a block keeps busy through share_out().
  std::size_t threads_per_block = 1;
};

/// The starting graph of a chain. A pair may be listed more than once.
using StartingGraph = std::function<std::vector<Edge>(std::uint64_t chain)>;

/// How one sampler treats one Problem, which must outlive it. Immutable, and shared by its blocks.
class Plan {
 public:
  explicit Plan(const Design& design) : design_(design) {}
  virtual ~Plan() = default;

  const Design& design() const { return design_; }

  virtual std::unique_ptr<Block> make_block(std::uint64_t seed, std::uint64_t first_chain,
                                            const StartingGraph& start) const = 0;

 private:
  Design design_;
};

/// For a Block that is one chain, made from the problem, its random stream and its start.
template <typename Chain>
class SingleChainPlan final : public Plan {
 public:
  SingleChainPlan(const Problem& problem, const Design& design) : Plan(design), problem_(problem) {}

  std::unique_ptr<Block> make_block(std::uint64_t seed, std::uint64_t chain,
                                    const StartingGraph& start) const override {
    return std::make_unique<Chain>(problem_, RandomStream(seed, chain, Purpose::kMoves),
                                   start(chain));
  }

 private:
  const Problem& problem_;
};

struct Sampler {
  std::string name;
  std::string description;
  /// Raised whenever a seed stops giving the bits that it gave.
  std::uint64_t stream_version = 1;
  /// Rough nanoseconds for one chain's draw, by which "auto" chooses. Without it, never chosen.
  std::function<double(const Problem&)> cost;
  /// Quick, and throws InputError for a problem too large for this sampler.
  std::function<std::unique_ptr<Plan>(const Problem&)> plan;
  std::vector<Model> models{kMultigraphs};

  bool supports(const Model& model) const { return std::ranges::count(models, model) > 0; }
};

template <typename Test>
std::vector<Model> models_where(const Test& test) {
  std::vector<Model> models;
  std::ranges::copy_if(kModels, std::back_inserter(models), test);
  return models;
}

template <typename Range>
std::span<std::byte> bytes_of(Range& range) {
  return std::as_writable_bytes(std::span(range));
}

template <typename Value>
std::span<std::byte> bytes_of_value(Value& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

}  // namespace mgmoments::samplers
