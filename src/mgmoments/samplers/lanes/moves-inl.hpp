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

template <typename Weight>
HWY_INLINE void turn_line(const Line& line, const Weight* bits, Weight* weights) {
  const hn::CappedTag<Weight, kLanes> d;
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(d)) {
    Weight* const ij = weights + line.ij * kLanes + lane;
    Weight* const kl = weights + line.kl * kLanes + lane;
    Weight* const ik = weights + line.ik * kLanes + lane;
    Weight* const jl = weights + line.jl * kLanes + lane;
    const auto w_ij = hn::Load(d, ij);
    const auto w_kl = hn::Load(d, kl);
    const auto w_ik = hn::Load(d, ik);
    const auto w_jl = hn::Load(d, jl);
    const auto up = hn::Min(w_ik, w_jl);
    const auto length = hn::Add(hn::Add(up, hn::Set(d, 1)), hn::Min(w_ij, w_kl));
    const auto turn = random_turn(d, hn::Load(d, bits + lane), length);
    const auto change = hn::Sub(turn, hn::IfThenZeroElse(hn::Eq(hn::Min(turn, up), turn), length));
    hn::Store(hn::Add(w_ij, change), d, ij);
    hn::Store(hn::Add(w_kl, change), d, kl);
    hn::Store(hn::Sub(w_ik, change), d, ik);
    hn::Store(hn::Sub(w_jl, change), d, jl);
  }
}

template <typename Weight>
HWY_INLINE void turn_lines(std::span<const Stretch> stretches, Weight* weights, Engines& engines) {
  constexpr std::size_t kWordsPerLine = kLanes * sizeof(Weight) / sizeof(std::uint64_t);
  alignas(64) std::array<std::uint64_t, Sweep::kBatch * Stretch::kLongest * kWordsPerLine> words;
  std::size_t lines = 0;
  for (const Stretch& stretch : stretches) lines += stretch.end - stretch.from;
  HWY_NAMESPACE::generate(
      engines, std::span(words).first(hwy::RoundUpTo(lines * kWordsPerLine, Engines::kCount)));

  const auto* bits = reinterpret_cast<const Weight*>(words.data());
  for (const Stretch stretch : stretches) {
    stretch.for_each_line([&](const Line& line) HWY_ATTR {
      turn_line(line, bits, weights);
      bits += kLanes;
    });
  }
}

}  // namespace mgmoments::samplers::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
