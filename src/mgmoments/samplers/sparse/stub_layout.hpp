#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "mgmoments/samplers/problem.hpp"

namespace mgmoments::samplers {

/// One end of an edge that touches the fringe.
using Stub = std::uint32_t;

/// The consecutive stubs of one node.
struct StubRow {
  Stub first = 0;
  std::uint32_t size = 0;
  NodeId node = 0;

  bool holds(Stub stub) const { return stub - first < size; }
};

/// Which node each stub belongs to. The fringe's stubs come first. Equal degrees have equal rows,
/// so the answer is a division away, with no table the size of the graph to miss the cache.
class StubLayout {
 public:
  StubLayout(const Problem& problem, std::size_t core_class);

  /// How many stubs that layout would have, which may be more than a Stub can number.
  static double stubs_needed(const Problem& problem, std::size_t core_class);

  NodeId first_core_node() const { return first_core_node_; }
  NodeId core_size() const { return static_cast<NodeId>(core_rows_.size()); }
  Stub fringe_stubs() const { return fringe_stubs_; }
  /// The first stubs are those of the nodes of degree 1, which have no parallel edges.
  Stub leaf_stubs() const {
    return classes_[0].size == 1 ? std::min(classes_[1].first, fringe_stubs_) : 0;
  }
  Stub stub_count() const { return classes_.back().first; }

  StubRow row_of(Stub stub) const {
    const StubRow* run = &classes_[class_near_[stub / kStubsPerHint]];
    while (stub >= run[1].first) ++run;
    const std::uint32_t rank = (stub - run->first) / run->size;
    return {run->first + rank * run->size, run->size, run->node + rank};
  }

  /// Of the core's node `member`, counted from first_core_node().
  const StubRow& core_row(NodeId member) const { return core_rows_[member]; }

 private:
  static constexpr Stub kStubsPerHint = 64;

  NodeId first_core_node_;
  Stub fringe_stubs_ = 0;
  std::vector<StubRow> classes_;  ///< each class's first row, and an end mark
  std::vector<std::uint16_t> class_near_;
  std::vector<StubRow> core_rows_;
};

}  // namespace mgmoments::samplers
