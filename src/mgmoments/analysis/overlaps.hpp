#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/analysis/false_discovery.hpp"
#include "mgmoments/core/network.hpp"
#include "mgmoments/runs/draws.hpp"

/// Which two nodes share more neighbours, or fewer, than their degrees explain. Where edges have
/// weights, two nodes share the smaller of their weights at each neighbour.
namespace mgmoments::analysis {

/// A directed network's rows share targets, and its columns sources.
enum class Side { kRows, kColumns };
enum class Tail { kUpper, kLower, kBoth };

inline constexpr std::array<std::string_view, 2> kSideNames{"rows", "columns"};
inline constexpr std::array<std::string_view, 3> kTailNames{"upper", "lower", "both"};

/// From those names. Each throws InputError otherwise.
Side parse_side(std::string_view name);
Tail parse_tail(std::string_view name);

struct OverlapOptions {
  Side side = Side::kRows;
  Tail tail = Tail::kBoth;  ///< the tests that the false discovery rate covers, as one family
  double false_discovery_rate = kDefaultFalseDiscoveryRate;
  /// A count of 0 draws until the discoveries are resolved, or a fixed amount of work is done.
  runs::DrawOptions draws{.count = 0};
};

/// A pair of nodes against the null.
struct OverlapScore {
  Degree shared = 0;
  double mean = 0;
  double sd = 0;
  double z = 0;        ///< NaN if the draws all agree
  double p_upper = 1;  ///< (1 + samples at least as large) / (1 + samples), so never 0
  double p_lower = 1;
  double q_upper = 1;  ///< Benjamini-Hochberg; NaN for a tail that is not tested
  double q_lower = 1;
  double p_se = 0;       ///< the Monte Carlo standard error of the smaller p
  bool resolved = true;  ///< false if more draws might change whether it is a discovery
  bool is_discovery = false;

  /// The columns of a table, after `source` and `target`.
  static constexpr std::array<std::string_view, 10> kNames{
      "shared", "mean", "sd", "z", "p_upper", "p_lower", "q_upper", "q_lower", "p_se", "resolved"};
  std::array<double, kNames.size()> columns() const {
    return {static_cast<double>(shared), mean, sd, z, p_upper, p_lower, q_upper, q_lower, p_se,
            resolved ? 1.0 : 0.0};
  }
};

struct OverlapSummary {
  Model model;
  OverlapOptions options;
  runs::DrawRecord draws = {};
  std::uint64_t node_pairs = 0;
  std::uint64_t more = 0;        ///< discoveries that share more than the null does
  std::uint64_t fewer = 0;       ///< and fewer
  std::uint64_t unresolved = 0;  ///< pairs
  std::vector<std::string> notes = {};
};

struct ScoredOverlap {
  NodeId source = 0;
  NodeId target = 0;
  OverlapScore score;
};

/// Gets source < target. Many pairs share one score, and then one `memo`, which starts empty.
using OverlapVisit =
    std::function<void(NodeId source, NodeId target, const OverlapScore&, std::string& memo)>;

class PooledOverlaps;

/// The pairs may be far too many to hold, so they are counted again for each visit.
class OverlapAnalysis {
 public:
  /// Draws graphs of the network's model. Throws InputError for a bare degree sequence, or a side
  /// with fewer than two nodes or too many.
  OverlapAnalysis(const Network& network, const OverlapOptions& options,
                  const samplers::Registry& samplers, const Monitor& monitor = {});

  const OverlapSummary& summary() const { return summary_; }

  /// On the calling thread, in the order of the nodes' degrees.
  void for_each_pair(bool only_discoveries, const OverlapVisit& visit,
                     const Monitor& monitor = {}) const;

  /// At most `count`, by ascending q and then descending |z|.
  std::vector<ScoredOverlap> strongest(std::size_t count, bool only_discoveries) const;

 private:
  std::shared_ptr<PooledOverlaps> pooled_;
  OverlapSummary summary_;
};

nlohmann::ordered_json to_json(const OverlapSummary& summary);

}  // namespace mgmoments::analysis
