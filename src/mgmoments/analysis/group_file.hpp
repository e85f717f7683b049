#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "mgmoments/analysis/partition.hpp"
#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/network.hpp"

namespace mgmoments::analysis {

/// Groups from outside, such as school classes.
struct NamedGroups {
  Partition partition;             ///< numbered in the order of the nodes
  std::vector<std::string> names;  ///< by group
};

/// From the name of each node's group.
NamedGroups named_groups(const std::vector<std::string>& group_of_node);

/// Reads `label,group` rows, with or without a header. A wider table needs a header with those two
/// names, and may have a `side`, which is `row` or `column`: a label on both sides of a bipartite
/// network needs that. Rows for labels that the network lacks are passed over, with a note. Throws
/// InputError if a node has no group, or two.
NamedGroups read_groups(const std::filesystem::path& path, const Network& network,
                        const Monitor& monitor = {});

}  // namespace mgmoments::analysis
