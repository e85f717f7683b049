#pragma once

#include <cstddef>
#include <cstdlib>
#include <vector>

namespace mgmoments {

/// Memory on cache-line bounds, so that threads share no line, and in huge pages where that helps.
/// Freed with std::free.
void* allocate_large(std::size_t bytes);

template <typename T>
struct LargeAllocator {
  using value_type = T;

  LargeAllocator() = default;
  template <typename Other>
  explicit LargeAllocator(const LargeAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_large(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t /*count*/) { std::free(memory); }
  bool operator==(const LargeAllocator&) const = default;
};

template <typename T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

}  // namespace mgmoments
