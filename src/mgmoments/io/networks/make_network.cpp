#include "mgmoments/io/networks/make_network.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/networks/shape.hpp"
#include "mgmoments/io/text/input.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// Turns each entry's weight into a number of edges, and keeps count of what that changes.
struct EdgeCounter {
  const ReadOptions& options;
  std::uint64_t rounded = 0;
  std::uint64_t vanished = 0;
  std::uint64_t flattened = 0;
  double total_before = 0;
  double total_after = 0;

  double operator()(double weight) {
    if (options.weight_unit) {
      const double units = weight / *options.weight_unit;
      weight = std::round(units);
      if (!is_same_weight(units, weight)) ++rounded;
      if (weight == 0) ++vanished;
      total_before += units;
      total_after += weight;
    }
    if (weight == 0 || weight == 1 || options.law != Law::kSimple) return weight;
    ++flattened;
    return 1;
  }

  std::string changes() const {
    std::string text;
    if (options.weight_unit) {
      text = fmt::format("; one edge is a weight of {}, with ", *options.weight_unit);
      text += rounded == 0
                  ? "no rounding"
                  : fmt::format("rounding on {} ({} rounded to 0; a total of {:.8g} became {:.0f})",
                                count_of(rounded, "pair"), vanished, total_before, total_after);
    }
    if (flattened == 0) return text;
    return text + "; one edge kept for each pair, which drops the weights of " +
           count_of(flattened, "pair");
  }
};

/// Ends the line on how the network was read with its size and its model.
void conclude(Network& network, const ReadOptions& options) {
  const GraphSpace& space = network.space;
  std::string nodes = count_of(space.node_count(), "node");
  if (space.model().is_bipartite()) {
    nodes += fmt::format(" ({} by {})", space.row_count(), space.column_count());
  }
  network.provenance.reading += fmt::format(
      "; {}, {}; model: {}", nodes,
      count_of(static_cast<std::uint64_t>(space.edge_count()), "edge"), space.model().words());
  network.provenance.credit = options.credit;
}

Model model_of_shape(Shape shape, const ReadOptions& options) {
  Model model = options.asked_model();
  model.shape = shape;
  if (model.is_bipartite() && model.has_loops()) {
    throw InputError("--loops keep does not apply to a bipartite network, which has no loops");
  }
  return model;
}

std::vector<NodeId> all_nodes(std::size_t count) {
  std::vector<NodeId> nodes(count);
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

Reading reading_of_degrees(Listing listing, const ReadOptions& options) {
  const DegreeSequence& degrees = *listing.degrees;
  const Model& given = degrees.model();
  if (options.asked_shape().value_or(given.shape) != given.shape ||
      (options.one_mode && given.is_bipartite())) {
    throw InputError(
        "these are the degrees of {} {} graph; a directed one needs the columns out_degree and "
        "in_degree, a bipartite one side and degree, and an undirected one degree alone",
        given.is_undirected() ? "an" : "a", given.shape_name());
  }
  Network network{std::move(listing.labels),
                  GraphSpace(degrees.row_degrees(), degrees.column_degrees(),
                             model_of_shape(given.shape, options)),
                  std::nullopt, std::move(listing.provenance)};
  conclude(network, options);
  return {std::move(network), all_nodes(degrees.node_count())};
}

class NetworkMaker {
 public:
  NetworkMaker(Listing& listing, const ReadOptions& options, const ChangeNote& on_change)
      : listing_(listing),
        options_(options),
        on_change_(on_change),
        shaping_(choose_shape(listing, options)),
        model_(model_of_shape(shaping_.shape, options)) {
    for (const std::string& remark : shaping_.remarks) listing.remark(remark);
    if (!options.law && !options.brought && !listing.declares_multigraph) judge_law();
  }

  /// Of one period, or else of the whole listing. Either is used up. None for one of several
  /// windows that has no edges.
  std::optional<Reading> make(Period* period) {
    place_nodes(period);
    Provenance provenance = listing_.provenance;
    if (period != nullptr) {
      period->pairs.settle();
      provenance.reading += fmt::format("; {} of {} in the time window", period->records,
                                        count_of(listing_.timeline->records(), "record"));
    }
    Multigraph graph(
        origins_.size(),
        take_edges(period != nullptr ? period->pairs : listing_.arcs.pairs, provenance), model_);
    if (graph.edges().empty() && options_.window) return std::nullopt;
    const auto placed = [&](std::vector<std::string>& texts) {
      if (texts.empty() || (period == nullptr && !is_reordered_)) return std::move(texts);
      std::vector<std::string> in_order;
      in_order.reserve(origins_.size());
      for (const NodeId origin : origins_) in_order.push_back(texts[origin]);
      return in_order;
    };
    GraphSpace space = space_of(graph, model_, row_count_);
    Network network{placed(listing_.labels), std::move(space), std::move(graph),
                    std::move(provenance)};
    conclude(network, options_);
    if (is_changed_ && on_change_) on_change_(network.provenance.reading);
    return Reading{std::move(network), origins_, {}, placed(listing_.node_values)};
  }

 private:
  static constexpr NodeId kNowhere = ~NodeId{0};

  bool is_dropped(NodeId source, NodeId target) const {
    return source == target && !model_.has_loops() && !model_.is_bipartite();
  }

  /// Simple, unless some entry of the whole input has parallel edges.
  void judge_law() {
    EdgeCounter count_edges{options_};
    bool is_simple = true;
    std::array<bool, 2> has_loop_of{};  // weight 2, and any other
    listing_.arcs.pairs.all_of([&](const PairSums& pair) {
      shaping_.for_each_entry(pair, [&](NodeId source, NodeId target, double weight) {
        if (is_dropped(source, target)) return;
        const double edges = count_edges(weight);
        if (source == target) has_loop_of[edges == 2 ? 0 : 1] = true;
        is_simple &= edges <= 1 || (source == target && edges == 2);
      });
      return is_simple;
    });
    const bool is_mirrored = std::max(shaping_.for_edges, shaping_.for_arcs) == Symmetrize::kMax;
    if (is_simple && is_mirrored && has_loop_of[0] && !has_loop_of[1]) {
      throw InputError(
          "each loop has the weight 2, which could count its two ends; pass --model simple for one "
          "loop, or --model multigraph for two");
    }
    if (is_simple && !has_loop_of[0]) model_.law = Law::kSimple;
  }

  /// A period has the nodes that appear in it, unless the input declares its nodes.
  void place_nodes(const Period* period) {
    const bool keeps_all = period == nullptr || listing_.form != Listing::Form::kList;
    const bool is_apart = model_.is_bipartite() && shaping_.keeps_directions;
    is_reordered_ = !keeps_all || model_.is_bipartite();
    origins_ = all_nodes(is_reordered_ ? 0 : listing_.labels.size());
    if (!is_reordered_) return;
    std::vector<NodeId> all_ends;
    std::vector<bool> is_column(listing_.labels.size());
    for (const NodeId side : {0U, 1U}) {
      places_[side].assign(is_column.size(), kNowhere);
      for (const NodeId node : shaping_.sides[side]) {
        all_ends.push_back(2 * node + side);
        is_column[node] = side == 1;
      }
    }
    for (const NodeId side : {0U, 1U}) {
      row_count_ = origins_.size();
      for (const NodeId end : keeps_all ? all_ends : period->ends) {
        const NodeId node = end / 2;
        if ((is_apart ? end % 2 : is_column[node]) != side || places_[side][node] != kNowhere)
          continue;
        places_[side][node] = static_cast<NodeId>(origins_.size());
        if (!is_apart) places_[1 - side][node] = places_[side][node];
        origins_.push_back(node);
      }
    }
  }

  Edge edge_of(NodeId source, NodeId target, double weight) const {
    const auto ends = [&] {
      return shown(listing_.labels[source]) + " and " + shown(listing_.labels[target]);
    };
    if (weight > static_cast<double>(kMaxDegree)) {
      throw InputError("{} edges join {}, above the limit of {}; see --weight-unit", weight, ends(),
                       kMaxDegree);
    }
    if (weight > 1 && model_.is_simple()) {
      throw InputError(
          "{} is for the {}, and {} edges join {}; --model simple keeps one edge for each pair",
          options_.brought->source, model_.words(), weight, ends());
    }
    const Edge edge{is_reordered_ ? places_[0][source] : source,
                    is_reordered_ ? places_[1][target] : target, static_cast<Degree>(weight)};
    if (model_.is_bipartite() && (edge.source < row_count_) == (edge.target < row_count_)) {
      throw InputError("an edge joins {}, of one side; for one kind of node, pass --one-mode yes",
                       ends());
    }
    return edge;
  }

  std::vector<Edge> take_edges(PairTally& pairs, Provenance& provenance) {
    std::vector<Edge> edges;
    edges.reserve(pairs.size());
    EdgeCounter count_edges{options_};
    Degree divisor = 0;
    double loops = 0;
    pairs.consume([&](const PairSums& pair) {
      shaping_.for_each_entry(pair, [&](NodeId source, NodeId target, double weight) {
        if (weight == 0) return;
        if (is_dropped(source, target)) {
          loops += options_.law == Law::kSimple ? 1 : weight / options_.weight_unit.value_or(1);
        } else if (const double count = count_edges(weight); count > 0) {
          edges.push_back(edge_of(source, target, count));
          if (divisor != 1) divisor = std::gcd(divisor, edges.back().weight);
        }
      });
    });
    if (edges.empty() && !options_.window && (count_edges.vanished > 0 || loops > 0)) {
      throw InputError("{}", count_edges.vanished > 0
                                 ? "every weight rounds to 0 edges; choose a smaller --weight-unit"
                                 : "every edge is a self-loop; keep them with --loops keep");
    }
    const std::string changes = count_edges.changes();
    provenance.reading += changes;
    if (divisor > 1 && edges.size() > 1) {
      provenance.reading += fmt::format(
          "; all weights share the divisor {}, and the model depends on the unit (see "
          "--weight-unit)",
          divisor);
    }
    provenance.loops_dropped = static_cast<std::uint64_t>(std::round(std::min(loops, 1e18)));
    if (provenance.loops_dropped > 0) {
      provenance.reading += "; " + count_of(provenance.loops_dropped, "self-loop") + " dropped";
    }
    is_changed_ = provenance.loops_dropped > 0 || !changes.empty();
    return edges;
  }

  Listing& listing_;
  const ReadOptions& options_;
  const ChangeNote& on_change_;
  Shaping shaping_;
  Model model_;
  std::vector<NodeId> origins_;
  SideNodes places_;  ///< of the listing's nodes, as sources and as targets
  std::size_t row_count_ = 0;
  bool is_reordered_ = true;
  bool is_changed_ = false;
};

}  // namespace

void for_each_network(Listing listing, const ReadOptions& options,
                      const std::function<void(Reading)>& visit, const ChangeNote& on_change) {
  // Not around `visit`, whose errors are not the input's.
  const auto named = [path = listing.path](auto work) { return naming_errors(path, work); };
  named([&] {
    if (options.brought) options.require_model_of(*options.brought);
    if (listing.labels.empty()) throw InputError("the network is empty");
    if (!options.node_attribute.empty() && listing.node_values.empty()) {
      throw InputError("the nodes have no attribute {}", shown(options.node_attribute));
    }
  });
  if (listing.degrees) {
    visit(named([&] { return reading_of_degrees(std::move(listing), options); }));
    return;
  }
  NetworkMaker maker = named([&] { return NetworkMaker(listing, options, on_change); });
  if (!listing.timeline) {
    visit(*named([&] { return maker.make(nullptr); }));
    return;
  }
  listing.arcs = {};
  bool is_empty = true;
  for (auto& entry : *named([&] { return &listing.timeline->periods(); })) {
    std::optional<Reading> reading = named([&] { return maker.make(&entry.second); });
    if (!reading) continue;
    reading->window = listing.timeline->name_of(entry.first);
    is_empty = false;
    visit(std::move(*reading));
  }
  if (is_empty) named([] { throw InputError("no window has an edge"); });
}

Network make_network(Listing listing, const ReadOptions& options, const ChangeNote& on_change) {
  if (options.window) throw std::invalid_argument("windows need for_each_network");
  std::optional<Network> network;
  const auto keep = [&](Reading reading) { network = std::move(reading.network); };
  for_each_network(std::move(listing), options, keep, on_change);
  return std::move(network).value();
}

}  // namespace mgmoments::io
