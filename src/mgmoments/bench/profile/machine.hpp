#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>

namespace mgmoments::bench {

/// The processor, cores, memory and system that times were taken on.
nlohmann::ordered_json machine_json();

/// The most memory that this process has held, since forget_peak_memory() where the system can
/// forget (Linux), and elsewhere since its start.
std::uint64_t peak_memory_bytes();
void forget_peak_memory();

}  // namespace mgmoments::bench
