#include "mgmoments/analysis/communities/search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>
#include <utility>

#include "mgmoments/analysis/communities/refine.hpp"
#include "mgmoments/analysis/communities/spectral.hpp"
#include "mgmoments/analysis/monitored.hpp"
#include "mgmoments/core/error.hpp"

namespace mgmoments::analysis {
namespace {

constexpr std::uint64_t kMaxStarts = 1'000'000;
constexpr std::size_t kSpectralStarts = 100;
constexpr std::size_t kFewestSpectralStarts = 8;
constexpr std::size_t kSpectralStartsTimesNodes = 1'000'000;
constexpr std::size_t kFirstGroupLimit = 12;
constexpr std::size_t kLastGroupLimit = 48;
constexpr std::size_t kFreeStarts = 2;
constexpr std::size_t kFixedStarts = 4;
constexpr std::size_t kStartsOnTinyGraphs = 32;
constexpr std::size_t kStartsTimesPairs = 2000;
constexpr std::size_t kMaxCoreStartsPerStart = 8;
/// Gains in Q that are worth another pass: to a start, and to the partition that won.
constexpr double kRoughGain = 1e-3;
constexpr double kFineGain = 1e-4;
/// The winner gets more passes anyway, so the first starts, which every search pays for, make one.
constexpr double kOnePass = std::numeric_limits<double>::infinity();

enum class SearchStage : std::uint64_t { kSpectral, kMoves, kCores, kPolish };

RandomStream start_stream(std::uint64_t seed, SearchStage stage, std::uint64_t start) {
  return {seed, static_cast<std::uint64_t>(stage) * (kMaxStarts + 1) + start,
          Purpose::kCommunities};
}

/// The best partition offered, from any thread. A tie goes to the earlier start.
class BestStart {
 public:
  void offer(std::size_t start, double score, Partition partition) {
    const std::scoped_lock lock(mutex_);
    if (score < score_ || (score == score_ && start > start_)) return;
    score_ = score;
    start_ = start;
    partition_ = std::move(partition);
  }
  const Partition& partition() const { return partition_; }

 private:
  std::mutex mutex_;
  double score_ = -std::numeric_limits<double>::infinity();
  std::size_t start_ = 0;
  Partition partition_;
};

/// A partition of connected_nodes as one of all nodes, with the others in group 0.
Partition over_all_nodes(const Partition& partition, const std::vector<NodeId>& connected,
                         std::size_t node_count) {
  Partition all(node_count);
  for (std::size_t index = 0; index < connected.size(); ++index) {
    all[connected[index]] = partition[index];
  }
  return all;
}

class CommunitySearch {
 public:
  CommunitySearch(const Multigraph& graph, const ModularityNull& null, const SearchOptions& options,
                  const Monitor& monitor)
      : graph_(graph),
        null_(null),
        options_(options),
        monitor_(monitor),
        connected_(connected_nodes(null.degrees())) {
    if (options.groups && (*options.groups < 1 || *options.groups > connected_.size())) {
      throw InputError("cannot make {} groups: {} nodes have edges", *options.groups,
                       connected_.size());
    }
    if (options.starts && (*options.starts < 1 || *options.starts > kMaxStarts)) {
      throw InputError("starts must be from 1 to {}: got {}", kMaxStarts, *options.starts);
    }
  }

  Communities run() const {
    if (options_.refine && !options_.groups) {
      const std::size_t starts = options_.starts.value_or(move_starts());
      return {finished(refined(starts, std::nullopt)), std::nullopt, starts};
    }
    const Partition start = options_.groups
                                ? spectral(vectors_for(*options_.groups), *options_.groups)
                                : spectral_with_best_count();
    Communities found{finished(start), std::nullopt, spectral_starts()};
    found.spectral = found.best;
    if (options_.refine) {
      ScoredPartition moved = finished(refined(move_starts(), start));
      if (moved.modularity > found.best.modularity) found.best = std::move(moved);
    }
    return found;
  }

 private:
  double modularity(const Partition& partition) const {
    return null_.modularity(graph_, over_all_nodes(partition, connected_, graph_.node_count()));
  }

  ScoredPartition finished(const Partition& partition) const {
    Partition all = over_all_nodes(numbered_by_size(partition), connected_, graph_.node_count());
    auto next = static_cast<GroupId>(group_count(all));
    for (std::size_t node = 0; node < all.size() && !options_.groups; ++node) {
      if (null_.degrees().degrees()[node] == 0) all[node] = next++;
    }
    const double score = null_.modularity(graph_, all);
    return {std::move(all), score};
  }

  std::size_t spectral_starts() const {
    return options_.starts.value_or(std::clamp(kSpectralStartsTimesNodes / connected_.size(),
                                               kFewestSpectralStarts, kSpectralStarts));
  }

  std::size_t move_starts() const {
    return std::clamp(kStartsTimesPairs / graph_.edges().size(),
                      options_.groups ? kFixedStarts : kFreeStarts, kStartsOnTinyGraphs);
  }

  Embedding vectors_for(std::size_t groups) const {
    return node_vectors(graph_, null_, kEigenpairsPerGroup * groups, monitor_);
  }

  Partition spectral(const Embedding& vectors, std::size_t groups) const {
    BestStart best;
    monitored_for(spectral_starts(), options_.threads, fmt::format("{} groups", groups), monitor_,
                  [&](std::size_t start) {
                    RandomStream random =
                        start_stream(options_.seed, SearchStage::kSpectral, start);
                    Partition partition = spectral_start(vectors, connected_, groups, random);
                    const double score = modularity(partition);
                    best.offer(start, score, std::move(partition));
                  });
    return best.partition();
  }

  /// Tries every count up to a limit, which doubles while the best count is close to it.
  Partition spectral_with_best_count() const {
    BestStart best;
    std::size_t groups = 1;
    for (std::size_t limit = kFirstGroupLimit;; limit *= 2) {
      const Embedding vectors = vectors_for(limit);
      // p positive eigenvalues support at most p + 1 groups, but some may be too small to keep.
      const std::size_t last = std::min({limit, connected_.size(), vectors.dimensions + 2});
      for (; groups <= last; ++groups) {
        Partition partition = spectral(vectors, groups);
        const double score = modularity(partition);
        best.offer(groups, score, std::move(partition));
      }
      if (4 * group_count(best.partition()) <= 3 * limit) break;
      if (limit == kLastGroupLimit) {
        monitor_.note(
            fmt::format("the spectral method tried up to {} groups; more may score higher", limit));
        break;
      }
    }
    return best.partition();
  }

  GroupCount count() const { return options_.groups ? GroupCount::kFixed : GroupCount::kFree; }

  /// Starts from single nodes are the best, but so alike that later ones gain from other origins.
  Partition fresh_start(const SearchGraph& graph, std::size_t start, RandomStream& random,
                        const Pulse& pulse) const {
    const auto few = static_cast<std::size_t>(std::sqrt(graph.size()));
    Partition partition = start >= kFixedStarts && start % 2 == 0
                              ? random_groups(graph.size(), 2 + random.below(few), random)
                              : singletons(graph.size());
    partition = refine(graph, std::move(partition), GroupCount::kFree,
                       start < kFreeStarts ? kOnePass : kRoughGain, random, pulse);
    if (!options_.groups) return partition;
    return refine(graph, with_group_count(graph, std::move(partition), *options_.groups), count(),
                  kRoughGain, random, pulse);
  }

  /// The nodes that every start kept together make a small graph, where more starts are cheap
  /// (Ovelgoenne and Geyer-Schulz, Contemp. Math. 588, 2013).
  Partition from_cores(const SearchGraph& graph, const Partition& cores, std::size_t starts) const {
    const SearchGraph small(graph, cores);
    if (options_.groups) {
      starts *= std::clamp<std::size_t>(graph.arc_count() / (small.arc_count() + 1), 1,
                                        kMaxCoreStartsPerStart);
    }
    BestStart best;
    monitored_for(starts, options_.threads, "combining starts", monitor_,
                  [&](std::size_t start, const Pulse& pulse) {
                    RandomStream random = start_stream(options_.seed, SearchStage::kCores, start);
                    Partition partition =
                        options_.groups ? random_groups(small.size(), *options_.groups, random)
                                        : singletons(small.size());
                    partition =
                        refine(small, std::move(partition), count(), kRoughGain, random, pulse);
                    const double score = small.quality(partition);
                    best.offer(start, score, std::move(partition));
                  });
    return composed(cores, best.partition());
  }

  Partition refined(std::size_t starts, const std::optional<Partition>& first_start) const {
    monitor_.progress({"factoring the null", {}, {}, {}});
    const SearchGraph graph(graph_, null_.degrees(), factor_null(null_));
    BestStart best;
    std::mutex cores_mutex;
    Partition cores(graph.size());
    monitored_for(starts, options_.threads, "moving nodes", monitor_,
                  [&](std::size_t start, const Pulse& pulse) {
                    RandomStream random = start_stream(options_.seed, SearchStage::kMoves, start);
                    const Partition partition =
                        start == 0 && first_start
                            ? refine(graph, *first_start, count(), kRoughGain, random, pulse)
                            : fresh_start(graph, start, random, pulse);
                    best.offer(start, graph.quality(partition), partition);
                    const std::scoped_lock lock(cores_mutex);
                    cores = intersection(cores, partition);
                  });
    if (group_count(cores) > group_count(best.partition())) {
      const Partition combined = from_cores(graph, cores, starts);
      best.offer(starts, graph.quality(combined), combined);
    }
    Partition polished;
    monitored_for(1, 1, "polishing", monitor_, [&](std::size_t, const Pulse& pulse) {
      RandomStream random = start_stream(options_.seed, SearchStage::kPolish, 0);
      polished = refine(graph, best.partition(), count(), kFineGain, random, pulse);
    });
    return polished;
  }

  const Multigraph& graph_;
  const ModularityNull& null_;
  const SearchOptions& options_;
  const Monitor& monitor_;
  std::vector<NodeId> connected_;
};

}  // namespace

Communities find_communities(const Multigraph& graph, const ModularityNull& null,
                             const SearchOptions& options, const Monitor& monitor) {
  if (graph.degrees() != null.degrees().degrees()) {
    throw InputError("the null model is for other degrees than the network's");
  }
  return CommunitySearch(graph, null, options, monitor).run();
}

double optimised_modularity(const Multigraph& graph, const ModularityNull& null,
                            const NullFactors& factors, std::uint64_t seed) {
  const SearchGraph search(graph, null.degrees(), factors);
  RandomStream random = start_stream(seed, SearchStage::kMoves, 0);
  const Partition partition =
      refine(search, singletons(search.size()), GroupCount::kFree, kRoughGain, random);
  return null.modularity(
      graph, over_all_nodes(partition, connected_nodes(null.degrees()), graph.node_count()));
}

}  // namespace mgmoments::analysis
