#include "mgmoments/analysis/vignette.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "mgmoments/analysis/communities/search.hpp"
#include "mgmoments/analysis/communities/search_graph.hpp"
#include "mgmoments/analysis/null_model.hpp"

namespace mgmoments::analysis {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kMaxAdjacencyBins = 120;

/// What was found under one null.
struct NullFindings {
  std::string name;
  ModularityNull null;
  std::vector<Partition> spectral = {};  ///< for 2 groups and up
  std::vector<Partition> refined = {};
  Partition best = {};
  std::uint64_t starts = 0;
};

/// The mean weight between bins of nodes, sorted by group and then by descending degree.
Json sorted_adjacency(const Network& network, const Partition& partition) {
  const std::size_t nodes = partition.size();
  const std::vector<Degree>& degrees = network.space.degrees();
  std::vector<NodeId> order = singletons(nodes);
  std::ranges::sort(order, {},
                    [&](NodeId node) { return std::tuple(partition[node], -degrees[node], node); });
  const std::size_t bins = std::min(nodes, kMaxAdjacencyBins);
  std::vector<std::size_t> bin_edges{0};
  std::vector<std::size_t> bin_of(nodes);
  for (std::size_t bin = 0; bin < bins; ++bin) {
    bin_edges.push_back((bin + 1) * nodes / bins);
    for (std::size_t at = bin_edges[bin]; at < bin_edges[bin + 1]; ++at) bin_of[order[at]] = bin;
  }
  PairTable<Degree> weights(bins);
  for (const Edge& edge : network.graph->edges()) {
    if (edge.source != edge.target)
      weights(bin_of[edge.source], bin_of[edge.target]) += edge.weight;
  }
  Json cells = Json::array();
  const auto width = [&](std::size_t bin) { return bin_edges[bin + 1] - bin_edges[bin]; };
  for (std::size_t row = 0; row < bins; ++row) {
    for (std::size_t column = row; column < bins; ++column) {
      if (weights(row, column) == 0) continue;
      const std::size_t pairs =
          row == column ? width(row) * (width(row) - 1) / 2 : width(row) * width(column);
      cells.push_back(
          {row, column, static_cast<double>(weights(row, column)) / static_cast<double>(pairs)});
    }
  }
  return {{"bin_edges", bin_edges}, {"cells", std::move(cells)}};
}

class Vignette {
 public:
  Vignette(const Network& network, const VignetteOptions& options,
           const estimators::Registry& estimators, const Monitor& monitor)
      : network_(network), graph_(observed_graph(network)), options_(options) {
    if (options.nulls.empty()) throw InputError("the vignette needs at least one null");
    if (options.max_groups < 2) throw InputError("the vignette needs max_groups of 2 or more");
    if (options.planted && options.planted->size() != graph_.node_count()) {
      throw InputError("{} planted groups were given for {} nodes", options.planted->size(),
                       graph_.node_count());
    }
    std::set<std::string> names;
    for (const std::string& choice : options.nulls) {
      const NullModel null = choose_null(network, choice, estimators, monitor);
      if (!names.insert(null.name).second)
        throw InputError("the null {} is given twice", null.name);
      findings_.push_back({null.name, modularity_null(network.space, null)});
    }
    for (NullFindings& findings : findings_) search(findings, monitor);
  }

  Json json() const {
    Json groups = Json::array();
    for (std::size_t index = 0; index < findings_[0].spectral.size(); ++index) {
      groups.push_back(index + 2);
    }
    Json nulls = Json::array();
    for (const NullFindings& findings : findings_) {
      nulls.push_back({{"name", findings.name},
                       {"spectral", curve(findings, &NullFindings::spectral)},
                       {"refined", curve(findings, &NullFindings::refined)},
                       {"best", best(findings)},
                       {"planted_modularity",
                        options_.planted ? Json(findings.null.modularity(graph_, *options_.planted))
                                         : Json()}});
    }
    return {{"model", network_.space.model().words()},
            {"groups", std::move(groups)},
            {"starts", findings_[0].starts},
            {"planted_groups", options_.planted ? Json(group_count(*options_.planted)) : Json()},
            {"nulls", std::move(nulls)}};
  }

 private:
  void search(NullFindings& findings, const Monitor& monitor) const {
    SearchOptions search{std::nullopt, true, options_.starts, options_.seed, options_.threads};
    const std::uint64_t last =
        std::min<std::uint64_t>(options_.max_groups, connected_nodes(network_.space).size());
    for (std::uint64_t groups = 2; groups <= last; ++groups) {
      search.groups = groups;
      Communities found = find_communities(graph_, findings.null, search, monitor);
      findings.spectral.push_back(std::move(found.spectral->groups));
      findings.refined.push_back(std::move(found.best.groups));
      findings.starts = found.starts;
    }
    search.groups = search.starts = std::nullopt;
    findings.best = find_communities(graph_, findings.null, search, monitor).best.groups;
  }

  Json agreement_with_planted(const Partition& partition) const {
    if (!options_.planted) return {};
    return normalized_mutual_information(partition, *options_.planted);
  }

  Json curve(const NullFindings& own, std::vector<Partition> NullFindings::* method) const {
    Json curve{{"modularity", {}}, {"nmi", {}}, {"nmi_planted", {}}};
    for (std::size_t index = 0; index < (own.*method).size(); ++index) {
      const Partition& partition = (own.*method)[index];
      for (const NullFindings& other : findings_) {
        curve["modularity"][other.name].push_back(other.null.modularity(graph_, partition));
        curve["nmi"][other.name].push_back(
            normalized_mutual_information(partition, (other.*method)[index]));
      }
      if (options_.planted) curve["nmi_planted"].push_back(agreement_with_planted(partition));
    }
    return curve;
  }

  Json best(const NullFindings& own) const {
    Json best{{"groups", group_count(own.best)}};
    for (const NullFindings& other : findings_) {
      best["modularity"][other.name] = other.null.modularity(graph_, own.best);
      best["nmi"][other.name] = normalized_mutual_information(own.best, other.best);
    }
    best["nmi_planted"] = agreement_with_planted(own.best);
    best["sizes"] = group_sizes(own.best);
    best["adjacency"] = sorted_adjacency(network_, own.best);
    return best;
  }

  const Network& network_;
  const Multigraph& graph_;
  const VignetteOptions& options_;
  std::vector<NullFindings> findings_;
};

}  // namespace

nlohmann::ordered_json modularity_vignette(const Network& network, const VignetteOptions& options,
                                           const estimators::Registry& estimators,
                                           const Monitor& monitor) {
  return Vignette(network, options, estimators, monitor).json();
}

}  // namespace mgmoments::analysis
