#include "mgmoments/io/networks/tables/konect.hpp"

#include <algorithm>

namespace mgmoments::io {

std::optional<KonectHeader> konect_header(const TableReader& table) {
  FieldSplitter splitter;
  const std::vector<std::string_view>& words = splitter.fields();
  if (!table.comments().empty()) splitter.split(table.comments().front());
  if (words.empty() || words.size() > 3 || !is_one_of(words[0], "sym asym bip"))
    return std::nullopt;
  KonectHeader header{
      std::string(words[0]), std::string(words.size() > 1 ? words[1] : "unweighted"), {}};
  if (header.has_counts() &&
      !is_one_of(header.weights, "unweighted positive posweighted multiposweighted")) {
    throw InputError("KONECT's kind {} is not read; list the edges that exist at one time",
                     shown(header.weights));
  }
  splitter.split(table.comments().size() > 1 ? std::string_view(table.comments()[1]) : "");
  if (std::ranges::none_of(words, is_word)) header.counts.assign(words.begin(), words.end());
  return header;
}

void KonectHeader::complete(std::size_t rows, NodeIndex& nodes, bool has_window) const {
  if (!counts.empty() && parse_digits(counts[0]) != rows) {
    throw InputError(
        "the file declares {} lines of edges and has {}; if it was cut on purpose, remove that "
        "line of counts",
        counts[0], rows);
  }
  if (counts.size() != 3 || shape == "bip" || has_window) return;
  const std::size_t node_count = std::max(parse_node_count(counts[1]), parse_node_count(counts[2]));
  for (const std::string& label : nodes.labels()) {
    if (parse_digits(label).value_or(0) - 1 < node_count) continue;
    throw InputError("the node {} is not among the {} declared, which count from 1", shown(label),
                     node_count);
  }
  for (std::size_t node = 1; node <= node_count; ++node) nodes(std::to_string(node));
}

}  // namespace mgmoments::io
