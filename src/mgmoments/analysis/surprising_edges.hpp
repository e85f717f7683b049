#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "mgmoments/analysis/false_discovery.hpp"
#include "mgmoments/analysis/null_model.hpp"

namespace mgmoments::analysis {

struct EdgeOptions {
  double false_discovery_rate = kDefaultFalseDiscoveryRate;
  int threads = 0;
  bool only_discoveries = false;  ///< keeps just those edges: the backbone
};

/// An observed pair against the null.
struct ScoredEdge {
  Edge edge;
  double omega = 0;
  double sigma = 0;
  double z = 0;  ///< NaN where the degrees fix the weight
  double p = 1;  ///< P(W >= weight)
  double q = 1;  ///< Benjamini-Hochberg, over all the model's pairs of nodes
};

struct EdgeAnalysis {
  std::string null;
  std::string law;  ///< the name of the distribution that gave the tails
  bool exact = false;
  std::uint64_t node_pairs = 0;
  double false_discovery_rate = 0;
  std::uint64_t discoveries = 0;  ///< the first edges: those with q at most that rate
  std::vector<ScoredEdge> edges;  ///< by ascending p, then descending z
  std::vector<std::string> notes;

  /// "exact", or "approximate: " and the law's name.
  std::string tails() const { return exact ? "exact" : "approximate: " + law; }
};

/// Tails come from counting where that is cheap, else from the null's entry law, and else from a
/// simple null's chi and its bounds, or omega2's law. Throws InputError for a bare degree sequence,
/// or a null that has only means.
EdgeAnalysis surprising_edges(const Network& network, const NullModel& null,
                              const EdgeOptions& options = {}, const Monitor& monitor = {});

nlohmann::ordered_json to_json(const EdgeAnalysis& analysis, const Network& network);

}  // namespace mgmoments::analysis
