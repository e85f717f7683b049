#include "mgmoments/analysis/overlaps/pooled_overlaps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <string>
#include <utility>

#include "mgmoments/analysis/monitored.hpp"
#include "mgmoments/core/error.hpp"

namespace mgmoments::analysis {
namespace {

/// Past this, a few draws take minutes.
constexpr std::size_t kMaxSideNodes = 50'000;
constexpr std::size_t kMaxOverlapBins = 20'000'000;
constexpr std::size_t kFewestBinsInCell = 3;
constexpr std::size_t kFewPairs = 8;

constexpr auto kNothingToFinish = [](std::size_t /*cell*/) {};

SideLayout checked_side(const DegreeSequence& degrees, Side side) {
  const std::size_t nodes = side == Side::kRows ? degrees.row_count() : degrees.column_count();
  if (nodes < 2 || nodes > kMaxSideNodes) {
    throw InputError("overlaps takes a side of 2 to {} nodes, and this one has {}{}", kMaxSideNodes,
                     nodes, degrees.model().is_bipartite() ? "; --side chooses the other" : "");
  }
  return {degrees, side == Side::kRows};
}

void check_bins(std::size_t bins) {
  if (bins <= kMaxOverlapBins) return;
  throw InputError(
      "the degrees and overlaps of this side are too varied: they need {} counts, and the limit is "
      "{}. Fewer nodes need fewer, as do lighter weights or --model simple",
      bins, kMaxOverlapBins);
}

}  // namespace

PooledOverlaps::PooledOverlaps(const Multigraph& graph, const DegreeSequence& degrees,
                               const OverlapOptions& options, const Monitor& monitor)
    : options_(options),
      side_(checked_side(degrees, options.side)),
      observed_(graph, side_, triangle_size(side_.size() - 1)) {
  for (const Tail tail : {Tail::kUpper, Tail::kLower}) {
    if (options.tail == tail || options.tail == Tail::kBoth) {
      tails_.push_back(static_cast<std::size_t>(tail));
    }
  }
  check_bins(kFewestBinsInCell * triangle_size(side_.class_count()));
  cells_.resize(triangle_size(side_.class_count()));
  count_observed(monitor);
}

template <typename IsWanted, typename Visit, typename Finish>
void PooledOverlaps::scan(std::span<const Projection> graphs, std::size_t a, IsWanted is_wanted,
                          Visit visit, Finish finish) const {
  struct Part {
    std::size_t cell;
    Places others;
  };
  std::vector<Part> parts;
  std::vector<Places> ranges;
  for (std::size_t b = 0; b <= a; ++b) {
    if (!is_wanted(triangle_index(a, b))) continue;
    const Places others = side_.places_of_class(b);
    parts.push_back({triangle_index(a, b), others});
    if (ranges.empty() || ranges.back().end != others.begin) ranges.push_back(others);
    ranges.back().end = others.end;
  }
  if (parts.empty()) return;
  const Places own = side_.places_of_class(a);
  std::vector<std::uint32_t> shared(own.end);
  for (const Projection& graph : graphs) {
    for (std::size_t place = own.begin; place < own.end; ++place) {
      graph.count(place, ranges, shared);
      for (const auto& [cell, others] : parts) {
        visit(cell, place, others.begin,
              std::span<const std::uint32_t>(shared.data() + others.begin,
                                             shared.data() + std::min(others.end, place)));
      }
    }
    for (const Part& part : parts) finish(part.cell);
  }
}

void PooledOverlaps::count_observed(const Monitor& monitor) {
  const auto scan_all = [&](auto visit) {
    monitored_for(
        side_.class_count(), options_.draws.threads, "counting overlaps", monitor,
        [&](std::size_t a) {
          scan({&observed_, 1}, a, [](std::size_t) { return true; }, visit, kNothingToFinish);
        });
  };
  using Overlaps = std::span<const std::uint32_t>;
  std::vector<std::uint32_t> lowest(cells_.size(), std::numeric_limits<std::uint32_t>::max());
  std::vector<std::uint32_t> highest(cells_.size());
  scan_all([&](std::size_t cell, std::size_t, std::size_t, Overlaps overlaps) {
    if (overlaps.empty()) return;
    cells_[cell].pairs += overlaps.size();
    lowest[cell] = std::min(lowest[cell], std::ranges::min(overlaps));
    highest[cell] = std::max(highest[cell], std::ranges::max(overlaps));
  });
  std::size_t bins = 0;
  for (std::size_t index = 0; index < cells_.size(); ++index) {
    Cell& cell = cells_[index];
    cell.first_bin = bins;
    if (cell.pairs == 0) continue;
    cell.origin = std::int64_t{lowest[index]} - 1;
    cell.width = highest[index] - lowest[index] + kFewestBinsInCell;
    bins += cell.width;
  }
  check_bins(bins);
  bins_.resize(bins);
  scan_all([&](std::size_t index, std::size_t, std::size_t, Overlaps overlaps) {
    const Cell& cell = cells_[index];
    for (const std::uint32_t shared : overlaps) {
      ++bins_[cell.first_bin + (shared - cell.origin)].observed;
    }
  });
}

inline void PooledOverlaps::add_few(Cell& cell, std::span<const std::uint32_t> overlaps) {
  Bin* const bins = bins_.data() + cell.first_bin;
  const std::int64_t last = std::int64_t{cell.width} - 1;
  cell.samples += overlaps.size();
  for (std::size_t at = 0; at < overlaps.size(); ++at) {
    std::uint64_t rank = 0;
    for (std::size_t other = 0; other < overlaps.size(); ++other) {
      rank += overlaps[other] < std::uint64_t{overlaps[at]} + (other < at);
    }
    const std::int64_t above = overlaps[at] - cell.origin;
    Bin& bin = bins[std::min(std::max<std::int64_t>(above, 0), last)];
    ++bin.drawn;
    bin.odd_ranks += 2 * rank + 1;
    cell.add(above, 1);
  }
}

inline void PooledOverlaps::add_part(Cell& cell, std::span<const std::uint32_t> overlaps) {
  Bin* const bins = bins_.data() + cell.first_bin;
  const std::int64_t origin = cell.origin;
  const std::int64_t last = std::int64_t{cell.width} - 1;
  cell.samples += overlaps.size();
  for (const std::uint32_t shared : overlaps) {
    const std::int64_t above = shared - origin;
    if (above >= 0 && above <= last) [[likely]] {
      ++bins[above].in_this_draw;
    } else {
      const std::int64_t end = above < 0 ? 0 : last;
      ++bins[end].in_this_draw;
      cell.add(above, 1);
      cell.add(end, -1);
    }
  }
}

void PooledOverlaps::end_draw(Cell& cell) {
  std::uint64_t below = 0;
  for (std::uint32_t above = 0; below < cell.pairs; ++above) {
    Bin& bin = bins_[cell.first_bin + above];
    const std::uint64_t count = std::exchange(bin.in_this_draw, 0);
    bin.drawn += count;
    bin.odd_ranks += __uint128_t{count} * (2 * below + count);
    cell.add(above, static_cast<double>(count));
    below += count;
  }
}

void PooledOverlaps::add(std::span<const Projection> draws, const Monitor& monitor) {
  struct Few {
    std::size_t count = 0;
    std::array<std::uint32_t, kFewPairs> overlaps{};
  };
  // One task owns each cell, so no sum depends on the threads.
  const std::size_t classes = side_.class_count();
  monitored_for(classes, options_.draws.threads, "counting overlaps", monitor,
                [&](std::size_t task) {
                  const std::size_t a = classes - 1 - task;
                  const std::size_t first_cell = triangle_index(a, 0);
                  std::vector<Few> gathered(a + 1);
                  const auto tally = [&](std::size_t index, std::size_t, std::size_t,
                                         std::span<const std::uint32_t> overlaps) {
                    Cell& cell = cells_[index];
                    if (cell.pairs > kFewPairs) return add_part(cell, overlaps);
                    if (cell.pairs == 1 && !overlaps.empty())
                      return add_few(cell, overlaps.first<1>());
                    Few& few = gathered[index - first_cell];
                    for (const std::uint32_t shared : overlaps) few.overlaps[few.count++] = shared;
                    if (few.count == cell.pairs)
                      add_few(cell, {few.overlaps.data(), std::exchange(few.count, 0)});
                  };
                  scan(
                      draws, a, [&](std::size_t cell) { return cells_[cell].is_open; }, tally,
                      [&](std::size_t cell) {
                        if (cells_[cell].pairs > kFewPairs) end_draw(cells_[cell]);
                      });
                });
}

template <typename Visit>
void PooledOverlaps::for_each_observed(const Cell& cell, Visit visit) const {
  const __uint128_t pairs = cell.pairs;
  std::uint64_t below = 0;
  __uint128_t squares_below = 0;
  for (std::size_t index = cell.first_bin; index < cell.first_bin + cell.width; ++index) {
    const Bin& bin = bins_[index];
    if (bin.observed > 0) {
      // What a draw has in the upper tail is its pairs, less those below.
      const auto upper =
          static_cast<double>(pairs * cell.samples + squares_below - 2 * pairs * below);
      const auto lower = static_cast<double>(squares_below + bin.odd_ranks);
      visit(index, TailCounts{TailCount(cell.samples - below, upper, cell.samples, cell.pairs),
                              TailCount(below + bin.drawn, lower, cell.samples, cell.pairs)});
    }
    below += bin.drawn;
    squares_below += bin.odd_ranks;
  }
}

void PooledOverlaps::rank_tests(double (TailCount::*figure)() const, double most) {
  std::vector<EqualTests> listed;
  for (const Cell& cell : cells_) {
    for_each_observed(cell, [&](std::size_t index, const TailCounts& counts) {
      Bin& bin = bins_[index];
      for (const std::size_t tail : tails_) {
        bin.q[tail] = 1;
        const double p = (counts[tail].*figure)();
        if (p <= most) listed.push_back({p, bin.observed, &bin.q[tail]});
      }
    });
  }
  set_q_values(listed, tails_.size() * triangle_size(side_.size() - 1));
}

/// A test is a discovery for sure if it is one with every p at its upper limit, and surely none if
/// it is none with every p at its lower limit.
std::uint64_t PooledOverlaps::review(std::uint64_t least_draws, std::uint64_t least_samples,
                                     std::uint64_t most_pairs) {
  const double rate = options_.false_discovery_rate;
  rank_tests(&TailCount::least_p, rate);
  for (Bin& bin : bins_) {
    for (const std::size_t tail : tails_) bin.unresolved[tail] = bin.q[tail] <= rate;
  }
  rank_tests(&TailCount::most_p, rate);
  std::vector<Cell*> wanting;
  for (Cell& cell : cells_) {
    cell.is_open = cell.samples < std::min(least_draws * cell.pairs, least_samples);
    for_each_observed(cell, [&](std::size_t index, const TailCounts& counts) {
      Bin& bin = bins_[index];
      for (const std::size_t tail : tails_) {
        bin.unresolved[tail] =
            bin.unresolved[tail] && bin.q[tail] > rate && !counts[tail].is_precise();
        cell.is_open = cell.is_open || bin.unresolved[tail];
      }
    });
    if (cell.is_open) wanting.push_back(&cell);
  }
  std::ranges::sort(wanting, {}, [](const Cell* cell) { return std::pair(cell->samples, cell); });
  std::uint64_t open_pairs = 0;
  for (Cell* cell : wanting) {
    cell->is_open = open_pairs < most_pairs || cell->samples == 0;
    if (cell->is_open) open_pairs += cell->pairs;
  }
  return open_pairs;
}

void PooledOverlaps::conclude() {
  for (Bin& bin : bins_) bin.q.fill(std::numeric_limits<double>::quiet_NaN());
  rank_tests(&TailCount::p, 1);
}

OverlapScore PooledOverlaps::score(const Cell& cell, std::size_t index,
                                   const TailCounts& counts) const {
  const Bin& bin = bins_[index];
  const auto samples = static_cast<double>(cell.samples);
  const auto above = static_cast<std::int64_t>(index - cell.first_bin);
  const double mean = cell.sum / samples;
  const double sd = std::sqrt(std::max(0.0, cell.squares - cell.sum * mean) / (samples - 1));
  return {.shared = cell.origin + above,
          .mean = static_cast<double>(cell.origin) + mean,
          .sd = sd,
          .z = sd > 0 ? (static_cast<double>(above) - mean) / sd
                      : std::numeric_limits<double>::quiet_NaN(),
          .p_upper = counts[0].p(),
          .p_lower = counts[1].p(),
          .q_upper = bin.q[0],
          .q_lower = bin.q[1],
          .p_se = std::ranges::min(counts, {}, &TailCount::p).standard_error(),
          .resolved = !bin.unresolved[0] && !bin.unresolved[1],
          .is_discovery = std::fmin(bin.q[0], bin.q[1]) <= options_.false_discovery_rate};
}

void PooledOverlaps::for_each_score(
    const std::function<void(const OverlapScore&, std::uint64_t)>& visit) const {
  for (const Cell& cell : cells_) {
    for_each_observed(cell, [&](std::size_t bin, const TailCounts& counts) {
      visit(score(cell, bin, counts), bins_[bin].observed);
    });
  }
}

void PooledOverlaps::for_each_pair(const std::function<bool(const OverlapScore&)>& wanted,
                                   const OverlapVisit& visit, const Monitor& monitor) const {
  struct Kind {
    OverlapScore score;
    std::string memo;
  };
  monitored_for(
      side_.class_count(), 1, "listing pairs", monitor, [&](std::size_t a, const Pulse& pulse) {
        const std::size_t first_cell = triangle_index(a, 0);
        const std::size_t first_bin = cells_[first_cell].first_bin;
        std::vector<std::unique_ptr<Kind>> kinds(cells_[first_cell + a].first_bin +
                                                 cells_[first_cell + a].width - first_bin);
        const auto holds_wanted = [&](std::size_t cell) {
          bool holds = false;
          for_each_observed(cells_[cell], [&](std::size_t bin, const TailCounts& counts) {
            const OverlapScore scored = score(cells_[cell], bin, counts);
            if (!wanted(scored)) return;
            kinds[bin - first_bin] = std::make_unique<Kind>(Kind{scored, {}});
            holds = true;
          });
          return holds;
        };
        scan(
            {&observed_, 1}, a, holds_wanted,
            [&](std::size_t index, std::size_t place, std::size_t other,
                std::span<const std::uint32_t> overlaps) {
              if (other == 0) pulse();
              const Cell& cell = cells_[index];
              const NodeId node = side_.node_at(place);
              for (const std::uint32_t shared : overlaps) {
                const NodeId partner = side_.node_at(other++);
                if (const auto& kind = kinds[cell.first_bin - first_bin + (shared - cell.origin)]) {
                  visit(std::min(node, partner), std::max(node, partner), kind->score, kind->memo);
                }
              }
            },
            kNothingToFinish);
      });
}

}  // namespace mgmoments::analysis
