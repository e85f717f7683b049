#include <algorithm>
#include <array>

#include "mgmoments/io/networks/builder.hpp"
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
bool could_head_the_rest(const TableRow& first, const Network& network) {
  const std::vector<Edge>& edges = network.graph->edges();
  const auto is_name = [](const std::string& field) {
    return field.size() > 2 && std::ranges::none_of(field, is_digit);
  };
  if (edges.size() < 4 || !std::ranges::all_of(first.fields, is_name)) return false;
  const auto stands_apart = [&degrees = network.space.degrees()](const Edge& edge) {
    return degrees[edge.source] == 1 && degrees[edge.target] == 1;
  };
  const auto others = std::ranges::count_if(edges, stands_apart) - 1;
  return edges[0].source == 0 && stands_apart(edges[0]) && 20 * others < std::ssize(edges);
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

/// Refuses a list in which no source is ever a target, such as one of people and events. Stars and
/// matchings are like that by chance, so each side must have `least` nodes with several neighbours.
void require_mixed_sides(const std::vector<bool>& is_source, const Multigraph& graph,
                         std::size_t least) {
  std::vector<std::size_t> neighbours(is_source.size());
  std::array<std::size_t, 2> shared{};
  for (const Edge& edge : graph.edges()) {
    for (const NodeId node : {edge.source, edge.target}) {
      if (++neighbours[node] == 2) ++shared[is_source[node]];
    }
  }
  if (std::min(shared[0], shared[1]) < least) return;
  const auto sources = std::ranges::count(is_source, true);
  refuse_bipartite(fmt::format("none of its {} sources is among its {} targets", sources,
                               std::ssize(is_source) - sources),
                   kOneModeRemedy);
}

}  // namespace

Network read_edge_list(TableReader& table, const ReadOptions& options) {
  const bool is_konect = konect_kind(table).has_value();
  if (konect_kind(table) == "bip") refuse_bipartite("its first line says bip");
  const EdgeColumns columns = find_edge_columns(table, options);
  const TableRow first_row = table.sample().front();
  const bool could_be_numbers = could_be_column_numbers(table);
  NetworkBuilder builder(options, columns.description);
  if (table.title_rows() > 0)
    builder.remark(count_of(table.title_rows(), "title row") + " skipped");

  NodeIndex nodes;
  const auto [rows, sides] = add_edge_rows(table, columns, options, nodes, builder);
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
  Network network = builder.finish(std::move(nodes).take_labels());
  if (is_first_row_unsure && could_head_the_rest(first_row, network)) refuse_first_row("a header");
  if (sides && !options.one_mode && !is_konect) {
    require_mixed_sides(*sides, *network.graph, columns.has_unlike_ends ? 1 : 5);
  }
  return network;
}

}  // namespace mgmoments::io
