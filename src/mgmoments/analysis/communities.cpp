#include "mgmoments/analysis/communities.hpp"

#include <utility>

namespace mgmoments::analysis {

CommunityAnalysis detect_communities(const Network& network, const NullModel& null,
                                     const SearchOptions& options, const Monitor& monitor) {
  const Multigraph& graph = observed_graph(network);
  Communities found =
      find_communities(graph, modularity_null(network.space, null), options, monitor);
  const char* with_moves = found.spectral ? "spectral+moves" : "moves";
  return {null.name,
          options.refine ? with_moves : "spectral",
          std::move(found),
          {},
          null.estimate.notes};
}

CommunityAnalysis score_groups(const Network& network, const NullModel& null, NamedGroups groups) {
  const Multigraph& graph = observed_graph(network);
  const double score = modularity_null(network.space, null).modularity(graph, groups.partition);
  return {null.name,
          "given",
          {{std::move(groups.partition), score}, std::nullopt, 0},
          std::move(groups.names),
          null.estimate.notes};
}

}  // namespace mgmoments::analysis
