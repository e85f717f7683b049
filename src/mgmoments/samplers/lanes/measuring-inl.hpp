// Included once for each instruction set, by kernels.cpp alone. Floats are never fused or
// reordered, so every set rounds alike.

HWY_BEFORE_NAMESPACE();
namespace mgmoments::samplers::lanes::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Adds the lanes from `lane` on to their groups, in order. The groups number a power of two, and
/// at least kLeastGroups.
template <std::size_t kLeastGroups>
HWY_INLINE void add_to_groups(hn::Vec<Floats> value, std::size_t lane, std::size_t groups,
                              float* sums) {
  const hn::CappedTag<float, kLeastGroups> d;
  alignas(64) std::array<float, kLanes> values;
  hn::Store(value, Floats(), values.data());
  for (std::size_t next = 0; next < hn::Lanes(Floats()); next += hn::Lanes(d)) {
    float* const sum = sums + ((lane + next) & (groups - 1));
    hn::StoreU(hn::Add(hn::LoadU(d, sum), hn::Load(d, &values[next])), d, sum);
  }
}

/// What one node brings to the swaps of its pairs, under one Weighting.
struct alignas(64) NodeSwaps {
  std::array<Lanes<float>, kColours> by_colour;  ///< its neighbours, each with its weight
  Lanes<float> all;                              ///< their sum
  Lanes<float> weight;                           ///< of a swap that leaves it all its neighbours
  Lanes<float> avoiding;  ///< with the other node's, the edges of unlike colours that miss both
  Lanes<float> lowering;  ///< likewise, what the other chains say of that on average
};

struct WeightedCounts {
  float per_edge;
  NodeId first_node;
  std::vector<NodeSwaps> nodes;  ///< from `first_node` on
  std::vector<float> slopes;     ///< by class: what the loss of a neighbour takes from the weight
};

/// A node's neighbours by a step or more, those of a colour other than its own, and those of them
/// by less than two steps.
struct NodeTotals {
  Lanes<std::int32_t> all{};
  Lanes<std::int32_t> crossings{};
  Lanes<std::int32_t> slight{};

  HWY_INLINE NodeTotals(const LevelCounts& counts, NodeId i) {
    const Neighbours& node = counts.nodes[i - counts.first_node];
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      std::int32_t packed = 0;
      for (const auto& of_colour : node.by_colour) packed += of_colour[lane];
      all[lane] = packed & 0xFFFF;
      packed -= node.by_colour[i % kColours][lane];
      crossings[lane] = packed & 0xFFFF;
      slight[lane] = crossings[lane] - (packed >> 16);
    }
  }
};

/// By squaring, which rounds alike everywhere.
inline double power(double base, std::int64_t exponent) {
  if (exponent < 0) return power(1 / base, -exponent);
  double result = 1;
  for (; exponent > 0; exponent /= 2, base *= base) result *= exponent % 2 == 1 ? base : 1;
  return result;
}

inline void sum_level(std::size_t level, LevelCounts& counts, Tally& tally) {
  const Partition& classes = tally.model().problem.classes;
  Lanes<std::int32_t> all_crossings{};
  Lanes<std::int32_t> all_slight{};
  for (NodeId i = counts.first_node; i < classes.node_count(); ++i) {
    const NodeTotals node(counts, i);
    double* const __restrict crossings = tally.crossings(level, classes.part_of(i));
    double* const __restrict neighbours = tally.neighbours(level, classes.part_of(i));
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      all_crossings[lane] += node.crossings[lane];
      all_slight[lane] += node.slight[lane];
      crossings[lane] += node.crossings[lane];
      neighbours[lane] += node.all[lane];
    }
  }
  counts.all_crossings = all_crossings;
  counts.all_slight = all_slight;
  std::ranges::copy(tally.mean_crossings(level), counts.mean_crossings.begin());
  tally.find_lowering(level, kColours, counts.halves);
  tally.find_neighbours(level, counts.means);
}

inline void prepare(const ControlModel& model, const Weighting& weighting, WeightedCounts& counts) {
  const Partition& classes = model.problem.classes;
  counts.per_edge = static_cast<float>(weighting.per_edge);
  counts.first_node = classes.first(weighting.first_class);
  counts.nodes.resize(classes.node_count() - counts.first_node);
  counts.slopes.resize(classes.size());
}

/// Those of the classes in [first, end).
inline void weigh_nodes(const ControlModel& model, const Weighting& weighting,
                        const LevelCounts& level, std::size_t first, std::size_t end,
                        WeightedCounts& counts) {
  const Partition& classes = model.problem.classes;
  const float per_edge = counts.per_edge;
  const auto weighted = [=](std::int32_t crossings, std::int32_t slight) HWY_ATTR {
    return static_cast<float>(crossings) + (per_edge - 1) * static_cast<float>(slight);
  };
  Lanes<float> surplus;  // the weight that all of a graph's swaps share is one over this
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    // The usual number is rounded alone: how it rounds must not depend on this graph.
    const auto usual = static_cast<std::int64_t>(level.mean_crossings[lane] / 2);
    surplus[lane] = static_cast<float>(power(per_edge, level.all_crossings[lane] / 2 - usual));
  }
  for (NodeId i = std::max(counts.first_node, classes.first(first)); i < classes.first(end); ++i) {
    const std::size_t a = classes.part_of(i);
    const float slope = counts.slopes[a] = model.slope_by_neighbour(weighting, a);
    const NodeTotals totals(level, i);
    const Neighbours packed = level.nodes[i - level.first_node];
    const float* const __restrict means = &level.means[a * kLanes];
    const float* const __restrict halves = &level.halves[a * kLanes];
    NodeSwaps node;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      node.weight[lane] = 1 + slope * (static_cast<float>(totals.all[lane]) - means[lane]);
      node.avoiding[lane] = weighted(level.all_crossings[lane], level.all_slight[lane]) / 2 -
                            2 * weighted(totals.crossings[lane], totals.slight[lane]);
      node.lowering[lane] = halves[lane] * surplus[lane];
      node.all[lane] = 0;
      for (std::size_t colour = 0; colour < kColours; ++colour) {
        const std::int32_t kept = packed.by_colour[colour][lane] >> 16;
        const std::int32_t lost = (packed.by_colour[colour][lane] & 0xFFFF) - kept;
        const float if_lost = (node.weight[lane] - slope) * (colour == i % kColours ? 1 : per_edge);
        node.by_colour[colour][lane] =
            node.weight[lane] * static_cast<float>(kept) + if_lost * static_cast<float>(lost);
        node.all[lane] += node.by_colour[colour][lane];
      }
    }
    counts.nodes[i - counts.first_node] = node;
  }
}

/// One cell's three terms, in some lanes.
struct LaneTerms {
  hn::Vec<Floats> weight;
  hn::Vec<Floats> presence;
  hn::Vec<Floats> square;
};

HWY_INLINE LaneTerms plain_terms(hn::Vec<Integers> excess, hn::Vec<Integers> weight,
                                 const CellTerms& terms) {
  const Floats d;
  const auto offset = hn::Sub(hn::ConvertTo(d, excess), hn::Set(d, terms.weight));
  const auto present = hn::ConvertTo(d, hn::Min(weight, hn::Set(Integers(), 1)));
  return {offset, hn::Sub(present, hn::Set(d, terms.presence)),
          hn::Sub(hn::Mul(offset, offset), hn::Set(d, terms.square))};
}

/// One side of a pair.
struct End {
  const NodeSwaps& swaps;
  std::size_t colour;
  float slope;
};

/// Not yet scaled.
HWY_INLINE LaneTerms controls_of(hn::Vec<Integers> weight, std::int32_t step_edges, float per_edge,
                                 const End& i, const End& j, std::size_t lane) {
  const Floats d;
  const Integers di;
  const auto load = [&](const Lanes<float>& values) HWY_ATTR { return hn::Load(d, &values[lane]); };
  const auto all_of_i = load(i.swaps.all);
  const auto all_of_j = load(j.swaps.all);
  const auto alike = [&](std::size_t colour) HWY_ATTR {
    return hn::Mul(load(i.swaps.by_colour[colour]), load(j.swaps.by_colour[colour]));
  };
  static_assert(kColours == 4);
  const auto if_absent = hn::Sub(hn::Mul(all_of_i, all_of_j),
                                 hn::Add(hn::Add(alike(0), alike(1)), hn::Add(alike(2), alike(3))));

  const auto whole_steps = hn::And(weight, hn::Set(di, -step_edges));
  const auto too_light = hn::RebindMask(d, hn::Eq(whole_steps, hn::Zero(di)));
  const auto last_step = hn::RebindMask(d, hn::Eq(whole_steps, hn::Set(di, step_edges)));
  const auto of_i =
      hn::Sub(load(i.swaps.weight), hn::IfThenElseZero(last_step, hn::Set(d, i.slope)));
  const auto of_j =
      hn::Sub(load(j.swaps.weight), hn::IfThenElseZero(last_step, hn::Set(d, j.slope)));
  const bool unlike = i.colour != j.colour;
  const auto of_edge =
      hn::IfThenElse(last_step, hn::Set(d, unlike ? per_edge : 1.0F), hn::Set(d, 1));
  const auto of_all = hn::Mul(hn::Mul(of_i, of_j), of_edge);
  const auto itself = hn::Mul(of_edge, hn::Set(d, unlike ? 1.0F : 0.0F));
  // What was counted through the pair itself, if it reaches the step.
  const auto through_either =
      hn::Add(hn::Mul(of_i, hn::Sub(all_of_j, load(j.swaps.by_colour[j.colour]))),
              hn::Mul(of_j, hn::Sub(all_of_i, load(i.swaps.by_colour[i.colour]))));
  const auto through_pair = hn::Sub(hn::Mul(through_either, of_edge), hn::Mul(of_all, itself));
  const auto avoiding =
      hn::Add(hn::Add(load(i.swaps.avoiding), load(j.swaps.avoiding)), hn::Add(itself, itself));

  const auto raising = hn::Sub(if_absent, hn::IfThenZeroElse(too_light, through_pair));
  const auto balance = hn::Sub(raising, hn::IfThenZeroElse(too_light, hn::Mul(of_all, avoiding)));
  const auto step = hn::ConvertTo(d, hn::Set(di, step_edges));
  const auto base = hn::ConvertTo(d, whole_steps);
  const auto rise = hn::Mul(step, raising);
  const auto control = hn::Add(rise, hn::Mul(base, balance));
  return {control, hn::IfThenElseZero(hn::RebindMask(d, hn::Eq(whole_steps, weight)), balance),
          hn::Add(hn::Mul(base, control), hn::Mul(rise, hn::Add(base, step)))};
}

/// Adds the pairs (i, j) for j in [from, end), whose weights begin at `row`. Without `weighted`
/// they get no controls.
template <std::size_t kLeastGroups, typename Weight>
HWY_INLINE void add_pairs(const Weight* row, NodeId i, NodeId from, NodeId end,
                          const WeightedCounts* weighted, Tally& tally) {
  const Floats d;
  const std::uint32_t* const class_of = tally.model().problem.classes.parts().data();
  const std::size_t a = class_of[i];
  const CellTerms* const cells = &tally.model().terms(a, 0);
  float* const sums = tally.sums(kWeight, a, 0);
  const std::size_t stride = tally.stride();
  const std::size_t groups = tally.shape().groups[kWeight];
  const std::size_t other_groups = tally.shape().groups[kPresence];
  const auto add = [&](const LaneTerms& terms, float* cell, std::size_t lane) HWY_ATTR {
    add_to_groups<kLeastGroups>(terms.weight, lane, groups, cell);
    add_to_groups<kLeastGroups>(terms.presence, lane, other_groups, cell + groups);
    add_to_groups<kLeastGroups>(terms.square, lane, other_groups, cell + groups + other_groups);
  };
  for (NodeId j = from; j < end;) {
    if (const CellTerms& terms = cells[class_of[j]]; weighted == nullptr || terms.gain == 0) {
#pragma GCC unroll 2
      for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(d)) {
        const auto weight = load_weights(row + (j - from) * kLanes + lane);
        const LaneTerms plain =
            plain_terms(hn::Sub(weight, hn::Set(Integers(), terms.least)), weight, terms);
        const auto scale = hn::Set(d, terms.repeat);
        add({hn::Mul(scale, plain.weight), hn::Mul(scale, plain.presence),
             hn::Mul(scale, plain.square)},
            sums + class_of[j] * stride, lane);
      }
      ++j;
      continue;
    }
    // Long runs of cells have the same weighting.
    const std::uint16_t weighting = cells[class_of[j]].weighting;
    const std::int32_t step = 1 << cells[class_of[j]].level;
    const WeightedCounts& counts = weighted[weighting];
    const float per_edge = counts.per_edge;
    const float* const slopes = counts.slopes.data();
    const End own{counts.nodes[i - counts.first_node], i % kColours, slopes[a]};
    for (const NodeSwaps* other = &counts.nodes[j - counts.first_node]; j < end; ++j, ++other) {
      const std::size_t b = class_of[j];
      const CellTerms& terms = cells[b];
      if (terms.weighting != weighting || terms.gain == 0) break;
#pragma GCC unroll 2
      for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(d)) {
        const auto per_lowering = hn::Div(
            hn::Set(d, 1),
            hn::Add(hn::Load(d, &own.swaps.lowering[lane]), hn::Load(d, &other->lowering[lane])));
        const auto weight = load_weights(row + (j - from) * kLanes + lane);
        const LaneTerms controls =
            controls_of(weight, step, per_edge, own, {*other, j % kColours, slopes[b]}, lane);
        const LaneTerms plain = plain_terms(weight, weight, terms);
        const auto scale = hn::Mul(per_lowering, hn::Set(d, terms.gain));
        const auto presence_scale = hn::Mul(per_lowering, hn::Set(d, terms.presence_gain));
        add({hn::Add(plain.weight, hn::Mul(scale, controls.weight)),
             hn::Add(plain.presence, hn::Mul(presence_scale, controls.presence)),
             hn::Add(plain.square, hn::Mul(scale, controls.square))},
            sums + b * stride, lane);
      }
    }
  }
}

/// Adds the rows in [first, end) of a triangle whose row 0 is node `origin`. A few hundred columns
/// at a time, so that their nodes' counts stay in the cache.
template <typename Weight>
HWY_INLINE void add_rows(const Weight* weights, NodeId origin, NodeId first, NodeId end,
                         const WeightedCounts* weighted, Tally& tally) {
  constexpr NodeId kColumnsAtOnce = 256;
  const std::size_t groups = tally.shape().groups[kPresence];
  for (NodeId from = origin; from < end; from += kColumnsAtOnce) {
    for (NodeId i = std::max(first, from + 1); i < end; ++i) {
      const Weight* const row = weights + triangle_index(i - origin, from - origin) * kLanes;
      const NodeId last = std::min(i, from + kColumnsAtOnce);
      if (groups >= 8) {
        add_pairs<8>(row, i, from, last, weighted, tally);
      } else if (groups == 4) {
        add_pairs<4>(row, i, from, last, weighted, tally);
      } else {
        add_pairs<1>(row, i, from, last, weighted, tally);
      }
    }
  }
}

/// The same for every row of each such triangle in `weights`. Threads take whole classes of rows,
/// so each cell's terms are added in one order.
template <typename Weight>
HWY_INLINE void add_triangles(std::span<const Weight> weights, std::size_t first_class,
                              const WeightedCounts* weighted, Tally& tally) {
  constexpr double kNanosecondsPerWeight = 1;
  const Partition& classes = tally.model().problem.classes;
  const NodeId origin = classes.first(first_class);
  const std::size_t size = triangle_size(classes.node_count() - origin) * kLanes;
  const std::size_t triangles = weights.size() / size;
  const auto cost = [&](std::size_t a) HWY_ATTR {
    const std::size_t pairs =
        triangle_size(classes.end(a) - origin) - triangle_size(classes.first(a) - origin);
    return kNanosecondsPerWeight * static_cast<double>(pairs * kLanes * triangles);
  };
  share_ranges(first_class, classes.size(), cost, [&](std::size_t first, std::size_t end) HWY_ATTR {
    for (std::size_t at = 0; at < weights.size(); at += size) {
      add_rows(&weights[at], origin, classes.first(first), classes.first(end), weighted, tally);
    }
  });
}

template <typename Weight>
HWY_INLINE void add_corner_terms(std::span<const Weight> corners, Tally& tally) {
  add_triangles(corners, tally.model().corner.first_class, nullptr, tally);
}

template <typename Weight>
HWY_INLINE void add_step_terms(const Weight* weights, Tally& tally) {
  const ControlModel& model = tally.model();
  const NodeId nodes = model.problem.node_count();
  thread_local std::vector<LevelCounts> level_scratch;
  thread_local std::vector<WeightedCounts> weighted_scratch;
  level_scratch.resize(model.level_count());
  weighted_scratch.resize(model.weightings.size());
  const std::span<LevelCounts> levels = level_scratch;
  const std::span<WeightedCounts> weighted = weighted_scratch;
  const Partition& classes = model.problem.classes;
  const auto share_levels = [&](double nanoseconds_per_node, const auto& task) HWY_ATTR {
    const auto cost = [&](std::size_t level) HWY_ATTR {
      return nanoseconds_per_node * (nodes - classes.first(model.first_class(level)));
    };
    share_ranges(0, levels.size(), cost, [&](std::size_t first, std::size_t end) HWY_ATTR {
      for (std::size_t level = first; level < end; ++level) task(level, levels[level]);
    });
  };
  share_levels(10, [&](std::size_t level, LevelCounts& counts) HWY_ATTR {
    counts.first_node = classes.first(model.first_class(level));
    counts.nodes.assign(nodes - counts.first_node, {});
  });
  count_neighbours(weights, nodes, levels);
  share_levels(100, [&](std::size_t level, LevelCounts& counts) HWY_ATTR {
    if (counts.first_node < nodes) sum_level(level, counts, tally);
  });
  for (std::size_t index = 0; index < weighted.size(); ++index)
    prepare(model, model.weightings[index], weighted[index]);
  const auto weighing_cost = [&](std::size_t a) HWY_ATTR {
    const auto weightings = std::ranges::count_if(
        model.weightings, [&](const Weighting& one) HWY_ATTR { return one.first_class <= a; });
    return 80.0 * static_cast<double>(weightings) * (classes.end(a) - classes.first(a));
  };
  share_ranges(0, classes.size(), weighing_cost, [&](std::size_t first, std::size_t end) HWY_ATTR {
    for (std::size_t index = 0; index < weighted.size(); ++index) {
      const Weighting& weighting = model.weightings[index];
      weigh_nodes(model, weighting, levels[weighting.level], first, end, weighted[index]);
    }
  });
  add_triangles(std::span(weights, triangle_size(nodes) * kLanes), 0, weighted.data(), tally);
}

/// A row's sum is at most its degree, so it fits the integers.
template <typename Weight>
HWY_INLINE void probe_rows(const Weight* weights, NodeId first, NodeId end, Probes& probes) {
  const Integers d;
  const Partition& bands = probes.bands();
  for (NodeId i = first; i < end; ++i) {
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

/// The sums are whole numbers, so their order does not matter.
template <typename Weight>
HWY_INLINE void add_probes(const Weight* weights, Probes& probes) {
  const Probes before = probes;
  std::mutex adding;
  const auto cost = [](std::size_t i) HWY_ATTR { return 2.0 * static_cast<double>(i); };
  share_ranges(1, probes.bands().node_count(), cost,
               [&](std::size_t first, std::size_t end) HWY_ATTR {
                 Probes part = before;
                 std::ranges::fill(part.values(), 0.0);
                 probe_rows(weights, static_cast<NodeId>(first), static_cast<NodeId>(end), part);
                 const std::scoped_lock lock(adding);
                 std::ranges::transform(probes.values(), part.values(), probes.values().begin(),
                                        std::plus());
               });
}

}  // namespace mgmoments::samplers::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
