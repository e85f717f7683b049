#include <algorithm>
#include <optional>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/forced/forced_entries.hpp"

namespace mgmoments {
namespace {

/// Some nodes of the largest degrees, which have more ends of edges than there is room for.
struct Overflow {
  Degree nodes = 0;
  Degree ends = 0;
  Degree room = 0;
};

/// Degrees with an even sum have a simple graph unless, for some k, the k largest sum to more than
/// k (k - 1) + the sum of min(d, k) over the rest (Erdős and Gallai, 1960), and 2 k more with loops
/// (Cairns and Mendan, 2015). Only the last k of each class can be the first to fail (Tripathi and
/// Vijay, 2003), so the time is linear in the classes.
std::optional<Overflow> find_overflow(const std::vector<DegreeClass>& classes, bool has_loops) {
  std::vector<Degree> nodes_below{0};
  std::vector<Degree> ends_below{0};
  for (const DegreeClass& nodes : classes) {
    nodes_below.push_back(nodes_below.back() + static_cast<Degree>(nodes.size));
    ends_below.push_back(ends_below.back() + nodes.degree * static_cast<Degree>(nodes.size));
  }
  std::size_t lighter = 0;  // the classes whose degree is below k
  for (std::size_t rest = classes.size(); rest-- > 0;) {
    const Degree k = nodes_below.back() - nodes_below[rest];
    while (lighter < classes.size() && classes[lighter].degree < k) ++lighter;
    const std::size_t split = std::min(lighter, rest);
    const Degree among_them = has_loops ? k + 1 : k - 1;
    const Degree room =
        k * (among_them + nodes_below[rest] - nodes_below[split]) + ends_below[split];
    const Degree ends = ends_below.back() - ends_below[rest];
    if (ends > room) return Overflow{k, ends, room};
  }
  return std::nullopt;
}

void require_simple_graph(const DegreeSequence& degrees) {
  const std::vector<DegreeClass>& classes = degrees.classes();
  const bool has_loops = degrees.model().has_loops();
  const std::size_t linked = degrees.node_count() - (classes[0].degree == 0 ? classes[0].size : 0);
  if (linked > 0 && degrees.max_degree() >= static_cast<Degree>(linked) + (has_loops ? 2 : 0)) {
    throw InputError("no simple graph has degree {} where only {} other nodes have edges",
                     degrees.max_degree(), linked - 1);
  }
  if (const auto overflow = find_overflow(classes, has_loops)) {
    throw InputError(
        "no simple graph has these degrees: the {} largest sum to {}, and the Erdős-Gallai "
        "condition leaves them room for {}",
        overflow->nodes, overflow->ends, overflow->room);
  }
}

/// Whether a simple graph is left if the nodes of the cell (a, b) each gain `change`: 1 or -1.
bool stays_graphical(const DegreeSequence& degrees, std::size_t a, std::size_t b, Degree change) {
  std::vector<DegreeClass> changed = degrees.classes();
  const auto move_node = [&](std::size_t from, Degree gain) {
    --changed[from].size;
    changed.push_back({changed[from].degree + gain, 1});
  };
  const bool is_loop = a == degrees.pairs().loop_row();
  if (!is_loop) move_node(a, change);
  move_node(b, is_loop ? 2 * change : change);
  for (auto moved = changed.begin() + std::ssize(degrees.classes()); moved != changed.end();
       ++moved) {
    std::rotate(
        std::ranges::upper_bound(changed.begin(), moved, moved->degree, {}, &DegreeClass::degree),
        moved, moved + 1);
  }
  std::erase_if(changed, [](const DegreeClass& nodes) { return nodes.size == 0; });
  return changed.front().degree >= 0 && !find_overflow(changed, degrees.model().has_loops());
}

/// A pair is always joined just when its two degrees cannot both gain one, and never just when they
/// cannot both lose one. Either kind fills a staircase in a corner of the table (Barrus, 2018),
/// whose edge this walks. Classes are counted from that corner, and class a is then forced with
/// those from a up to just below the a-th number returned.
std::vector<std::size_t> forced_staircase(const DegreeSequence& degrees, Degree change) {
  const std::vector<DegreeClass>& classes = degrees.classes();
  const auto from_corner = [&](std::size_t a) { return change > 0 ? classes.size() - 1 - a : a; };
  const auto is_forced = [&](std::size_t a, std::size_t b) {
    return !stays_graphical(degrees, from_corner(a), from_corner(b), change);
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

class Staircases final : public ForcedEntries {
 public:
  explicit Staircases(const DegreeSequence& degrees)
      : loop_row_(degrees.pairs().loop_row()),
        joined_from_(forced_staircase(degrees, 1)),
        apart_below_(forced_staircase(degrees, -1)),
        looped_from_(loop_row_) {
    std::ranges::reverse(joined_from_);
    for (std::size_t& from : joined_from_) from = degrees.class_count() - from;
    if (!degrees.model().has_loops()) return;
    while (looped_from_ > 0 && !stays_graphical(degrees, loop_row_, looped_from_ - 1, 1)) {
      --looped_from_;
    }
    while (loopless_below_ < looped_from_ &&
           !stays_graphical(degrees, loop_row_, loopless_below_, -1)) {
      ++loopless_below_;
    }
    for (std::size_t a = 0; a < degrees.class_count(); ++a) {
      if (degrees.classes()[a].size == 2) settle_twins(degrees, a);
    }
  }

  bool is_always_joined(std::size_t a, std::size_t b) const final {
    const std::size_t larger = std::max(a, b);
    return std::min(a, b) >= (larger == loop_row_ ? looped_from_ : joined_from_[larger]);
  }

  bool is_never_joined(std::size_t a, std::size_t b) const final {
    const std::size_t larger = std::max(a, b);
    if (larger == loop_row_) return std::min(a, b) < loopless_below_;
    return larger < apart_below_[std::min(a, b)];
  }

 private:
  /// With loops the rule above has one exception: two nodes that have one end left each, or two,
  /// and only each other. Their degrees could change by one, but an edge is no two half loops.
  void settle_twins(const DegreeSequence& degrees, std::size_t a) {
    Degree left = degrees.classes()[a].degree;
    for (std::size_t b = 0; b <= loop_row_; ++b) {
      if (b == a || is_never_joined(a, b)) continue;
      if (!is_always_joined(a, b)) return;
      left -= b == loop_row_ ? 2 : static_cast<Degree>(degrees.classes()[b].size);
    }
    if (left > 0) joined_from_[a] = std::min(joined_from_[a], a);
    if (left == 0) apart_below_[a] = std::max(apart_below_[a], a + 1);
  }

  std::size_t loop_row_;
  /// For b <= a, (a, b) is always joined if b >= joined_from_[a], and never if a < apart_below_[b].
  std::vector<std::size_t> joined_from_;
  std::vector<std::size_t> apart_below_;
  std::size_t looped_from_;
  std::size_t loopless_below_ = 0;
};

}  // namespace

std::unique_ptr<ForcedEntries> undirected_forced_entries(const DegreeSequence& degrees) {
  require_simple_graph(degrees);
  return std::make_unique<Staircases>(degrees);
}

}  // namespace mgmoments
