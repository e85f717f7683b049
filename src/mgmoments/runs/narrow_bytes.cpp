#include "mgmoments/runs/narrow_bytes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <numeric>

#include "mgmoments/core/parallel.hpp"

namespace mgmoments::runs {
namespace {

constexpr std::size_t kRunLength = 64;
/// Whole runs in every layout.
constexpr std::size_t kGroupBytes = 768;
/// Each is the place of its layout, in a byte, and then its groups.
constexpr std::size_t kSegmentBytes = 512 * kGroupBytes;

/// Reads a group as records of kFields numbers. A run holds one field of kRunLength records: the
/// bits that their spread takes, in a byte, the least of them, and each one's excess over that.
template <typename Number, std::size_t kFields>
class Runs {
 public:
  static std::size_t size(const std::byte* group) {
    const Numbers numbers = numbers_of(group);
    std::size_t bytes = 0;
    for (std::size_t run = 0; run < kRuns; ++run) bytes += run_size(Frame(numbers, run).bits);
    return bytes;
  }

  static std::byte* write(const std::byte* group, std::byte* out) {
    const Numbers numbers = numbers_of(group);
    for (std::size_t run = 0; run < kRuns; ++run) {
      const auto [least, bits] = Frame(numbers, run);
      Room room;
      room[0] = static_cast<std::byte>(bits);
      std::memcpy(&room[1], &least, sizeof least);
      std::byte* next = &room[run_size(0)];
      std::uint64_t open = 0;
      for (std::size_t at = 0, used = 0; at < kRunLength && bits > 0; ++at, used %= 8) {
        open |= std::uint64_t{static_cast<Number>(numbers[place(run, at)] - least)} << used;
        used += bits;
        std::memcpy(next, &open, sizeof open);
        next += used / 8;
        open >>= used / 8 * 8;
      }
      out = std::copy_n(room.begin(), run_size(bits), out);
    }
    return out;
  }

  static bool read(std::span<const std::byte>& narrowed, std::byte* group) {
    Numbers numbers;
    Room room{};
    for (std::size_t run = 0; run < kRuns; ++run) {
      if (narrowed.empty()) return false;
      const auto bits = std::to_integer<std::size_t>(narrowed[0]);
      if (bits > 8 * sizeof(Number) || narrowed.size() < run_size(bits)) return false;
      std::ranges::copy(narrowed.first(run_size(bits)), room.begin());
      narrowed = narrowed.subspan(run_size(bits));
      Number least = 0;
      std::memcpy(&least, &room[1], sizeof least);
      for (std::size_t at = 0; at < kRunLength; ++at) {
        std::uint64_t word = 0;
        std::memcpy(&word, &room[run_size(0) + at * bits / 8], sizeof word);
        const std::uint64_t excess = word >> at * bits % 8 & ((std::uint64_t{1} << bits) - 1);
        numbers[place(run, at)] = static_cast<Number>(least + excess);
      }
    }
    std::memcpy(group, numbers.data(), kGroupBytes);
    return true;
  }

 private:
  static constexpr std::size_t kRuns = kGroupBytes / sizeof(Number) / kRunLength;
  using Numbers = std::array<Number, kRuns * kRunLength>;
  using Room = std::array<std::byte, 1 + (1 + kRunLength) * sizeof(Number) + sizeof(std::uint64_t)>;

  struct Frame {
    Frame(const Numbers& numbers, std::size_t run) : least(numbers[place(run, 0)]) {
      Number most = least;
      for (std::size_t at = 0; at < kRunLength; ++at) {
        least = std::min(least, numbers[place(run, at)]);
        most = std::max(most, numbers[place(run, at)]);
      }
      bits = std::bit_width(static_cast<Number>(most - least));
    }
    Number least;
    std::size_t bits;
  };

  static Numbers numbers_of(const std::byte* group) {
    Numbers numbers;
    std::memcpy(numbers.data(), group, kGroupBytes);
    return numbers;
  }
  static std::size_t place(std::size_t run, std::size_t at) {
    return kFields == 1 ? run * kRunLength + at : at * kFields + run;
  }
  static std::size_t run_size(std::size_t bits) {
    return 1 + sizeof(Number) + kRunLength / 8 * bits;
  }
};

struct Layout {
  std::size_t (*size)(const std::byte* group);
  std::byte* (*write)(const std::byte* group, std::byte* out);
  bool (*read)(std::span<const std::byte>& narrowed, std::byte* group);

  /// Of every `step`th group.
  std::size_t size_of(std::span<const std::byte> segment, std::size_t step) const {
    std::size_t bytes = 0;
    for (std::size_t at = 0; at < segment.size(); at += step * kGroupBytes)
      bytes += size(&segment[at]);
    return bytes;
  }
};

template <typename Of>
constexpr Layout kLayoutOf{Of::size, Of::write, Of::read};

constexpr std::array kLayouts{kLayoutOf<Runs<std::uint16_t, 1>>, kLayoutOf<Runs<std::uint32_t, 1>>,
                              kLayoutOf<Runs<std::uint32_t, 3>>};

}  // namespace

LargeVector<std::byte> narrow(std::span<const std::byte> bytes) {
  const std::span<const std::byte> tail = bytes.last(bytes.size() % kGroupBytes);
  bytes = bytes.first(bytes.size() - tail.size());
  const auto segment = [&](std::size_t index) {
    return bytes.subspan(index * kSegmentBytes,
                         std::min(kSegmentBytes, bytes.size() - index * kSegmentBytes));
  };
  std::vector<const Layout*> layouts((bytes.size() + kSegmentBytes - 1) / kSegmentBytes);
  std::vector<std::size_t> firsts(layouts.size() + 1);
  share_out(layouts.size(), [&](std::size_t index) {
    constexpr std::size_t kGroupsPerSample = 64;
    layouts[index] = std::ranges::min_element(kLayouts, {}, [&](const Layout& layout) {
      return layout.size_of(segment(index), kGroupsPerSample);
    });
    firsts[index + 1] = 1 + layouts[index]->size_of(segment(index), 1);
  });
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());

  LargeVector<std::byte> narrowed(firsts.back() + tail.size());
  share_out(layouts.size(), [&](std::size_t index) {
    std::byte* out = &narrowed[firsts[index]];
    *out++ = static_cast<std::byte>(layouts[index] - kLayouts.data());
    const std::span<const std::byte> own = segment(index);
    for (std::size_t at = 0; at < own.size(); at += kGroupBytes)
      out = layouts[index]->write(&own[at], out);
  });
  std::ranges::copy(tail, narrowed.data() + firsts.back());
  return narrowed;
}

bool widen(std::span<const std::byte> narrowed, std::span<std::byte> bytes) {
  const Layout* layout = nullptr;
  for (std::size_t done = 0; bytes.size() >= kGroupBytes; done += kGroupBytes) {
    if (done % kSegmentBytes == 0) {
      if (narrowed.empty() || std::to_integer<std::size_t>(narrowed[0]) >= kLayouts.size())
        return false;
      layout = &kLayouts[std::to_integer<std::size_t>(narrowed[0])];
      narrowed = narrowed.subspan(1);
    }
    if (!layout->read(narrowed, bytes.data())) return false;
    bytes = bytes.subspan(kGroupBytes);
  }
  if (narrowed.size() != bytes.size()) return false;
  std::ranges::copy(narrowed, bytes.begin());
  return true;
}

}  // namespace mgmoments::runs
