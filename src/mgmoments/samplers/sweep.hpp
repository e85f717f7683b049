#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "mgmoments/core/random.hpp"
#include "mgmoments/samplers/lottery.hpp"
#include "mgmoments/samplers/problem.hpp"

namespace mgmoments::samplers {

/// Four cells of a packed triangle: adding t to (i,j) and (k,l) and taking t from (i,k) and (j,l)
/// keeps every degree. The graphs on that line, seen as a ring, are turned by a random amount,
/// which keeps the uniform law with no rejection whatever the odds of each amount.
struct Line {
  std::array<std::uint32_t, 2> raised;
  std::array<std::uint32_t, 2> lowered;
};

/// A schedule of lines that ignores the graph, so that many chains can share it. It visits each
/// pair (i,j) once, in memory order, with hubs for k and l: their heavy entries leave (i,j) free to
/// take almost any value, and stay in the cache.
class Sweep {
 public:
  static constexpr std::size_t kBatch = 256;

  /// Over the nodes from `first` up, in a triangle whose row 0 is node `origin`.
  Sweep(const Problem& problem, NodeId first, NodeId origin);

  /// Hands one sweep's lines to `turn`, at most kBatch at a time.
  void run(RandomStream& random, const std::function<void(std::span<const Line>)>& turn) const;

  /// The fitted chance that (k,l) is an edge, without which (i,j) cannot be lowered.
  double partner_presence() const { return partner_presence_; }

 private:
  NodeId offset_;
  NodeId nodes_;
  Lottery partners_;
  double partner_presence_ = 1;
};

/// Turns each line of one graph: what the lanes do for many at once.
void turn_lines(std::span<const Line> lines, std::uint32_t* weights, RandomStream& random);

}  // namespace mgmoments::samplers
