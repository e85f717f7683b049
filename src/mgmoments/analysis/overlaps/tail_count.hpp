#pragma once

#include <cstdint>

namespace mgmoments::analysis {

/// How many samples fell in a tail, and so its chance. The samples of one draw may move together,
/// as a hub's overlaps all do when it meets popular neighbours, and then count as fewer.
class TailCount {
 public:
  /// `squares` sums the square of each draw's hits. It is not read if a draw has one sample.
  TailCount(std::uint64_t hits, double squares, std::uint64_t samples,
            std::uint64_t samples_per_draw);

  /// Never 0.
  double p() const { return (hits_ + 1) / (samples_ + 1); }
  double standard_error() const;

  /// Whether p is known to 5%.
  bool is_precise() const;
  /// The ends of a 99% interval; but both are p if that is precise.
  double least_p() const;
  double most_p() const;

 private:
  double hits_;
  double samples_;
  double clumping_ = 1;  ///< how many samples are worth one independent one
};

}  // namespace mgmoments::analysis
