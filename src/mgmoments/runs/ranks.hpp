#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace mgmoments::runs {

/// The processes that share one run. This base class is a single one. Rank 0 leads: it alone
/// judges the chains and holds results.
class Ranks {
 public:
  virtual ~Ranks() = default;

  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }

  /// Every rank calls this, and ends with rank 0's bytes.
  virtual void broadcast(std::span<std::byte> /*bytes*/) {}

  /// Only ranks `from` and `to`, which differ, call this, and `to` ends with the bytes of `from`.
  virtual void transfer(std::span<std::byte> /*bytes*/, int /*from*/, int /*to*/) {}

  /// Ends every rank, after a failure that leaves them out of step. A single one carries on.
  virtual void abort(std::string_view /*cause*/) {}

  bool leads() const { return rank() == 0; }
};

}  // namespace mgmoments::runs
