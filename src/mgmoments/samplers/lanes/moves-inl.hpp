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

/// The random bits of one lane's turn.
using Bits = std::uint16_t;
constexpr std::size_t kWordsPerLine = kLanes * sizeof(Bits) / sizeof(std::uint64_t);

/// From 0 to `length`, nearly uniformly. Any odds keep the law, and `length` turns nothing.
template <class D, class V>
HWY_INLINE V random_turn(D d, const Bits* bits, V length) {
  if constexpr (sizeof(hn::TFromD<D>) == 2) {
    return hn::MulHigh(hn::Load(d, bits), length);
  } else {
    const hn::RebindToUnsigned<D> du;
    const auto share = hn::PromoteTo(du, hn::Load(hn::Rebind<Bits, D>(), bits));
    const auto high = hn::ShiftRight<16>(hn::BitCast(du, length));
    const auto low = hn::And(hn::BitCast(du, length), hn::Set(du, 0xFFFF));
    return hn::BitCast(d, hn::Add(hn::Mul(high, share), hn::ShiftRight<16>(hn::Mul(low, share))));
  }
}

/// The two cells that stay the same along a stretch, in some lanes.
template <class V>
struct Partners {
  V ik;
  V kl;
};

/// A mirror reads no `bits`.
template <bool kMirrors, class D, class V, typename Weight>
HWY_INLINE void turn(D d, const Bits* bits, Weight* ij, Weight* jl, Partners<V>& partners) {
  const auto w_ij = hn::Load(d, ij);
  const auto w_jl = hn::Load(d, jl);
  const auto up = hn::Min(partners.ik, w_jl);
  const auto down = hn::Min(w_ij, partners.kl);
  auto change = hn::Sub(up, down);
  if constexpr (!kMirrors) {
    const auto length = hn::Add(hn::Add(up, hn::Set(d, 1)), down);
    const auto amount = random_turn(d, bits, length);
    change = hn::Sub(amount, hn::IfThenZeroElse(hn::Eq(hn::Min(amount, up), amount), length));
  }
  hn::Store(hn::Add(w_ij, change), d, ij);
  hn::Store(hn::Sub(w_jl, change), d, jl);
  partners = {hn::Sub(partners.ik, change), hn::Add(partners.kl, change)};
}

template <bool kMirrors, typename Weight>
HWY_INLINE void turn_line(const Line& line, const Bits* bits, Weight* weights) {
  const hn::CappedTag<Weight, kLanes> d;
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(d), weights += hn::Lanes(d)) {
    Partners<hn::Vec<decltype(d)>> partners{hn::Load(d, weights + line.ik * kLanes),
                                            hn::Load(d, weights + line.kl * kLanes)};
    turn<kMirrors>(d, bits + lane, weights + line.ij * kLanes, weights + line.jl * kLanes,
                   partners);
    hn::Store(partners.ik, d, weights + line.ik * kLanes);
    hn::Store(partners.kl, d, weights + line.kl * kLanes);
  }
}

template <typename Weight>
HWY_INLINE void turn_each_line(std::span<const Line> lines, Weight* weights, Engines& engines) {
  constexpr std::size_t kAtOnce = 32;
  alignas(64) std::array<std::uint64_t, kAtOnce * kWordsPerLine> words;
  for (std::size_t first = 0; first < lines.size(); first += kAtOnce) {
    const std::size_t count = std::min(kAtOnce, lines.size() - first);
    HWY_NAMESPACE::generate(
        engines, std::span(words).first(hwy::RoundUpTo(count * kWordsPerLine, Engines::kCount)));
    const auto* const bits = reinterpret_cast<const Bits*>(words.data());
    for (std::size_t at = 0; at < count; ++at)
      turn_line<false>(lines[first + at], bits + at * kLanes, weights);
  }
}

/// The same for each line of a whole stretch that ends before its partners, which are kept in
/// registers meanwhile.
template <bool kMirrors, typename Weight>
HWY_INLINE void turn_clear_stretch(const Stretch& stretch, const Bits* bits, Weight* weights) {
  const hn::CappedTag<Weight, kLanes> d;
  using Held = Partners<hn::Vec<decltype(d)>>;
  // Two vectors of lanes at once, since each waits long for its partners.
  constexpr std::size_t kWidth = hn::MaxLanes(d);
  constexpr std::size_t kVectors = kWidth < kLanes ? 2 : 1;
  for (std::size_t lane = 0; lane < kLanes; lane += kVectors * kWidth) {
    const auto cell = [&](NodeId i, NodeId j)
                          HWY_ATTR { return weights + triangle_index(i, j) * kLanes + lane; };
    const auto hold = [&](NodeId k) HWY_ATTR {
      std::array<Held, kVectors> held;
#pragma GCC unroll 2
      for (std::size_t v = 0; v < kVectors; ++v) {
        held[v] = {hn::Load(d, cell(stretch.i, k) + v * kWidth),
                   hn::Load(d, cell(k, stretch.l) + v * kWidth)};
      }
      return held;
    };
    const auto release = [&](const std::array<Held, kVectors>& held, NodeId k) HWY_ATTR {
#pragma GCC unroll 2
      for (std::size_t v = 0; v < kVectors; ++v) {
        hn::Store(held[v].ik, d, cell(stretch.i, k) + v * kWidth);
        hn::Store(held[v].kl, d, cell(k, stretch.l) + v * kWidth);
      }
    };
    Weight* const ij = cell(stretch.i, stretch.from);
    Weight* const jl = cell(stretch.l, stretch.from);
    const auto turn_at = [&](std::size_t at, std::array<Held, kVectors>& held) HWY_ATTR {
#pragma GCC unroll 2
      for (std::size_t v = 0; v < kVectors; ++v, at += kWidth) {
        turn<kMirrors>(d, bits + lane + at, ij + at, jl + at, held[v]);
      }
    };
    const NodeId first_k = stretch.k[stretch.from % 2];
    const NodeId second_k = stretch.k[1 - stretch.from % 2];
    auto first = hold(first_k);
    if (first_k == second_k) {
      for (std::size_t at = 0; at < Stretch::kLongest * kLanes; at += kLanes) turn_at(at, first);
    } else {
      auto second = hold(second_k);
      for (std::size_t at = 0; at < Stretch::kLongest * kLanes; at += 2 * kLanes) {
        turn_at(at, first);
        turn_at(at + kLanes, second);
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

/// Returns the bits that are left.
template <bool kMirrors, typename Weight>
HWY_INLINE const Bits* turn_stretch(const Stretch& stretch, const Bits* bits, Weight* weights) {
  constexpr std::size_t kBitsPerLine = kMirrors ? 0 : kLanes;
  if (stretch.end - stretch.from == Stretch::kLongest &&
      stretch.end <= std::min({stretch.l, stretch.k[0], stretch.k[1]})) {
    turn_clear_stretch<kMirrors>(stretch, bits, weights);
    return bits + Stretch::kLongest * kBitsPerLine;
  }
  stretch.for_each_line([&](const Line& line) HWY_ATTR {
    turn_line<kMirrors>(line, bits, weights);
    bits += kBitsPerLine;
  });
  return bits;
}

template <typename Weight>
HWY_INLINE void turn_lines(std::span<const Stretch> stretches, Weight* weights, Engines& engines) {
  alignas(64) std::array<std::uint64_t, Sweep::kBatch * Stretch::kLongest * kWordsPerLine> words;
  constexpr std::size_t kAhead = 3;
  for (const Stretch& stretch : stretches.first(std::min(kAhead, stretches.size())))
    fetch(stretch, weights);
  std::size_t lines = 0;
  for (const Stretch& stretch : stretches)
    lines += stretch.mirrors ? 0 : stretch.end - stretch.from;
  HWY_NAMESPACE::generate(
      engines, std::span(words).first(hwy::RoundUpTo(lines * kWordsPerLine, Engines::kCount)));

  const auto* bits = reinterpret_cast<const Bits*>(words.data());
  for (std::size_t next = 0; next < stretches.size(); ++next) {
    const Stretch stretch = stretches[next];
    if (next + kAhead < stretches.size()) fetch(stretches[next + kAhead], weights);
    bits = stretch.mirrors ? turn_stretch<true>(stretch, bits, weights)
                           : turn_stretch<false>(stretch, bits, weights);
  }
}

}  // namespace mgmoments::samplers::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
