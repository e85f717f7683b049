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
  const PairLayout layout = model.terms.layout();
  thread_local Counter counter;
  counter.count(edges, model.problem);
  const std::size_t group = chain % tally.shape().groups[kWeight];
  const std::size_t stride = tally.stride();
  for (std::size_t a = layout.first_row; a < layout.side; ++a) {
    const CellTerms* const terms = &model.terms(a, 0);
    float* const sums = tally.sums(kWeight, a, 0) + group;
    counter.for_each_in_row(a, [=](std::size_t b, double pairs, Counted counted) HWY_ATTR {
      const double offset = static_cast<double>(terms[b].least) + terms[b].weight;
      sums[b * stride] +=
          static_cast<float>(counted.edges - pairs * offset + terms[b].gain * counted.control);
    });
  }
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
