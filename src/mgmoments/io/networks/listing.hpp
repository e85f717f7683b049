#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/core/network.hpp"
#include "mgmoments/io/networks/pair_tally.hpp"
#include "mgmoments/io/networks/timeline.hpp"

namespace mgmoments::io {

/// Weights between numbered nodes, summed by pair and direction.
struct Arcs {
  PairTally pairs;
  bool are_weighted = false;
  std::uint64_t time_balance = 0;  ///< 0 if each timed arc has its reverse at the same time

  /// `directed` means that the input declares it so, or that it is a cell of a matrix.
  void add(NodeId source, NodeId target, double weight, bool directed) {
    if (weight == 0) return;
    are_weighted |= weight != 1;
    pairs.add(source, target, weight, directed);
  }
};

/// The rows and the columns, each in order. A node that is among both is a row where it is a
/// source, and a column where it is a target.
using SideNodes = std::array<std::vector<NodeId>, 2>;

/// What an input says, or suggests, of two kinds of node.
struct Sides {
  enum class Basis {
    kDeclared,  ///< no other shape can hold it
    kOblong,    ///< likewise, but only --shape says that it is a network at all
    kMarked,    ///< --shape or --one-mode overrules it
    kPossible,  ///< one of them must settle it
  };

  Basis basis = Basis::kDeclared;
  std::string evidence;
  SideNodes nodes = {};
};

/// What an input says, before any model is chosen. Each reader gives one.
struct Listing {
  /// A list has the nodes that its rows name. The others declare their nodes.
  enum class Form { kGraph, kMatrix, kList };

  std::vector<std::string> labels = {};
  Arcs arcs = {};  ///< settled
  Form form = Form::kGraph;
  SideNodes ends = {};  ///< the sources and the targets
  std::optional<Sides> sides = {};
  std::optional<DegreeSequence> degrees = {};  ///< in place of arcs; its model has only a shape
  bool declares_multigraph = false;
  bool declares_simple = false;
  bool declares_undirected = false;  ///< of the edges that are not declared directed
  std::optional<Timeline> timeline = {};
  std::vector<std::string> node_values = {};  ///< of ReadOptions::node_attribute
  Provenance provenance = {};
  std::string path = {};  ///< of a file, for messages

  /// Adds a clause to the line that says how the input was read.
  void remark(std::string_view clause) { provenance.reading.append("; ").append(clause); }
};

/// Of out-degrees and in-degrees, or of the sums of rows and of columns; an undirected graph has
/// the same twice. Without labels, nodes get index_labels.
Listing margin_listing(Shape shape, std::vector<Degree> rows, const std::vector<Degree>& columns,
                       std::string description, std::vector<std::string> labels = {});

}  // namespace mgmoments::io
