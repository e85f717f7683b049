#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/lottery.hpp"
#include "mgmoments/samplers/problem.hpp"

namespace mgmoments::samplers {

/// Four cells of a packed triangle: adding t to (i,j) and (k,l) and taking t from (i,k) and (j,l)
/// keeps every degree. The graphs on that line, seen as a ring, are turned by a random amount,
/// which keeps the uniform law with no rejection whatever the odds of each amount. So does a
/// mirror, which takes the graph as far from one end of the line as it was from the other.
struct Line {
  std::size_t ij;
  std::size_t kl;
  std::size_t ik;
  std::size_t jl;
};

/// The lines through the pairs (i, j) for j in [from, end), which share their partners. Two nodes
/// take turns as k, so that a line need not wait for the one before it.
struct Stretch {
  static constexpr NodeId kLongest = 16;

  NodeId i;
  NodeId from;
  NodeId end;
  NodeId l;
  std::array<NodeId, 2> k;
  /// Half of them do. That costs less than a turn and moves further, but hardly changes which
  /// weights a row holds.
  bool mirrors = false;

  template <typename Turn>
  [[gnu::always_inline]] void for_each_line(const Turn& turn) const {
    const std::size_t row = triangle_size(i);
    const std::array<std::size_t, 2> kl{triangle_index(k[0], l), triangle_index(k[1], l)};
    const std::array<std::size_t, 2> ik{triangle_index(i, k[0]), triangle_index(i, k[1])};
    const std::size_t row_of_l = triangle_size(l);
    for (NodeId j = from; j < end; ++j) {
      if (j == l || j == k[j % 2]) continue;
      turn(Line{row + j, kl[j % 2], ik[j % 2], j < l ? row_of_l + j : triangle_size(j) + l});
    }
  }
};

/// Of being a hub: by cubed degree. Half of the odds have degrees capped at `second_cap`, or one
/// huge hub would be both partners.
std::vector<double> partner_odds(std::span<const Degree> degrees, Degree second_cap);

/// A schedule of lines that ignores the graph, so that many chains can share it. It visits each
/// pair (i,j) once, in memory order, with hubs for k and l: their heavy entries leave (i,j) free to
/// take almost any value, and stay in the cache. Those entries move only by light steps there, so
/// it then climbs a ladder of ever fewer hubs, whose lines are ever longer.
class Sweep {
 public:
  static constexpr std::size_t kBatch = 16;
  using Turner = std::function<void(std::span<const Stretch>)>;

  struct Rung {
    NodeId first;
    std::size_t passes;
    Lottery partners;
  };

  /// Over the nodes from `first` up, in a triangle whose row 0 is node `origin`.
  Sweep(const Problem& problem, NodeId first, NodeId origin);

  /// Hands one sweep's stretches to `turn`, at most kBatch at a time.
  void run(RandomStream& random, const Turner& turn) const;

  const std::vector<Rung>& rungs() const { return rungs_; }
  /// Parts of a sweep.
  void run_rung(const Rung& rung, RandomStream& random, const Turner& turn) const;
  void run_random_row(const Rung& rung, RandomStream& random, const Turner& turn) const;

  /// The fitted chance that (k,l) is an edge, without which (i,j) cannot be lowered.
  double partner_presence() const { return partner_presence_; }

 private:
  NodeId end_;
  std::vector<Rung> rungs_;
  double partner_presence_ = 1;
};

/// Hands stretches on, Sweep::kBatch at a time.
class StretchBatch {
 public:
  /// `turn` must outlive this.
  explicit StretchBatch(const Sweep::Turner& turn) : turn_(turn) {}

  void add(const Stretch& stretch) {
    stretches_[count_++] = stretch;
    if (count_ == stretches_.size()) flush();
  }
  void flush() { turn_({stretches_.data(), std::exchange(count_, 0)}); }

 private:
  const Sweep::Turner& turn_;
  std::array<Stretch, Sweep::kBatch> stretches_{};
  std::size_t count_ = 0;
};

/// Turns each line of one graph: what the lanes do for many at once.
void turn_lines(std::span<const Stretch> stretches, std::uint32_t* weights, RandomStream& random);

}  // namespace mgmoments::samplers
