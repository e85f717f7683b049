#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mgmoments/io/networks/listing.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {

/// Numbers labels in the order they first appear. Labels are text: 1, 01 and 1.0 are three nodes.
class NodeIndex {
 public:
  /// A label, ready to be found. Preparing several before finding any hides the cache misses.
  struct Key {
    enum class Kind { kNumber, kShort, kLong };

    Kind kind = Kind::kNumber;
    std::uint64_t head = 0;  ///< the number, a short label's first bytes or a long one's hash
    std::uint32_t tail = 0;
    std::string text;  ///< unless it is a number
  };

  void prepare(std::string_view label, Key& key) const {
    if (label.size() <= kMaxListedDigits && (label.size() == 1 || !label.starts_with('0'))) {
      if (const auto number = parse_digits(label)) {
        key.kind = Key::Kind::kNumber;
        key.head = *number;
        if (*number < by_number_.size()) __builtin_prefetch(&by_number_[*number]);
        return;
      }
    }
    prepare_text(label, key);
  }

  /// Throws InputError on a label that is not UTF-8, or past kMaxNodes.
  NodeId find(const Key& key) {
    if (key.kind != Key::Kind::kNumber) return find_text(key);
    if (key.head < by_number_.size() && by_number_[key.head] != kNone) return by_number_[key.head];
    return add_number(key.head);
  }

  NodeId operator()(std::string_view label) {
    prepare(label, last_key_);
    return find(last_key_);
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

  void prepare_text(std::string_view label, Key& key) const;
  NodeId add(std::string label);
  NodeId add_number(std::size_t number);
  NodeId find_text(const Key& key);
  std::size_t home_of(std::uint64_t head, std::uint32_t tail) const;
  void grow();

  Key last_key_;
  std::vector<std::string> labels_;
  std::vector<NodeId> by_number_;
  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::size_t slots_used_ = 0;
};

/// Throws InputError past kMaxNodes.
void require_node_count(std::size_t count);

/// The count that a header declares. Throws InputError past kMaxNodes.
std::size_t parse_node_count(std::string_view text);

/// The labels of the rows, and then of any columns that are other nodes. Without labels, each side
/// counts from `first`. Throws InputError on another number of labels, or if one side repeats one.
std::vector<std::string> checked_labels(std::vector<std::string> labels, std::size_t rows,
                                        std::size_t columns = 0, std::size_t first = 0);

/// Two labels that may be meant as one node, such as Ann and ann, or 7 and 7.0.
std::optional<std::pair<NodeId, NodeId>> find_lookalikes(const std::vector<std::string>& labels);

/// Gives the nodes their `names` in place of their ids, which stay where a name is empty, and
/// follow one that is shared within a side. If most names are shared they are not names at all.
void name_nodes(Listing& listing, std::vector<std::string> names, const ReadOptions& options);

}  // namespace mgmoments::io
