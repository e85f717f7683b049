#pragma once

#include <boost/container/small_vector.hpp>

namespace mgmoments::analysis {

/// Working memory for one graph. A small table is drawn in less time than a few allocations take.
template <typename T>
using Scratch = boost::container::small_vector<T, 256>;

}  // namespace mgmoments::analysis
