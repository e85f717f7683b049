// Included once for each instruction set, by simple_terms.cpp alone.
//
// With X a binary matrix of row sums r and column sums c, s = X c and t = X' r, a pair's control is
//   r_i c_j - (X X' X)_ij - X_ij (r_i c_j + m - s_i - t_j).
// A directed graph may not put an edge on the diagonal, which takes away
//   X^2_ij + X_ij ((X X')_ij + (X' X)_ij + X_ji - X^2_ij - c_i - r_j).

HWY_BEFORE_NAMESPACE();
namespace mgmoments::samplers::HWY_NAMESPACE {

/// Each node's neighbours on one side.
class NeighbourLists {
 public:
  void list(std::span<const Edge> edges, const Problem& problem, bool of_targets) {
    const NodeId nodes = problem.node_count();
    first_.resize(nodes + 2);
    first_[1] = 0;
    for (NodeId node = 0; node < nodes; ++node) {
      const DegreeClass& own = problem.space.classes()[problem.classes.part_of(node)];
      first_[node + 2] = first_[node + 1] +
                         static_cast<std::uint32_t>(of_targets ? own.in_degree : own.out_degree());
    }
    neighbours_.resize(edges.size() + 1);
    for (const auto [i, j, weight] : edges) {
      neighbours_[first_[(of_targets ? j : i) + 1]++] = of_targets ? i : j;
    }
  }

  std::span<const NodeId> operator[](NodeId node) const {
    return {&neighbours_[first_[node]], first_[node + 1] - first_[node]};
  }

 private:
  std::vector<std::uint32_t> first_;
  LargeVector<NodeId> neighbours_;
};

/// Counts the neighbours that the two ends of an arc share.
class SharedNeighbours {
 public:
  /// A node is rich if rows of bits are quicker to read than its lists.
  void tabulate(const NeighbourLists& out, const NeighbourLists& in, NodeId nodes) {
    lists_ = {&out, &in};
    words_ = (std::size_t{nodes} + 63) / 64;
    places_.assign(nodes, 0);
    std::size_t rich = 0;
    for (NodeId node = 0; node < nodes; ++node) {
      if (out[node].size() + in[node].size() >= words_) places_[node] = 2 * words_ * ++rich;
    }
    bits_.assign(2 * words_ * (rich + 1), 0);
    for (NodeId node = 0; node < nodes; ++node) {
      if (places_[node] != 0) flip(node);
    }
  }

  /// A poor node's bits are set before count() has it for a source, and cleared again after.
  void flip_if_poor(NodeId node) {
    if (places_[node] == 0) flip(node);
  }

  struct Counts {
    int targets = 0;  ///< X X'
    int sources = 0;  ///< X' X
    int between = 0;  ///< X^2
    int reverse = 0;
  };
  HWY_INLINE Counts count(NodeId i, NodeId j) const {
    const std::uint64_t* const out = &bits_[places_[i]];
    const std::uint64_t* const in = out + words_;
    Counts counts{.reverse = bit(in, j)};
    if (places_[j] == 0) {
      for (const NodeId node : (*lists_[0])[j]) counts.targets += bit(out, node);
      for (const NodeId node : (*lists_[1])[j]) {
        counts.sources += bit(in, node);
        counts.between += bit(out, node);
      }
      return counts;
    }
    const std::uint64_t* const other = &bits_[places_[j]];
    for (std::size_t word = 0; word < words_; ++word) {
      counts.targets += std::popcount(out[word] & other[word]);
      counts.sources += std::popcount(in[word] & other[words_ + word]);
      counts.between += std::popcount(out[word] & other[words_ + word]);
    }
    return counts;
  }

 private:
  static int bit(const std::uint64_t* row, NodeId node) {
    return static_cast<int>(row[node / 64] >> node % 64 & 1);
  }

  void flip(NodeId node) {
    for (const std::size_t side : {0, 1}) {
      std::uint64_t* const row = &bits_[places_[node] + side * words_];
      for (const NodeId other : (*lists_[side])[node]) {
        row[other / 64] ^= std::uint64_t{1} << other % 64;
      }
    }
  }

  std::array<const NeighbourLists*, 2> lists_{};
  std::size_t words_ = 0;
  std::vector<std::size_t> places_;  ///< of each node's two rows; the poor share the first
  LargeVector<std::uint64_t> bits_;
};

/// Sums the controls of each cell. `Ends` must hold twice the degree sum of a class, and `Paths`
/// its square.
template <typename Ends, typename Paths>
class TwoSidedCounter {
 public:
  void count(std::span<const Edge> edges, const Problem& problem) {
    problem_ = &problem;
    layout_ = problem.space.pairs().layout();
    is_directed_ = problem.space.model().is_directed();
    width_ = hwy::RoundUpTo(layout_.side - layout_.first_row, kWholeVectors);
    out_.list(edges, problem, false);
    in_.list(edges, problem, true);
    tabulate_columns();
    if (is_directed_) shared_.tabulate(out_, in_, problem.node_count());
    paths_.assign(layout_.columns * width_, 0);
    present_.assign(layout_.size(), {});
    beyond_.resize(width_);
    weights_.resize(width_);
    own_.assign(layout_.columns, 0);
    own_classes_.resize(layout_.columns + 1);
    rich_.resize(problem.space.column_count() + 1);
    for (NodeId row = 0; row < problem.space.row_count(); ++row) {
      add_paths_through(row);
      add_edges_of(row);
    }
  }

  /// Calls visit(b, pairs, Counted) for the cells of a row.
  template <typename Visit>
  HWY_INLINE void for_each_in_row(std::size_t a, const Visit& visit) const {
    const DegreeClass* const classes = problem_->space.classes().data();
    const auto rows = static_cast<std::int64_t>(classes[a].size);
    const Degree row_sum = classes[a].out_degree();
    const Degree all_edges = problem_->space.edge_count();
    const Present* const present = &present_[layout_.index(a, 0)];
    const Paths* const paths = &paths_[a - layout_.first_row];
    for (std::size_t b = 0, end = layout_.columns, width = width_; b < end; ++b) {
      const std::int64_t pairs =
          rows * (static_cast<std::int64_t>(classes[b].size) - (a == b ? 1 : 0));
      const auto [edges, around] = present[b];
      const std::int64_t control = (pairs - edges) * row_sum * classes[b].in_degree + around -
                                   edges * all_edges - static_cast<std::int64_t>(paths[b * width]);
      visit(b, static_cast<double>(pairs),
            Counted{static_cast<double>(edges), static_cast<double>(control)});
    }
  }

 private:
  std::size_t row_class(NodeId node) const {
    return problem_->classes.part_of(node) - layout_.first_row;
  }

  /// A column is rich if a count for each class is quicker to add than its list.
  void tabulate_columns() {
    const NodeId nodes = problem_->node_count();
    const auto is_rich = [&](NodeId node) { return 32 * in_[node].size() > width_ * sizeof(Ends); };
    columns_.resize(nodes);
    std::size_t size = 0;
    for (NodeId node = 0; node < nodes; ++node) {
      columns_[node] = {is_rich(node) ? std::exchange(size, size + width_) : kPoor, 0};
    }
    by_class_.assign(size, 0);
    for (NodeId node = 0; node < nodes; ++node) {
      Column& column = columns_[node];
      for (const NodeId row : in_[node]) {
        column.around += std::ssize(out_[row]);
        if (column.counts != kPoor) ++by_class_[column.counts + row_class(row)];
      }
    }
  }

  /// The paths i -> k <- l -> j, and in a directed graph i -> l -> j.
  void add_paths_through(NodeId l) {
    Ends* const __restrict beyond = beyond_.data();
    const std::size_t width = width_;
    std::fill_n(beyond, width, 0);
    const Ends** rich_end = rich_.data();
    const auto look_beyond = [&](NodeId column) HWY_ATTR {
      if (columns_[column].counts == kPoor) {
        for (const NodeId row : in_[column]) ++beyond[row_class(row)];
      } else {
        *rich_end++ = &by_class_[columns_[column].counts];
      }
    };
    if (is_directed_) look_beyond(l);
    std::size_t classes = 0;
    for (const NodeId column : out_[l]) {
      look_beyond(column);
      own_classes_[classes] = problem_->classes.part_of(column);
      classes += own_[own_classes_[classes]]++ == 0 ? 1 : 0;
    }
    add_counts<Ends>({rich_.data(), rich_end}, width, beyond);
    Paths* const __restrict weights = weights_.data();
    for (std::size_t a = 0; a < width; ++a) weights[a] = beyond[a];
    for (const std::size_t b : std::span(own_classes_).first(classes)) {
      add_multiple<Paths>(std::exchange(own_[b], 0), weights, width, &paths_[b * width]);
    }
  }

  void add_edges_of(NodeId i) {
    const Partition& classes = problem_->classes;
    std::int64_t around = 0;
    for (const NodeId column : out_[i]) around += std::ssize(in_[column]);
    Present* const cells = &present_[layout_.index(classes.part_of(i), 0)];
    for (const NodeId j : out_[i]) {
      ++cells[classes.part_of(j)].edges;
      cells[classes.part_of(j)].around += around + columns_[j].around;
    }
    if (!is_directed_) return;
    shared_.flip_if_poor(i);
    for (const NodeId j : out_[i]) {
      const auto [targets, sources, between, reverse] = shared_.count(i, j);
      cells[classes.part_of(j)].around +=
          std::ssize(in_[i]) + std::ssize(out_[j]) + between - targets - sources - reverse;
      // The paths from j back to j are in its class's own cell, and are no pair's.
      present_[layout_.index(classes.part_of(j), classes.part_of(j))].around += targets + reverse;
    }
    shared_.flip_if_poor(i);
  }

  static constexpr std::size_t kPoor = ~std::size_t{0};
  struct Column {
    std::size_t counts = kPoor;  ///< its place in `by_class_`
    std::int64_t around = 0;     ///< t
  };
  struct Present {
    std::int64_t edges = 0;
    std::int64_t around = 0;
  };

  const Problem* problem_ = nullptr;
  PairLayout layout_;
  bool is_directed_ = false;
  std::size_t width_ = 0;  ///< the classes of rows, in whole vectors

  NeighbourLists out_;
  NeighbourLists in_;
  SharedNeighbours shared_;
  std::vector<Column> columns_;
  LargeVector<Ends> by_class_;

  /// Of the row l: by class, its columns, and the rows of those.
  std::vector<Ends> own_;
  std::vector<std::size_t> own_classes_;
  std::vector<const Ends*> rich_;
  LargeVector<Ends> beyond_;
  LargeVector<Paths> weights_;

  LargeVector<Paths> paths_;  ///< by class of column, and then of row
  std::vector<Present> present_;
};

}  // namespace mgmoments::samplers::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
