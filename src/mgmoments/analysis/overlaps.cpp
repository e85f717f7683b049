#include "mgmoments/analysis/overlaps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <mutex>
#include <utility>

#include "mgmoments/analysis/null_model.hpp"
#include "mgmoments/analysis/overlaps/pooled_overlaps.hpp"

namespace mgmoments::analysis {
namespace {

constexpr std::uint64_t kFirstReview = 20;
constexpr std::uint64_t kLeastOverlapDraws = 1000;
constexpr std::uint64_t kMostOverlapDraws = 1'000'000;
/// A pair of classes with this many samples needs no more for its mean and sd.
constexpr std::uint64_t kAmpleSamples = 100'000;

/// Work is judged by these nanoseconds, and never by the clock, which would change the result.
constexpr double kOverlapBudget = 24e9;
constexpr double kDrawnEdgeCost = 30;
constexpr double kTalliedPairCost = 1.5;

/// A draw is counted in about as many pairs as take the time that it took itself. Large pairs of
/// classes would otherwise use up the work that small ones, with far fewer samples, need more.
constexpr std::uint64_t kOpenPairsPerEdge = 4;
constexpr std::uint64_t kLeastOpenPairs = 1'000'000;

/// Draws wait to be counted together, which gives the threads enough to share.
constexpr std::size_t kWaitingBytes = 1 << 21;

/// Takes the draws in order, and decides after each whether they are enough.
class OverlapDraws {
 public:
  OverlapDraws(PooledOverlaps& pooled, std::uint64_t asked, const Multigraph& observed,
               const Monitor& monitor)
      : pooled_(pooled),
        asked_(asked),
        least_(asked > 0 ? asked : kLeastOverlapDraws),
        most_pairs_(asked > 0 ? std::numeric_limits<std::uint64_t>::max()
                              : std::max<std::uint64_t>(
                                    kLeastOpenPairs, kOpenPairsPerEdge * observed.edges().size())),
        monitor_(monitor) {
    review();
  }

  std::uint64_t most() const { return asked_ > 0 ? asked_ : kMostOverlapDraws; }
  Progress progress() const {
    return {"drawing", fmt::format("{} draws, {} pairs open", done_, open_pairs_), {}, {}};
  }

  /// On the thread that drew it, while it is in the cache. Its form never changes a count.
  void project(std::uint64_t draw, const Multigraph& graph) {
    Projection projection(graph, pooled_.side(), open_pairs_);
    const std::scoped_lock lock(mutex_);
    projected_.try_emplace(draw, std::move(projection), graph.edges().size());
  }

  /// Says whether the draws are now enough.
  bool take(std::uint64_t draw) {
    auto [projection, edges] = std::move(projected_.extract(draw).mapped());
    waiting_bytes_ += waiting_.emplace_back(std::move(projection)).bytes();
    work_ += kDrawnEdgeCost * static_cast<double>(edges) +
             kTalliedPairCost * static_cast<double>(open_pairs_) + pooled_.side().cost(open_pairs_);
    ++done_;
    const bool is_due =
        done_ == next_review_ || done_ == least_ || done_ == most() || (asked_ == 0 && is_spent());
    if (is_due || waiting_bytes_ >= kWaitingBytes) {
      pooled_.add(waiting_, monitor_);
      waiting_.clear();
      waiting_bytes_ = 0;
    }
    if (is_due) review();
    return asked_ == 0 && (open_pairs_ == 0 || is_spent());
  }

 private:
  bool is_spent() const { return done_ >= kFirstReview && work_ > kOverlapBudget; }

  void review() {
    open_pairs_ = pooled_.review(least_, std::max(least_, kAmpleSamples), most_pairs_);
    next_review_ = std::max(kFirstReview, done_ + done_ / 2);
  }

  PooledOverlaps& pooled_;
  std::uint64_t asked_;
  std::uint64_t least_;
  std::uint64_t most_pairs_;
  const Monitor& monitor_;
  std::mutex mutex_;
  std::map<std::uint64_t, std::pair<Projection, std::size_t>> projected_;  ///< and its edges
  std::vector<Projection> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::uint64_t done_ = 0;
  std::uint64_t next_review_ = 0;
  std::uint64_t open_pairs_ = 0;
  double work_ = 0;
};

/// Smaller is stronger.
std::pair<double, double> strength(const OverlapScore& score) {
  const double z = std::isnan(score.z) ? 0 : std::abs(score.z);
  return {std::fmin(score.q_upper, score.q_lower), -z};
}

template <typename Value, std::size_t kCount>
Value parse_name(std::string_view name, const std::array<std::string_view, kCount>& names,
                 std::string_view kind) {
  for (std::size_t index = 0; index < kCount; ++index) {
    if (names[index] == name) return static_cast<Value>(index);
  }
  throw InputError("unknown {} '{}': choose from {}", kind, name, fmt::join(names, ", "));
}

}  // namespace

Side parse_side(std::string_view name) {
  return parse_name<Side>(name, kSideNames, "side");
}

Tail parse_tail(std::string_view name) {
  return parse_name<Tail>(name, kTailNames, "tail");
}

OverlapAnalysis::OverlapAnalysis(const Network& network, const OverlapOptions& options,
                                 const samplers::Registry& samplers, const Monitor& monitor)
    : summary_{network.space.model(), options} {
  const Multigraph& graph = observed_graph(network);
  check_false_discovery_rate(options.false_discovery_rate);
  runs::DrawOptions drawing = options.draws;
  drawing.count = std::max<std::uint64_t>(1, drawing.count);
  runs::check_draw_options(drawing, samplers);
  pooled_ = std::make_shared<PooledOverlaps>(graph, network.space, options, monitor);

  const Monitor silent{.stop_requested = monitor.stop_requested};
  OverlapDraws draws(*pooled_, options.draws.count, graph, silent);
  drawing.count = draws.most();
  Monitor open_ended = monitor;
  if (options.draws.count == 0) {
    open_ended.progress = [&](const Progress& progress) {
      monitor.progress(progress.stage == draws.progress().stage ? draws.progress() : progress);
    };
  }
  summary_.draws =
      runs::for_each_draw(network.space, drawing, samplers,
                          {.in_parallel = std::bind_front(&OverlapDraws::project, &draws),
                           .enough = std::bind_front(&OverlapDraws::take, &draws)},
                          open_ended);

  pooled_->conclude();
  pooled_->for_each_score([&](const OverlapScore& score, std::uint64_t pairs) {
    summary_.node_pairs += pairs;
    if (!score.resolved) summary_.unresolved += pairs;
    if (score.is_discovery) {
      (score.q_upper <= options.false_discovery_rate ? summary_.more : summary_.fewer) += pairs;
    }
  });
  if (!summary_.model.is_simple()) {
    summary_.notes.emplace_back(
        "shared sums the smaller of two nodes' weights over their neighbours; --model simple "
        "counts the neighbours");
  }
  if (summary_.unresolved > 0) {
    summary_.notes.push_back(fmt::format(
        "{} pair(s) are not resolved after {} draws, so more draws may change whether they are "
        "discoveries: -n sets the number",
        summary_.unresolved, summary_.draws.count));
  }
}

void OverlapAnalysis::for_each_pair(bool only_discoveries, const OverlapVisit& visit,
                                    const Monitor& monitor) const {
  pooled_->for_each_pair(
      [&](const OverlapScore& score) { return score.is_discovery || !only_discoveries; }, visit,
      monitor);
}

std::vector<ScoredOverlap> OverlapAnalysis::strongest(std::size_t count,
                                                      bool only_discoveries) const {
  std::vector<std::pair<double, double>> strengths;
  pooled_->for_each_score([&](const OverlapScore& score, std::uint64_t) {
    if (score.is_discovery || !only_discoveries) strengths.push_back(strength(score));
  });
  if (count == 0 || strengths.empty()) return {};
  const auto weakest =
      strengths.begin() + std::min(std::ssize(strengths), std::ptrdiff_t(count)) - 1;
  std::ranges::nth_element(strengths, weakest);

  std::vector<ScoredOverlap> rows;
  const auto strength_of = [](const ScoredOverlap& row) { return strength(row.score); };
  const auto keep = [&](NodeId source, NodeId target, const OverlapScore& score, std::string&) {
    rows.insert(std::ranges::upper_bound(rows, strength(score), {}, strength_of),
                {source, target, score});
    if (rows.size() > count) rows.pop_back();
  };
  pooled_->for_each_pair([&](const OverlapScore& score) { return strength(score) <= *weakest; },
                         keep, {});
  return rows;
}

}  // namespace mgmoments::analysis
