#include "mgmoments/io/networks/node_index.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <functional>
#include <unordered_map>
#include <utility>

#include "mgmoments/core/error.hpp"

namespace mgmoments::io {

NodeId NodeIndex::add(std::string label) {
  require_node_count(labels_.size() + 1);
  require_utf8(label);
  labels_.push_back(std::move(label));
  return static_cast<NodeId>(labels_.size() - 1);
}

NodeId NodeIndex::add_number(std::size_t number) {
  if (number >= by_number_.size()) by_number_.resize(number + 1, kNone);
  return by_number_[number] = add(std::to_string(number));
}

std::size_t NodeIndex::home_of(std::uint64_t head, std::uint32_t tail) const {
  constexpr std::uint64_t kGolden = 0x9E3779B97F4A7C15;
  const std::uint64_t mixed = head * kGolden + tail;
  return (((mixed ^ (mixed >> 32)) * kGolden) >> 32) & (slots_.size() - 1);
}

void NodeIndex::prepare_text(std::string_view label, Key& key) const {
  // No UTF-8 text holds the byte 0xFF, which pads a short label and marks the hash of a long one.
  key.text = label;
  if (label.size() <= 12 && std::ranges::find(label, '\xFF') == label.end()) {
    std::array<char, 12> bytes{};
    bytes.fill('\xFF');
    std::ranges::copy(label, bytes.begin());
    std::memcpy(&key.head, bytes.data(), 8);
    std::memcpy(&key.tail, &bytes[8], 4);
    key.kind = Key::Kind::kShort;
  } else {
    key.head = std::hash<std::string_view>{}(label);
    key.tail = 0x01FF01FF;
    key.kind = Key::Kind::kLong;
  }
  __builtin_prefetch(&slots_[home_of(key.head, key.tail)]);
}

NodeId NodeIndex::find_text(const Key& key) {
  std::size_t at = home_of(key.head, key.tail);
  for (; slots_[at].node != kNone; at = (at + 1) & (slots_.size() - 1)) {
    const Slot& slot = slots_[at];
    if (slot.head == key.head && slot.tail == key.tail &&
        (key.kind == Key::Kind::kShort || labels_[slot.node] == key.text)) {
      return slot.node;
    }
  }
  const NodeId node = add(key.text);
  slots_[at] = {key.head, key.tail, node};
  if (2 * ++slots_used_ > slots_.size()) grow();
  return node;
}

void NodeIndex::grow() {
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
    if (slot.node == kNone) continue;
    std::size_t at = home_of(slot.head, slot.tail);
    while (slots_[at].node != kNone) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
}

void require_node_count(std::size_t count) {
  if (count > kMaxNodes) throw InputError("there are more nodes than the limit of {}", kMaxNodes);
}

std::size_t parse_node_count(std::string_view text) {
  const auto count = parse_number(text);
  if (count && *count > static_cast<double>(kMaxNodes)) {
    throw InputError("{} nodes are more than the limit of {}", shown(text), kMaxNodes);
  }
  const auto whole = parse_digits(text);
  if (!whole) throw InputError("{} is not a number of nodes", shown(text));
  return *whole;
}

std::vector<std::string> checked_labels(std::vector<std::string> labels, std::size_t rows,
                                        std::size_t columns, std::size_t first) {
  require_node_count(rows + columns);
  if (!labels.empty() && labels.size() != rows + columns) {
    throw InputError("{} labels were given for {} nodes", labels.size(), rows + columns);
  }
  std::array<NodeIndex, 2> sides;
  for (std::size_t node = 0; node < labels.size(); ++node) {
    const bool is_column = node >= rows;
    if (sides[is_column](labels[node]) + (is_column ? rows : 0) != node) {
      throw InputError("two nodes have the label {}", shown(labels[node]));
    }
  }
  for (std::size_t node = labels.size(); node < rows + columns; ++node) {
    labels.push_back(std::to_string(first + node - (node < rows ? 0 : rows)));
  }
  return labels;
}

std::optional<std::pair<NodeId, NodeId>> find_lookalikes(const std::vector<std::string>& labels) {
  const auto is_plain = [](const std::string& label) {
    return parse_digits(label) && (label.size() == 1 || label.front() != '0');
  };
  if (std::ranges::all_of(labels, is_plain)) return std::nullopt;
  NodeIndex looks;
  for (NodeId node = 0; node < labels.size(); ++node) {
    std::string look = labels[node];
    const auto number = is_plain(look) ? std::nullopt : parse_number(look);
    if (number && std::abs(*number) < 1e15) {
      look = fmt::format("{}", *number);
    } else if (std::ranges::none_of(look, is_digit) && !folded(look).empty()) {
      look = folded(look);
    }
    if (const NodeId first = looks(look); first != node) return std::pair(first, node);
  }
  return std::nullopt;
}

void name_nodes(Listing& listing, std::vector<std::string> names, const ReadOptions& options) {
  if (std::ranges::all_of(names, &std::string::empty)) return;
  const std::vector<std::string>& ids = listing.labels;
  names.resize(ids.size());
  std::string side(ids.size(), 'r');
  if (listing.sides && !options.one_mode &&
      options.asked_shape().value_or(Shape::kBipartite) == Shape::kBipartite) {
    for (const NodeId column : listing.sides->nodes[1]) side[column] = 'c';
  }
  std::unordered_map<std::string, std::size_t> uses;
  for (std::size_t node = 0; node < ids.size(); ++node) {
    if (names[node].empty()) names[node] = ids[node];
    ++uses[side[node] + names[node]];
  }
  if (2 * uses.size() <= ids.size()) return;
  for (std::size_t node = 0; node < ids.size(); ++node) {
    if (uses[side[node] + names[node]] == 1) continue;
    names[node] += " (" + ids[node] + ")";
    if (++uses[side[node] + names[node]] > 1) return;
  }
  listing.labels = std::move(names);
}

}  // namespace mgmoments::io
