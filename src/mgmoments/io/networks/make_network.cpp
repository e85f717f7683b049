#include "mgmoments/io/networks/make_network.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/networks/directions.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

void require_one_side(const Listing& listing, const ReadOptions& options) {
  const std::optional<Sides> sides = listing.sides ? listing.sides : unmarked_sides(listing);
  if (!sides || (sides->basis >= Sides::Basis::kApparent && options.one_mode)) return;
  const char* remedy = "; if all nodes are of one kind, pass --one-mode yes or --shape undirected";
  if (sides->basis == Sides::Basis::kTable)
    remedy = "; for an edge list, name the columns with --columns";
  throw InputError("the network {} bipartite ({}), and this model would join nodes of one side{}",
                   sides->basis == Sides::Basis::kPossible ? "could be" : "is", sides->evidence,
                   sides->basis == Sides::Basis::kDeclared ? "" : remedy);
}

void require_undirected(const Directions& directions, const Listing& listing,
                        const ReadOptions& options) {
  const auto& conflict = directions.conflict();
  if (!conflict) return;
  if (!conflict->is_certain) {
    if (listing.at_all_times && !Directions(*listing.at_all_times, options, false).conflict())
      return;
    throw InputError(
        "the list could be directed, with edges both ways on {} and one way on the others; the "
        "model is undirected, so count each row with --shape undirected, or each pair once with "
        "--symmetrize max",
        count_of(conflict->pairs, "pair"));
  }
  std::string example;
  if (conflict->example) {
    example = fmt::format(", and the two directions differ, as between {} and {}",
                          shown(listing.labels[conflict->example->first]),
                          shown(listing.labels[conflict->example->second]));
  }
  throw InputError(
      "the network is directed, with edges both ways on {}{}; the model is undirected, so choose "
      "--symmetrize sum or --symmetrize max",
      count_of(conflict->pairs, "pair"), example);
}

/// Turns each pair's weight into a number of edges, and keeps count of what that changes.
class EdgeCounter {
 public:
  explicit EdgeCounter(const ReadOptions& options)
      : unit_(options.weight_unit), keeps_one_(options.law == Law::kSimple) {}

  double operator()(double weight) {
    if (unit_) weight = round(weight / *unit_);
    if (!keeps_one_ || weight == 0 || weight == 1) return weight;
    ++flattened_;
    return 1;
  }

  std::uint64_t vanished() const { return vanished_; }

  std::vector<std::string> remarks() const {
    std::vector<std::string> remarks;
    if (unit_ && rounded_ == 0) {
      remarks.push_back(fmt::format("one edge is a weight of {}, with no rounding", *unit_));
    } else if (unit_) {
      remarks.push_back(fmt::format(
          "one edge is a weight of {}, with rounding on {} ({} rounded to 0; a total of {:.8g} "
          "became {:.0f})",
          *unit_, count_of(rounded_, "pair"), vanished_, total_before_, total_after_));
    }
    if (flattened_ > 0) {
      remarks.push_back(fmt::format("one edge kept for each pair, which drops the weights of {}",
                                    count_of(flattened_, "pair")));
    }
    return remarks;
  }

 private:
  double round(double units) {
    const double whole = std::round(units);
    if (!is_same_weight(units, whole)) ++rounded_;
    if (whole == 0) ++vanished_;
    total_before_ += units;
    total_after_ += whole;
    return whole;
  }

  std::optional<double> unit_;
  bool keeps_one_;
  std::uint64_t rounded_ = 0;
  std::uint64_t vanished_ = 0;
  std::uint64_t flattened_ = 0;
  double total_before_ = 0;
  double total_after_ = 0;
};

struct ObservedEdges {
  Multigraph graph;
  bool differ_from_listing = false;
};

ObservedEdges take_edges(Listing& listing, const ReadOptions& options) {
  const std::vector<std::string>& labels = listing.labels;
  if (labels.empty()) throw InputError("the network is empty");
  const Directions directions(listing.arcs, options, listing.declares_undirected);
  require_undirected(directions, listing, options);
  for (const std::string& remark : directions.remarks()) listing.remark(remark);

  std::vector<Edge> edges;
  edges.reserve(listing.arcs.pairs.size());
  EdgeCounter count_edges(options);
  Degree divisor = 0;
  listing.arcs.pairs.consume([&](const PairSums& pair) {
    const double weight = count_edges(directions.weight(pair));
    if (weight > static_cast<double>(kMaxDegree)) {
      throw InputError("{} edges join {} and {}, above the limit of {}; see --weight-unit", weight,
                       shown(labels[pair.low]), shown(labels[pair.high]), kMaxDegree);
    }
    if (weight == 0) return;
    edges.push_back({pair.low, pair.high, static_cast<Degree>(weight)});
    if (divisor != 1) divisor = std::gcd(divisor, edges.back().weight);
  });
  const std::vector<std::string> changes = count_edges.remarks();
  for (const std::string& remark : changes) listing.remark(remark);

  double loops = 0;
  for (const double weight : listing.arcs.loops) {
    loops += options.law == Law::kSimple ? static_cast<double>(weight > 0)
                                         : weight / options.weight_unit.value_or(1);
  }
  if (edges.empty() && count_edges.vanished() > 0) {
    throw InputError("every weight rounds to 0 edges; choose a smaller --weight-unit");
  }
  if (edges.empty() && loops > 0) {
    throw InputError("every edge is a self-loop, and loops lie outside the model");
  }
  if (divisor > 1 && edges.size() > 1) {
    listing.remark(fmt::format(
        "all weights share the divisor {}, and the model depends on the unit (see --weight-unit)",
        divisor));
  }
  const auto dropped = static_cast<std::uint64_t>(std::round(std::min(loops, 1e18)));
  if (dropped > 0) listing.remark(count_of(dropped, "self-loop") + " dropped");
  listing.provenance.loops_dropped = dropped;
  return {Multigraph(labels.size(), std::move(edges)), dropped > 0 || !changes.empty()};
}

const Edge* find_parallel(const std::optional<Multigraph>& graph) {
  if (!graph) return nullptr;
  const auto found =
      std::ranges::find_if(graph->edges(), [](const Edge& edge) { return edge.weight > 1; });
  return found == graph->edges().end() ? nullptr : &*found;
}

bool has_parallel_at_any_time(const Listing& listing, const ReadOptions& options) {
  if (!listing.at_all_times) return false;
  const Directions directions(*listing.at_all_times, options, listing.declares_undirected);
  EdgeCounter count_edges(options);
  bool found = false;
  listing.at_all_times->pairs.for_each(
      [&](const PairSums& pair) { found |= std::round(count_edges(directions.weight(pair))) > 1; });
  return found;
}

void require_fit(const BroughtModel& brought, const Listing& listing,
                 const std::optional<Multigraph>& graph, const ReadOptions& options) {
  options.require_model_of(brought);
  if (const Edge* edge = brought.model.is_simple() ? find_parallel(graph) : nullptr) {
    throw InputError(
        "{} is for the {}, and {} edges join {} and {}; --model simple keeps one edge for each "
        "pair",
        brought.source, brought.model.words(), edge->weight, shown(listing.labels[edge->source]),
        shown(listing.labels[edge->target]));
  }
}

Model choose_model(const Listing& listing, const std::optional<Multigraph>& graph,
                   const ReadOptions& options) {
  if (options.brought) {
    require_fit(*options.brought, listing, graph, options);
    return options.brought->model;
  }
  if (options.law) return {.law = *options.law};
  const bool is_simple = graph && !listing.declares_multigraph && find_parallel(graph) == nullptr &&
                         !has_parallel_at_any_time(listing, options);
  return is_simple ? kSimpleGraphs : kMultigraphs;
}

}  // namespace

Network make_network(Listing listing, const ReadOptions& options,
                     const std::function<void(std::string_view)>& on_change) {
  require_one_side(listing, options);
  std::optional<Multigraph> graph;
  bool is_changed = false;
  if (!listing.degrees) {
    ObservedEdges observed = take_edges(listing, options);
    graph = std::move(observed.graph);
    is_changed = observed.differ_from_listing;
  }
  const Model model = choose_model(listing, graph, options);
  GraphSpace space(graph ? graph->degrees() : std::move(*listing.degrees), model);
  listing.remark(fmt::format("{}, {}; model: {}", count_of(space.node_count(), "node"),
                             count_of(static_cast<std::uint64_t>(space.edge_count()), "edge"),
                             model.words()));
  listing.provenance.credit = options.credit;
  if (is_changed && on_change) on_change(listing.provenance.reading);
  return {std::move(listing.labels), std::move(space), std::move(graph),
          std::move(listing.provenance)};
}

}  // namespace mgmoments::io
