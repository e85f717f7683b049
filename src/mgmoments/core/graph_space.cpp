#include "mgmoments/core/graph_space.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "mgmoments/core/error.hpp"

namespace mgmoments {
namespace {

/// Some nodes of the largest degrees, which have more ends of edges than there is room for.
struct Overflow {
  Degree nodes = 0;
  Degree ends = 0;
  Degree room = 0;
};

/// Degrees with an even sum have a simple graph unless, for some k, the k largest sum to more than
/// k (k - 1) + the sum of min(d, k) over the rest (Erdős and Gallai, 1960). Only the last k of each
/// class can be the first to fail (Tripathi and Vijay, 2003), so the time is linear in the classes.
std::optional<Overflow> find_overflow(const std::vector<DegreeClass>& classes) {
  std::vector<Degree> nodes_below{0};
  std::vector<Degree> ends_below{0};
  for (const auto& [degree, size] : classes) {
    nodes_below.push_back(nodes_below.back() + static_cast<Degree>(size));
    ends_below.push_back(ends_below.back() + degree * static_cast<Degree>(size));
  }
  std::size_t lighter = 0;  // the classes whose degree is below k
  for (std::size_t rest = classes.size(); rest-- > 0;) {
    const Degree k = nodes_below.back() - nodes_below[rest];
    while (lighter < classes.size() && classes[lighter].degree < k) ++lighter;
    const std::size_t split = std::min(lighter, rest);
    const Degree room = k * (k - 1 + nodes_below[rest] - nodes_below[split]) + ends_below[split];
    const Degree ends = ends_below.back() - ends_below[rest];
    if (ends > room) return Overflow{k, ends, room};
  }
  return std::nullopt;
}

void require_simple_graph(const DegreeSequence& degrees) {
  const std::vector<DegreeClass>& classes = degrees.classes();
  const std::size_t linked = degrees.node_count() - (classes[0].degree == 0 ? classes[0].size : 0);
  if (linked > 0 && degrees.max_degree() >= static_cast<Degree>(linked)) {
    throw InputError("no simple graph has degree {} where only {} other nodes have edges",
                     degrees.max_degree(), linked - 1);
  }
  if (const auto overflow = find_overflow(classes)) {
    throw InputError(
        "no simple graph has these degrees: the {} largest sum to {}, and the Erdős-Gallai "
        "condition leaves them room for {}",
        overflow->nodes, overflow->ends, overflow->room);
  }
}

/// Whether a simple graph is left if one node of each class gains `change`, which is 1 or -1.
bool stays_graphical(const std::vector<DegreeClass>& classes, std::size_t a, std::size_t b,
                     Degree change) {
  if (std::min(classes[a].degree, classes[b].degree) + change < 0) return false;
  std::vector<DegreeClass> changed;
  changed.reserve(classes.size() + 2);
  for (std::size_t c = 0; c < classes.size(); ++c) {
    const std::size_t moved = std::size_t{c == a} + std::size_t{c == b};
    if (moved > 0 && change < 0) changed.push_back({classes[c].degree - 1, moved});
    if (classes[c].size > moved) changed.push_back({classes[c].degree, classes[c].size - moved});
    if (moved > 0 && change > 0) changed.push_back({classes[c].degree + 1, moved});
  }
  return !find_overflow(changed);
}

/// A pair is always joined just when its two degrees cannot both gain one, and never just when they
/// cannot both lose one. Either kind fills a staircase in a corner of the table (Barrus, 2018),
/// whose edge this walks. Classes are counted from that corner, and class a is then forced with
/// those from a up to just below the a-th number returned.
std::vector<std::size_t> forced_staircase(const std::vector<DegreeClass>& classes, Degree change) {
  const auto from_corner = [&](std::size_t a) { return change > 0 ? classes.size() - 1 - a : a; };
  const auto is_forced = [&](std::size_t a, std::size_t b) {
    return !stays_graphical(classes, from_corner(a), from_corner(b), change);
  };
  std::vector<std::size_t> ends(classes.size());
  std::size_t end = classes.size();
  for (std::size_t a = 0; a < classes.size(); ++a) {
    const std::size_t first = classes[from_corner(a)].size > 1 ? a : a + 1;
    if (first >= end || !is_forced(a, first)) break;
    while (!is_forced(a, end - 1)) --end;
    ends[a] = end;
  }
  return ends;
}

}  // namespace

GraphSpace::GraphSpace(std::vector<Degree> degrees, Model model)
    : DegreeSequence(std::move(degrees)), model_(model) {
  if (degree_sum() % 2 != 0) {
    throw InputError("the degree sum, {}, is odd, so no graph has these degrees", degree_sum());
  }
  if (max_degree() > edge_count()) {
    throw InputError("degree {} is above half the degree sum, {}, which would need self-loops",
                     max_degree(), degree_sum());
  }
  if (!model.is_simple()) {
    const std::size_t isolated = classes().front().degree == 0 ? classes().front().size : 0;
    has_single_graph_ = max_degree() == edge_count() || node_count() - isolated <= 3;
    return;
  }
  require_simple_graph(*this);
  apart_below_ = forced_staircase(classes(), -1);
  joined_from_ = forced_staircase(classes(), 1);
  std::ranges::reverse(joined_from_);
  for (std::size_t& from : joined_from_) from = class_count() - from;
  has_single_graph_ = true;
  for (std::size_t a = 0; a < class_count() && has_single_graph_; ++a) {
    // The last cell of a row that is not always joined is the first that could be free.
    const std::size_t end = std::min(joined_from_[a], pairs().row_end(a));
    has_single_graph_ = end == 0 || is_fixed(a, end - 1);
  }
}

Degree GraphSpace::least_weight(std::size_t a, std::size_t b) const {
  if (model_.is_simple()) return std::min(a, b) >= joined_from_[std::max(a, b)] ? 1 : 0;
  // The edges that miss both nodes number m - d_i - d_j + W_ij.
  return std::max<Degree>(0, classes()[a].degree + classes()[b].degree - edge_count());
}

Degree GraphSpace::most_weight(std::size_t a, std::size_t b) const {
  if (model_.is_simple()) return std::max(a, b) < apart_below_[std::min(a, b)] ? 0 : 1;
  if (has_single_graph_) return least_weight(a, b);
  const std::vector<DegreeClass>& all = classes();
  std::size_t other = all.size() - 1;  // the class of the largest third node
  while (all[other].size <= std::size_t{other == a} + std::size_t{other == b}) --other;
  return std::min({all[a].degree, all[b].degree, edge_count() - all[other].degree});
}

}  // namespace mgmoments
