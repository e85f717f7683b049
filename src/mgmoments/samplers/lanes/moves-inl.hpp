// Included once for each instruction set, by kernels.cpp alone.

HWY_BEFORE_NAMESPACE();
namespace mgmoments::samplers::lanes::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

inline void generate(Engines& engines, std::span<std::uint64_t> output) {
  const hn::CappedTag<std::uint64_t, Engines::kCount> d;
  for (std::size_t engine = 0; engine < Engines::kCount; engine += hn::Lanes(d)) {
    auto s0 = hn::Load(d, &engines.words[0][engine]);
    auto s1 = hn::Load(d, &engines.words[1][engine]);
    auto s2 = hn::Load(d, &engines.words[2][engine]);
    auto s3 = hn::Load(d, &engines.words[3][engine]);
    for (std::size_t word = engine; word < output.size(); word += Engines::kCount) {
      hn::StoreU(hn::Add(hn::RotateRight<64 - 23>(hn::Add(s0, s3)), s0), d, &output[word]);
      const auto shifted = hn::ShiftLeft<17>(s1);
      s2 = hn::Xor(s2, s0);
      s3 = hn::Xor(s3, s1);
      s1 = hn::Xor(s1, s2);
      s0 = hn::Xor(s0, s3);
      s2 = hn::Xor(s2, shifted);
      s3 = hn::RotateRight<64 - 45>(s3);
    }
    hn::Store(s0, d, &engines.words[0][engine]);
    hn::Store(s1, d, &engines.words[1][engine]);
    hn::Store(s2, d, &engines.words[2][engine]);
    hn::Store(s3, d, &engines.words[3][engine]);
  }
}

/// From 0 to `length`, nearly uniformly. Any odds keep the law, and `length` turns nothing.
template <class D, class V>
HWY_INLINE V random_turn(D d, V bits, V length) {
  if constexpr (sizeof(hn::TFromD<D>) == 2) {
    return hn::MulHigh(bits, length);
  } else {
    const hn::RebindToFloat<D> df;
    const auto unit = hn::ConvertTo(df, hn::And(bits, hn::Set(d, 0xFFFFFF)));
    const auto step = hn::Mul(hn::ConvertTo(df, length), hn::Set(df, 0x1p-24F));
    return hn::Min(hn::ConvertTo(d, hn::Mul(unit, step)), length);
  }
}

/// The two cells that stay the same along a stretch, in some lanes.
template <class V>
struct Partners {
  V ik;
  V kl;
};

template <class D, class V, typename Weight>
HWY_INLINE void turn(D d, const Weight* bits, Weight* ij, Weight* jl, Partners<V>& partners) {
  const auto w_ij = hn::Load(d, ij);
  const auto w_jl = hn::Load(d, jl);
  const auto up = hn::Min(partners.ik, w_jl);
  const auto length = hn::Add(hn::Add(up, hn::Set(d, 1)), hn::Min(w_ij, partners.kl));
  const auto amount = random_turn(d, hn::Load(d, bits), length);
  const auto change =
      hn::Sub(amount, hn::IfThenZeroElse(hn::Eq(hn::Min(amount, up), amount), length));
  hn::Store(hn::Add(w_ij, change), d, ij);
  hn::Store(hn::Sub(w_jl, change), d, jl);
  partners = {hn::Sub(partners.ik, change), hn::Add(partners.kl, change)};
}

template <typename Weight>
HWY_INLINE void turn_line(const Line& line, const Weight* bits, Weight* weights) {
  const hn::CappedTag<Weight, kLanes> d;
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(d), weights += hn::Lanes(d)) {
    Partners<hn::Vec<decltype(d)>> partners{hn::Load(d, weights + line.ik * kLanes),
                                            hn::Load(d, weights + line.kl * kLanes)};
    turn(d, bits + lane, weights + line.ij * kLanes, weights + line.jl * kLanes, partners);
    hn::Store(partners.ik, d, weights + line.ik * kLanes);
    hn::Store(partners.kl, d, weights + line.kl * kLanes);
  }
}

template <typename Weight>
HWY_INLINE void turn_each_line(std::span<const Line> lines, Weight* weights, Engines& engines) {
  constexpr std::size_t kAtOnce = 32;
  constexpr std::size_t kWordsPerLine = kLanes * sizeof(Weight) / sizeof(std::uint64_t);
  alignas(64) std::array<std::uint64_t, kAtOnce * kWordsPerLine> words;
  for (std::size_t first = 0; first < lines.size(); first += kAtOnce) {
    const std::size_t count = std::min(kAtOnce, lines.size() - first);
    HWY_NAMESPACE::generate(
        engines, std::span(words).first(hwy::RoundUpTo(count * kWordsPerLine, Engines::kCount)));
    const auto* const bits = reinterpret_cast<const Weight*>(words.data());
    for (std::size_t at = 0; at < count; ++at)
      turn_line(lines[first + at], bits + at * kLanes, weights);
  }
}

/// The same for each line of a whole stretch that ends before its partners, which are kept in
/// registers meanwhile.
template <typename Weight>
HWY_INLINE void turn_clear_stretch(const Stretch& stretch, const Weight* bits, Weight* weights) {
  const hn::CappedTag<Weight, kLanes> d;
  using Held = Partners<hn::Vec<decltype(d)>>;
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(d)) {
    const auto cell = [&](NodeId i, NodeId j)
                          HWY_ATTR { return weights + triangle_index(i, j) * kLanes + lane; };
    const auto hold = [&](NodeId k) HWY_ATTR {
      return Held{hn::Load(d, cell(stretch.i, k)), hn::Load(d, cell(k, stretch.l))};
    };
    const auto release = [&](const Held& held, NodeId k) HWY_ATTR {
      hn::Store(held.ik, d, cell(stretch.i, k));
      hn::Store(held.kl, d, cell(k, stretch.l));
    };
    Weight* const ij = cell(stretch.i, stretch.from);
    Weight* const jl = cell(stretch.l, stretch.from);
    const NodeId first_k = stretch.k[stretch.from % 2];
    const NodeId second_k = stretch.k[1 - stretch.from % 2];
    Held first = hold(first_k);
    if (first_k == second_k) {
      for (std::size_t at = 0; at < Stretch::kLongest * kLanes; at += kLanes)
        turn(d, bits + lane + at, ij + at, jl + at, first);
    } else {
      Held second = hold(second_k);
      for (std::size_t at = 0; at < Stretch::kLongest * kLanes; at += 2 * kLanes) {
        turn(d, bits + lane + at, ij + at, jl + at, first);
        turn(d, bits + lane + at + kLanes, ij + at + kLanes, jl + at + kLanes, second);
      }
      release(second, second_k);
    }
    release(first, first_k);
  }
}

/// The hubs' rows are too many for the cache, and the processor cannot foresee which comes next.
template <typename Weight>
HWY_INLINE void fetch(const Stretch& stretch, const Weight* weights) {
  const Weight* const ij = weights + triangle_index(stretch.i, stretch.from) * kLanes;
  const Weight* const jl = weights + triangle_index(stretch.l, stretch.from) * kLanes;
  for (std::size_t at = 0; at < Stretch::kLongest * kLanes; at += 64 / sizeof(Weight)) {
    __builtin_prefetch(ij + at);
    __builtin_prefetch(jl + at);
  }
  for (const NodeId k : stretch.k) {
    __builtin_prefetch(weights + triangle_index(stretch.i, k) * kLanes);
    __builtin_prefetch(weights + triangle_index(stretch.l, k) * kLanes);
  }
}

template <typename Weight>
HWY_INLINE void turn_lines(std::span<const Stretch> stretches, Weight* weights, Engines& engines) {
  constexpr std::size_t kWordsPerLine = kLanes * sizeof(Weight) / sizeof(std::uint64_t);
  alignas(64) std::array<std::uint64_t, Sweep::kBatch * Stretch::kLongest * kWordsPerLine> words;
  constexpr std::size_t kAhead = 3;
  for (const Stretch& stretch : stretches.first(std::min(kAhead, stretches.size())))
    fetch(stretch, weights);
  std::size_t lines = 0;
  for (const Stretch& stretch : stretches) lines += stretch.end - stretch.from;
  HWY_NAMESPACE::generate(
      engines, std::span(words).first(hwy::RoundUpTo(lines * kWordsPerLine, Engines::kCount)));

  const auto* bits = reinterpret_cast<const Weight*>(words.data());
  for (std::size_t next = 0; next < stretches.size(); ++next) {
    const Stretch stretch = stretches[next];
    if (next + kAhead < stretches.size()) fetch(stretches[next + kAhead], weights);
    if (stretch.end - stretch.from == Stretch::kLongest &&
        stretch.end <= std::min({stretch.l, stretch.k[0], stretch.k[1]})) {
      turn_clear_stretch(stretch, bits, weights);
      bits += Stretch::kLongest * kLanes;
      continue;
    }
    stretch.for_each_line([&](const Line& line) HWY_ATTR {
      turn_line(line, bits, weights);
      bits += kLanes;
    });
  }
}

}  // namespace mgmoments::samplers::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
