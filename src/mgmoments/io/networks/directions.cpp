#include "mgmoments/io/networks/directions.hpp"

#include <fmt/format.h>

#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// How the pairs of one kind, edges or arcs, are listed.
struct DirectionSurvey {
  std::uint64_t pairs = 0;
  std::uint64_t both_ways = 0;
  std::uint64_t mirrored = 0;
  std::optional<std::pair<NodeId, NodeId>> unequal;  ///< an example, both ways if there is one

  void add(const PairSums& pair, const std::array<double, 2>& sums) {
    if (sums[0] == 0 && sums[1] == 0) return;
    ++pairs;
    const bool is_both_ways = sums[0] > 0 && sums[1] > 0;
    if (is_both_ways) ++both_ways;
    if (is_both_ways && is_same_weight(sums[0], sums[1])) {
      ++mirrored;
    } else if (!unequal || (is_both_ways && both_ways == mirrored + 1)) {
      unequal.emplace(pair.low, pair.high);
    }
  }
};

}  // namespace

Directions::Directions(const Arcs& arcs, const ReadOptions& options, bool declares_undirected) {
  const std::optional<Symmetrize> asked = options.symmetrize;
  DirectionSurvey of_edges;
  DirectionSurvey of_arcs;
  arcs.pairs.for_each([&](const PairSums& pair) {
    of_edges.add(pair, pair.edges);
    of_arcs.add(pair, pair.arcs);
  });
  const auto rule_for = [&](const DirectionSurvey& survey, bool directed) {
    if (survey.pairs == 0) return Symmetrize::kSum;
    if (asked && (directed || of_arcs.pairs == 0)) {
      remarks_.push_back(
          fmt::format("{} of both directions", asked == Symmetrize::kSum ? "sum" : "larger"));
      return *asked;
    }
    if (!directed && declares_undirected) return Symmetrize::kSum;
    if (survey.both_ways == 0 && (!directed || options.undirected)) return Symmetrize::kSum;
    const bool may_list_twice = arcs.time_balance == 0;
    if (may_list_twice && survey.mirrored == survey.pairs) {
      remarks_.emplace_back("every edge appears in both directions and counts once");
      return Symmetrize::kMax;
    }
    if (directed || (may_list_twice && arcs.are_weighted && survey.both_ways == survey.pairs)) {
      conflict_ = {survey.both_ways, survey.unequal};
    } else if (!arcs.are_weighted && arcs.pairs.heaviest() == 1 &&
               survey.both_ways < survey.pairs && !options.undirected) {
      conflict_ = {survey.both_ways, survey.unequal, false};
    }
    remarks_.push_back(fmt::format("both directions summed on {} of {}", survey.both_ways,
                                   count_of(survey.pairs, "pair")));
    return Symmetrize::kSum;
  };
  for_edges_ = rule_for(of_edges, false);
  for_arcs_ = rule_for(of_arcs, true);
}

}  // namespace mgmoments::io
