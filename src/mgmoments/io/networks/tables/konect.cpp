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

void KonectHeader::complete(std::size_t rows, NodeIndex& nodes, ListingBuilder& builder) const {
  if (!counts.empty() && parse_digits(counts[0]) != rows) {
    throw InputError(
        "the file declares {} lines of edges and has {}; if it was cut on purpose, remove that "
        "line of counts",
        counts[0], rows);
  }
  Listing& listing = builder.listing();
  for (std::size_t side = 0; side < 2 && counts.size() == 3; ++side) {
    const std::size_t count = parse_node_count(counts[1 + side]);
    for (const NodeId node : listing.ends[side]) {
      if (parse_digits(nodes.labels()[node]).value_or(0) - 1 < count) continue;
      throw InputError("the node {} is not among the {} declared, which count from 1",
                       shown(nodes.labels()[node]), count);
    }
    for (std::size_t node = 1; node <= count; ++node)
      builder.note_end(nodes(std::to_string(node)), side);
  }
  listing.declares_multigraph = weights == "positive" || weights.starts_with("multi");
  listing.declares_simple = !listing.declares_multigraph;
  listing.declares_undirected = shape == "sym";
  if (shape == "bip")
    listing.sides = {Sides::Basis::kDeclared, "its first line says bip", listing.ends};
}

}  // namespace mgmoments::io
