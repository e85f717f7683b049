#include "mgmoments/core/parallel.hpp"

#include <omp.h>

#include <exception>

namespace mgmoments {

int thread_count(int requested) {
  return requested > 0 ? requested : omp_get_max_threads();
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
