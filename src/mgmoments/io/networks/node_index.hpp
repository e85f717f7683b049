#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/core/degrees.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {

/// Numbers labels in the order they first appear. Labels are text: 1, 01 and 1.0 are three nodes.
class NodeIndex {
 public:
  /// Throws InputError on a label that is not UTF-8, or past kMaxNodes.
  NodeId operator()(std::string_view label) {
    if (label.size() <= kMaxListedDigits && (label.size() == 1 || !label.starts_with('0'))) {
      if (const auto number = parse_digits(label)) {
        if (*number < by_number_.size() && by_number_[*number] != kNone) return by_number_[*number];
        return add_number(label, *number);
      }
    }
    return find_text(label);
  }

  std::size_t size() const { return labels_.size(); }
  const std::vector<std::string>& labels() const { return labels_; }
  std::vector<std::string> take_labels() && { return std::move(labels_); }

 private:
  static constexpr NodeId kNone = ~NodeId{0};
  static constexpr std::size_t kMaxListedDigits = 7;

  /// Holds a short label whole, so that finding it touches one cache line.
  struct Slot {
    std::uint64_t head = 0;
    std::uint32_t tail = 0;
    NodeId node = kNone;
  };

  NodeId add(std::string_view label);
  NodeId add_number(std::string_view label, std::size_t number);
  NodeId find_text(std::string_view label);
  std::size_t home_of(const Slot& slot) const;
  void grow();

  std::vector<std::string> labels_;
  std::vector<NodeId> by_number_;
  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::size_t slots_used_ = 0;
};

/// The count that a header declares. Throws InputError past kMaxNodes.
std::size_t parse_node_count(std::string_view text);

/// "1", "2", ...: the labels of nodes that a file numbers from 1.
std::vector<std::string> labels_from_one(std::size_t node_count);

/// Throws InputError if two nodes share a label.
void require_distinct_labels(const std::vector<std::string>& labels);

/// The names, with a node's id in place of an empty one and after one that is shared. If most
/// names are shared they are not names at all, and the ids serve.
std::vector<std::string> name_nodes(std::vector<std::string> names, std::vector<std::string> ids);

}  // namespace mgmoments::io
