#include "mgmoments/estimators/counting/multigraph_counter.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "mgmoments/estimators/counting/counted_laws.hpp"
#include "mgmoments/estimators/counting/sequence_ranks.hpp"

namespace mgmoments::estimators {
namespace {

constexpr std::int64_t kWorkOfEdge = 16;
constexpr std::int64_t kWorkOfNewSequence = 4;

using Sequence = std::vector<DegreeClass>;

// The graphs on four nodes, where `slack` is the smaller of the least degree and the number of
// edges that miss the largest node: the ways to write it as a sum of three.
double four_node_graphs(Degree slack) {
  return static_cast<double>(slack + 1) * static_cast<double>(slack + 2) / 2;
}

// Counts by rank, with open addressing: std::unordered_map would take most of the time.
class CountTable {
 public:
  const Count* find(std::uint64_t rank) const {
    const Slot& slot = slots_[locate(rank)];
    return slot.rank == rank ? &slot.count : nullptr;
  }

  void insert(std::uint64_t rank, Count count) {
    if (2 * ++filled_ > slots_.size()) {
      const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
      --shift_;
      for (const Slot& slot : old) {
        if (slot.rank != 0) slots_[locate(slot.rank)] = slot;
      }
    }
    slots_[locate(rank)] = {rank, count};
  }

 private:
  struct Slot {
    std::uint64_t rank = 0;  // that of the empty sequence, which is never stored
    Count count;
  };

  std::size_t locate(std::uint64_t rank) const {
    std::size_t index = rank * 0x9E3779B97F4A7C15 >> shift_;
    while (slots_[index].rank != 0 && slots_[index].rank != rank) {
      index = (index + 1) & (slots_.size() - 1);
    }
    return index;
  }

  std::vector<Slot> slots_{256};
  int shift_ = 56;
  std::size_t filled_ = 0;
};

// `from` with `weight` taken off one node of class a and another of class b <= a.
void remove_edges(const Sequence& from, std::size_t a, std::size_t b, Degree weight, Sequence& to) {
  to.clear();
  const auto append = [&to](Degree degree, std::size_t size) {
    if (degree == 0 || size == 0) return;
    if (!to.empty() && to.back().degree == degree) {
      to.back().size += size;
    } else {
      to.push_back({degree, size});
    }
  };
  const Degree lowered[] = {from[b].degree - weight, from[a].degree - weight};
  std::size_t placed = 0;
  for (std::size_t c = 0; c < from.size(); ++c) {
    while (placed < 2 && lowered[placed] <= from[c].degree) append(lowered[placed++], 1);
    append(from[c].degree, from[c].size - (c == a ? 1 : 0) - (c == b ? 1 : 0));
  }
}

class MultigraphCounter {
 public:
  MultigraphCounter(SequenceRanks ranks, Work& work) : ranks_(std::move(ranks)), work_(work) {}

  // The recursion is as deep as there are edges, so it keeps a stack of its own.
  std::optional<Count> count(const Sequence& sequence, Degree edges) {
    std::optional<Count> known = look_up_or_push(sequence, edges);
    while (depth_ > 0 && !work_.is_spent()) {
      Frame& frame = frames_[depth_ - 1];
      const Sequence& current = frame.sequence;
      if (known) frame.sum += *known * ClassPairs(current).partners(0, frame.partner);
      if (frame.weight++ == current[0].degree) {
        frame.weight = 1;
        ++frame.partner;
      }
      if (frame.partner == current.size()) {
        known = frame.sum / static_cast<double>(current[0].degree);
        table_.insert(frame.rank, *known);
        --depth_;
      } else {
        remove_edges(current, frame.partner, 0, frame.weight, smaller_);
        known = look_up_or_push(smaller_, frame.edges - frame.weight);
      }
    }
    return work_.is_spent() ? std::nullopt : known;
  }

 private:
  struct Frame {
    Sequence sequence;
    Degree edges = 0;
    std::uint64_t rank = 0;
    std::size_t partner = 0;  // the term of the sum that is being counted
    Degree weight = 0;
    Count sum;
  };

  std::optional<Count> look_up_or_push(const Sequence& sequence, Degree edges) {
    work_.spend(1);
    const Degree slack = edges - (sequence.empty() ? 0 : sequence.back().degree);
    if (slack <= 0) return Count(slack == 0 ? 1 : 0);
    if (sequence.size() <= 4) {
      const std::size_t nodes = node_count(sequence);
      if (nodes <= 3) return Count(1);
      if (nodes == 4) return Count(four_node_graphs(std::min(slack, sequence[0].degree)));
    }
    const std::uint64_t rank = ranks_.rank(sequence);
    if (const Count* found = table_.find(rank)) return *found;

    work_.spend(kWorkOfNewSequence);
    if (depth_ == frames_.size()) frames_.emplace_back();
    Frame& frame = frames_[depth_++];
    frame.sequence = sequence;
    frame.edges = edges;
    frame.rank = rank;
    frame.partner = sequence[0].size > 1 ? 0 : 1;
    frame.weight = 0;
    frame.sum = Count();
    return std::nullopt;
  }

  SequenceRanks ranks_;
  Work& work_;
  CountTable table_;
  std::vector<Frame> frames_;  // kept past `depth_`, for their memory
  std::size_t depth_ = 0;
  Sequence smaller_;
};

// Refuses the hopeless at once. Of the sequences under the input, the recursion was never seen to
// skip a larger share than this allows for; it skips most with many nodes, or near a star.
std::uint64_t most_sequences(Classes classes, std::int64_t max_work) {
  const auto edges = static_cast<double>(edge_count(classes));
  const double starness = edges / (edges - static_cast<double>(classes.back().degree));
  const double skipped = 4 * static_cast<double>(node_count(classes)) * starness * starness;
  return static_cast<std::uint64_t>(std::min(static_cast<double>(max_work) * skipped, 0x1p62));
}

// Four nodes without forced edges have equal degrees, and a row is any way to share one out.
PartEstimate four_free_nodes(Degree degree) {
  const auto d = static_cast<double>(degree);
  const auto tail = [degree](std::size_t, std::size_t, Degree weight) {
    return four_node_graphs(degree - weight) / four_node_graphs(degree);
  };
  return {{ClassMatrix(1, d / 3),
           ClassMatrix(1, d / (d + 2)),
           ClassMatrix(1, std::sqrt(d * (d + 3) / 18)),
           {}},
          tail,
          true,
          Count(four_node_graphs(degree))};
}

double sigma_from_tails(const std::vector<double>& tails, double mean) {
  double variance = 0;
  double at_least = 1;
  for (std::size_t weight = 0; weight <= tails.size(); ++weight) {
    const double above = weight < tails.size() ? tails[weight] : 0;
    const double deviation = static_cast<double>(weight) - mean;
    variance += (at_least - above) * deviation * deviation;
    at_least = above;
  }
  return std::sqrt(variance);
}

// From P(W >= 1), P(W >= 2), ... for each pair of classes, as far as they are positive.
PartEstimate from_tails(const FreePart& part, Count graphs, PairTable<std::vector<double>> tails) {
  Moments moments;
  moments.omega = part.pairs().tabulate([&](std::size_t a, std::size_t b) {
    return std::accumulate(tails(a, b).rbegin(), tails(a, b).rend(), 0.0);
  });
  moments.chi =
      part.pairs().tabulate([&](std::size_t a, std::size_t b) { return tails(a, b).at(0); });
  moments.sigma = part.pairs().tabulate([&](std::size_t a, std::size_t b) {
    return sigma_from_tails(tails(a, b), moments.omega(a, b));
  });
  return {std::move(moments), listed_tails(std::move(tails)), true, graphs};
}

}  // namespace

std::optional<PartEstimate> count_multigraphs(const FreePart& part, Work& work) {
  const Classes classes = part.classes;
  if (node_count(classes) == 4) return four_free_nodes(classes[0].degree);
  const Degree edges = edge_count(classes);
  if (edges > work.left() / kWorkOfEdge) return std::nullopt;
  std::optional<SequenceRanks> ranks =
      SequenceRanks::under(classes, most_sequences(classes, work.left()));
  if (!ranks) return std::nullopt;

  MultigraphCounter counter(std::move(*ranks), work);
  const Sequence whole(classes.begin(), classes.end());
  const std::optional<Count> graphs = counter.count(whole, edges);
  if (!graphs) return std::nullopt;

  auto tails = part.pairs().table(std::vector<double>());
  bool finished = true;
  Sequence smaller;
  for_each_class_pair(classes, [&](std::size_t a, std::size_t b) {
    for (Degree weight = 1; finished && weight <= classes[b].degree; ++weight) {
      remove_edges(whole, a, b, weight, smaller);
      const std::optional<Count> with_weight = counter.count(smaller, edges - weight);
      finished = with_weight.has_value();
      if (!finished || with_weight->value() == 0) break;
      tails(a, b).push_back(
          std::clamp(*with_weight / *graphs, std::numeric_limits<double>::min(), 1.0));
    }
  });
  if (!finished) return std::nullopt;
  return from_tails(part, *graphs, std::move(tails));
}

}  // namespace mgmoments::estimators
