#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace mgmoments::io::hdf5 {

/// The checksum that HDF5's Fletcher-32 filter expects after a chunk, in a form that vectorises.
/// It is 0 only for bytes that are all zero.
std::uint32_t fletcher32(std::span<const std::byte> bytes);

}  // namespace mgmoments::io::hdf5
