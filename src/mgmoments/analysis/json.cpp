#include <nlohmann/json.hpp>

#include "mgmoments/analysis/communities.hpp"
#include "mgmoments/analysis/draw_files.hpp"
#include "mgmoments/analysis/overlaps.hpp"
#include "mgmoments/analysis/significance.hpp"
#include "mgmoments/analysis/surprising_edges.hpp"
#include "mgmoments/io/summary.hpp"

namespace mgmoments::analysis {
namespace {

nlohmann::ordered_json opening_with(const Model& model, const nlohmann::ordered_json& rest) {
  nlohmann::ordered_json json = io::summarize(model);
  json.update(rest);
  return json;
}

}  // namespace

nlohmann::ordered_json to_json(const CommunityAnalysis& analysis, const Network& network) {
  const Communities& found = analysis.found;
  const bool given = !analysis.group_names.empty();
  nlohmann::ordered_json json =
      opening_with(network.space.model(), {{"null", analysis.null},
                                           {"method", analysis.method},
                                           {"modularity", found.best.modularity},
                                           {"groups", group_count(found.best.groups)},
                                           {"sizes", group_sizes(found.best.groups)}});
  if (given) {
    json["group_names"] = analysis.group_names;
  } else {
    json["starts"] = found.starts;
  }
  if (found.spectral) json["spectral_modularity"] = found.spectral->modularity;
  json["notes"] = analysis.notes;
  const auto membership = [&](std::size_t begin, std::size_t end) {
    // Appended directly: inserting by key would search all the keys before it.
    nlohmann::ordered_json::object_t groups;
    groups.reserve(end - begin);
    for (std::size_t node = begin; node < end; ++node) {
      groups.emplace_back(network.labels[node], found.best.groups[node]);
    }
    return groups;
  };
  const std::size_t rows = network.space.row_count();
  if (network.space.model().is_bipartite()) {
    json["membership"]["rows"] = membership(0, rows);
    json["membership"]["columns"] = membership(rows, network.labels.size());
  } else {
    json["membership"] = membership(0, rows);
  }
  return json;
}

nlohmann::ordered_json to_json(const EdgeAnalysis& analysis, const Network& network) {
  nlohmann::ordered_json json{{"model", network.space.model().words()},
                              {"shape", network.space.model().shape_name()},
                              {"loops", network.space.model().loops_name()},
                              {"null", analysis.null},
                              {"law", analysis.law},
                              {"approximate", !analysis.exact},
                              {"node_pairs", analysis.node_pairs},
                              {"false_discovery_rate", analysis.false_discovery_rate},
                              {"discoveries", analysis.discoveries},
                              {"notes", analysis.notes},
                              {"edges", nlohmann::ordered_json::array()}};
  nlohmann::ordered_json& edges = json["edges"];
  for (const ScoredEdge& row : analysis.edges) {
    edges.push_back(nlohmann::ordered_json::object_t{{"source", network.labels[row.edge.source]},
                                                     {"target", network.labels[row.edge.target]},
                                                     {"weight", row.edge.weight},
                                                     {"omega", row.omega},
                                                     {"sigma", row.sigma},
                                                     {"z", row.z},
                                                     {"p", row.p},
                                                     {"q", row.q}});
  }
  return json;
}

nlohmann::ordered_json to_json(const runs::DrawRecord& record) {
  return {{"draws", record.count},
          {"seed", record.seed},
          {"sampler", record.sampler},
          {"chains", record.chains},
          {"spacing", record.spacing}};
}

nlohmann::ordered_json to_json(const SignificanceAnalysis& analysis) {
  nlohmann::ordered_json json = opening_with(analysis.model, to_json(analysis.draws));
  for (const StatisticTest& test : analysis.tests) {
    json["statistics"][test.name] = {{"observed", test.observed},
                                     {"mean", test.mean},
                                     {"sd", test.sd},
                                     {"z", test.z},
                                     {"p_value", test.p_value},
                                     {"p_upper", test.p_upper},
                                     {"p_lower", test.p_lower},
                                     {"p_value_se", test.p_value_se},
                                     {"p_upper_se", test.p_upper_se},
                                     {"p_lower_se", test.p_lower_se},
                                     {"draws", test.defined}};
    if (!test.null.empty()) json["statistics"][test.name]["null"] = test.null;
  }
  json["notes"] = analysis.notes;
  return json;
}

nlohmann::ordered_json to_json(const OverlapSummary& summary) {
  const OverlapOptions& options = summary.options;
  nlohmann::ordered_json json = opening_with(summary.model, to_json(summary.draws));
  json.update({{"side", kSideNames[static_cast<std::size_t>(options.side)]},
               {"tail", kTailNames[static_cast<std::size_t>(options.tail)]},
               {"node_pairs", summary.node_pairs},
               {"false_discovery_rate", options.false_discovery_rate},
               {"discoveries", summary.more + summary.fewer},
               {"more", summary.more},
               {"fewer", summary.fewer},
               {"unresolved", summary.unresolved},
               {"notes", summary.notes}});
  return json;
}

}  // namespace mgmoments::analysis
