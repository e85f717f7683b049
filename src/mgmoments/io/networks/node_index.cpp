#include "mgmoments/io/networks/node_index.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

#include "mgmoments/core/error.hpp"

namespace mgmoments::io {

NodeId NodeIndex::add(std::string_view label) {
  if (labels_.size() == kMaxNodes) {
    throw InputError("there are more nodes than the limit of {}", kMaxNodes);
  }
  require_utf8(label);
  labels_.emplace_back(label);
  return static_cast<NodeId>(labels_.size() - 1);
}

NodeId NodeIndex::add_number(std::string_view label, std::size_t number) {
  if (number >= by_number_.size()) by_number_.resize(number + 1, kNone);
  return by_number_[number] = add(label);
}

std::size_t NodeIndex::home_of(const Slot& slot) const {
  constexpr std::uint64_t kGolden = 0x9E3779B97F4A7C15;
  const std::uint64_t mixed = slot.head * kGolden + slot.tail;
  return (((mixed ^ (mixed >> 32)) * kGolden) >> 32) & (slots_.size() - 1);
}

NodeId NodeIndex::find_text(std::string_view label) {
  // No UTF-8 text holds the byte 0xFF, which pads a short label and marks the hash of a long one.
  Slot wanted{~std::uint64_t{0}, ~std::uint32_t{0}};
  const bool is_short = label.size() <= 12 && label.find('\xFF') == std::string_view::npos;
  if (!is_short) {
    wanted.head = std::hash<std::string_view>{}(label);
    wanted.tail = 0x00FF00FF;
  } else if (!label.empty()) {
    std::memcpy(&wanted.head, label.data(), std::min<std::size_t>(label.size(), 8));
    if (label.size() > 8) std::memcpy(&wanted.tail, label.data() + 8, label.size() - 8);
  }
  std::size_t at = home_of(wanted);
  for (; slots_[at].node != kNone; at = (at + 1) & (slots_.size() - 1)) {
    const Slot& slot = slots_[at];
    if (slot.head == wanted.head && slot.tail == wanted.tail &&
        (is_short || labels_[slot.node] == label)) {
      return slot.node;
    }
  }
  wanted.node = add(label);
  slots_[at] = wanted;
  if (2 * ++slots_used_ > slots_.size()) grow();
  return wanted.node;
}

void NodeIndex::grow() {
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
    if (slot.node == kNone) continue;
    std::size_t at = home_of(slot);
    while (slots_[at].node != kNone) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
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

std::vector<std::string> labels_from_one(std::size_t node_count) {
  std::vector<std::string> labels(node_count);
  for (std::size_t node = 0; node < node_count; ++node) labels[node] = std::to_string(node + 1);
  return labels;
}

void require_distinct_labels(const std::vector<std::string>& labels) {
  NodeIndex index;
  for (std::size_t node = 0; node < labels.size(); ++node) {
    if (index(labels[node]) != node) {
      throw InputError("two nodes have the label {}", shown(labels[node]));
    }
  }
}

std::vector<std::string> name_nodes(std::vector<std::string> names, std::vector<std::string> ids) {
  if (std::ranges::all_of(names, &std::string::empty)) return ids;
  names.resize(ids.size());
  NodeIndex index;
  std::vector<std::size_t> uses(ids.size());
  for (std::size_t node = 0; node < ids.size(); ++node) {
    if (names[node].empty()) names[node] = ids[node];
    ++uses[index(names[node])];
  }
  if (index.size() == ids.size()) return names;
  if (2 * index.size() <= ids.size()) return ids;
  for (std::size_t node = 0; node < ids.size(); ++node) {
    if (uses[index(names[node])] > 1) names[node] += " (" + ids[node] + ")";
  }
  require_distinct_labels(names);
  return names;
}

}  // namespace mgmoments::io
