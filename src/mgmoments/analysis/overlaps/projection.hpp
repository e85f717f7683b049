#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "mgmoments/analysis/statistics/bit_rows.hpp"
#include "mgmoments/core/multigraph.hpp"

namespace mgmoments::analysis {

/// The places from `begin` to just below `end`.
struct Places {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
};

/// The rows, or the columns, of the graphs with some degrees, each given a place: class by class.
class SideLayout {
 public:
  SideLayout(const DegreeSequence& degrees, bool of_rows);

  std::size_t size() const { return nodes_.size(); }
  std::size_t class_count() const { return classes_.size(); }
  Places places_of_class(std::size_t a) const { return classes_[a]; }
  NodeId node_at(std::size_t place) const { return nodes_[place]; }

  /// About how many nanoseconds a Projection takes to count so many pairs.
  double cost(std::uint64_t pairs) const { return std::min(bits_cost(pairs), list_cost_); }

 private:
  friend class Projection;

  /// Infinite where there are weights.
  double bits_cost(std::uint64_t pairs) const;

  bool of_rows_;
  bool is_undirected_;
  bool is_simple_;
  std::vector<NodeId> nodes_;
  std::vector<Places> classes_;
  std::vector<std::uint32_t> place_of_;  ///< by node
  std::size_t first_other_;              ///< the other side's first node
  std::size_t others_;
  double list_cost_ = 0;  ///< which is the same for a few pairs as for all
};

/// What the nodes of one side of a graph share: at each node of the other side, the smaller of
/// their two weights.
class Projection {
 public:
  /// Takes the form that is quickest for counting so many pairs.
  Projection(const Multigraph& graph, const SideLayout& side, std::uint64_t pairs);

  std::size_t bytes() const;

  /// Sets shared[other] for each place that is below `place` and in one of the ascending `ranges`.
  /// `shared` has room for every place below, and others of them may change.
  void count(std::size_t place, std::span<const Places> ranges,
             std::span<std::uint32_t> shared) const;

 private:
  struct Entry {
    std::uint32_t at = 0;
    std::uint32_t weight = 0;
  };
  struct Lists {
    std::vector<std::size_t> first;
    std::vector<Entry> entries;

    /// for_each_entry(add) calls add(list, entry) for each, in the same order every time.
    template <typename ForEachEntry>
    void fill(std::size_t lists, ForEachEntry for_each_entry);
    std::span<const Entry> operator[](std::size_t list) const {
      return {entries.data() + first[list], entries.data() + first[list + 1]};
    }
  };

  std::optional<BitRows> bits_;
  Lists by_place_;
  Lists by_other_;  ///< each by ascending place
};

}  // namespace mgmoments::analysis
