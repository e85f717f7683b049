#pragma once

#include <cstdint>

#include "mgmoments/bench/results.hpp"

namespace mgmoments::bench {

Machine this_machine();

/// The most memory that this process has held, since forget_peak_memory() where the system can
/// forget (Linux), and elsewhere since its start.
std::uint64_t peak_memory_bytes();
void forget_peak_memory();

}  // namespace mgmoments::bench
