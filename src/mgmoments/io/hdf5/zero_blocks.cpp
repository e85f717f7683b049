#include "mgmoments/io/hdf5/zero_blocks.hpp"

#include <algorithm>
#include <cstring>

namespace mgmoments::io::hdf5 {

bool all_zero(std::span<const std::byte> bytes) {
  return bytes.empty() || (bytes[0] == std::byte{0} &&
                           std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0);
}

bool ZeroBlocks::add(std::span<const std::byte> chunk) {
  const std::uint64_t others_before = blocks_ - count_;
  while (!chunk.empty()) {
    const auto block = chunk.first(std::min(block_bytes_, chunk.size()));
    ++blocks_;
    count_ += all_zero(block) ? 1 : 0;
    chunk = chunk.subspan(block.size());
  }
  return blocks_ - count_ == others_before;
}

}  // namespace mgmoments::io::hdf5
