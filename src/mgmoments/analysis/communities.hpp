#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "mgmoments/analysis/communities/search.hpp"
#include "mgmoments/analysis/group_file.hpp"
#include "mgmoments/analysis/null_model.hpp"

namespace mgmoments::analysis {

/// A partition of a network, found or given, and its score.
struct CommunityAnalysis {
  std::string null;
  std::string method;  ///< "spectral", "spectral+moves", "moves" or "given"
  Communities found;
  std::vector<std::string> group_names;  ///< of a given partition
  std::vector<std::string> notes;        ///< the null's
};

/// Both throw InputError for a bare degree sequence.
CommunityAnalysis detect_communities(const Network& network, const NullModel& null,
                                     const SearchOptions& options, const Monitor& monitor = {});
CommunityAnalysis score_groups(const Network& network, const NullModel& null, NamedGroups groups);

nlohmann::ordered_json to_json(const CommunityAnalysis& analysis, const Network& network);

}  // namespace mgmoments::analysis
