#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/core/network.hpp"
#include "mgmoments/io/networks/pair_tally.hpp"

namespace mgmoments::io {

/// Weights between numbered nodes, summed by pair and direction.
struct Arcs {
  PairTally pairs;
  std::vector<double> loops;  ///< by node, up to the last that has one
  bool are_weighted = false;
  std::uint64_t time_balance = 0;  ///< 0 if each timed arc has its reverse at the same time

  /// `directed` means that the input declares it so, or that it is a cell of a matrix.
  void add(NodeId source, NodeId target, double weight, bool directed) {
    if (weight == 0) return;
    are_weighted |= weight != 1;
    if (source == target) {
      if (source >= loops.size()) loops.resize(std::size_t{source} + 1);
      loops[source] += weight;
    } else {
      pairs.add(source, target, weight, directed);
    }
  }

  /// Keeps two events in opposite directions from passing for one edge that is listed twice.
  void note_time(NodeId source, NodeId target, std::size_t time_hash);
  static std::size_t hash_time(std::string_view time) {
    return std::hash<std::string_view>{}(time);
  }
};

/// The two kinds of node of an input that has them: rows and columns.
struct Sides {
  enum class Basis {
    kDeclared,  ///< the format leaves no doubt
    kTable,     ///< a matrix with different axes, unless the table is an edge list
    kApparent,  ///< names, marks or the edges suggest it, and --one-mode overrules them
    kPossible,  ///< the same, on weaker evidence
  };

  Basis basis = Basis::kDeclared;
  std::string evidence;
  /// By node. Empty where the columns are numbered apart from the rows: a source is then a row,
  /// and a target a column, even if their numbers are equal.
  std::vector<bool> is_row = {};
  std::vector<std::string> column_labels = {};  ///< of columns numbered apart, if they have any
};

/// What an input says, before any model is chosen. Each reader gives one, and make_network() turns
/// it into a Network.
struct Listing {
  std::vector<std::string> labels = {};
  Arcs arcs = {};                                   ///< settled
  std::optional<std::vector<Degree>> degrees = {};  ///< in place of arcs
  std::optional<Sides> sides = {};
  bool declares_multigraph = false;
  bool declares_undirected = false;  ///< so that an edge and its reverse are two edges
  /// With a time window, the arcs at all times, as far as the choice of a model needs them.
  std::optional<Arcs> at_all_times = {};
  Provenance provenance = {};

  /// Adds a clause to the line that says how the input was read.
  void remark(std::string_view clause) { provenance.reading.append("; ").append(clause); }
};

/// Of bare degrees. Without labels, nodes get index_labels.
Listing degree_listing(std::vector<Degree> degrees, std::string description,
                       std::vector<std::string> labels = {});

/// The sides that marks on the nodes give, if there are two and every arc joins them. A node's
/// mark is 1 + its place among `names`, or 0 for none.
std::optional<Sides> marked_sides(const Arcs& arcs, const std::vector<std::uint32_t>& marks,
                                  const std::vector<std::string>& names);

/// Of a list in which no source is a target, beyond stars and matchings, which are so by chance.
std::optional<Sides> unmixed_sides(const Listing& listing);

/// Of a graph that has two sides and too many cycles for that to be chance.
std::optional<Sides> unmarked_sides(const Listing& listing);

/// Of a matrix that is not square.
Sides oblong_sides(std::size_t rows, std::size_t columns);

}  // namespace mgmoments::io
