#include "mgmoments/estimators/counting/table_counter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "mgmoments/estimators/counting/counted_laws.hpp"

// Call the side with few nodes the columns. The array holds the ways to fill some rows, by the sums
// of all columns but the largest, which takes what is left. With every row but one filled, it is
// that row's law.

namespace mgmoments::estimators {
namespace {

constexpr std::size_t kMostAxes = 12;
constexpr double kMostArrayCells = 4e6;
constexpr double kAdditionsInStep = 160;
constexpr double kAdditionsInLine = 12;  // what starting a loop costs

using Ways = std::vector<double>;

class TableCounter {
 public:
  TableCounter(const FreePart& part, bool transposed) : part_(part) {
    for (std::size_t a = part.classes.size(); a-- > 0;) {
      if ((a < part.columns) == transposed) {
        rows_.push_back(a);
      } else {
        const std::size_t room = kMostAxes + 2 - axes_.size();
        axes_.insert(axes_.end(), std::min(part.classes[a].size, room), a);
      }
    }
    largest_ = axes_.front();
    axes_.erase(axes_.begin());
  }

  // In the steps of Work.
  double cost() const {
    double cells = 1;
    for (const std::size_t a : axes_) cells *= static_cast<double>(extent(a));
    if (axes_.size() > kMostAxes || cells > kMostArrayCells) return HUGE_VAL;
    const double line = axes_.size() > 1 ? static_cast<double>(extent(axes_[0])) : 1;
    const auto halvings = static_cast<std::size_t>(std::bit_width(rows_.size() - 1));
    double passes = 0;
    for (const std::size_t a : rows_) {
      const std::size_t size = part_.classes[a].size;
      const std::size_t per_row =
          extent(a) * (axes_.size() - 1) + std::min(extent(a), extent(axes_.back()));
      passes += static_cast<double>(per_row) * static_cast<double>(halvings * size + size - 1) +
                4 * static_cast<double>(axes_.size());
    }
    return cells * (1 + kAdditionsInLine / line) * passes / kAdditionsInStep;
  }

  std::optional<PartEstimate> count(const Monitor& monitor) {
    strides_ = {1};
    for (const std::size_t a : axes_) strides_.push_back(strides_.back() * extent(a));
    Ways none(strides_.back());
    none[0] = 1;
    CountedLaws laws(part_);
    const double tables = leave_each_out(std::move(none), 0, rows_.size(), laws, monitor);
    if (!std::isfinite(tables)) return std::nullopt;
    return laws.estimate(Count(tables));
  }

 private:
  std::size_t extent(std::size_t a) const {
    return static_cast<std::size_t>(part_.classes[a].degree) + 1;
  }

  // `ways` has every class of rows but those from `first` to just below `end`.
  double leave_each_out(Ways ways, std::size_t first, std::size_t end, CountedLaws& laws,
                        const Monitor& monitor) const {
    const auto with = [&](Ways some, std::size_t from, std::size_t to, std::size_t spared) {
      for (std::size_t row = from; row < to; ++row) {
        for (std::size_t copy = spared; copy < part_.classes[rows_[row]].size; ++copy) {
          report(monitor, "counting");
          some = with_row(some, extent(rows_[row]) - 1);
        }
      }
      return some;
    };
    if (end - first == 1) return read_row(with(std::move(ways), first, end, 1), rows_[first], laws);
    const std::size_t middle = (first + end) / 2;
    const double tables = leave_each_out(with(ways, middle, end, 0), first, middle, laws, monitor);
    if (!std::isfinite(tables)) return tables;
    return leave_each_out(with(std::move(ways), first, middle, 0), middle, end, laws, monitor);
  }

  // Layer j of a slab holds its ways once up to `spent` more edges lie in the first j columns. The
  // last axis runs across the slabs, which fit the cache.
  Ways with_row(const Ways& ways, std::size_t sum) const {
    const std::size_t slab = strides_[axes_.size() - 1];
    const std::size_t slabs = extent(axes_.back());
    Ways result(ways.size());
    Ways layers(slab * axes_.size());
    for (std::size_t from = 0; from < slabs; ++from) {
      const double* given = &ways[from * slab];
      if (std::all_of(given, given + slab, [](double count) { return count == 0; })) continue;
      std::fill(std::copy_n(given, slab, layers.begin()), layers.end(), 0);
      const double* last = &layers[slab * (axes_.size() - 1)];
      const std::size_t first_kept = sum - std::min(sum, slabs - 1 - from);
      for (std::size_t spent = axes_.size() > 1 ? 0 : first_kept; spent <= sum; ++spent) {
        for (std::size_t axis = 0; axis + 1 < axes_.size(); ++axis) {
          for (std::size_t start = 0; start < slab; start += strides_[axis + 1]) {
            shift_and_add(&layers[(axis + 1) * slab + start], &layers[axis * slab + start],
                          strides_[axis], strides_[axis + 1]);
          }
        }
        if (spent < first_kept) continue;
        double* to = &result[(from + sum - spent) * slab];
        std::transform(last, last + slab, to, to, std::plus());
      }
    }
    return result;
  }

  static void shift_and_add(double* __restrict line, const double* __restrict added,
                            std::size_t shift, std::size_t length) {
    std::copy_backward(line, line + length - shift, line + length);
    std::fill_n(line, shift, 0);
    for (std::size_t at = 0; at < length; ++at) line[at] += added[at];
  }

  double read_row(const Ways& others, std::size_t a, CountedLaws& laws) const {
    std::vector<Degree> weights(axes_.size());
    double tables = 0;
    for (std::size_t cell = 0; cell < others.size(); ++cell) {
      Degree left = part_.classes[a].degree;
      for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        const std::size_t size = extent(axes_[axis]);
        left -= weights[axis] = static_cast<Degree>(size - 1 - cell / strides_[axis] % size);
      }
      if (left < 0 || others[cell] == 0) continue;
      tables += others[cell];
      if (!std::isfinite(tables)) break;
      laws.add(a, largest_, left, Count(others[cell]));
      for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        laws.add(a, axes_[axis], weights[axis], Count(others[cell]));
      }
    }
    return tables;
  }

  const FreePart& part_;
  std::vector<std::size_t> rows_;  // classes, descending
  std::vector<std::size_t> axes_;  // the class of each column, descending
  std::size_t largest_ = 0;
  std::vector<std::size_t> strides_;
};

}  // namespace

std::optional<PartEstimate> count_tables(const FreePart& part, Work& work) {
  TableCounter upright(part, false);
  TableCounter transposed(part, true);
  TableCounter& counter = upright.cost() <= transposed.cost() ? upright : transposed;
  if (counter.cost() > static_cast<double>(work.left())) return std::nullopt;
  work.spend(static_cast<std::int64_t>(counter.cost()));
  return counter.count(work.monitor());
}

}  // namespace mgmoments::estimators
