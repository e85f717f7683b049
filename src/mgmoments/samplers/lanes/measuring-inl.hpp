// Included once for each instruction set, by kernels.cpp alone.

HWY_BEFORE_NAMESPACE();
namespace mgmoments::samplers::lanes::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// No wider than a paired Tally's groups.
using Doubles = hn::CappedTag<double, kLanes / 2>;
using Floats = hn::CappedTag<float, kLanes>;

template <class D, typename Weight>
HWY_INLINE hn::Vec<hn::Rebind<std::int32_t, D>> load_weights(D /*d*/, const Weight* weights) {
  const auto stored = hn::Load(hn::Rebind<Weight, D>(), weights);
  if constexpr (sizeof(Weight) == 2) {
    return hn::PromoteTo(hn::Rebind<std::int32_t, D>(), stored);
  } else {
    return stored;
  }
}

template <class D, class V>
HWY_INLINE void add_to(D d, V value, hn::TFromD<D>* sum) {
  hn::StoreU(hn::Add(hn::LoadU(d, sum), value), d, sum);
}

/// A node's distinct neighbours in every lane.
struct alignas(64) Neighbours {
  std::array<std::array<float, kLanes>, kColours> by_colour;
  std::array<float, kLanes> crossings;  ///< those of a colour other than the node's
};

/// For one pair in every lane, the swaps that raise it and Tally's A - Y X.
struct alignas(64) SwapCounts {
  std::array<float, kLanes> raising;
  std::array<float, kLanes> balance;
};

template <typename Weight>
HWY_INLINE void count_neighbours(const Weight* weights, std::span<Neighbours> nodes) {
  const Floats d;
  const auto one = hn::Set(d, 1);
  for (NodeId i = 0; i < nodes.size(); ++i) {
    const Weight* row = weights + triangle_size(i) * kLanes;
    for (NodeId j = 0; j < i; ++j) {
      for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(d)) {
        const auto present =
            hn::Min(hn::ConvertTo(d, load_weights(d, row + j * kLanes + lane)), one);
        add_to(d, present, &nodes[i].by_colour[j % kColours][lane]);
        add_to(d, present, &nodes[j].by_colour[i % kColours][lane]);
      }
    }
  }
  for (NodeId i = 0; i < nodes.size(); ++i) {
    for (std::size_t colour = 0; colour < kColours; ++colour) {
      if (colour == i % kColours) continue;
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        nodes[i].crossings[lane] += nodes[i].by_colour[colour][lane];
      }
    }
  }
}

/// Of the pairs (i, j < i). Every value is an integer below 2^24, so fusing rounds nothing.
template <typename Weight>
HWY_INLINE void count_swaps(const Weight* row, NodeId i, std::span<const Neighbours> nodes,
                            const std::array<float, kLanes>& all_crossings, SwapCounts* counts) {
  const Floats d;
  Neighbours unlike_i{};  // for each colour, i's neighbours of the other colours
  for (std::size_t colour = 0; colour < kColours; ++colour) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      unlike_i.by_colour[colour][lane] = nodes[i].crossings[lane] +
                                         nodes[i].by_colour[i % kColours][lane] -
                                         nodes[i].by_colour[colour][lane];
    }
  }
  for (NodeId j = 0; j < i; ++j) {
    const auto unlike = hn::Set(d, i % kColours != j % kColours ? 1.0F : 0.0F);
    for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(d)) {
      auto if_absent = hn::Zero(d);
      for (std::size_t colour = 0; colour < kColours; ++colour) {
        if_absent = hn::MulAdd(hn::Load(d, &unlike_i.by_colour[colour][lane]),
                               hn::Load(d, &nodes[j].by_colour[colour][lane]), if_absent);
      }
      const auto absent =
          hn::Eq(hn::ConvertTo(d, load_weights(d, row + j * kLanes + lane)), hn::Zero(d));
      const auto touching = hn::Sub(
          hn::Add(hn::Load(d, &nodes[i].crossings[lane]), hn::Load(d, &nodes[j].crossings[lane])),
          unlike);
      const auto raising = hn::Sub(if_absent, hn::IfThenZeroElse(absent, touching));
      const auto lowering =
          hn::Sub(hn::LoadU(d, &all_crossings[lane]), hn::Add(touching, touching));
      hn::Store(raising, d, &counts[j].raising[lane]);
      hn::Store(hn::Sub(raising, hn::IfThenZeroElse(absent, lowering)), d,
                &counts[j].balance[lane]);
    }
  }
}

/// Adds the pairs (i, j < i) whose j lies in the parts from `first_part` up.
template <bool kControls, typename Weight>
HWY_INLINE void add_row(const Weight* row, NodeId i, const SwapCounts* counts,
                        const Partition& parts, std::size_t first_part, Tally& tally) {
  const Doubles d;
  const hn::Rebind<float, Doubles> df;
  const std::size_t a = parts.part_of(i);
  std::array<std::size_t, kSumCount> first{};
  for (std::size_t sum = 0; sum < kSumCount; ++sum)
    first[sum] = tally.slot(static_cast<Sum>(sum), 0);
  const std::size_t shared_lanes = tally.groups(kPresence) - 1;

  for (std::size_t b = first_part; b <= a; ++b) {
    const auto least = hn::Set(d, static_cast<double>(parts.least_weight(a, b)));
    const NodeId from = parts.first(b);
    const NodeId end = std::min(parts.end(b), i);
    double* const cell = tally.cell(a, b);
    for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(d)) {
      auto weights = hn::Zero(d);
      auto presences = hn::Zero(d);
      auto squares = hn::Zero(d);
      auto weight_controls = hn::Zero(d);
      auto presence_controls = hn::Zero(d);
      auto square_controls = hn::Zero(d);
      for (NodeId j = from; j < end; ++j) {
        const auto weight = hn::PromoteTo(d, load_weights(d, row + j * kLanes + lane));
        const auto excess = hn::Sub(weight, least);
        weights = hn::Add(weights, excess);
        presences = hn::Add(presences, hn::Min(weight, hn::Set(d, 1)));
        squares = hn::Add(squares, hn::Mul(excess, excess));
        if constexpr (kControls) {
          const auto raising = hn::PromoteTo(d, hn::Load(df, &counts[j].raising[lane]));
          const auto balance = hn::PromoteTo(d, hn::Load(df, &counts[j].balance[lane]));
          const auto control = hn::Add(raising, hn::Mul(excess, balance));
          presence_controls = hn::Add(presence_controls, balance);
          weight_controls = hn::Add(weight_controls, control);
          square_controls = hn::Add(square_controls,
                                    hn::Add(raising, hn::Mul(excess, hn::Add(raising, control))));
        }
      }
      double* const own = cell + lane;
      double* const shared = cell + (lane & shared_lanes);
      add_to(d, weights, own + first[kWeight]);
      add_to(d, presences, shared + first[kPresence]);
      add_to(d, squares, shared + first[kSquare]);
      if constexpr (kControls) {
        add_to(d, weight_controls, own + first[kWeightControl]);
        add_to(d, presence_controls, shared + first[kPresenceControl]);
        add_to(d, square_controls, shared + first[kSquareControl]);
      }
    }
  }
}

template <typename Weight>
HWY_INLINE void add_plain_sums(const Weight* weights, const Partition& parts,
                               std::size_t first_part, Tally& tally) {
  for (NodeId i = parts.first(first_part) + 1; i < parts.node_count(); ++i) {
    add_row<false>(weights + triangle_size(i) * kLanes, i, nullptr, parts, first_part, tally);
  }
}

template <typename Weight>
HWY_INLINE void add_controlled_sums(const Weight* weights, const Partition& parts, Tally& tally) {
  thread_local std::vector<Neighbours> neighbours;
  thread_local std::vector<SwapCounts> swaps;
  neighbours.assign(parts.node_count(), {});
  swaps.resize(parts.node_count());
  const std::span<Neighbours> nodes = neighbours;
  SwapCounts* const counts = swaps.data();

  count_neighbours(weights, nodes);
  std::array<float, kLanes> all_crossings{};
  for (NodeId i = 0; i < nodes.size(); ++i) {
    double* const part_crossings = tally.crossings(parts.part_of(i));
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      all_crossings[lane] += nodes[i].crossings[lane];
      part_crossings[lane] += nodes[i].crossings[lane];
    }
  }
  for (NodeId i = 1; i < nodes.size(); ++i) {
    const Weight* row = weights + triangle_size(i) * kLanes;
    count_swaps(row, i, nodes, all_crossings, counts);
    add_row<true>(row, i, counts, parts, 0, tally);
  }
}

}  // namespace mgmoments::samplers::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
