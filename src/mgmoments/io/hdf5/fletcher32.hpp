#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace mgmoments::io::hdf5 {

/// The checksum that HDF5's Fletcher-32 filter expects after a chunk, in a form that vectorises.
/// Writing through the library's own filter takes three times as long.
std::uint32_t fletcher32(std::span<const std::byte> bytes);

}  // namespace mgmoments::io::hdf5
