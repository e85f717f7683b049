// Every sum is of integers, and so has the same bits on each instruction set.
#include "mgmoments/samplers/controls/simple_terms.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "mgmoments/core/parallel.hpp"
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
void write_counted(std::span<const Edge> edges, const ControlModel& model, float* cells) {
  const PairLayout layout = model.terms.layout();
  thread_local Counter counter;
  counter.count(edges, model.problem);
  cells[layout.size() - 1] = 0;  // past the end of a row of loops
  for (std::size_t a = layout.first_row; a < layout.side; ++a) {
    const CellTerms* const terms = &model.terms(a, 0);
    float* const row = cells + layout.index(a, 0);
    counter.for_each_in_row(a, [=](std::size_t b, double pairs, Counted counted) HWY_ATTR {
      const double offset = static_cast<double>(terms[b].least) + terms[b].weight;
      row[b] = static_cast<float>(counted.edges - pairs * offset + terms[b].gain * counted.control);
    });
  }
}

template <typename Ends, typename Paths>
void write_of_width(std::span<const Edge> edges, const ControlModel& model, float* cells) {
  if (model.problem.space.model().is_undirected()) {
    write_counted<PathCounter<Ends, Paths>>(edges, model, cells);
  } else {
    write_counted<TwoSidedCounter<Ends, Paths>>(edges, model, cells);
  }
}

void write_terms_of_paths(std::span<const Edge> edges, const ControlModel& model, float* cells) {
  const auto is_small = [](const DegreeClass& nodes) {
    return nodes.degree * static_cast<Degree>(nodes.size) < 1 << 15;
  };
  if (std::ranges::all_of(model.problem.space.classes(), is_small)) {
    write_of_width<std::uint16_t, std::uint32_t>(edges, model, cells);
  } else {
    write_of_width<std::uint32_t, double>(edges, model, cells);
  }
}

}  // namespace mgmoments::samplers::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mgmoments::samplers {

HWY_EXPORT(write_terms_of_paths);

void add_simple_terms(const std::function<std::vector<Edge>(std::size_t)>& edges_of, Tally& tally) {
  const PairLayout layout = tally.shape().cells;
  const std::size_t chains = tally.shape().chains;
  const std::size_t cells = layout.size();
  // The chains' sums share cache lines, so each chain writes apart, and all are added at once.
  thread_local LargeVector<float> room;
  room.resize(std::max(room.size(), chains * cells));
  float* const terms = room.data();
  share_out(chains, [&](std::size_t chain) {
    HWY_DYNAMIC_DISPATCH(write_terms_of_paths)(edges_of(chain), tally.model(),
                                               terms + chain * cells);
  });
  float* const sums = tally.sums(kWeight, layout.first_row, 0);
  const std::size_t stride = tally.stride();
  constexpr std::size_t kAtOnce = 256;
  share_out((cells + kAtOnce - 1) / kAtOnce, [&](std::size_t part) {
    const std::size_t end = std::min(cells, (part + 1) * kAtOnce);
    for (std::size_t chain = 0; chain < chains; ++chain) {
      const float* const own = terms + chain * cells;
      float* const group = sums + chain % stride;
      for (std::size_t cell = part * kAtOnce; cell < end; ++cell) group[cell * stride] += own[cell];
    }
  });
}

}  // namespace mgmoments::samplers
#endif
