#include "mgmoments/estimators/counting/node_counter.hpp"

#include <algorithm>
#include <functional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "mgmoments/estimators/counting/counted_laws.hpp"

namespace mgmoments::estimators {
namespace {

constexpr std::size_t kMostNodesCounted = 2000;
constexpr Degree kMostDegreeCounted = (1 << 24) - 1;
constexpr int kDeepestCall = 3000;  // for the stack's sake
constexpr std::int64_t kWorkOfChoice = 2;
constexpr std::int64_t kWorkOfNewDegrees = 8;

// Nodes alike, packed so that they sort by `open` and then by `own`.
class Kind {
 public:
  Kind(Degree open, Degree own, Degree size)
      : bits_(static_cast<std::uint64_t>(open << 24 | own) << 16 |
              static_cast<std::uint64_t>(size)) {}

  // The ends that other nodes may take: a column's sum, or an undirected degree.
  Degree open() const { return static_cast<Degree>(bits_ >> 40); }
  // A row's sum.
  Degree own() const { return static_cast<Degree>(bits_ >> 16) & kMostDegreeCounted; }
  Degree size() const { return static_cast<Degree>(bits_ & 0xFFFF); }
  std::uint64_t degrees() const { return bits_ >> 16; }
  void grow(Degree nodes) { bits_ += static_cast<std::uint64_t>(nodes); }

  bool operator==(const Kind&) const = default;

 private:
  std::uint64_t bits_;
};

using Kinds = std::vector<Kind>;

struct KindsHash {
  std::size_t operator()(const Kinds& kinds) const {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(kinds.data()), kinds.size() * sizeof(Kind)});
  }
};

// Keeps the kinds ascending and distinct. Most come in order.
void add_kind(Kinds& kinds, Kind kind) {
  if (kind.size() == 0 || kind.degrees() == 0) return;
  auto after = kinds.end();
  while (after != kinds.begin() && after[-1].degrees() > kind.degrees()) --after;
  if (after != kinds.begin() && after[-1].degrees() == kind.degrees()) {
    after[-1].grow(kind.size());
  } else {
    kinds.insert(after, kind);
  }
}

// So many nodes of one kind each get this weight.
struct Take {
  std::size_t kind = 0;
  Degree weight = 0;
  Degree nodes = 0;
};

// One node, part of the way through choosing its edges.
struct Choice {
  Kinds others;
  Kind after{0, 0, 0};            // what is left of the node
  std::vector<Degree> room = {};  // for its edges, in the kinds below each
  Degree loops = 0;
  std::vector<Take> takes = {};  // by descending kind
  Count all = {};
  std::function<void(const Choice&, const Count& graphs)> visit = {};
  Kinds left = {};
};

class NodeCounter {
 public:
  NodeCounter(const Model& model, Work& work) : model_(model), work_(work) {}

  bool has_failed() const { return too_deep_ || work_.is_spent(); }

  // Sums the graphs over the choices of a node of that kind. Under stub matching each counts by its
  // odds.
  Count choose(const Kinds& kinds, std::size_t chooser, decltype(Choice::visit) visit = {}) {
    const Kind node = kinds[chooser];
    Choice choice{.others = kinds, .visit = std::move(visit)};
    choice.others[chooser].grow(-1);
    if (!model_.is_undirected()) choice.after = Kind(node.open(), 0, 1);
    choice.room.reserve(kinds.size() + 1);
    choice.room.push_back(0);
    for (const Kind kind : choice.others) {
      choice.room.push_back(choice.room.back() + kind.size() * most_weight(kind.open()));
    }
    choice.left.reserve(2 * kinds.size());
    const Degree degree = model_.is_undirected() ? node.open() : node.own();
    Count ways(1);
    for (const Degree most = model_.has_loops() ? most_weight(degree / 2) : 0; !has_failed();) {
      work_.spend(1);
      take_below(choice, kinds.size(), degree - 2 * choice.loops, ways);
      if (choice.loops == most) break;
      ++choice.loops;
      if (model_.is_stubs()) ways = ways * Count(0.5 / static_cast<double>(choice.loops));
    }
    return choice.all;
  }

 private:
  Degree most_weight(Degree ends) const {
    return model_.is_simple() ? std::min<Degree>(ends, 1) : ends;
  }

  // Each of these finishes the choice in every way, and says whether to go on to lesser choices.
  //
  // In a simple graph, taking a larger degree for a smaller never loses the last graph (Kleitman
  // and Wang, 1973). So the choices run from the greediest down, and one that fails rules out those
  // that follow it up to the next change in a larger class.
  bool take_below(Choice& choice, std::size_t end, Degree wanted, const Count& ways) {
    if (wanted == 0) return finish(choice, ways) || !model_.is_simple();
    bool found = !model_.is_simple();
    for (std::size_t kind = end; kind > 0 && choice.room[kind] >= wanted;) {
      --kind;
      const Kind nodes = choice.others[kind];
      if (!take_from(choice, {kind, most_weight(nodes.open()), nodes.size()}, wanted, ways,
                     found)) {
        break;
      }
    }
    return found;
  }

  // Gives at least one edge to `free`, which has the heaviest weight and the nodes that are left.
  bool take_from(Choice& choice, Take free, Degree wanted, const Count& ways, bool& found) {
    too_deep_ = too_deep_ || depth_ == kDeepestCall;
    const Degree below = choice.room[free.kind];
    for (Degree weight = std::min(free.weight, wanted);
         weight > 0 && weight * free.nodes + below >= wanted; --weight) {
      work_.spend(model_.is_simple() ? 0 : 1);
      for (Degree nodes = std::min(free.nodes, wanted / weight);
           nodes > 0 && nodes + (weight - 1) * free.nodes + below >= wanted; --nodes) {
        if (has_failed()) return false;
        Count more = nodes < free.nodes ? ways * binomial(free.nodes, nodes) : ways;
        if (model_.is_stubs()) more = more * odds(weight, nodes);
        const Degree rest = wanted - weight * nodes;
        choice.takes.push_back({free.kind, weight, nodes});
        ++depth_;
        if (weight > 1 && rest > 0) {
          take_from(choice, {free.kind, weight - 1, free.nodes - nodes}, rest, more, found);
        }
        const bool possible = take_below(choice, free.kind, rest, more);
        --depth_;
        choice.takes.pop_back();
        if (!possible) return false;
        found = true;
      }
    }
    return true;
  }

  bool finish(Choice& choice, const Count& ways) {
    work_.spend(kWorkOfChoice + std::ssize(choice.others) / 4);
    choice.left.clear();
    auto take = choice.takes.rbegin();
    for (std::size_t kind = 0; kind < choice.others.size(); ++kind) {
      Kind nodes = choice.others[kind];
      for (; take != choice.takes.rend() && take->kind == kind; ++take) {
        add_kind(choice.left, Kind(nodes.open() - take->weight, nodes.own(), take->nodes));
        nodes.grow(-take->nodes);
      }
      add_kind(choice.left, nodes);
    }
    add_kind(choice.left, choice.after);
    const Count graphs = count(choice.left) * ways;
    if (graphs.is_zero()) return false;
    choice.all += graphs;
    if (choice.visit) choice.visit(choice, graphs);
    return true;
  }

  Count count(const Kinds& kinds) {
    if (kinds.empty()) return Count(1);
    if (const auto found = known_.find(kinds); found != known_.end()) return found->second;
    if (!model_.is_simple() && needs_loops(kinds)) return {};
    work_.spend(kWorkOfNewDegrees + std::ssize(kinds) / 4);
    const Count sum = choose(kinds, next_chooser(kinds));
    known_.emplace(kinds, sum);
    return sum;
  }

  bool needs_loops(const Kinds& kinds) const {
    Degree ends = 0;
    Degree largest = 0;
    for (const Kind kind : kinds) {
      ends += kind.size() * (kind.open() + kind.own());
      largest = std::max(largest, kind.open() + kind.own());
    }
    return !model_.has_loops() && 2 * largest > ends;
  }

  // The node with the fewest choices: the largest of a simple graph, and else the least.
  std::size_t next_chooser(const Kinds& kinds) const {
    if (model_.is_undirected()) return model_.is_simple() ? kinds.size() - 1 : 0;
    const auto rank = [this](Kind kind) {
      return std::pair(kind.own() > 0, model_.is_simple() ? kind.own() : -kind.own());
    };
    return static_cast<std::size_t>(std::ranges::max_element(kinds, {}, rank) - kinds.begin());
  }

  const Count& binomial(Degree size, Degree chosen) {
    std::vector<Count>& row = binomials_[static_cast<std::size_t>(size)];
    if (row.empty()) row.emplace_back(1);
    for (Degree k = std::ssize(row); k <= chosen; ++k) {
      row.push_back(row.back() * Count(static_cast<double>(size - k + 1)) / static_cast<double>(k));
    }
    return row[static_cast<std::size_t>(chosen)];
  }

  // 1 / weight!, to the power of `entries`.
  Count odds(Degree weight, Degree entries) {
    for (Degree next = std::ssize(odds_); next <= weight; ++next) {
      odds_.push_back(odds_.back() * Count(1 / static_cast<double>(next)));
    }
    Count product(1);
    for (; weight > 1 && entries > 0; --entries) {
      product = product * odds_[static_cast<std::size_t>(weight)];
    }
    return product;
  }

  Model model_;
  Work& work_;
  int depth_ = 0;
  bool too_deep_ = false;
  std::unordered_map<Kinds, Count, KindsHash> known_;
  std::vector<std::vector<Count>> binomials_{kMostNodesCounted + 1};
  std::vector<Count> odds_{Count(1)};
};

// A part's nodes, with the class in which each kind takes edges and that in which it chooses them.
struct PartKinds {
  static constexpr std::size_t kNone = FreePart::kNoTwin;

  explicit PartKinds(const FreePart& part) {
    const std::vector<DegreeClass> classes = part.with_forced_edges();
    const auto add = [&](std::size_t taker, std::size_t chooser) {
      const auto degree = [&](std::size_t a) { return a == kNone ? 0 : classes[a].degree; };
      kinds.emplace_back(degree(taker), part.has_sides() ? degree(chooser) : 0,
                         static_cast<Degree>(classes[std::min(taker, chooser)].size));
      takers.push_back(taker);
      choosers.push_back(chooser);
    };
    if (!part.has_sides()) {
      for (std::size_t a = 0; a < classes.size(); ++a) add(a, a);
      return;
    }
    // The side with fewer nodes offers fewer choices.
    const bool columns_take =
        2 * node_count(Classes(classes).first(part.columns)) <= node_count(classes);
    const auto takes = [&](std::size_t a) { return (a < part.columns) == columns_take; };
    for (std::size_t a = 0; a < classes.size(); ++a) {
      if (!takes(a) && part.twin_of(a) == kNone) add(kNone, a);
    }
    for (std::size_t a = 0; a < classes.size(); ++a) {
      if (takes(a)) add(a, part.twin_of(a));
    }
  }

  Kinds kinds;
  std::vector<std::size_t> takers;
  std::vector<std::size_t> choosers;
};

}  // namespace

std::optional<PartEstimate> count_by_nodes(const FreePart& part, Work& work) {
  const Degree largest = std::ranges::max(part.classes, {}, &DegreeClass::degree).degree;
  if (node_count(part.classes) > kMostNodesCounted || work.is_spent() ||
      largest > std::min(kMostDegreeCounted, work.left() / 8)) {
    return std::nullopt;
  }
  const PartKinds whole(part);
  NodeCounter counter(part.model, work);
  CountedLaws laws(part);
  Count all;
  for (std::size_t chooser = whole.kinds.size(); chooser-- > 0;) {
    const std::size_t a = whole.choosers[chooser];
    if (a == PartKinds::kNone) continue;
    all = counter.choose(whole.kinds, chooser, [&](const Choice& choice, const Count& graphs) {
      if (part.model.has_loops()) laws.add(part.classes.size(), a, choice.loops, graphs);
      auto take = choice.takes.rbegin();
      for (std::size_t kind = 0; kind < whole.kinds.size(); ++kind) {
        const std::size_t b = whole.takers[kind];
        const Degree partners = choice.others[kind].size();
        if (b == PartKinds::kNone || partners == 0) continue;
        const auto add = [&](Degree weight, Degree nodes) {
          laws.add(a, b, weight,
                   graphs * (static_cast<double>(nodes) / static_cast<double>(partners)));
        };
        Degree apart = partners;
        for (; take != choice.takes.rend() && take->kind == kind; ++take) {
          add(take->weight, take->nodes);
          apart -= take->nodes;
        }
        add(0, apart);
      }
    });
    if (counter.has_failed()) return std::nullopt;
  }
  return laws.estimate(part.model.is_stubs() ? std::nullopt : std::optional(all));
}

}  // namespace mgmoments::estimators
