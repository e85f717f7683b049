// With X the adjacency matrix and s = X d, the control of a pair is
//   d_i d_j - X^2_ij - X^3_ij - X_ij (d_i d_j + 2m + 1 - d_i - d_j - s_i - s_j + X^2_ij).
// Every sum is of integers, and so has the same bits on each instruction set.
#include "mgmoments/samplers/controls/simple_terms.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "mgmoments/samplers/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mgmoments/samplers/controls/simple_terms.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mgmoments::samplers::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Counts, for each pair of classes, the paths of two and three edges between them. `Ends` must
/// hold twice the degree sum of a class, and `Paths` its square.
template <typename Ends, typename Paths>
class PathCounter {
 public:
  void count(std::span<const Edge> edges, const Problem& problem) {
    parts_ = &problem.classes;
    constexpr std::size_t kWholeVectors = 16;
    classes_ = hwy::RoundUpTo(problem.class_count(), kWholeVectors);
    list_neighbours(edges, problem.space.degrees());
    tabulate_rich_nodes();
    paths_.assign(classes_ * classes_, 0);
    present_.assign(triangle_size(classes_), {});
    closed_.assign(classes_, 0);
    marks_.assign(parts_->node_count(), 0);
    own_.assign(classes_, 0);
    beyond_.assign(classes_, 0);
    weights_.resize(classes_);
    for (NodeId k = 0; k < parts_->node_count(); ++k) add_paths_through(k);
  }

  /// X^2 + X^3 summed over the pairs of a cell.
  double paths(std::size_t a, std::size_t b, double degree_sum_of_a) const {
    const double ordered =
        (static_cast<double>(paths_[a * classes_ + b]) + paths_[b * classes_ + a]) / 2;
    return a == b ? (ordered - closed_[a] - degree_sum_of_a) / 2 : ordered;
  }

  struct Present {
    double edges = 0;
    double around = 0;  ///< s_i + s_j - X^2_ij over them
  };
  const Present& present(std::size_t a, std::size_t b) const {
    return present_[triangle_index(a, b)];
  }

 private:
  /// The earlier ones come first.
  std::span<const NodeId> neighbours(NodeId node) const {
    return {&neighbours_[first_[node]], first_[node + 1] - first_[node]};
  }

  void list_neighbours(std::span<const Edge> edges, const std::vector<Degree>& degrees) {
    first_.resize(degrees.size() + 1);
    std::inclusive_scan(degrees.begin(), degrees.end(), first_.begin() + 1);
    neighbours_.resize(first_.back());
    earlier_end_.assign(first_.begin(), first_.end() - 1);
    later_begin_.assign(first_.begin() + 1, first_.end());
    around_.assign(degrees.size(), 0);
    for (const Edge& edge : edges) {
      const NodeId i = std::min(edge.source, edge.target);
      const NodeId j = edge.source ^ edge.target ^ i;
      neighbours_[earlier_end_[j]++] = i;
      neighbours_[--later_begin_[i]] = j;
      around_[i] += static_cast<std::uint32_t>(degrees[j]);
      around_[j] += static_cast<std::uint32_t>(degrees[i]);
    }
  }

  /// A node is rich if a row of bits and a count for each class are quicker to read than its list.
  void tabulate_rich_nodes() {
    const NodeId nodes = parts_->node_count();
    words_ = (std::size_t{nodes} + 63) / 64;
    first_rich_ = nodes;
    while (first_rich_ > 0 &&
           2 * neighbours(first_rich_ - 1).size() >= words_ + classes_ * sizeof(Ends) / 32) {
      --first_rich_;
    }
    bits_.assign((nodes - first_rich_) * words_, 0);
    by_class_.assign((nodes - first_rich_) * classes_, 0);
    for (std::size_t rich = 0; rich < nodes - first_rich_; ++rich) {
      for (const NodeId node : neighbours(first_rich_ + static_cast<NodeId>(rich))) {
        bits_[rich * words_ + node / 64] |= std::uint64_t{1} << node % 64;
        ++by_class_[rich * classes_ + parts_->part_of(node)];
      }
    }
  }

  /// Adds the neighbours of l to `beyond_`, and counts those that it shares with k.
  HWY_INLINE std::uint32_t look_beyond(NodeId k, NodeId l) {
    std::uint32_t common = 0;
    Ends* const __restrict beyond = beyond_.data();
    if (l < first_rich_) {
      for (const NodeId node : neighbours(l)) {
        ++beyond[parts_->part_of(node)];
        common += marks_[node];
      }
      return common;
    }
    const Ends* const __restrict counts = &by_class_[(l - first_rich_) * classes_];
    const hn::CappedTag<Ends, 16> d;
    for (std::size_t b = 0, end = classes_; b < end; b += hn::Lanes(d)) {
      hn::Store(hn::Add(hn::Load(d, beyond + b), hn::Load(d, counts + b)), d, beyond + b);
    }
    const std::uint64_t* const of_k = &bits_[(k - first_rich_) * words_];
    const std::uint64_t* const of_l = &bits_[(l - first_rich_) * words_];
    for (std::size_t word = 0; word < words_; ++word) {
      common += static_cast<std::uint32_t>(std::popcount(of_k[word] & of_l[word]));
    }
    return common;
  }

  /// The paths i - k - j, and twice the paths i - k - l - j with l earlier than k.
  void add_paths_through(NodeId k) {
    const std::size_t own_class = parts_->part_of(k);
    const std::span<const NodeId> earlier = neighbours(k).first(earlier_end_[k] - first_[k]);
    own_classes_.clear();
    for (const NodeId node : neighbours(k)) {
      marks_[node] = 1;
      if (own_[parts_->part_of(node)]++ == 0) own_classes_.push_back(parts_->part_of(node));
    }
    std::size_t reached = own_classes_.size();
    for (const NodeId l : earlier) {
      const double common = look_beyond(k, l);
      reached += neighbours(l).size();
      Present& cell = present_[triangle_size(own_class) + parts_->part_of(l)];
      cell.edges += 1;
      cell.around += static_cast<double>(around_[k]) + around_[l] - common;
      closed_[own_class] += common;
      closed_[parts_->part_of(l)] += common;
    }
    if (4 * reached < classes_) {
      add_few_paths(earlier);
    } else {
      add_many_paths();
    }
    for (const NodeId node : neighbours(k)) marks_[node] = 0;
    for (const std::size_t a : own_classes_) own_[a] = 0;
  }

  void add_few_paths(std::span<const NodeId> earlier) {
    const auto add_to_class = [&](std::size_t b, Paths ends) {
      Paths* const row = &paths_[b * classes_];
      for (const std::size_t a : own_classes_) row[a] += ends * own_[a];
    };
    for (const std::size_t b : own_classes_) add_to_class(b, own_[b]);
    for (const NodeId l : earlier) {
      for (const NodeId node : neighbours(l)) {
        Ends& ends = beyond_[parts_->part_of(node)];
        if (ends > 0) add_to_class(parts_->part_of(node), Paths{2} * ends);
        ends = 0;
      }
    }
  }

  void add_many_paths() {
    Paths* const __restrict weights = weights_.data();
    const std::size_t classes = classes_;
    for (std::size_t b = 0; b < classes; ++b) {
      weights[b] = static_cast<Paths>(static_cast<std::int32_t>(2 * beyond_[b] + own_[b]));
    }
    std::ranges::fill(beyond_, 0);
    for (const std::size_t a : own_classes_) {
      Paths* const row = &paths_[a * classes];
      const hn::CappedTag<Paths, 16> d;
      const auto ends = hn::Set(d, own_[a]);
      for (std::size_t b = 0; b < classes; b += hn::Lanes(d)) {
        hn::Store(hn::Add(hn::Load(d, row + b), hn::Mul(ends, hn::Load(d, weights + b))), d,
                  row + b);
      }
    }
  }

  const Partition* parts_ = nullptr;
  std::size_t classes_ = 0;

  std::vector<std::uint32_t> first_;
  std::vector<std::uint32_t> earlier_end_;
  std::vector<std::uint32_t> later_begin_;
  LargeVector<NodeId> neighbours_;
  std::vector<std::uint32_t> around_;  ///< s

  NodeId first_rich_ = 0;
  std::size_t words_ = 0;
  LargeVector<std::uint64_t> bits_;
  LargeVector<Ends> by_class_;

  /// Of the node k: its neighbours, those by class, and by class those of its earlier neighbours.
  std::vector<std::uint8_t> marks_;
  std::vector<Ends> own_;
  std::vector<std::size_t> own_classes_;
  LargeVector<Ends> beyond_;
  LargeVector<Paths> weights_;

  LargeVector<Paths> paths_;  ///< by ordered pair of classes; only its symmetric part counts
  std::vector<Present> present_;
  std::vector<double> closed_;  ///< by class, the paths of three edges from a node to itself
};

template <typename Counter>
void add_counted(std::span<const Edge> edges, std::size_t chain, Tally& tally) {
  const ControlModel& model = tally.model();
  const GraphSpace& space = model.problem.space;
  thread_local Counter counter;
  counter.count(edges, model.problem);
  const std::size_t group = chain % tally.shape().groups[kWeight];
  const auto all_ends = static_cast<double>(space.degree_sum());
  for (std::size_t a = 0; a < space.class_count(); ++a) {
    const auto d_a = static_cast<double>(space.classes()[a].degree);
    const double ends_of_a = d_a * static_cast<double>(space.classes()[a].size);
    for (std::size_t b = 0; b < space.pairs().row_end(a); ++b) {
      const auto d_b = static_cast<double>(space.classes()[b].degree);
      const auto pairs = static_cast<double>(space.pairs().count(a, b));
      const auto [present, around] = counter.present(a, b);
      const double control = pairs * d_a * d_b - counter.paths(a, b, ends_of_a) + around -
                             present * (d_a * d_b + all_ends + 1 - d_a - d_b);
      const CellTerms& terms = model.terms(a, b);
      const double offset = static_cast<double>(terms.least) + terms.weight;
      tally.sums(kWeight, a, b)[group] +=
          static_cast<float>(present - pairs * offset + terms.gain * control);
    }
  }
}

void add_terms_of_paths(std::span<const Edge> edges, std::size_t chain, Tally& tally) {
  const auto is_small = [](const DegreeClass& nodes) {
    return nodes.degree * static_cast<Degree>(nodes.size) < 1 << 15;
  };
  if (std::ranges::all_of(tally.model().problem.space.classes(), is_small)) {
    add_counted<PathCounter<std::uint16_t, std::uint32_t>>(edges, chain, tally);
  } else {
    add_counted<PathCounter<std::uint32_t, double>>(edges, chain, tally);
  }
}

}  // namespace mgmoments::samplers::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mgmoments::samplers {

HWY_EXPORT(add_terms_of_paths);

void add_simple_terms(std::span<const Edge> edges, std::size_t chain, Tally& tally) {
  HWY_DYNAMIC_DISPATCH(add_terms_of_paths)(edges, chain, tally);
}

}  // namespace mgmoments::samplers
#endif
