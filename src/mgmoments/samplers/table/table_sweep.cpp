#include "mgmoments/samplers/table/table_sweep.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace mgmoments::samplers {

TableSweep::TableSweep(const Problem& problem)
    : width_(problem.space.column_count()), has_gaps_(problem.space.model().is_directed()) {
  const GraphSpace& space = problem.space;
  // A line of a directed graph takes four nodes, and the same ones may be the hubs of both sides.
  const std::size_t fewest = has_gaps_ ? 4 : 2;
  const auto side_of = [&](const std::vector<Degree>& degrees, std::size_t rung) {
    std::vector<NodeId> places = ascending_order(degrees);
    std::erase_if(places, [&](NodeId place) { return degrees[place] == 0; });
    std::size_t count = places.size();
    for (; rung > 0; --rung) count = std::max(count * 2 / 5, std::min(count, fewest));
    places.erase(places.begin(), places.end() - static_cast<std::ptrdiff_t>(count));
    const Degree cap = degrees[places[count - std::min(count, fewest)]];
    std::ranges::sort(places);
    std::vector<Degree> own(count);
    std::ranges::transform(places, own.begin(), [&](NodeId place) { return degrees[place]; });
    return Side{std::move(places), Lottery(partner_odds(own, cap))};
  };
  const std::vector<Degree> rows = space.row_degrees();
  const std::vector<Degree> columns = space.column_degrees();
  do {
    const std::size_t rung = rungs_.size();
    rungs_.push_back(
        {side_of(rows, rung), side_of(columns, rung), std::clamp<std::size_t>(rung, 1, 4)});
  } while (std::max(rungs_.back().rows.places.size(), rungs_.back().columns.places.size()) >
           fewest);

  const auto hubs_neighbours = [](const Side& side, const auto& neighbours_at) {
    double sum = 0;
    double tickets = 0;
    for (std::uint32_t hub = 0; hub < side.places.size(); ++hub) {
      sum += side.hubs.tickets(hub) * neighbours_at(side.places[hub]);
      tickets += side.hubs.tickets(hub);
    }
    return sum / tickets;
  };
  const auto first_column = static_cast<NodeId>(space.first_column());
  const double of_row =
      hubs_neighbours(rungs_[0].rows, [&](NodeId row) { return problem.row_of(row).neighbours; });
  const double of_column = hubs_neighbours(rungs_[0].columns, [&](NodeId column) {
    return problem.column_of(first_column + column).neighbours;
  });
  partner_presence_ = std::min(1.0, of_row * of_column / problem.distinct_edges);
}

void TableSweep::run(RandomStream& random, const Turner& turn) const {
  constexpr std::size_t kLinesWithOneHubRow = 8;
  std::array<Line, kBatch> lines;
  std::size_t count = 0;
  for (const auto& [rows, columns, passes] : rungs_) {
    for (std::size_t pass = 0; pass < passes; ++pass) {
      for (const std::size_t i : rows.places) {
        for (std::size_t from = 0; from < columns.places.size(); from += kLinesWithOneHubRow) {
          // Two columns take turns as k, so that a line need not wait for the one before it.
          const std::uint64_t bits = random();
          const std::size_t l = rows.places[rows.hubs.draw_roughly(bits)];
          const std::array<std::size_t, 2> hubs{
              columns.places[columns.hubs.draw_roughly(bits >> 21)],
              columns.places[columns.hubs.draw_roughly(bits >> 42)]};
          const std::size_t end = std::min(from + kLinesWithOneHubRow, columns.places.size());
          for (std::size_t at = from; at < end && l != i; ++at) {
            const std::size_t j = columns.places[at];
            const std::size_t k = hubs[at % 2];
            if (j == k || (has_gaps_ && (j == i || j == l || k == i || k == l))) continue;
            lines[count++] = {i * width_ + j, l * width_ + k, i * width_ + k, l * width_ + j};
          }
          if (count + kLinesWithOneHubRow > kBatch) turn({lines.data(), std::exchange(count, 0)});
        }
      }
    }
  }
  turn({lines.data(), count});
}

}  // namespace mgmoments::samplers
