#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/io/networks/listing.hpp"
#include "mgmoments/io/networks/options.hpp"

namespace mgmoments::io {

/// What an input says of an edge's direction. A mutual one is an arc each way.
enum class Direction { kUnsaid, kOneWay, kMutual };

/// As GraphML, GEXF and Gephi call them, or whether it is directed, as a truth value, 1 or 0.
/// Throws InputError on any other text.
Direction parse_direction(std::string_view text);

/// When a record happened.
struct Moment {
  std::size_t hash = 0;      ///< of its time, if it has one
  Period* period = nullptr;  ///< the window that holds it
  bool is_outside = false;   ///< of the windows, so that only the choice of a model sees it
};

/// What every reader fills a Listing through. It refuses a bad weight or time while the reader can
/// still name its line.
class ListingBuilder {
 public:
  /// `description` starts the line that says how the input was read.
  ListingBuilder(const ReadOptions& options, Listing::Form form, std::string description);

  Moment moment(std::string_view time);
  Moment moment(const Instant& time);

  /// What the text of a weight is worth under the options.
  double weight(std::string_view text, const Moment& when = {}) const;

  void add(NodeId source, NodeId target, double weight, Direction direction,
           const Moment& when = {}) {
    if (!when.is_outside && (weight != 1 || options_.weight_unit)) check_weight(weight);
    weight = std::abs(weight);  // outside the windows, where nothing else is asked of it
    if (needs_all_ends || !has_mixed_ends_) {
      note_end(source, 0);
      note_end(target, 1);
    }
    listing_.arcs.add(source, target, weight, direction != Direction::kUnsaid);
    if (when.hash != 0) add_timed(source, target, weight, direction, when);
    if (direction == Direction::kMutual && source != target) {
      add(target, source, weight, Direction::kOneWay, when);
    }
  }

  /// A matrix entry, which under `--weight none` is one edge unless it is 0.
  void add_cell(std::size_t row, std::size_t column, double value,
                Direction direction = Direction::kOneWay);

  /// Makes a node a source, 0, or a target, 1, though it may have no edge.
  void note_end(NodeId node, std::size_t side) {
    const std::size_t end = 2 * std::size_t{node} + side;
    if (end >= is_noted_.size()) is_noted_.resize(2 * end + 2);
    if (is_noted_[end]) return;
    is_noted_[end] = true;
    has_mixed_ends_ = has_mixed_ends_ || is_noted_[end ^ 1];
    listing_.ends[side].push_back(node);
  }

  /// Puts a node in a window, though it may have no edge there.
  void note_presence(NodeId node, NodeId side, const Moment& when);

  /// Or else they are noted only until a source is a target, which saves a fifth of the time.
  bool needs_all_ends = true;

  Listing& listing() { return listing_; }
  /// `remarks` are clauses, each after "; ".
  Listing finish(std::vector<std::string> labels, std::string_view remarks = {});

 private:
  void check_weight(double weight) const;
  void add_timed(NodeId source, NodeId target, double weight, Direction direction,
                 const Moment& when);

  const ReadOptions& options_;
  Listing listing_;
  std::vector<bool> is_noted_;  ///< by end
  bool has_mixed_ends_ = false;
  std::vector<const Period*> last_periods_;  ///< by end
};

/// What a weight is worth under `--weight none`: 0 for 0 or FALSE, and 1 for anything else.
double parse_presence(std::string_view text);

/// Throws InputError unless it is a whole number from 0 to kMaxDegree.
Degree checked_degree(double degree);

}  // namespace mgmoments::io
