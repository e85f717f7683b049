#include "mgmoments/core/large_vector.hpp"

#include <sys/mman.h>

#include <new>

#include "mgmoments/core/parallel.hpp"

namespace mgmoments {

void* allocate_large(std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  const std::size_t alignment = bytes < kHugePage ? kCacheLine : kHugePage;
  void* memory = std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
  if (memory == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (alignment == kHugePage) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  if (alignment == kHugePage) {
    // The kernel clears each page for the thread that touches it first.
    constexpr std::size_t kPage = 4096;
    share_ranges(
        0, bytes / kHugePage, [](std::size_t) { return 2e5; },
        [&](std::size_t first, std::size_t end) {
          if (first == 0) return;  // which the caller comes to at once, or which is all there is
          for (std::size_t at = first * kHugePage; at < end * kHugePage; at += kPage) {
            static_cast<volatile char*>(memory)[at] = 0;
          }
        });
  }
  return memory;
}

}  // namespace mgmoments
