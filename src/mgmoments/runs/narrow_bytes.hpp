// Saves the chains' graphs in less room, at about the speed of a copy. Their weights are mostly far
// smaller than their 16 or 32 bits allow, and are alike from one lane or pair to the next.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace mgmoments::runs {

/// Any bytes, with each 64 in as few bits a number as they all need. It may be longer than they
/// are.
std::vector<std::byte> narrow(std::span<const std::byte> bytes);

/// The reverse. False if `narrowed` does not hold exactly that many bytes.
[[nodiscard]] bool widen(std::span<const std::byte> narrowed, std::span<std::byte> bytes);

}  // namespace mgmoments::runs
