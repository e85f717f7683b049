#include "mgmoments/io/networks/tables/doubts.hpp"

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <cmath>
#include <numeric>
#include <set>
#include <vector>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/tables/header.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// The numbers of a column; none unless all of its values are numbers.
struct NumberColumn {
  std::vector<double> values;
  std::set<double> distinct;

  NumberColumn(std::span<const TableRow> rows, std::size_t column) {
    for (const TableRow& row : rows) {
      if (const auto value = parse_cell(row[column])) values.push_back(*value);
    }
    if (values.size() < rows.size()) values.clear();
    distinct.insert(values.begin(), values.end());
  }

  double least() const { return *distinct.begin(); }
  double most() const { return *distinct.rbegin(); }
  bool is_whole() const {
    return !values.empty() &&
           std::ranges::all_of(distinct, [](double value) { return value == std::floor(value); });
  }
  bool ascends() const { return distinct.size() > 1 && std::ranges::is_sorted(values); }
  bool meets(const NumberColumn& other) const {
    return std::ranges::any_of(distinct,
                               [&](double value) { return other.distinct.contains(value); });
  }
  std::size_t rows_equal_to(const NumberColumn& other) const {
    return std::inner_product(values.begin(), values.end(), other.values.begin(), std::size_t{0},
                              std::plus{}, std::equal_to{});
  }
};

/// How many of the rows repeat the two fields from `first` on of an earlier row.
std::size_t count_repeated_arcs(std::span<const TableRow> rows, std::size_t first) {
  std::set<std::pair<std::string_view, std::string_view>> arcs;
  for (const TableRow& row : rows) arcs.emplace(row[first], row[first + 1]);
  return rows.size() - arcs.size();
}

}  // namespace

bool could_be_degrees(const std::vector<double>& values) {
  const double sum = std::reduce(values.begin(), values.end());
  return std::fmod(sum, 2) == 0 && std::ranges::all_of(values, [sum](double value) {
           return value >= 0 && value == std::floor(value) && 2 * value <= sum;
         });
}

bool could_be_labelled_degrees(const TableReader& table) {
  std::span<const TableRow> rows = table.sample();
  const ColumnNames names = rows.front().fields;
  // pandas and R put a column without a heading first.
  const std::size_t first =
      names[0].empty() || (names.size() < table.width() && std::ranges::all_of(names, is_word)) ? 1
                                                                                                : 0;
  if (table.width() != first + 2 || !table.is_numeric(first + 1)) return false;
  if (first == 1 || table.is_heading(rows.front())) {
    if (find_ends(names) && !are_default_names(names.subspan(names[0].empty()))) return false;
    if (is_weight_name(names.back())) return true;
    rows = rows.subspan(1);
  }
  const NumberColumn nodes(rows, first);
  const NumberColumn degrees(rows, first + 1);
  if (degrees.values.size() < 2 ||
      table.distinct(first, table.sample().size() - rows.size()).size() < rows.size())
    return false;
  if (nodes.values.empty()) return !table.is_numeric(first);
  if (table.sample_is_whole() &&
      std::fmod(std::reduce(degrees.values.begin(), degrees.values.end()), 2) != 0)
    return false;
  const std::size_t repeats = rows.size() - degrees.distinct.size();
  if (table.title_rows() > 0 || nodes.rows_equal_to(degrees) > 0 ||
      (rows.size() >= 8 && repeats >= 2))
    return true;
  // A few nodes, numbered in turn, are plainly edges only as a path or as cycles.
  const auto strangers = std::ranges::count_if(
      degrees.distinct, [&](double value) { return !nodes.distinct.contains(value); });
  const bool is_serial = nodes.ascends() && nodes.least() <= 1 &&
                         nodes.most() - nodes.least() + 1 == static_cast<double>(rows.size());
  return is_serial && rows.size() >= 3 && degrees.least() > 0 && could_be_degrees(degrees.values) &&
         (repeats > 0 || strangers > 1);
}

bool could_be_incidence(const TableReader& table, bool is_bipartite) {
  const TableRow& head = table.sample().front();
  const auto ends = find_ends(head.fields);
  const std::size_t first = head[0].empty() ? 1 : 0;
  const bool has_header = first == 1 || table.is_heading(head);
  const auto rows = table.sample().subspan(has_header ? 1 : 0);
  if (table.width() > first + 3 || (ends && ends->certain)) return false;
  const NumberColumn a(rows, first);
  const NumberColumn b(rows, first + 1);
  if (!a.is_whole() || !b.is_whole()) return false;
  const bool has_zeros = NumberColumn(rows, first + 2).distinct.contains(0);
  if (is_bipartite && (first == 1 || !has_header) && table.comments().empty() &&
      (rows.size() <= 3 || (!a.ascends() && (rows.size() <= 12 || has_zeros))))
    return true;
  if (rows.size() < 3) return false;
  // As edges, the rows would join two nodes and loop, or list absent edges twice or in no order.
  const bool has_loops = a.rows_equal_to(b) > 0;
  if (std::max(a.most(), b.most()) <= 1 && has_loops) return true;
  const bool is_untidy = (!a.ascends() && !b.ascends()) || count_repeated_arcs(rows, first) > 0;
  return has_zeros && is_untidy && !is_weight_name(head.fields.back()) &&
         (has_loops || std::min(a.least(), b.least()) == 0);
}

bool could_be_time_first(std::span<const TableRow> rows, std::size_t first) {
  const NumberColumn a(rows, first);
  const NumberColumn b(rows, first + 1);
  const NumberColumn c(rows, first + 2);
  if (b.values.empty() || !c.is_whole()) return false;
  // Numbered nodes would be numbers in the first column too.
  if (a.values.empty()) return !parse_cell(rows.back()[first]);
  const bool towers = a.most() > 2 * std::max(b.most(), c.most());
  if (!a.is_whole() || (towers && (a.least() >= 1e8 || (a.ascends() && !a.meets(b))))) return true;
  // Few edges are loops.
  if (rows.size() >= 3 && 4 * a.rows_equal_to(b) > rows.size()) return true;
  if (rows.size() < 3 || 50 * b.rows_equal_to(c) > rows.size()) return false;
  if (a.ascends() && a.most() < std::min(b.least(), c.least())) return true;
  // Graph libraries write each pair once, from its lower node, which contacts do only by design.
  const auto is_below = [](const NumberColumn& low, const NumberColumn& high) {
    return std::ranges::equal(low.values, high.values, std::less{});
  };
  if (rows.size() >= 10 && is_below(a, b) && !is_below(b, c) && 2 * a.most() >= b.most() &&
      count_repeated_arcs(rows, first) == 0)
    return false;
  // The ends of edges have a like range, but for the few values that a short list misses.
  const double overlap = std::min(b.most(), c.most()) - std::max(b.least(), c.least());
  const double range = std::max(b.most(), c.most()) - std::min(b.least(), c.least());
  return overlap + 3 >= 0.6 * range && c.distinct.size() > 1 &&
         (a.ascends() || towers || rows.size() >= 10);
}

bool could_be_times(std::span<const TableRow> rows, std::size_t first) {
  const NumberColumn times(rows, first + 2);
  if (times.distinct.size() < 2) return false;
  // Seconds and years are far from 0, where counts start.
  if (times.least() > 1e9 ||
      (rows.size() >= 5 && times.least() >= 1000 && times.most() < 2 * times.least()))
    return true;
  if (!times.ascends() || rows.size() < 5 || times.distinct.size() < 3) return false;
  // A list sorted by weight starts above 0, and has a pair once, or once in each direction.
  return times.least() == 0 || count_repeated_arcs(rows, first) > 1 || times.distinct.size() >= 10;
}

bool lists_all_pairs(const TableReader& table, std::size_t source, std::size_t target) {
  std::set<std::pair<std::string_view, std::string_view>> arcs;
  std::set<std::pair<std::string_view, std::string_view>> pairs;
  for (const TableRow& row : table.sample()) {
    if (!arcs.emplace(row[source], row[target]).second) return false;
    if (row[source] != row[target]) pairs.emplace(std::minmax(row[source], row[target]));
  }
  std::set<std::string_view> nodes = table.distinct(source);
  const std::size_t cells = nodes.size() * table.distinct(target).size();
  if (nodes.size() < 2) return false;
  if (!table.sample_is_whole()) return 2 * arcs.size() > cells;
  nodes.merge(table.distinct(target));
  return nodes.size() > 3 &&
         (arcs.size() == cells || 2 * pairs.size() == nodes.size() * (nodes.size() - 1));
}

std::vector<std::string_view> items_of(std::string_view cell) {
  std::vector<std::string_view> items;
  boost::split(items, cell, boost::is_any_of(",;"));
  std::ranges::transform(items, items.begin(), trimmed);
  return items;
}

bool has_lists_in_cells(const TableReader& table) {
  const std::set<std::string_view> nodes = table.distinct(0);
  const auto is_node = [&](std::string_view label) { return nodes.contains(label); };
  return std::ranges::any_of(table.distinct(1), [&](std::string_view cell) {
    return cell.find_first_of(",;") != cell.npos && !is_node(cell) &&
           std::ranges::all_of(items_of(cell), is_node);
  });
}

bool could_be_numbered_header(const TableReader& table) {
  const std::span<const TableRow> rows = table.sample();
  std::size_t column = 0;
  const auto is_next = [&](const std::string& field) { return parse_digits(field) == column++; };
  if (!table.comments().empty() || rows.size() < 2 || !std::ranges::all_of(rows[0].fields, is_next))
    return false;
  if (!table.dialect().is_spaced() || !table.is_numeric(0) || !table.is_numeric(1)) return true;
  // Most lists among spaces start so. It must be the only repeat, or the only row with a node 0.
  const auto rest = rows.subspan(1);
  const auto repeats_it = [](const TableRow& row) { return row[0] == "0" && row[1] == "1"; };
  if (std::ranges::any_of(rest, repeats_it))
    return rest.size() > 2 && count_repeated_arcs(rows, 0) == 1;
  std::set<std::string_view> nodes = table.distinct(0, 1);
  nodes.merge(table.distinct(1, 1));
  return table.sample_is_whole() && !nodes.contains("0") &&
         (nodes.contains("1") ? 1 : 2) * rest.size() > nodes.size();
}

void require_joined_first_row(TableReader& table, const TableRow& first, std::size_t count,
                              const Listing& listing) {
  const auto is_name = [](const std::string& field) { return field.size() > 2 && is_word(field); };
  const auto has_digit = [&](std::size_t node) {
    return std::ranges::any_of(listing.labels[node], is_digit);
  };
  if (count < 2 || listing.labels.size() <= count || !std::ranges::all_of(first.fields, is_name) ||
      (has_digit(0) && has_digit(count))) {
    return;
  }
  const auto keeps_it_apart = [&](const PairSums& pair) {
    return pair.low >= count || (pair.high < count && pair.edges[0] + pair.edges[1] == 1);
  };
  if (listing.arcs.pairs.all_of(keeps_it_apart)) refuse_first_row(table, first, "a header");
}

void refuse_first_row(TableReader& table, const TableRow& first, std::string_view reading) {
  table.input().blame_line(first.line);
  throw InputError("the first row could be an edge or {}; choose with --header no or --header yes",
                   reading);
}

}  // namespace mgmoments::io
