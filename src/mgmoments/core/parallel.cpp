#include "mgmoments/core/parallel.hpp"

#include <omp.h>

#include <algorithm>
#include <cstdlib>
#include <exception>

#include "mgmoments/core/machine.hpp"

namespace mgmoments {

int thread_count(int requested) {
  if (requested > 0) return requested;
  static const bool set_by_user = std::getenv("OMP_NUM_THREADS") != nullptr;
  return set_by_user ? omp_get_max_threads() : std::min(omp_get_max_threads(), usable_cores());
}

void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& task) {
  std::exception_ptr failure;
  std::size_t failed_index = count;
#pragma omp parallel for schedule(dynamic) num_threads(thread_count(threads)) if (count > 1)
  for (std::size_t index = 0; index < count; ++index) {
    try {
      task(index);
    } catch (...) {
#pragma omp critical(mgmoments_failure)
      if (index < failed_index) {
        failed_index = index;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace mgmoments
