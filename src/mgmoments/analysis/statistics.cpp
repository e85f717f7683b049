#include "mgmoments/analysis/statistics.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "mgmoments/analysis/communities/search.hpp"
#include "mgmoments/analysis/statistics/cooccurrence.hpp"
#include "mgmoments/analysis/statistics/edge_sums.hpp"
#include "mgmoments/analysis/statistics/triangles.hpp"

namespace mgmoments::analysis {
namespace {

constexpr std::string_view kOptimised = "modularity";
constexpr std::string_view kHeldFixed = "partition_modularity";
/// Past this, a search on each of the default draws adds up to hours.
constexpr std::size_t kMostNodesToOptimise = 50'000;

/// What the statistics of one test are made from. The null is found at most once.
class Ingredients {
 public:
  Ingredients(const GraphSpace& graphs, const std::function<NullModel()>& null,
              const StatisticChoices& chosen)
      : space(graphs), choices(chosen), find_null_(null) {}

  std::shared_ptr<const ModularityNull> null() {
    if (!null_) {
      const NullModel moments = find_null_();
      null_name = moments.name;
      null_ = std::make_shared<const ModularityNull>(modularity_null(space, moments));
    }
    return null_;
  }

  const GraphSpace& space;
  const StatisticChoices& choices;
  std::string null_name;

 private:
  const std::function<NullModel()>& find_null_;
  std::shared_ptr<const ModularityNull> null_;
};

/// Says why a statistic cannot be tested under a model; empty if it can.
using Obstacle = std::string_view (*)(const Model&);

std::string_view no_obstacle(const Model& /*model*/) {
  return {};
}
std::string_view needs_one_side(const Model& model) {
  return model.is_bipartite() ? "it has no triangles" : "";
}
std::string_view needs_directions(const Model& model) {
  return model.is_directed() ? "" : "that needs a directed network";
}
std::string_view needs_two_sides(const Model& model) {
  return model.is_bipartite() ? "" : "that needs a bipartite network";
}
std::string_view needs_table(const Model& model) {
  return model.is_table() ? "" : "that needs a bipartite network, or a directed one with its loops";
}
std::string_view needs_loops(const Model& model) {
  return model.has_loops() ? "" : "it has none; --loops keep allows them, unless it is bipartite";
}
std::string_view needs_weights(const Model& model) {
  return model.is_simple() ? "it fixes that, since no pair has more than one edge; --model "
                             "multigraph lets it vary"
                           : "";
}

/// Where a statistic is in the default table, if nothing rules it out.
enum class Usual {
  kAlways,
  kWithWeights,
  /// It ignores weights. A null with parallel edges fills other numbers of pairs than the network
  /// does, and such a statistic mostly shows that.
  kIfSimple,
  kNever
};

struct BuiltinStatistic {
  std::string name;
  Obstacle obstacle;
  Usual usual;
  std::function<Statistic(Ingredients&)> make;  ///< all but the name

  bool is_usual(const Model& model) const {
    const bool triads_say_more = model.is_directed() && obstacle == needs_one_side;
    if (!obstacle(model).empty() || (triads_say_more && model.is_simple())) return false;
    return usual == Usual::kAlways ||
           usual == (model.is_simple() ? Usual::kIfSimple : Usual::kWithWeights);
  }
};

template <typename Function>
auto of_graph(Function function) {
  return [function](Ingredients&) {
    return Statistic{
        {}, [function](const Multigraph& graph) { return static_cast<double>(function(graph)); }};
  };
}

auto given_degrees(GraphFunction (*make)(const DegreeSequence&)) {
  return [make](Ingredients& from) { return Statistic{{}, make(from.space)}; };
}

auto of_cells(double (Cooccurrence::*member)(const Multigraph&) const) {
  return [member](Ingredients& from) {
    return Statistic{{}, std::bind_front(member, Cooccurrence(from.space))};
  };
}

Statistic clustering_statistic(Ingredients& from) {
  Statistic statistic{{}, global_clustering};
  if (from.space.model() == kSimpleGraphs) {
    statistic.note =
        "In simple graphs the degrees make clustering a fixed multiple of triangles, so the two "
        "are one test.";
  }
  return statistic;
}

Statistic census_statistic(Ingredients& /*from*/) {
  return {.name = {},
          .parts = {kTriadNames.begin(), kTriadNames.end()},
          .compute_parts = [](const Multigraph& graph, std::span<double> counts) {
            std::ranges::transform(triad_census(graph), counts.begin(),
                                   [](std::uint64_t count) { return static_cast<double>(count); });
          }};
}

Statistic optimised_statistic(Ingredients& from) {
  const auto null = from.null();
  const auto optimise = [null, factors = factor_null(*null),
                         seed = from.choices.seed](const Multigraph& graph) {
    return optimised_modularity(graph, *null, factors, seed);
  };
  return {{}, optimise, false, from.null_name};
}

Statistic held_fixed_statistic(Ingredients& from) {
  if (!from.choices.partition) throw InputError("the statistic {} needs a partition", kHeldFixed);
  const auto score = [null = from.null(), groups = *from.choices.partition](
                         const Multigraph& graph) { return null->modularity(graph, groups); };
  return {{}, score, false, from.null_name};
}

Registry<BuiltinStatistic> statistic_catalogue() {
  using enum Usual;
  Registry<BuiltinStatistic> all("statistic");
  all.add({"assortativity", no_obstacle, kAlways, given_degrees(degree_assortativity)});
  all.add({"triangles", needs_one_side, kIfSimple, of_graph(triangle_count)});
  all.add({"clustering", needs_one_side, kIfSimple, clustering_statistic});
  all.add({"weighted_clustering", needs_one_side, kWithWeights, of_graph(weighted_clustering)});
  all.add({"reciprocity", needs_directions, kAlways, of_graph(reciprocity)});
  all.add({"triad_census", needs_directions, kIfSimple, census_statistic});
  all.add({"c_score", needs_two_sides, kIfSimple, of_cells(&Cooccurrence::c_score)});
  all.add({"s_squared", needs_two_sides, kIfSimple, of_cells(&Cooccurrence::s_squared)});
  all.add({"nodf", needs_two_sides, kIfSimple, of_cells(&Cooccurrence::nodf)});
  all.add({"chi_squared", needs_table, kWithWeights, given_degrees(chi_squared)});
  all.add({"loops", needs_loops, kAlways, of_graph(loop_count)});
  all.add({"distinct_edges", needs_weights, kAlways,
           of_graph([](const Multigraph& graph) { return graph.edges().size(); })});
  all.add({"max_weight", needs_weights, kAlways, of_graph(largest_weight)});
  all.add({std::string(kOptimised), no_obstacle, kAlways, optimised_statistic});
  all.add({std::string(kHeldFixed), no_obstacle, kNever, held_fixed_statistic});
  return all;
}

std::vector<std::string> chosen_names(const Registry<BuiltinStatistic>& all, const Model& model,
                                      const StatisticChoices& choices) {
  std::vector<std::string> names;
  for (const BuiltinStatistic& entry : all.entries()) {
    if (choices.names.empty() && choices.own.empty() && entry.is_usual(model)) {
      names.push_back(entry.name);
    }
  }
  const auto suits = [&](const std::string& name, Law law) {
    return all.at(name).obstacle({model.shape, law, model.loops}).empty();
  };
  const auto suits_this_law = [&](const std::string& name) { return suits(name, model.law); };
  const bool some_suit = std::ranges::any_of(choices.names, suits_this_law);
  for (const std::string& name : choices.names) {
    if (suits_this_law(name)) {
      names.push_back(name);
    } else if (!some_suit || std::ranges::none_of(choices.compared, std::bind_front(suits, name))) {
      throw InputError("the statistic {} cannot be tested under the {}: {}", name, model.words(),
                       all.at(name).obstacle(model));
    }
  }
  if (choices.partition) names.emplace_back(kHeldFixed);
  return names;
}

}  // namespace

std::vector<std::string> statistic_names() {
  return statistic_catalogue().names();
}

Statistics builtin_statistics(const GraphSpace& space, const std::function<NullModel()>& null,
                              const StatisticChoices& choices) {
  const Registry<BuiltinStatistic> all = statistic_catalogue();
  Ingredients ingredients(space, null, choices);
  std::vector<std::string> names = chosen_names(all, space.model(), choices);
  const bool spares_search = choices.names.empty() && space.node_count() > kMostNodesToOptimise &&
                             std::erase(names, kOptimised) > 0;
  Statistics chosen("statistic");
  for (const std::string& name : names) {
    if (chosen.contains(name)) continue;
    Statistic statistic = all.at(name).make(ingredients);
    statistic.name = name;
    if (all.at(name).usual == Usual::kIfSimple && !space.model().is_simple()) {
      statistic.note = fmt::format(
          "{} ignores weights, so against multigraphs it mostly shows how many pairs have an edge. "
          "--model simple tests the pattern of those pairs.",
          name);
    }
    if (spares_search && chosen.entries().empty()) {
      statistic.note = fmt::format(
          "{0} takes a search on every draw, so past {1} nodes it needs --statistic {0}.",
          kOptimised, kMostNodesToOptimise);
    }
    chosen.add(std::move(statistic));
  }
  for (const Statistic& statistic : choices.own) chosen.add(statistic);
  return chosen;
}

}  // namespace mgmoments::analysis
