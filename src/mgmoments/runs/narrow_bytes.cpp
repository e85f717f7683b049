#include "mgmoments/runs/narrow_bytes.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace mgmoments::runs {
namespace {

using Words = std::array<std::uint64_t, 8>;

/// Words that have no bits outside `mask` are laid over each other, each `shift` higher than the
/// last, in `words` words.
struct Overlay {
  std::uint64_t mask;
  std::size_t shift;
  std::size_t words;
};

/// Shortest first. Each run of Words is its place here, in a byte, and then its overlay.
constexpr std::array<Overlay, 8> kOverlays{{{0, 0, 0},
                                            {0x0003000300030003, 2, 1},
                                            {0x0000000F0000000F, 4, 1},
                                            {0x000F000F000F000F, 4, 2},
                                            {0x000000FF000000FF, 8, 2},
                                            {0x00FF00FF00FF00FF, 8, 4},
                                            {0x0000FFFF0000FFFF, 16, 4},
                                            {~std::uint64_t{0}, 0, 8}}};

}  // namespace

std::vector<std::byte> narrow(std::span<const std::byte> bytes) {
  std::vector<std::byte> narrowed;
  narrowed.reserve(bytes.size() + bytes.size() / sizeof(Words));
  for (; bytes.size() >= sizeof(Words); bytes = bytes.subspan(sizeof(Words))) {
    Words words;
    std::memcpy(words.data(), bytes.data(), sizeof words);
    std::uint64_t used = 0;
    for (const std::uint64_t word : words) used |= word;
    std::size_t place = 0;
    while ((used & ~kOverlays[place].mask) != 0) ++place;
    const Overlay& overlay = kOverlays[place];
    Words kept{};
    for (std::size_t at = 0, shift = 0; at < words.size() && used != 0; shift += overlay.shift) {
      for (std::size_t to = 0; to < overlay.words; ++to) kept[to] |= words[at++] << shift;
    }
    narrowed.push_back(static_cast<std::byte>(place));
    const auto laid = std::as_bytes(std::span(kept).first(overlay.words));
    narrowed.insert(narrowed.end(), laid.begin(), laid.end());
  }
  narrowed.insert(narrowed.end(), bytes.begin(), bytes.end());
  return narrowed;
}

bool widen(std::span<const std::byte> narrowed, std::span<std::byte> bytes) {
  for (; bytes.size() >= sizeof(Words); bytes = bytes.subspan(sizeof(Words))) {
    if (narrowed.empty() || std::to_integer<std::size_t>(narrowed[0]) >= kOverlays.size())
      return false;
    const Overlay& overlay = kOverlays[std::to_integer<std::size_t>(narrowed[0])];
    const std::size_t size = overlay.words * sizeof(std::uint64_t);
    if (narrowed.size() <= size) return false;
    Words kept{};
    std::memcpy(kept.data(), narrowed.data() + 1, size);
    narrowed = narrowed.subspan(1 + size);
    Words words{};
    for (std::size_t at = 0, shift = 0; at < words.size() && size > 0; shift += overlay.shift) {
      for (std::size_t from = 0; from < overlay.words; ++from)
        words[at++] = kept[from] >> shift & overlay.mask;
    }
    std::memcpy(bytes.data(), words.data(), sizeof words);
  }
  if (narrowed.size() != bytes.size()) return false;
  std::ranges::copy(narrowed, bytes.begin());
  return true;
}

}  // namespace mgmoments::runs
