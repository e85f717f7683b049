// Every sum is of integers, and so has the same bits on each instruction set.
#include "mgmoments/samplers/controls/simple_terms.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "mgmoments/samplers/vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mgmoments/samplers/controls/simple_terms.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "mgmoments/samplers/controls/path_sums-inl.hpp"
#include "mgmoments/samplers/controls/two_sided_terms-inl.hpp"
#include "mgmoments/samplers/controls/undirected_terms-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mgmoments::samplers::HWY_NAMESPACE {

template <typename Counter>
void add_counted(std::span<const Edge> edges, std::size_t chain, Tally& tally) {
  const ControlModel& model = tally.model();
  const ClassPairs pairs = model.problem.space.pairs();
  thread_local Counter counter;
  counter.count(edges, model.problem);
  const std::size_t group = chain % tally.shape().groups[kWeight];
  pairs.for_each([&](std::size_t a, std::size_t b) HWY_ATTR {
    const auto [present, control] = counter.cell(a, b);
    const CellTerms& terms = model.terms(a, b);
    const double offset = static_cast<double>(terms.least) + terms.weight;
    tally.sums(kWeight, a, b)[group] += static_cast<float>(
        present - static_cast<double>(pairs.count(a, b)) * offset + terms.gain * control);
  });
}

template <typename Ends, typename Paths>
void add_of_width(std::span<const Edge> edges, std::size_t chain, Tally& tally) {
  if (tally.model().problem.space.model().is_undirected()) {
    add_counted<PathCounter<Ends, Paths>>(edges, chain, tally);
  } else {
    add_counted<TwoSidedCounter<Ends, Paths>>(edges, chain, tally);
  }
}

void add_terms_of_paths(std::span<const Edge> edges, std::size_t chain, Tally& tally) {
  const auto is_small = [](const DegreeClass& nodes) {
    return nodes.degree * static_cast<Degree>(nodes.size) < 1 << 15;
  };
  if (std::ranges::all_of(tally.model().problem.space.classes(), is_small)) {
    add_of_width<std::uint16_t, std::uint32_t>(edges, chain, tally);
  } else {
    add_of_width<std::uint32_t, double>(edges, chain, tally);
  }
}

}  // namespace mgmoments::samplers::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mgmoments::samplers {

HWY_EXPORT(add_terms_of_paths);

void add_simple_terms(std::span<const Edge> edges, std::size_t chain, Tally& tally) {
  HWY_DYNAMIC_DISPATCH(add_terms_of_paths)(edges, chain, tally);
}

}  // namespace mgmoments::samplers
#endif
