#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// Fletcher-32 misses two kinds of zeroing: of a whole chunk with its checksum, and of words that
// were 0xffff. So a dataset records how many of its blocks are zeros, and more mean damage. Unlike
// a second checksum, that costs no time, and outlasts an edit through HDF5.
namespace mgmoments::io::hdf5 {

inline constexpr const char* kZeroBlocksAttribute = "zero_blocks";
/// Marks a dataset of nothing but zeros. The first files have no other record.
inline constexpr const char* kAllZeroAttribute = "all_zero";

bool all_zero(std::span<const std::byte> bytes);

class ZeroBlocks {
 public:
  /// A block of numbers is a chunk. Raw bytes may hold runs of 0xff, so their blocks are short
  /// enough that any lost sector covers one.
  explicit ZeroBlocks(bool raw_bytes) : block_bytes_(raw_bytes ? 256 : SIZE_MAX) {}

  /// Takes the next chunk, without its padding, and tells whether it is all zeros.
  bool add(std::span<const std::byte> chunk);

  std::uint64_t count() const { return count_; }
  bool are_all() const { return count_ == blocks_; }

 private:
  std::size_t block_bytes_;
  std::uint64_t blocks_ = 0;
  std::uint64_t count_ = 0;
};

}  // namespace mgmoments::io::hdf5
