#pragma once

#include <cstddef>

#include "mgmoments/core/class_pairs.hpp"
#include "mgmoments/core/parallel.hpp"

namespace mgmoments::samplers {

/// ClassPairs::for_each(), with the rows shared among idle threads.
template <typename Visit>
void share_cells(const ClassPairs& pairs, const Visit& visit) {
  constexpr double kNanosecondsPerCell = 10;
  share_ranges(
      0, pairs.layout().side,
      [&](std::size_t a) { return kNanosecondsPerCell * static_cast<double>(pairs.row_end(a)); },
      [&](std::size_t first, std::size_t end) {
        for (std::size_t a = first; a < end; ++a) pairs.for_each_in_row(a, visit);
      });
}

}  // namespace mgmoments::samplers
