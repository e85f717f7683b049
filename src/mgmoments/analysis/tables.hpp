#pragma once

#include <iosfwd>
#include <span>
#include <string>

#include "mgmoments/analysis/communities.hpp"
#include "mgmoments/analysis/overlaps.hpp"
#include "mgmoments/analysis/significance.hpp"
#include "mgmoments/analysis/surprising_edges.hpp"
#include "mgmoments/io/tables/graph_writer.hpp"

/// The analyses as files. Those of several windows make one table, with a `window` column.
namespace mgmoments::analysis {

template <typename Result>
struct InWindow {
  std::string window;  ///< empty for a whole network
  Network network;
  Result result;
};

/// A row for each draw, and a column for each statistic. Several laws add a `model` column.
void write_null_values(std::ostream& stream, std::span<const InWindow<SignificanceAnalysis>> parts);

void write_edges(std::ostream& stream, io::GraphFormat format,
                 std::span<const InWindow<EdgeAnalysis>> parts);

/// What read_groups() reads, with the sides of a bipartite network.
void write_groups(std::ostream& stream, std::span<const InWindow<CommunityAnalysis>> parts);

/// An undirected graph on the side's nodes.
void write_overlaps(std::ostream& stream, io::GraphFormat format, const Network& network,
                    const OverlapAnalysis& analysis, bool only_discoveries,
                    const Monitor& monitor = {});

}  // namespace mgmoments::analysis
