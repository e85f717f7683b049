// Included once for each instruction set, by simple_terms.cpp alone.
//
// With X the adjacency matrix without its loops, d its row sums and s = X d, a pair's control is
//   d_i d_j - X^2_ij - X^3_ij - X_ij (d_i d_j + sum(d) + 1 - d_i - d_j - s_i - s_j + X^2_ij),
// and that of a loop L is d_i (d_i - 1) - X^3_ii - L (d_i (d_i - 1) + sum(d) - 2 s_i).

HWY_BEFORE_NAMESPACE();
namespace mgmoments::samplers::HWY_NAMESPACE {

/// Counts, for each pair of classes, the paths of two and three edges between them. `Ends` must
/// hold twice the degree sum of a class, and `Paths` its square.
template <typename Ends, typename Paths>
class PathCounter {
 public:
  void count(std::span<const Edge> edges, const Problem& problem) {
    problem_ = &problem;
    parts_ = &problem.classes;
    classes_ = hwy::RoundUpTo(problem.class_count(), kWholeVectors);
    loop_row_ = problem.space.pairs().loop_row();
    degrees_ = problem.space.degrees();
    if (problem.space.model().has_loops()) edges = without_loops(edges);
    list_neighbours(edges, degrees_);
    sum_classes(problem);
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

  /// Calls visit(b, pairs, Counted) for the cells of a row.
  template <typename Visit>
  HWY_INLINE void for_each_in_row(std::size_t a, const Visit& visit) const {
    const ClassPairs pairs = problem_->space.pairs();
    for (std::size_t b = 0, end = pairs.row_end(a); b < end; ++b) {
      visit(b, static_cast<double>(static_cast<std::int64_t>(pairs.count(a, b))), cell(a, b));
    }
  }

 private:
  HWY_INLINE Counted cell(std::size_t a, std::size_t b) const {
    const ClassSums& column = sums_[b];
    if (a == loop_row_) {
      return {column.loops, column.squares - column.ends - closed_[b] - column.at_loops};
    }
    double control = sums_[a].ends * column.ends -
                     (static_cast<double>(paths_[a * classes_ + b]) + paths_[b * classes_ + a]) / 2;
    if (a == b) control = (control - column.squares + closed_[a] + column.ends) / 2;
    const Present& present = present_[triangle_index(a, b)];
    return {present.edges, control - present.lowering};
  }

  struct Present {
    double edges = 0;
    double lowering = 0;  ///< the factor of X_ij, over them
  };
  struct ClassSums {
    double ends = 0;
    double squares = 0;  ///< of the degrees
    double loops = 0;
    double at_loops = 0;  ///< the factor of L, over them
  };

  std::span<const Edge> without_loops(std::span<const Edge> edges) {
    others_.clear();
    for (const Edge& edge : edges) {
      if (edge.source == edge.target) {
        degrees_[edge.source] -= 2;
      } else {
        others_.push_back(edge);
      }
    }
    return others_;
  }

  void sum_classes(const Problem& problem) {
    sums_.assign(classes_, {});
    for (NodeId node = 0; node < parts_->node_count(); ++node) {
      ClassSums& sums = sums_[parts_->part_of(node)];
      const auto degree = static_cast<double>(degrees_[node]);
      sums.ends += degree;
      sums.squares += degree * degree;
      if (degrees_[node] == problem.space.degrees()[node]) continue;
      sums.loops += 1;
      sums.at_loops += degree * (degree - 1) + first_.back() - 2.0 * around_[node];
    }
  }

  /// The earlier ones come first.
  std::span<const NodeId> neighbours(NodeId node) const {
    return {neighbours_.data() + first_[node], first_[node + 1] - first_[node]};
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

  /// Adds the neighbours of l to `beyond_` or to `rich_`, and counts those that it shares with k.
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
    rich_.push_back(&by_class_[(l - first_rich_) * classes_]);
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
    rich_.clear();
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
      cell.lowering += static_cast<double>((degrees_[k] - 1) * (degrees_[l] - 1) + first_.back() -
                                           around_[k] - around_[l]) +
                       common;
      closed_[own_class] += common;
      closed_[parts_->part_of(l)] += common;
    }
    if (!rich_.empty()) add_counts<Ends>(rich_, classes_, beyond_.data());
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
      add_multiple<Paths>(own_[a], weights, classes, &paths_[a * classes]);
    }
  }

  const Problem* problem_ = nullptr;
  const Partition* parts_ = nullptr;
  std::size_t classes_ = 0;
  std::size_t loop_row_ = 0;
  std::vector<Degree> degrees_;
  std::vector<Edge> others_;
  std::vector<ClassSums> sums_;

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
  std::vector<const Ends*> rich_;
  LargeVector<Paths> weights_;

  LargeVector<Paths> paths_;  ///< by ordered pair of classes; only its symmetric part counts
  std::vector<Present> present_;
  std::vector<double> closed_;  ///< by class, the paths of three edges from a node to itself
};

}  // namespace mgmoments::samplers::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
