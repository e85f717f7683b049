#include "mgmoments/samplers/tally.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "mgmoments/core/parallel.hpp"
#include "mgmoments/samplers/coarse_sums.hpp"

namespace mgmoments::samplers {
namespace {

constexpr std::size_t kLeastGroups = 32;
constexpr std::size_t kSmallBytes = std::size_t{4} << 20;

}  // namespace

Tally::Shape Tally::Shape::choose(const Problem& problem, std::size_t chains, std::size_t tallies) {
  const std::size_t others = problem.space.model().is_simple() ? 0 : chains;
  Shape shape{problem.space.pairs().layout(), chains, {chains, others, others}, true};
  if (shape.bytes() * tallies <= kSmallBytes) return shape;
  shape.settles = false;
  std::size_t& groups = shape.groups[kWeight];
  while (groups % 2 == 0 && groups / 2 * tallies >= kLeastGroups) groups /= 2;
  if (others > 0) {
    shape.groups[kPresence] = shape.groups[kSquare] = groups % 2 == 0 ? groups / 2 : groups;
  }
  return shape;
}

std::size_t Tally::Shape::bytes() const {
  return cells.size() * std::reduce(groups.begin(), groups.end()) *
         (sizeof(float) + (settles ? sizeof(double) : 0));
}

bool Tally::Shape::suits(std::size_t tallies) const {
  constexpr std::size_t kMostBytesPerCell = 300;
  return groups[kWeight] * tallies >= kLeastGroups &&
         bytes() * tallies <= std::max(kSmallBytes, kMostBytesPerCell * cells.size());
}

Tally::Tally(const Shape& shape, const ControlModel& model)
    : shape_(shape),
      model_(&model),
      stride_(std::reduce(shape.groups.begin(), shape.groups.end())),
      recent_(shape.cells.size() * stride_),
      settled_(shape.settles ? recent_.size() : 0),
      counts_(1 + 2 * model.level_count() * shape.cells.side * shape.chains) {
  std::exclusive_scan(shape.groups.begin(), shape.groups.end(), first_.begin(), std::size_t{0});
}

void Tally::mean_of_others(const double* counts, double* means) const {
  const double per_draw = 1 / (static_cast<double>(shape_.chains - 1) * (counts_[0] + 1));
  const double all = std::accumulate(counts, counts + shape_.chains, 0.0);
  std::transform(counts, counts + shape_.chains, means,
                 [=](double own) { return (all - own) * per_draw; });
}

std::vector<double> Tally::mean_crossings(std::size_t level) {
  std::vector<double> whole(shape_.chains);
  for (std::size_t a = model_->first_class(level); a < model_->problem.class_count(); ++a) {
    std::ranges::transform(whole, std::span(crossings(level, a), whole.size()), whole.begin(),
                           std::plus());
  }
  mean_of_others(whole.data(), whole.data());
  return whole;
}

void Tally::find_lowering(std::size_t level, std::size_t colours, std::vector<float>& halves) {
  const std::size_t chains = shape_.chains;
  const std::size_t first = model_->first_class(level);
  const std::vector<double> whole = mean_crossings(level);
  const double unlike = 1 - 1 / static_cast<double>(colours);
  std::vector<double> own(chains);
  halves.resize(model_->problem.class_count() * chains);
  for (std::size_t a = first; a < model_->problem.class_count(); ++a) {
    mean_of_others(crossings(level, a), own.data());
    const double per_node = 2 / static_cast<double>(model_->problem.space.classes()[a].size);
    for (std::size_t chain = 0; chain < chains; ++chain) {
      halves[a * chains + chain] =
          static_cast<float>(std::max(0.5, whole[chain] / 2 - per_node * own[chain] + unlike));
    }
  }
}

void Tally::find_neighbours(std::size_t level, std::vector<float>& means) {
  std::vector<double> own(shape_.chains);
  means.resize(model_->problem.class_count() * shape_.chains);
  for (std::size_t a = model_->first_class(level); a < model_->problem.class_count(); ++a) {
    mean_of_others(neighbours(level, a), own.data());
    const double per_node = 1 / static_cast<double>(model_->problem.space.classes()[a].size);
    std::ranges::transform(own, &means[a * shape_.chains],
                           [=](double all) { return static_cast<float>(per_node * all); });
  }
}

void Tally::end_draw() {
  constexpr std::uint64_t kDrawsBetweenSettling = 32;
  if (static_cast<std::uint64_t>(++counts_[0]) % kDrawsBetweenSettling != 0) return;
  for (std::size_t index = 0; index < settled_.size(); ++index) {
    settled_[index] += std::exchange(recent_[index], 0.0F);
  }
}

template <typename Visit>
void Tally::share_sums(const Visit& visit) const {
  constexpr std::size_t kCellsAtOnce = 1 << 13;
  const std::size_t cells = shape_.cells.size();
  const std::size_t per_cell = packed_size() / cells;
  share_out((cells + kCellsAtOnce - 1) / kCellsAtOnce, [&](std::size_t part) {
    const std::size_t first = part * kCellsAtOnce;
    std::size_t at = first * stride_;
    std::size_t packed_at = first * per_cell;
    for (std::size_t cell = first; cell < std::min(cells, first + kCellsAtOnce); ++cell) {
      for (const std::size_t groups : shape_.groups) {
        if (groups > 0) visit(at, groups, packed_at);
        at += groups;
        packed_at += samplers::packed_size(groups);
      }
    }
  });
}

void Tally::coarsen() {
  if (!shape_.coarsens()) return;
  share_sums([&](std::size_t at, std::size_t groups, std::size_t) {
    samplers::coarsen({&recent_[at], groups});
  });
}

std::size_t Tally::packed_size() const {
  std::size_t per_cell = 0;
  for (const std::size_t groups : shape_.groups) per_cell += samplers::packed_size(groups);
  return per_cell * shape_.cells.size();
}

void Tally::pack(std::span<std::byte> packed) const {
  share_sums([&](std::size_t at, std::size_t groups, std::size_t packed_at) {
    samplers::pack({&recent_[at], groups}, &packed[packed_at]);
  });
}

void Tally::unpack(std::span<const std::byte> packed) {
  share_sums([&](std::size_t at, std::size_t groups, std::size_t packed_at) {
    samplers::unpack(&packed[packed_at], {&recent_[at], groups});
  });
}

std::vector<std::span<std::byte>> Tally::bytes() {
  return {std::as_writable_bytes(std::span(recent_)), std::as_writable_bytes(std::span(settled_)),
          std::as_writable_bytes(std::span(counts_))};
}

}  // namespace mgmoments::samplers
