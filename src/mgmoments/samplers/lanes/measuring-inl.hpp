// Included once for each instruction set, by kernels.cpp alone. Floats are never fused or
// reordered, so every set rounds alike.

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

HWY_INLINE void add_to(hn::Vec<Floats> value, float* sum) {
  hn::StoreU(hn::Add(hn::LoadU(Floats(), sum), value), Floats(), sum);
}

/// Adds the lanes from `lane` on to their groups, which number a power of two.
HWY_INLINE void add_to_groups(hn::Vec<Floats> value, std::size_t lane, std::size_t groups,
                              float* sums) {
  const Floats d;
  if (groups >= hn::Lanes(d)) return add_to(value, sums + (lane & (groups - 1)));
  alignas(64) std::array<float, kLanes> values;
  hn::Store(value, d, values.data());
  for (std::size_t next = 0; next < hn::Lanes(d); ++next) {
    sums[(lane + next) & (groups - 1)] += values[next];
  }
}

/// In every lane, the nodes that one is joined to by a step or more.
struct alignas(64) Neighbours {
  std::array<std::array<float, kLanes>, kColours> by_colour;
  std::array<float, kLanes> crossings;  ///< those of a colour other than the node's
};

/// Of one level of the controls.
struct alignas(64) LevelCounts {
  std::array<float, kLanes> all_crossings;
  /// For the row being measured and each colour, its neighbours of the other colours.
  Neighbours unlike_row;
  NodeId first_node;
  std::vector<Neighbours> nodes;  ///< from `first_node` on
  std::vector<float> halves;      ///< Tally::find_lowering()
};

template <typename Weight>
HWY_INLINE void count_row(const Weight* row, NodeId i, std::size_t level, LevelCounts& counts) {
  const Floats d;
  const auto one = hn::Set(d, 1);
  const auto too_light = hn::Set(Integers(), static_cast<std::int32_t>((1U << level) - 1));
  Neighbours* const nodes = counts.nodes.data();
  const NodeId first = counts.first_node;
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(d)) {
    for (NodeId from = first; from < std::min<NodeId>(first + kColours, i); ++from) {
      auto found = hn::Zero(d);
      for (NodeId j = from; j < i; j += kColours) {
        const auto reaches = hn::IfThenElseZero(
            hn::RebindMask(d, hn::Gt(load_weights(row + j * kLanes + lane), too_light)), one);
        found = hn::Add(found, reaches);
        add_to(reaches, &nodes[j - first].by_colour[i % kColours][lane]);
      }
      add_to(found, &nodes[i - first].by_colour[from % kColours][lane]);
    }
  }
}

inline void sum_crossings(std::size_t level, LevelCounts& counts, Tally& tally) {
  const Partition& classes = tally.model().problem.classes;
  std::array<double, kLanes> all{};
  for (NodeId i = counts.first_node; i < classes.node_count(); ++i) {
    Neighbours& node = counts.nodes[i - counts.first_node];
    for (std::size_t colour = 0; colour < kColours; ++colour) {
      if (colour == i % kColours) continue;
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        node.crossings[lane] += node.by_colour[colour][lane];
      }
    }
    double* const of_class = tally.crossings(level, classes.part_of(i));
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      all[lane] += node.crossings[lane];
      of_class[lane] += node.crossings[lane];
    }
  }
  std::ranges::copy(all, counts.all_crossings.begin());
  tally.find_lowering(level, kColours, counts.halves);
}

inline void turn_to_row(NodeId i, LevelCounts& counts) {
  const Neighbours& node = counts.nodes[i - counts.first_node];
  counts.unlike_row.crossings = node.crossings;
  for (std::size_t colour = 0; colour < kColours; ++colour) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      counts.unlike_row.by_colour[colour][lane] =
          node.crossings[lane] + node.by_colour[i % kColours][lane] - node.by_colour[colour][lane];
    }
  }
}

/// One cell's three terms, in some lanes.
struct LaneTerms {
  hn::Vec<Floats> weight;
  hn::Vec<Floats> presence;
  hn::Vec<Floats> square;
};

/// Adds the pair (i, j): without its controls to `plain`, and with kControls those, not yet scaled.
template <bool kControls>
HWY_INLINE void add_pair(hn::Vec<Integers> weight, const CellTerms& terms, NodeId i, NodeId j,
                         const LevelCounts* counts, std::size_t lane, LaneTerms& plain,
                         LaneTerms& controls) {
  const Floats d;
  const Integers di;
  const auto excess = kControls ? weight : hn::Sub(weight, hn::Set(di, terms.least));
  const auto offset = hn::Sub(hn::ConvertTo(d, excess), hn::Set(d, terms.weight));
  const auto present = hn::ConvertTo(d, hn::Min(weight, hn::Set(di, 1)));
  plain.weight = hn::Add(plain.weight, offset);
  plain.presence = hn::Add(plain.presence, hn::Sub(present, hn::Set(d, terms.presence)));
  plain.square = hn::Add(plain.square, hn::Sub(hn::Mul(offset, offset), hn::Set(d, terms.square)));
  if constexpr (kControls) {
    const Neighbours& other = counts->nodes[j - counts->first_node];
    const auto with_colour = [&](std::size_t colour) HWY_ATTR {
      return hn::Mul(hn::Load(d, &counts->unlike_row.by_colour[colour][lane]),
                     hn::Load(d, &other.by_colour[colour][lane]));
    };
    auto if_absent = with_colour(0);
    for (std::size_t colour = 1; colour < kColours; ++colour) {
      if_absent = hn::Add(if_absent, with_colour(colour));
    }
    const auto step_edges = static_cast<std::int32_t>(1U << terms.level);
    const auto whole_steps = hn::And(weight, hn::Set(di, -step_edges));
    const auto too_light = hn::RebindMask(d, hn::Eq(whole_steps, hn::Zero(di)));
    const auto touching = hn::Sub(hn::Add(hn::Load(d, &counts->unlike_row.crossings[lane]),
                                          hn::Load(d, &other.crossings[lane])),
                                  hn::Set(d, (i - j) % kColours != 0 ? 1.0F : 0.0F));
    const auto raising = hn::Sub(if_absent, hn::IfThenZeroElse(too_light, touching));
    const auto lowering =
        hn::Sub(hn::Load(d, &counts->all_crossings[lane]), hn::Add(touching, touching));
    const auto balance = hn::Sub(raising, hn::IfThenZeroElse(too_light, lowering));
    const auto step = hn::Set(d, static_cast<float>(step_edges));
    const auto base = hn::ConvertTo(d, whole_steps);
    const auto rise = hn::Mul(step, raising);
    const auto control = hn::Add(rise, hn::Mul(base, balance));
    controls.weight = hn::Add(controls.weight, control);
    controls.presence =
        hn::Add(controls.presence,
                hn::IfThenElseZero(hn::RebindMask(d, hn::Eq(whole_steps, weight)), balance));
    controls.square = hn::Add(controls.square,
                              hn::Add(hn::Mul(base, control), hn::Mul(rise, hn::Add(base, step))));
  }
}

/// Adds the pairs (i, j < i) whose j lies in the classes from `first_class` up. Without `levels`
/// they get no controls.
template <typename Weight>
HWY_INLINE void add_row(const Weight* row, NodeId i, const LevelCounts* levels,
                        std::size_t first_class, Tally& tally) {
  const Floats d;
  const Partition& classes = tally.model().problem.classes;
  const std::size_t a = classes.part_of(i);
  const CellTerms* const cells = &tally.model().terms(a, 0);
  const auto [weight_groups, presence_groups, square_groups] = tally.shape().groups;
  const std::size_t stride = tally.stride();
  float* cell = tally.sums(kWeight, a, first_class);
  for (std::size_t b = first_class; b <= a; ++b, cell += stride) {
    const CellTerms terms = cells[b];
    const NodeId from = classes.first(b);
    const NodeId end = std::min(classes.end(b), i);
    const auto add = [&](const LaneTerms& sums, std::size_t lane) HWY_ATTR {
      add_to_groups(sums.weight, lane, weight_groups, cell);
      add_to_groups(sums.presence, lane, presence_groups, cell + weight_groups);
      add_to_groups(sums.square, lane, square_groups, cell + weight_groups + presence_groups);
    };
#pragma GCC unroll 2
    for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(d)) {
      LaneTerms sums{hn::Zero(d), hn::Zero(d), hn::Zero(d)};
      LaneTerms controls = sums;
      if (levels == nullptr || terms.gain == 0) {
        for (NodeId j = from; j < end; ++j) {
          add_pair<false>(load_weights(row + j * kLanes + lane), terms, i, j, nullptr, lane, sums,
                          controls);
        }
        add(sums, lane);
        continue;
      }
      const LevelCounts* const counts = levels + terms.level;
      for (NodeId j = from; j < end; ++j) {
        add_pair<true>(load_weights(row + j * kLanes + lane), terms, i, j, counts, lane, sums,
                       controls);
      }
      const float* const halves = counts->halves.data() + lane;
      const auto per_lowering = hn::Div(hn::Set(d, 1), hn::Add(hn::LoadU(d, halves + a * kLanes),
                                                               hn::LoadU(d, halves + b * kLanes)));
      const auto scale = hn::Mul(per_lowering, hn::Set(d, terms.gain));
      const auto presence_scale = hn::Mul(per_lowering, hn::Set(d, terms.presence_gain));
      add({hn::Add(sums.weight, hn::Mul(scale, controls.weight)),
           hn::Add(sums.presence, hn::Mul(presence_scale, controls.presence)),
           hn::Add(sums.square, hn::Mul(scale, controls.square))},
          lane);
    }
  }
}

template <typename Weight>
HWY_INLINE void add_plain_terms(const Weight* weights, std::size_t first_class, Tally& tally) {
  const Partition& classes = tally.model().problem.classes;
  for (NodeId i = classes.first(first_class) + 1; i < classes.node_count(); ++i) {
    add_row(weights + triangle_size(i) * kLanes, i, nullptr, first_class, tally);
  }
}

template <typename Weight>
HWY_INLINE void add_step_terms(const Weight* weights, Tally& tally) {
  const ControlModel& model = tally.model();
  const NodeId nodes = model.problem.node_count();
  thread_local std::vector<LevelCounts> scratch;
  scratch.resize(model.level_count());
  const std::span<LevelCounts> levels = scratch;
  for (std::size_t level = 0; level < levels.size(); ++level) {
    levels[level].first_node = model.problem.classes.first(model.first_class(level));
    levels[level].nodes.assign(nodes - levels[level].first_node, {});
  }
  for (NodeId i = 1; i < nodes; ++i) {
    for (std::size_t level = 0; level < levels.size(); ++level) {
      count_row(weights + triangle_size(i) * kLanes, i, level, levels[level]);
    }
  }
  for (std::size_t level = 0; level < levels.size(); ++level) {
    if (levels[level].first_node < nodes) sum_crossings(level, levels[level], tally);
  }
  for (NodeId i = 1; i < nodes; ++i) {
    for (LevelCounts& counts : levels) {
      if (i >= counts.first_node) turn_to_row(i, counts);
    }
    add_row(weights + triangle_size(i) * kLanes, i, levels.data(), 0, tally);
  }
}

/// A row's sum is at most its degree, so it fits the integers.
template <typename Weight>
HWY_INLINE void add_probes(const Weight* weights, Probes& probes) {
  const Integers d;
  const Partition& bands = probes.bands();
  for (NodeId i = 1; i < bands.node_count(); ++i) {
    const Weight* const row = weights + triangle_size(i) * kLanes;
    const std::size_t a = bands.part_of(i);
    for (std::size_t b = 0; b <= a; ++b) {
      alignas(64) std::array<std::int32_t, 2 * kLanes> sums;
      for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(d)) {
        auto total = hn::Zero(d);
        auto present = hn::Zero(d);
        for (NodeId j = bands.first(b); j < std::min(bands.end(b), i); ++j) {
          const auto weight = load_weights(row + j * kLanes + lane);
          total = hn::Add(total, weight);
          present = hn::Add(present, hn::Min(weight, hn::Set(d, 1)));
        }
        hn::Store(total, d, &sums[lane]);
        hn::Store(present, d, &sums[kLanes + lane]);
      }
      double* const cell = probes.weights(a, b);
      for (std::size_t index = 0; index < sums.size(); ++index) cell[index] += sums[index];
    }
  }
}

}  // namespace mgmoments::samplers::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
