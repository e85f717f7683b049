#include <algorithm>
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
};

Degree parse_degree(std::string_view text, const TableReader& table) {
  return checked_degree(parse_table_number(text, table, {}, "degree"));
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
  if (!named && width > 2) {
    throw InputError("none of the {} columns is headed 'degree'", width);
  }
  DegreeColumns columns{std::nullopt, named.value_or(width - 1), width};
  const auto find_name = [&](std::string_view words) -> std::optional<std::size_t> {
    const auto found = std::ranges::find_if(
        names, [&](const auto& name) { return is_one_of(folded(name), words); });
    if (found == names.end()) return std::nullopt;
    return found - names.begin();
  };
  columns.label = find_name("label name node vertex");
  if (!columns.label) columns.label = find_name("id nodeid");
  if (!columns.label && named &&
      find_name("count counts n nodes freq frequency p pk probability")) {
    throw InputError("this is a degree distribution; list the degree of each node, one a row");
  }
  if (!columns.label && width > 1) columns.label = columns.degree == 0 ? 1 : 0;
  if (columns.label == columns.degree) columns.label.reset();
  return columns;
}

}  // namespace

Listing read_degree_list(TableReader& table, const ReadOptions& options) {
  require_options_among(options, "header", "a degree sequence");
  std::vector<Degree> degrees;
  NodeIndex nodes;
  if (table.sample().size() == 1) {
    degrees = read_degree_row(table);
  } else {
    const DegreeColumns columns = find_degree_columns(table, options);
    while (table.next()) {
      const std::vector<std::string_view>& fields = table.fields();
      if (fields.size() > columns.width ||
          fields.size() <= std::max(columns.degree, columns.label.value_or(0))) {
        throw InputError("the row has {}, where other rows of this degree sequence have {}",
                         count_of(fields.size(), "field"), columns.width);
      }
      require_node_count(degrees.size() + 1);
      if (columns.label && fields[*columns.label].empty()) throw InputError("a label is missing");
      if (columns.label && nodes(fields[*columns.label]) != degrees.size()) {
        throw InputError("the node {} is listed twice", shown(fields[*columns.label]));
      }
      degrees.push_back(parse_degree(fields[columns.degree], table));
    }
  }
  if (nodes.size() > 0 && is_total_name(nodes.labels().back()) &&
      2 * degrees.back() == std::accumulate(degrees.begin(), degrees.end(), Degree{0})) {
    throw InputError("the last row is a total, not a node; remove it");
  }
  Listing listing =
      degree_listing(std::move(degrees), "degree sequence", std::move(nodes).take_labels());
  for (const std::string& remark : table.remarks()) listing.remark(remark);
  return listing;
}

}  // namespace mgmoments::io
