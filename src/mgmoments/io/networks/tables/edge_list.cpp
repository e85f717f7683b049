#include <algorithm>
#include <array>

#include "mgmoments/io/networks/listing_builder.hpp"
#include "mgmoments/io/networks/node_index.hpp"
#include "mgmoments/io/networks/tables/edge_rows.hpp"
#include "mgmoments/io/networks/tables/header.hpp"
#include "mgmoments/io/networks/tables/tables.hpp"
#include "mgmoments/io/networks/tables/values.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// Whether a first row such as "34 78" counts the nodes and the edges below it.
bool could_count_the_rest(const TableRow& first, const NodeIndex& nodes, std::size_t rows) {
  const auto node_count = parse_digits(first.fields.front());
  if (rows < 4 || !node_count || parse_digits(first.fields.back()) != rows - 1) return false;
  // Matrix Market without its first line starts "34 34 78".
  if (first.fields.size() == 3 && first.fields[0] != first.fields[1]) return false;
  return std::ranges::all_of(nodes.labels(), [&](const std::string& label) {
    return label == first.fields.back() ||
           parse_digits(label).value_or(*node_count + 1) <= node_count;
  });
}

/// Whether a first row such as "boss,employee" stands apart, where hardly any other edge does.
bool could_head_the_rest(const TableRow& first, const Listing& listing) {
  const auto is_name = [](const std::string& field) {
    return field.size() > 2 && std::ranges::none_of(field, is_digit);
  };
  const PairTally& pairs = listing.arcs.pairs;
  if (pairs.empty() || !std::ranges::all_of(first.fields, is_name)) return false;
  std::vector<double> degrees(listing.labels.size());
  std::size_t count = 0;
  pairs.for_each([&](const PairSums& pair) {
    const double weight = pair.edges[0] + pair.edges[1] + pair.arcs[0] + pair.arcs[1];
    degrees[pair.low] += weight;
    degrees[pair.high] += weight;
    ++count;
  });
  if (count < 4 || degrees[0] != 1 || degrees[1] != 1) return false;
  std::size_t apart = 0;
  bool is_first_apart = false;
  pairs.for_each([&](const PairSums& pair) {
    if (degrees[pair.low] != 1 || degrees[pair.high] != 1) return;
    ++apart;
    is_first_apart |= pair.low == 0;
  });
  return is_first_apart && 20 * (apart - 1) < count;
}

/// KONECT's first line names the kind of weights, and so whether a pair may have several edges.
bool konect_allows_parallel_edges(const TableReader& table) {
  FieldSplitter splitter;
  splitter.split(table.comments().front());
  const std::vector<std::string_view>& words = splitter.fields();
  return words.size() > 1 && (words[1] == "positive" || words[1].starts_with("multi"));
}

/// KONECT's second line gives the number of nodes, which are numbered from 1.
void add_isolated_konect_nodes(const TableReader& table, std::size_t rows, NodeIndex& nodes) {
  if (table.comments().size() < 2) return;
  FieldSplitter splitter;
  splitter.split(table.comments()[1]);
  const std::vector<std::string_view>& counts = splitter.fields();
  if (counts.size() != 3 || parse_digits(counts[0]) != rows || counts[1] != counts[2]) return;
  const std::size_t node_count = parse_node_count(counts[1]);
  const auto is_counted = [&](const std::string& label) {
    return parse_digits(label).value_or(0) - 1 < node_count;
  };
  if (!std::ranges::all_of(nodes.labels(), is_counted)) return;
  for (std::size_t node = 1; node <= node_count; ++node) nodes(std::to_string(node));
}

/// Of a list in which no source is ever a target, such as one of people and events. Stars and
/// matchings are like that by chance, so each side must have `least` nodes with several neighbours.
std::optional<Sides> unmixed_sides(std::vector<bool> is_source, const Arcs& arcs,
                                   std::size_t least) {
  std::vector<std::size_t> neighbours(is_source.size());
  std::array<std::size_t, 2> shared{};
  arcs.pairs.for_each([&](const PairSums& pair) {
    for (const NodeId node : {pair.low, pair.high}) {
      if (++neighbours[node] == 2) ++shared[is_source[node]];
    }
  });
  if (std::min(shared[0], shared[1]) < least) return std::nullopt;
  const auto sources = std::ranges::count(is_source, true);
  return Sides{Sides::Basis::kApparent,
               fmt::format("none of its {} sources is among its {} targets", sources,
                           std::ssize(is_source) - sources),
               std::move(is_source)};
}

}  // namespace

Listing read_edge_list(TableReader& table, const ReadOptions& options) {
  const bool is_konect = konect_kind(table).has_value();
  const EdgeColumns columns = find_edge_columns(table, options);
  const TableRow first_row = table.sample().front();
  const bool could_be_numbers = could_be_column_numbers(table);
  ListingBuilder builder(options, columns.description);
  if (table.title_rows() > 0)
    builder.remark(count_of(table.title_rows(), "title row") + " skipped");

  NodeIndex nodes;
  auto [rows, is_source] = add_edge_rows(table, columns, options, nodes, builder);
  if (const auto alike = find_lookalikes(nodes.labels())) {
    builder.remark(fmt::format("{} and {} are different nodes", shown(nodes.labels()[alike->first]),
                               shown(nodes.labels()[alike->second])));
  }

  const bool is_first_row_unsure = columns.header.empty() && !options.header && !is_konect &&
                                   !options.has_window() && !commented_header(table);
  const auto refuse_first_row = [&](std::string_view reading) {
    table.input().blame_line(first_row.line);
    throw InputError(
        "the first row could be an edge or {}; choose with --header no or --header yes", reading);
  };
  if (is_first_row_unsure && could_count_the_rest(first_row, nodes, rows)) {
    refuse_first_row("the numbers of nodes and edges");
  }
  if (is_first_row_unsure && could_be_numbers) refuse_first_row("the numbers of the columns");
  if (is_konect && !options.has_window()) add_isolated_konect_nodes(table, rows, nodes);
  Listing listing = builder.finish(std::move(nodes).take_labels());
  if (is_first_row_unsure && could_head_the_rest(first_row, listing)) refuse_first_row("a header");
  listing.declares_multigraph = is_konect && konect_allows_parallel_edges(table);
  listing.sides = columns.sides;
  if (!listing.sides && is_source && !is_konect) {
    listing.sides =
        unmixed_sides(std::move(*is_source), listing.arcs, columns.has_unlike_ends ? 1 : 5);
  }
  return listing;
}

}  // namespace mgmoments::io
