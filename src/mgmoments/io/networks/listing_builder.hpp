#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/io/networks/listing.hpp"
#include "mgmoments/io/networks/node_index.hpp"
#include "mgmoments/io/networks/options.hpp"
#include "mgmoments/io/networks/time_window.hpp"

namespace mgmoments::io {

/// Every record of a file that has a time window. Its nodes are numbered apart, so that those
/// within the window keep their order.
class AllRecords {
 public:
  NodeIndex nodes;
  Arcs arcs;

  /// Records wait in a batch, while their nodes are fetched from memory.
  void add(std::string_view source, std::string_view target, double weight, bool directed,
           std::string_view time);

  /// All the arcs, settled.
  Arcs take() &&;

 private:
  struct Record {
    NodeIndex::Key source;
    NodeIndex::Key target;
    double weight = 0;
    bool directed = false;
    std::size_t time_hash = 0;
  };

  void add_batch();

  std::array<Record, 32> batch_;
  std::size_t held_ = 0;
};

/// What every reader fills a Listing through. It refuses a bad weight or time while the reader can
/// still name its line.
class ListingBuilder {
 public:
  /// `description` starts the line that says how the input was read.
  ListingBuilder(const ReadOptions& options, std::string description);

  /// Whether a time lies in the window, and true without one.
  bool admits(std::string_view time) { return !window_ || window_->admits(time); }

  /// Where to put a record too, whether admitted or not; null if nothing hangs on it.
  AllRecords* all_records() {
    const bool is_wanted = all_records_ && all_records_->arcs.pairs.heaviest() < two_edges_;
    return is_wanted ? &*all_records_ : nullptr;
  }

  void add(NodeId source, NodeId target, double weight, bool directed) {
    if (weight != 1 || options_.weight_unit) check_weight(weight);
    listing_.arcs.add(source, target, weight, directed);
  }

  /// A matrix entry, which under `--weight none` is one edge unless it is 0.
  void add_cell(NodeId row, NodeId column, double value, bool directed = true);

  Arcs& arcs() { return listing_.arcs; }
  void remark(std::string_view clause) { listing_.remark(clause); }

  Listing finish(std::vector<std::string> labels);

 private:
  void check_weight(double weight) const;

  const ReadOptions& options_;
  double two_edges_;  ///< the least weight that rounds to parallel edges
  Listing listing_;
  std::optional<TimeWindow> window_;
  std::optional<AllRecords> all_records_;
};

/// Throws InputError unless the text is a finite number, TRUE or FALSE.
double parse_weight(std::string_view text);

/// What a weight is worth under `--weight none`: 0 for 0 or FALSE, and 1 for anything else.
double parse_presence(std::string_view text);

/// Throws InputError unless it is a whole number from 0 to kMaxDegree.
Degree checked_degree(double degree);

}  // namespace mgmoments::io
