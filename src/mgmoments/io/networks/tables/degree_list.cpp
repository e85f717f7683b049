#include <algorithm>
#include <iterator>
#include <numeric>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/listing_builder.hpp"
#include "mgmoments/io/networks/node_index.hpp"
#include "mgmoments/io/networks/tables/header.hpp"
#include "mgmoments/io/networks/tables/tables.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

struct DegreeColumns {
  std::optional<std::size_t> label;
  std::size_t degree = 0;
  std::size_t width = 1;
  std::optional<std::size_t> in_degree = {};  ///< which makes `degree` the out-degree
  std::optional<std::size_t> side = {};
};

Degree parse_degree(std::string_view text, const TableReader& table) {
  if (const auto degree = parse_table_number(text, table, {})) return checked_degree(*degree);
  if (is_missing(text)) throw InputError("a degree is missing");
  throw InputError("the degree {} is not a finite number", shown(text));
}

std::vector<Degree> read_degree_row(TableReader& table) {
  table.next();
  std::vector<std::string_view> fields = table.fields();
  if (fields.front().starts_with('[') && fields.back().ends_with(']')) {
    fields.front().remove_prefix(1);
    fields.back().remove_suffix(1);
  }
  std::vector<Degree> degrees;
  degrees.reserve(fields.size());
  for (const std::string_view field : fields)
    degrees.push_back(parse_degree(trimmed(field), table));
  table.input().blame_line(0);
  return degrees;
}

DegreeColumns find_degree_columns(TableReader& table, const ReadOptions& options) {
  const TableRow& first = table.sample().front();
  std::vector<std::string> names;
  if (options.header.value_or(table.is_heading(first) || heads_row_names(table) ||
                              (first.fields.size() < table.width() && is_word(first.fields[0])))) {
    names = first.fields;
    if (names.size() + 1 == table.width()) names.insert(names.begin(), "");
    table.next();
  } else if (auto commented = commented_header(table)) {
    names = std::move(*commented);
  }
  const std::size_t width = std::max(table.width(), names.size());
  const auto named = find_degree_column(names);
  const bool is_indexed = width == 3 && !names.empty() && names[0].empty();  // by pandas or R
  if (!named && width > 2 && !is_indexed) {
    throw InputError("none of the {} columns is headed 'degree'", width);
  }
  DegreeColumns columns{std::nullopt, named.value_or(width - 1), width};
  const auto out_degree = find_named(names, "outdegree outdegrees");
  columns.in_degree = find_named(names, "indegree indegrees");
  // Beside a degree, one of the two is only a fact about the node.
  if (out_degree && columns.in_degree) {
    columns.degree = *out_degree;
  } else if (const auto plain = find_named(names, "degree degrees deg"); plain || !named) {
    columns.degree = plain.value_or(columns.degree);
    columns.in_degree.reset();
    columns.side = find_named(names, "side");
  } else {
    throw InputError("a directed graph needs both the columns out_degree and in_degree");
  }
  columns.label = find_named(names, "label name node vertex");
  if (!columns.label) columns.label = find_named(names, "id nodeid");
  if (!named && is_indexed) columns.label = 1;
  if (!columns.label && named &&
      find_named(names, "count counts n nodes freq frequency p pk probability")) {
    throw InputError("this is a degree distribution; list the degree of each node, one a row");
  }
  for (std::size_t column = 0; column < width && !columns.label; ++column) {
    const bool is_degree = column < names.size() && folded(names[column]).ends_with("degree");
    if (column != columns.degree && column != columns.in_degree && column != columns.side &&
        !is_degree)
      columns.label = column;
  }
  if (columns.label == columns.degree) columns.label.reset();
  return columns;
}

std::size_t parse_side(std::string_view text) {
  if (is_one_of(folded(text), "row rows")) return 0;
  if (is_one_of(folded(text), "column columns col")) return 1;
  throw InputError("the side {} is neither row nor column", shown(text));
}

}  // namespace

Listing read_degree_list(TableReader& table, const ReadOptions& options) {
  require_options_among(options, "header", "a degree sequence");
  if (table.sample().size() == 1) {
    const std::vector<Degree> row = read_degree_row(table);
    return margin_listing(Shape::kUndirected, row, row, "degree sequence");
  }
  const DegreeColumns columns = find_degree_columns(table, options);
  const std::size_t last = std::max({columns.degree, columns.label.value_or(0),
                                     columns.in_degree.value_or(0), columns.side.value_or(0)});
  std::array<std::vector<Degree>, 2> degrees;  // of the rows and the columns
  std::array<NodeIndex, 2> nodes;
  while (table.next()) {
    const std::vector<std::string_view>& fields = table.fields();
    if (fields.size() > columns.width || fields.size() <= last) {
      throw InputError(
          "the row has {}, where other rows of this degree sequence have {}; for a node and its "
          "neighbours a row, pass --format adjacency",
          count_of(fields.size(), "field"), columns.width);
    }
    const std::size_t side = columns.side ? parse_side(fields[*columns.side]) : 0;
    require_node_count(degrees[side].size() + 1);
    if (columns.label && fields[*columns.label].empty()) throw InputError("a label is missing");
    if (columns.label && nodes[side](fields[*columns.label]) != degrees[side].size()) {
      throw InputError("the node {} is listed twice", shown(fields[*columns.label]));
    }
    degrees[side].push_back(parse_degree(fields[columns.degree], table));
    if (columns.in_degree) degrees[1].push_back(parse_degree(fields[*columns.in_degree], table));
  }
  std::vector<std::string> labels;
  for (const std::size_t side : {0U, 1U}) {
    if (nodes[side].size() > 0 && is_total_name(nodes[side].labels().back()) &&
        2 * degrees[side].back() == std::reduce(degrees[side].begin(), degrees[side].end())) {
      throw InputError("the last row is a total, not a node; remove it");
    }
    std::ranges::move(std::move(nodes[side]).take_labels(), std::back_inserter(labels));
  }
  const Shape shape = columns.side        ? Shape::kBipartite
                      : columns.in_degree ? Shape::kDirected
                                          : Shape::kUndirected;
  Listing listing = margin_listing(shape, degrees[0], degrees[shape == Shape::kUndirected ? 0 : 1],
                                   "degree sequence", std::move(labels));
  listing.provenance.reading += table.remarks();
  return listing;
}

}  // namespace mgmoments::io
