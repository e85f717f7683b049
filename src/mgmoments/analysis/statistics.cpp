#include "mgmoments/analysis/statistics.hpp"

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include "mgmoments/analysis/communities/search.hpp"

namespace mgmoments::analysis {
namespace {

double largest_weight(const Multigraph& graph) {
  Degree largest = 0;
  for (const Edge& edge : graph.edges()) largest = std::max(largest, edge.weight);
  return static_cast<double>(largest);
}

/// Why every graph of the model has the same value; empty if they need not.
std::string_view why_fixed(std::string_view statistic, const Model& model) {
  if (!model.is_simple()) return {};
  if (statistic == "distinct_edges") return "it is the number of edges";
  if (statistic == "max_weight") return "no pair has more than one edge";
  return {};
}

}  // namespace

double degree_assortativity(const Multigraph& graph) {
  const std::vector<Degree> degrees = graph.degrees();
  if (graph.edges().empty()) return std::numeric_limits<double>::quiet_NaN();
  // Measured from one end's degree, so that equal degrees give a variance of exactly 0.
  const Degree origin = degrees[graph.edges()[0].source];
  double ends = 0;
  double sum = 0;
  for (const Degree degree : degrees) {
    ends += static_cast<double>(degree);
    sum += static_cast<double>(degree * (degree - origin));
  }
  std::vector<double> centred;
  centred.reserve(degrees.size());
  double variance = 0;
  for (const Degree degree : degrees) {
    centred.push_back(static_cast<double>(degree - origin) - sum / ends);
    variance += static_cast<double>(degree) * centred.back() * centred.back();
  }
  double covariance = 0;
  for (const Edge& edge : graph.edges()) {
    covariance += static_cast<double>(edge.weight) * centred[edge.source] * centred[edge.target];
  }
  return variance > 0 ? 2 * covariance / variance : std::numeric_limits<double>::quiet_NaN();
}

Statistics builtin_statistics(const GraphSpace& space, const std::function<NullModel()>& null,
                              const StatisticChoices& choices) {
  const std::string optimised = "modularity";
  const std::string held_fixed = "partition_modularity";
  const auto asked_for = [&](const std::string& name) {
    return std::ranges::count(choices.names, name) > 0;
  };
  if (asked_for(held_fixed) && !choices.partition) {
    throw InputError("the statistic {} needs a partition", held_fixed);
  }
  const Model& model = space.model();
  for (const std::string& name : choices.names) {
    if (const std::string_view cause = why_fixed(name, model); !cause.empty()) {
      throw InputError("the {} fixes the statistic {}, since {}; --model multigraph lets it vary",
                       model.words(), name, cause);
    }
  }
  std::string null_name;
  std::shared_ptr<const ModularityNull> matrix;
  NullFactors factors;
  const bool takes_all = choices.names.empty() && choices.own.empty();
  if (takes_all || asked_for(optimised) || choices.partition) {
    const NullModel moments = null();
    null_name = moments.name;
    matrix = std::make_shared<const ModularityNull>(modularity_null(space, moments));
    factors = factor_null(*matrix);
  }

  Statistics all("statistic");
  all.add({"assortativity", degree_assortativity});
  all.add({"triangles",
           [](const Multigraph& graph) { return static_cast<double>(triangle_count(graph)); }});
  all.add({.name = "clustering",
           .compute = global_clustering,
           .note = model.is_simple()
                       ? "In simple graphs the degrees make clustering a fixed multiple "
                         "of triangles, so the two are one test."
                       : ""});
  all.add({"distinct_edges",
           [](const Multigraph& graph) { return static_cast<double>(graph.edges().size()); }});
  all.add({"max_weight", largest_weight});
  const auto optimise = [matrix, factors, seed = choices.seed](const Multigraph& graph) {
    return optimised_modularity(graph, *matrix, factors, seed);
  };
  all.add({optimised, optimise, false, null_name});
  std::vector<std::string> names = takes_all ? all.names() : choices.names;
  std::erase_if(names, [&](const std::string& name) { return !why_fixed(name, model).empty(); });
  if (choices.partition) {
    const auto score = [matrix, partition = *choices.partition](const Multigraph& graph) {
      return matrix->modularity(graph, partition);
    };
    all.add({held_fixed, score, false, null_name});
    names.push_back(held_fixed);
  }

  Statistics chosen("statistic");
  for (const std::string& name : names) {
    if (!chosen.contains(name)) chosen.add(all.at(name));
  }
  for (const Statistic& statistic : choices.own) chosen.add(statistic);
  return chosen;
}

}  // namespace mgmoments::analysis
