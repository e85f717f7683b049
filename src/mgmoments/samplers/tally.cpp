#include "mgmoments/samplers/tally.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace mgmoments::samplers {

Tally::Shape Tally::Shape::choose(const Problem& problem, std::size_t chains, std::size_t blocks) {
  constexpr std::size_t kLeastGroups = 32;
  constexpr std::size_t kSmallBytes = std::size_t{4} << 20;
  const std::size_t others = problem.space.model().is_simple() ? 0 : chains;
  Shape shape{problem.class_count(), chains, {chains, others, others}, true};
  if (shape.bytes() * blocks <= kSmallBytes) return shape;
  shape.settles = false;
  std::size_t& groups = shape.groups[kWeight];
  while (groups % 2 == 0 && groups / 2 * blocks >= kLeastGroups) groups /= 2;
  if (others > 0) {
    shape.groups[kPresence] = shape.groups[kSquare] = groups % 2 == 0 ? groups / 2 : groups;
  }
  return shape;
}

std::size_t Tally::Shape::bytes() const {
  return triangle_size(classes) * std::reduce(groups.begin(), groups.end()) *
         (sizeof(float) + (settles ? sizeof(double) : 0));
}

Tally::Tally(const Shape& shape, const ControlModel& model)
    : shape_(shape),
      model_(&model),
      stride_(std::reduce(shape.groups.begin(), shape.groups.end())),
      recent_(triangle_size(shape.classes) * stride_),
      settled_(shape.settles ? recent_.size() : 0),
      counts_(1 + model.level_count() * shape.classes * shape.chains) {
  std::exclusive_scan(shape.groups.begin(), shape.groups.end(), first_.begin(), std::size_t{0});
}

void Tally::find_lowering(std::size_t level, std::size_t colours, std::vector<float>& halves) {
  const std::size_t chains = shape_.chains;
  const std::size_t first = model_->first_class(level);
  const double per_draw = 1 / (static_cast<double>(chains - 1) * (counts_[0] + 1));
  const auto all_chains = [&](const double* each) {
    return std::accumulate(each, each + chains, 0.0);
  };
  std::vector<double> whole(chains);
  for (std::size_t a = first; a < shape_.classes; ++a) {
    std::ranges::transform(whole, std::span(crossings(level, a), chains), whole.begin(),
                           std::plus());
  }
  const double all_whole = all_chains(whole.data());
  const double unlike = 1 - 1 / static_cast<double>(colours);
  halves.resize(shape_.classes * chains);
  for (std::size_t a = first; a < shape_.classes; ++a) {
    const double* own = crossings(level, a);
    const double all_own = all_chains(own);
    const double per_node = 2 / static_cast<double>(model_->problem.space.classes()[a].size);
    for (std::size_t chain = 0; chain < chains; ++chain) {
      const double seen = (all_whole - whole[chain]) / 2 - per_node * (all_own - own[chain]);
      halves[a * chains + chain] = static_cast<float>(std::max(0.5, seen * per_draw + unlike));
    }
  }
}

void Tally::end_draw() {
  constexpr std::uint64_t kDrawsBetweenSettling = 32;
  if (static_cast<std::uint64_t>(++counts_[0]) % kDrawsBetweenSettling != 0) return;
  for (std::size_t index = 0; index < settled_.size(); ++index) {
    settled_[index] += std::exchange(recent_[index], 0.0F);
  }
}

std::vector<std::span<std::byte>> Tally::bytes() {
  return {std::as_writable_bytes(std::span(recent_)), std::as_writable_bytes(std::span(settled_)),
          std::as_writable_bytes(std::span(counts_))};
}

}  // namespace mgmoments::samplers
