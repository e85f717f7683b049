#pragma once

#include <cmath>
#include <utility>

namespace mgmoments::estimators {

/// A number of graphs: a double with an exponent that does not run out. Exact below 2^53.
class Count {
 public:
  Count() = default;
  explicit Count(double value) : value_(value) {}

  Count& operator+=(Count other) {
    if (other.is_zero()) return *this;
    if (other.scale_ > scale_ || is_zero()) std::swap(*this, other);
    value_ += other.scale_ == scale_ ? other.value_ : other.at_scale(scale_);
    if (value_ > kScaleStep * kScaleStep) {
      value_ /= kScaleStep;
      ++scale_;
    }
    return *this;
  }
  Count operator*(double factor) const { return {value_ * factor, scale_}; }
  Count operator*(const Count& other) const {
    const Count left = reduced();
    const Count right = other.reduced();
    return Count(left.value_ * right.value_, left.scale_ + right.scale_).reduced();
  }
  Count operator/(double divisor) const { return {value_ / divisor, scale_}; }

  double operator/(const Count& whole) const {
    const Count top = reduced();
    const Count bottom = whole.reduced();
    return Count(top.value_ / bottom.value_, top.scale_).at_scale(bottom.scale_);
  }
  bool is_zero() const { return value_ == 0; }
  /// Infinite past the range of a double.
  double value() const { return at_scale(0); }
  double log10() const { return std::log10(value_) + scale_ * std::log10(kScaleStep); }

 private:
  static constexpr int kScaleBits = 256;
  static constexpr double kScaleStep = 0x1p256;

  Count(double value, int scale) : value_(value), scale_(scale) {}
  Count reduced() const {
    Count same = *this;
    for (; same.value_ > kScaleStep; ++same.scale_) same.value_ /= kScaleStep;
    // The odds of a matching's graph are below 1.
    for (; same.value_ > 0 && same.value_ < 1; --same.scale_) same.value_ *= kScaleStep;
    return same;
  }
  double at_scale(int scale) const { return std::ldexp(value_, (scale_ - scale) * kScaleBits); }

  double value_ = 0;
  int scale_ = 0;
};

}  // namespace mgmoments::estimators
