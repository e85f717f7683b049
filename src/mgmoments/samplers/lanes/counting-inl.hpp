// Included once for each instruction set, by kernels.cpp alone.

HWY_BEFORE_NAMESPACE();
namespace mgmoments::samplers::lanes::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// No wider than the groups that chi and sigma usually have.
using Floats = hn::CappedTag<float, kLanes / 2>;
using Integers = hn::RebindToSigned<Floats>;

template <typename Weight>
HWY_INLINE hn::Vec<Integers> load_weights(const Weight* weights) {
  const auto stored = hn::Load(hn::Rebind<Weight, Floats>(), weights);
  if constexpr (sizeof(Weight) == 2) {
    return hn::PromoteTo(Integers(), stored);
  } else {
    return stored;
  }
}

template <typename Value>
using Lanes = std::array<Value, kLanes>;

/// For each colour, a node's neighbours by a step or more in the low 16 bits, and by two steps or
/// more in the high ones.
struct alignas(64) Neighbours {
  std::array<Lanes<std::int32_t>, kColours> by_colour;
};

/// Of one level of the controls.
struct alignas(64) LevelCounts {
  Lanes<std::int32_t> all_crossings;  ///< ordered pairs that join unlike colours
  Lanes<std::int32_t> all_slight;     ///< those of them with less than two steps
  Lanes<double> mean_crossings;       ///< as the other chains have seen them
  NodeId first_node;
  std::vector<Neighbours> nodes;  ///< from `first_node` on
  std::vector<float> halves;      ///< Tally::find_lowering()
  std::vector<float> means;       ///< Tally::find_neighbours()
};

/// A byte for each lane at one step, and then for each at two steps.
struct alignas(32) TwoSteps {
  std::array<std::int8_t, 2 * kLanes> bytes;
};

/// Neighbours, within a tile.
using FewNeighbours = std::array<TwoSteps, kColours>;

/// How many times each lane's weight, and its half, can be halved before it is 0.
template <typename Weight>
HWY_INLINE void find_bit_widths(const Weight* weights, TwoSteps& widths) {
  const Integers d;
  const hn::Rebind<std::int8_t, Integers> bytes;
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(d)) {
    const auto weight = load_weights(weights + lane);
    // The exponent of a float that cannot have been rounded up, which is negative for 0.
    const auto rough = hn::ConvertTo(Floats(), hn::AndNot(hn::ShiftRight<1>(weight), weight));
    const auto width =
        hn::DemoteTo(bytes, hn::Sub(hn::ShiftRight<23>(hn::BitCast(d, rough)), hn::Set(d, 126)));
    hn::StoreU(width, bytes, &widths.bytes[lane]);
    hn::StoreU(hn::Sub(width, hn::Set(bytes, 1)), bytes, &widths.bytes[kLanes + lane]);
  }
}

/// Counts the pairs (i, j) for j in [first, end) at both nodes. The arrays begin at `first`.
HWY_INLINE void count_row(const TwoSteps* widths, NodeId i, NodeId first, NodeId end,
                          std::size_t level, FewNeighbours& own, FewNeighbours* columns) {
  const hn::CappedTag<std::int8_t, 2 * kLanes> d;
  const auto too_few = hn::Set(d, static_cast<std::int8_t>(level));
  for (std::size_t byte = 0; byte < 2 * kLanes; byte += hn::Lanes(d)) {
    for (NodeId from = first; from < std::min<NodeId>(first + kColours, end); ++from) {
      auto found = hn::Zero(d);
      for (std::size_t at = from - first; at < end - first; at += kColours) {
        const auto reached =
            hn::VecFromMask(d, hn::Gt(hn::Load(d, &widths[at].bytes[byte]), too_few));
        found = hn::Sub(found, reached);
        std::int8_t* const count = &columns[at][i % kColours].bytes[byte];
        hn::Store(hn::Sub(hn::Load(d, count), reached), d, count);
      }
      hn::Store(found, d, &own[from % kColours].bytes[byte]);
    }
  }
}

HWY_INLINE void add_neighbours(const FewNeighbours& few, Neighbours& all) {
  const Integers d;
  const hn::Rebind<std::int8_t, Integers> bytes;
  for (std::size_t colour = 0; colour < kColours; ++colour) {
    for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(d)) {
      const auto by_one = hn::PromoteTo(d, hn::LoadU(bytes, &few[colour].bytes[lane]));
      const auto by_two = hn::PromoteTo(d, hn::LoadU(bytes, &few[colour].bytes[kLanes + lane]));
      std::int32_t* const count = &all.by_colour[colour][lane];
      hn::Store(hn::Add(hn::Load(d, count), hn::Add(by_one, hn::ShiftLeft<16>(by_two))), d, count);
    }
  }
}

struct NodeRun {
  NodeId first;
  NodeId end;
  std::mutex* adding;  ///< to their counts
};

/// The pairs between two runs, each of which has under 128 nodes of a colour.
template <typename Weight>
HWY_INLINE void count_tile(const Weight* weights, const NodeRun& rows, const NodeRun& columns,
                           std::span<LevelCounts> levels) {
  const std::size_t width = columns.end - columns.first;
  const std::size_t both = width + rows.end - rows.first;
  thread_local std::vector<TwoSteps> width_scratch;
  thread_local std::vector<FewNeighbours> count_scratch;
  while (!levels.empty() && levels.back().first_node >= columns.end)
    levels = levels.first(levels.size() - 1);
  width_scratch.resize(width);
  count_scratch.assign(levels.size() * both, {});
  TwoSteps* const widths = width_scratch.data();
  FewNeighbours* const found = count_scratch.data();
  for (NodeId i = rows.first; i < rows.end; ++i) {
    const NodeId end = std::min(i, columns.end);
    const Weight* const row = weights + triangle_size(i) * kLanes;
    for (NodeId j = columns.first; j < end; ++j) {
      __builtin_prefetch(row + (i + 1 + j) * kLanes);
      find_bit_widths(row + j * kLanes, widths[j - columns.first]);
    }
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const NodeId first = std::max(columns.first, levels[level].first_node);
      if (first >= end) continue;
      FewNeighbours* const of_level = found + level * both;
      count_row(widths + (first - columns.first), i, first, end, level,
                of_level[width + i - rows.first], of_level + (first - columns.first));
    }
  }
  for (const NodeRun* run : {&columns, &rows}) {
    const std::scoped_lock lock(*run->adding);
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const FewNeighbours* const few = found + level * both + (run == &rows ? width : 0);
      LevelCounts& counts = levels[level];
      for (NodeId node = std::max(run->first, counts.first_node); node < run->end; ++node) {
        add_neighbours(few[node - run->first], counts.nodes[node - counts.first_node]);
      }
    }
  }
}

/// Adds to each level's `nodes`. Idle threads share the tiles: the counts are whole numbers, so
/// their order does not matter.
template <typename Weight>
HWY_INLINE void count_neighbours(const Weight* weights, NodeId nodes,
                                 std::span<LevelCounts> levels) {
  const NodeId side = std::clamp<NodeId>(nodes / 10, 96, 256);
  std::vector<std::mutex> locks((nodes + side - 1) / side);
  std::vector<NodeRun> runs;
  std::vector<std::array<std::size_t, 2>> tiles;
  // From the hubs down, since they have most levels.
  for (NodeId end = nodes; end > 0; end = runs.back().first) {
    for (std::size_t rows = 0; rows <= runs.size(); ++rows) tiles.push_back({rows, runs.size()});
    runs.push_back({end - std::min(end, side), end, &locks[runs.size()]});
  }
  share_out(tiles.size(), [&](std::size_t tile) HWY_ATTR {
    const NodeRun rows = runs[tiles[tile][0]];
    const NodeRun columns = runs[tiles[tile][1]];
    count_tile(weights, rows, columns, levels);
  });
}

}  // namespace mgmoments::samplers::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
