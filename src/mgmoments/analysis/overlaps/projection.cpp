#include "mgmoments/analysis/overlaps/projection.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace mgmoments::analysis {
namespace {

/// In nanoseconds: a word for being cleared or compared, a step along a list, and an edge for being
/// listed.
constexpr double kPairWordCost = 0.3;
constexpr double kListStepCost = 1;
constexpr double kListEntryCost = 8;

}  // namespace

SideLayout::SideLayout(const DegreeSequence& degrees, bool of_rows)
    : of_rows_(of_rows),
      is_undirected_(degrees.model().is_undirected()),
      is_simple_(degrees.model().is_simple()),
      nodes_(of_rows ? degrees.row_count() : degrees.column_count()),
      place_of_(degrees.node_count()),
      first_other_(of_rows ? degrees.first_column() : 0),
      others_(of_rows ? degrees.column_count() : degrees.row_count()) {
  std::iota(nodes_.begin(), nodes_.end(),
            static_cast<NodeId>(of_rows ? 0 : degrees.first_column()));
  std::ranges::sort(nodes_, {},
                    [&](NodeId node) { return std::pair(degrees.class_of(node), node); });
  for (std::uint32_t place = 0; place < size(); ++place) {
    if (place == 0 || degrees.class_of(nodes_[place]) != degrees.class_of(nodes_[place - 1])) {
      classes_.push_back({place, place});
    }
    ++classes_.back().end;
    place_of_[nodes_[place]] = place;
  }

  for (const Degree degree : of_rows ? degrees.column_degrees() : degrees.row_degrees()) {
    const auto fill = static_cast<double>(std::min(static_cast<std::size_t>(degree), size()));
    list_cost_ += fill * (kListEntryCost + kListStepCost * fill / 2);
  }
}

double SideLayout::bits_cost(std::uint64_t pairs) const {
  if (!is_simple_) return std::numeric_limits<double>::infinity();
  return kPairWordCost * static_cast<double>((size() + pairs) * BitRows::words_for(others_));
}

template <typename ForEachEntry>
void Projection::Lists::fill(std::size_t lists, ForEachEntry for_each_entry) {
  first.resize(lists + 2);
  for_each_entry([&](std::size_t list, Entry) { ++first[list + 2]; });
  std::partial_sum(first.begin(), first.end(), first.begin());
  entries.resize(first.back());
  for_each_entry([&](std::size_t list, Entry entry) { entries[first[list + 1]++] = entry; });
}

Projection::Projection(const Multigraph& graph, const SideLayout& side, std::uint64_t pairs) {
  const auto seen_from = [&side](bool source) {
    return [source, place_of = side.place_of_.data(),
            first = static_cast<NodeId>(side.first_other_)](const Edge& edge) {
      return source ? std::pair(place_of[edge.source], edge.target - first)
                    : std::pair(place_of[edge.target], edge.source - first);
    };
  };
  const auto forwards = seen_from(side.of_rows_);
  const auto backwards = seen_from(!side.of_rows_);
  if (side.bits_cost(pairs) < side.list_cost_) {
    bits_.emplace(side.size(), side.others_);
    bits_->set_each(graph.edges(), forwards);
    if (side.is_undirected_) bits_->set_each(graph.edges(), backwards);
    return;
  }
  by_place_.fill(side.size(), [&](auto add) {
    for (const Edge& edge : graph.edges()) {
      const auto weight = static_cast<std::uint32_t>(edge.weight);
      add(forwards(edge).first, {forwards(edge).second, weight});
      if (side.is_undirected_ && edge.source != edge.target) {
        add(backwards(edge).first, {backwards(edge).second, weight});
      }
    }
  });
  by_other_.fill(side.others_, [&](auto add) {
    for (std::uint32_t place = 0; place < side.size(); ++place) {
      for (const Entry& entry : by_place_[place]) add(entry.at, {place, entry.weight});
    }
  });
}

std::size_t Projection::bytes() const {
  if (bits_) return sizeof(*this) + sizeof(std::uint64_t) * bits_->rows() * bits_->words();
  return sizeof(*this) + 2 * sizeof(Entry) * by_place_.entries.size() +
         sizeof(std::size_t) * (by_place_.first.size() + by_other_.first.size());
}

void Projection::count(std::size_t place, std::span<const Places> ranges,
                       std::span<std::uint32_t> shared) const {
  if (bits_) {
    for (const Places& range : ranges) {
      count_shared_bits(*bits_, place, range.begin,
                        shared.subspan(range.begin, std::min(range.end, place) - range.begin));
    }
    return;
  }
  std::ranges::fill(shared.first(place), 0);
  for (const Entry own : by_place_[place]) {
    // The list holds `place` itself, which ends the walk.
    for (const Entry* other = by_other_[own.at].data(); other->at < place; ++other) {
      shared[other->at] += std::min(own.weight, other->weight);
    }
  }
}

}  // namespace mgmoments::analysis
