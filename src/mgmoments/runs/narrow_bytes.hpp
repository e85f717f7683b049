// Saves the chains' graphs in less room, quickly. Their weights and nodes mostly need far fewer
// than their 16 or 32 bits, and are alike from one lane, pair or edge to the next.
#pragma once

#include <cstddef>
#include <span>

#include "mgmoments/core/large_vector.hpp"

namespace mgmoments::runs {

/// Any bytes, with each 64 numbers in as few bits as their spread needs. It may be longer than they
/// are. Idle threads share the work.
LargeVector<std::byte> narrow(std::span<const std::byte> bytes);

/// The reverse. False if `narrowed` does not hold exactly that many bytes.
[[nodiscard]] bool widen(std::span<const std::byte> narrowed, std::span<std::byte> bytes);

}  // namespace mgmoments::runs
