#pragma once

#include <filesystem>
#include <iosfwd>
#include <nlohmann/json_fwd.hpp>

#include "mgmoments/core/network.hpp"
#include "mgmoments/runs/draws.hpp"

namespace mgmoments::analysis {

/// Streams all draws as one table, `draw,source,target,weight`, with the network's labels. Unless
/// they are undirected, a last column, `type`, names their shape.
runs::DrawRecord write_draws_csv(std::ostream& stream, const Network& network,
                                 const runs::DrawOptions& options,
                                 const samplers::Registry& samplers, const Monitor& monitor = {});

struct DrawDestination {
  std::filesystem::path path;  ///< a .csv for that table, or else a folder
  bool replace = false;
  std::filesystem::path input;  ///< never replaced
};

/// Writes that table, or into a folder one `source,target,weight` file for each draw, named
/// draw-0.csv and up. Files so named from an earlier run need `replace`, and are all removed
/// once the new ones are all written. A failure leaves none of the new ones.
runs::DrawRecord write_draws(const DrawDestination& destination, const Network& network,
                             const runs::DrawOptions& options, const samplers::Registry& samplers,
                             const Monitor& monitor = {});

nlohmann::ordered_json to_json(const runs::DrawRecord& record);

}  // namespace mgmoments::analysis
