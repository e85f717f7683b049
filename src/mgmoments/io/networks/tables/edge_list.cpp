#include <algorithm>
#include <cstdint>

#include "mgmoments/io/networks/builder.hpp"
#include "mgmoments/io/networks/node_index.hpp"
#include "mgmoments/io/networks/tables/dictionary.hpp"
#include "mgmoments/io/networks/tables/edge_columns.hpp"
#include "mgmoments/io/networks/tables/header.hpp"
#include "mgmoments/io/networks/tables/tables.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// Notices a list in which no source is ever a target, such as one of people and events.
class SideWatch {
 public:
  void add(NodeId source, NodeId target) {
    if (mixed_) return;
    sides_.resize(std::max<std::size_t>({sides_.size(), source + 1, target + 1}));
    mixed_ = (sides_[source] |= 1) == 3 || (sides_[target] |= 2) == 3;
  }

  /// Stars, matchings and other forests fall into sides by chance; many cycles do not.
  void check(const Multigraph& graph) const {
    const auto sources = static_cast<std::size_t>(std::ranges::count(sides_, 1));
    const std::size_t targets = sides_.size() - sources;
    if (mixed_ || std::min(sources, targets) < 5 || graph.edges().size() <= sides_.size()) return;
    refuse_bipartite(
        fmt::format("none of its {} sources is among its {} targets", sources, targets),
        "if all nodes are of one kind, pass --one-mode yes");
  }

 private:
  std::vector<std::uint8_t> sides_;
  bool mixed_ = false;
};

/// Whether a first row such as "34 78" counts the nodes and the edges below it.
bool could_count_the_rest(const TableRow& first, const NodeIndex& nodes, std::size_t rows) {
  const auto node_count = parse_digits(first.fields.front());
  if (rows < 6 || !node_count || parse_digits(first.fields.back()) != rows - 1) return false;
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
  if (edges.size() < 7 || !std::ranges::all_of(first.fields, is_name)) return false;
  const auto stands_apart = [&degrees = network.degrees.degrees()](const Edge& edge) {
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

[[noreturn]] void refuse_edge_row(std::size_t width, const EdgeColumns& columns) {
  throw InputError(
      "the row has {} where {} are expected; quote labels that hold spaces or delimiters, name the "
      "columns with --columns, or, for one group of nodes a row, pass --format simplices",
      count_of(width, "field"),
      width < columns.least_width ? columns.least_width : columns.most_width);
}

}  // namespace

Network read_edge_list(TableReader& table, const ReadOptions& options) {
  const bool is_konect = konect_kind(table).has_value();
  if (konect_kind(table) == "bip") refuse_bipartite("its first line says bip");
  const EdgeColumns columns = find_edge_columns(table, options);
  const TableRow first_row = table.sample().front();
  NetworkBuilder builder(options, columns.description);
  if (table.title_rows() > 0)
    builder.remark(count_of(table.title_rows(), "title row") + " skipped");

  NodeIndex nodes;
  SideWatch sides;
  std::size_t rows = 0;
  for (; table.next(); ++rows) {
    const std::vector<std::string_view>& fields = table.fields();
    if (std::ranges::equal(fields, columns.header)) continue;
    if (table.written_width() < columns.least_width || fields.size() > columns.most_width) {
      refuse_edge_row(fields.size(), columns);
    }
    const auto field = [&](std::size_t at) { return at < fields.size() ? fields[at] : ""; };
    if (field(columns.source).empty() || field(columns.target).empty()) {
      throw InputError("the {} is missing", field(columns.source).empty() ? "source" : "target");
    }
    std::optional<std::string_view> time;
    std::optional<std::string_view> weight;
    if (columns.dictionary) {
      time = dictionary_value(field(*columns.dictionary), columns.time_key);
      weight = dictionary_value(field(*columns.dictionary), columns.weight_key);
    }
    if (columns.time) time = field(*columns.time);
    if (columns.weight) weight = field(*columns.weight);
    if (!builder.admits(time.value_or(""))) continue;

    const NodeId source = nodes(fields[columns.source]);
    const NodeId target = nodes(fields[columns.target]);
    const bool directed =
        columns.direction ? folded(field(*columns.direction)) == "directed" : columns.directed;
    builder.add(source, target, weight ? parse_table_number(*weight, table, options) : 1, directed);
    if (time) builder.note_time(source, target, *time);
    sides.add(source, target);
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
  if (is_konect && !options.has_window()) add_isolated_konect_nodes(table, rows, nodes);
  Network network = builder.finish(std::move(nodes).take_labels());
  if (is_first_row_unsure && could_head_the_rest(first_row, network)) refuse_first_row("a header");
  if (!options.one_mode && !is_konect) sides.check(*network.graph);
  return network;
}

}  // namespace mgmoments::io
