#include "mgmoments/samplers/tally.hpp"

#include <algorithm>

namespace mgmoments::samplers {

Tally::Tally(const Shape& shape) : shape_(shape) {
  for (std::size_t sum = 0; sum < kSumCount; ++sum) {
    const bool serves_omega = sum == kWeight || sum == kWeightControl;
    groups_[sum] = shape.paired && !serves_omega ? shape.chains / 2 : shape.chains;
    first_[sum] = stride_;
    if (shape.controls || sum < kWeightControl) stride_ += groups_[sum];
  }
  crossings_ = triangle_size(shape.parts) * stride_;
  sums_.resize(crossings_ + (shape.controls ? shape.parts * shape.chains : 0));
}

std::size_t Tally::bytes_needed(const Shape& shape) {
  const Tally empty({0, shape.chains, shape.controls, shape.paired});
  return triangle_size(shape.parts) * empty.stride_ * sizeof(double);
}

void Tally::clear() {
  std::ranges::fill(sums_, 0.0);
}

}  // namespace mgmoments::samplers
