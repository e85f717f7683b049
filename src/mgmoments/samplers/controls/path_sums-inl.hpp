// Included once for each instruction set, by simple_terms.cpp alone: what its two counters share.

HWY_BEFORE_NAMESPACE();
namespace mgmoments::samplers::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Rows of counts by class are padded to a multiple of this.
inline constexpr std::size_t kWholeVectors = 16;

/// Sums over the pairs of a cell.
struct Counted {
  double edges = 0;
  double control = 0;
};

template <typename Count>
HWY_INLINE void add_counts(std::span<const Count* const> rows, std::size_t size,
                           Count* __restrict sums) {
  const hn::CappedTag<Count, kWholeVectors> d;
  for (std::size_t at = 0; at < size; at += hn::Lanes(d)) {
    auto sum = hn::Load(d, sums + at);
#pragma GCC unroll 4
    for (const Count* const counts : rows) sum = hn::Add(sum, hn::Load(d, counts + at));
    hn::Store(sum, d, sums + at);
  }
}

template <typename Count>
HWY_INLINE void add_multiple(Count times, const Count* __restrict counts, std::size_t size,
                             Count* __restrict sums) {
  const hn::CappedTag<Count, kWholeVectors> d;
  for (std::size_t at = 0; at < size; at += hn::Lanes(d)) {
    const auto product = hn::Mul(hn::Set(d, times), hn::Load(d, counts + at));
    hn::Store(hn::Add(hn::Load(d, sums + at), product), d, sums + at);
  }
}

}  // namespace mgmoments::samplers::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
