#include "mgmoments/io/networks/tables/values.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <numeric>
#include <set>
#include <unordered_set>
#include <vector>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/tables/header.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// The numbers of a column; none unless all of its values are numbers.
struct NumberColumn {
  std::vector<double> values;
  std::vector<double> sorted;
  std::vector<double> distinct;

  NumberColumn(std::span<const TableRow> rows, std::size_t column) {
    for (const TableRow& row : rows) {
      const auto value = column < row.fields.size() ? parse_cell(row.fields[column]) : std::nullopt;
      if (!value) {
        values.clear();
        return;
      }
      values.push_back(*value);
    }
    sorted = values;
    std::ranges::sort(sorted);
    std::ranges::unique_copy(sorted, std::back_inserter(distinct));
  }

  bool is_whole() const {
    return std::ranges::all_of(distinct, [](double value) { return value == std::floor(value); });
  }
  bool ascends() const { return distinct.size() > 1 && values == sorted; }

  std::size_t values_shared_with(const NumberColumn& other) const {
    std::vector<double> shared;
    std::ranges::set_intersection(distinct, other.distinct, std::back_inserter(shared));
    return shared.size();
  }

  /// Whether the two have about the same range, to within the few values that a short list misses.
  bool spans_like(const NumberColumn& other, double missed) const {
    const auto [low, inner_low] = std::minmax(distinct.front(), other.distinct.front());
    const auto [inner_high, high] = std::minmax(distinct.back(), other.distinct.back());
    return inner_high - inner_low + missed >= 0.6 * (high - low);
  }

  /// Whether the two have about the same range and variety, as the two ends of edges do.
  bool is_like(const NumberColumn& other) const {
    return spans_like(other, 0) && distinct.size() <= 2 * other.distinct.size() &&
           other.distinct.size() <= 2 * distinct.size();
  }

  std::size_t rows_equal_to(const NumberColumn& other) const {
    std::size_t count = 0;
    for (std::size_t row = 0; row < values.size(); ++row) count += values[row] == other.values[row];
    return count;
  }

  /// The same, on average, if the columns were independent.
  double rows_equal_by_chance(const NumberColumn& other) const {
    std::size_t matches = 0;
    for (const double value : values)
      matches += std::ranges::equal_range(other.sorted, value).size();
    return static_cast<double>(matches) / static_cast<double>(values.size());
  }
};

/// How many of the rows repeat the two fields from `first` on of an earlier row.
std::size_t count_repeated_arcs(std::span<const TableRow> rows, std::size_t first) {
  std::set<std::pair<std::string_view, std::string_view>> arcs;
  for (const TableRow& row : rows) {
    if (row.fields.size() > first + 1) arcs.emplace(row.fields[first], row.fields[first + 1]);
  }
  return rows.size() - arcs.size();
}

/// Whether the rows are written as a sorted list of weighted edges is: all in both directions, or
/// each pair once and the same way round, but for one row, such as a loop or the edge that closes
/// a ring.
bool is_orderly_list(const NumberColumn& u, const NumberColumn& v, const NumberColumn& w) {
  std::array<std::set<std::pair<double, double>>, 2> pairs;
  std::array<std::multiset<std::array<double, 3>>, 2> edges;
  for (std::size_t row = 0; row < u.values.size(); ++row) {
    const auto [low, high] = std::minmax(u.values[row], v.values[row]);
    if (low == high) continue;
    const std::size_t way = u.values[row] == low ? 0 : 1;
    pairs[way].emplace(low, high);
    edges[way].insert({low, high, w.values[row]});
  }
  return (!edges[0].empty() && edges[0] == edges[1]) ||
         std::max(pairs[0].size(), pairs[1].size()) + 1 >= u.values.size();
}

}  // namespace

bool has_distinct_starts(std::span<const TableRow> rows, std::size_t first) {
  std::unordered_set<std::string_view> seen;
  return std::ranges::all_of(
      rows, [&](const TableRow& row) { return seen.insert(row.fields[first]).second; });
}

bool could_be_degrees(std::span<const std::string> values) {
  double sum = 0;
  double largest = 0;
  for (const std::string& text : values) {
    const double value = parse_cell(text).value_or(-1);
    if (value < 0 || value != std::floor(value)) return false;
    sum += value;
    largest = std::max(largest, value);
  }
  return std::fmod(sum, 2) == 0 && 2 * largest <= sum;
}

bool could_be_labelled_degrees(const TableReader& table) {
  std::span<const TableRow> rows = table.sample();
  const ColumnNames names = rows.front().fields;
  // pandas puts its index before the columns 0 and 1.
  const std::size_t first = names.front().empty() && are_default_names(names.subspan(1)) ? 1 : 0;
  if (table.width() != first + 2 || !table.is_numeric(first + 1)) return false;
  if (first == 1) {
    rows = rows.subspan(1);
  } else if (table.is_heading(rows.front())) {
    if (find_ends(names)) return false;
    if (is_weight_name(names.back())) return true;
    rows = rows.subspan(1);
  }
  const NumberColumn degrees(rows, first + 1);
  if (degrees.values.size() < 2) return false;
  if (!table.is_numeric(first)) return has_distinct_starts(rows, first);

  // Nodes listed once each, beside numbers that make neither a path, a cycle nor a tree.
  const NumberColumn nodes(rows, first);
  if (rows.size() < 8 || nodes.distinct.size() < rows.size()) return false;
  const double sum = std::accumulate(degrees.values.begin(), degrees.values.end(), 0.0);
  if (table.sample_is_whole() && std::fmod(sum, 2) != 0) return false;
  const bool are_counted =
      nodes.ascends() && nodes.values.front() <= 1 &&
      nodes.values.back() - nodes.values.front() + 1 == static_cast<double>(rows.size());
  if (!are_counted) {
    const bool has_one_root = degrees.values_shared_with(nodes) + 1 == degrees.distinct.size() &&
                              degrees.rows_equal_to(nodes) == 0;
    return !has_one_root && 2 * degrees.distinct.size() <= rows.size();
  }
  const bool is_tree = std::ranges::equal(degrees.values, nodes.values, std::less{}) ||
                       std::ranges::equal(degrees.values, nodes.values, std::greater{});
  std::size_t steps = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    steps += degrees.values[row] == nodes.values[row] + 1;
  }
  return !is_tree && 2 * steps < rows.size() && degrees.distinct.size() < rows.size();
}

bool could_be_time_first(std::span<const TableRow> rows, std::size_t first) {
  const NumberColumn a(rows, first);
  const NumberColumn b(rows, first + 1);
  const NumberColumn c(rows, first + 2);
  if (b.values.empty() || c.values.empty() || !c.is_whole()) return false;
  // Numbered nodes would be numbers in the first column too.
  if (a.values.empty()) return !parse_cell(rows.back().fields[first]);
  if (!a.is_whole()) return true;

  // The two ends of an edge are all but never equal, while a node and a weight often are.
  const auto equal_rows = static_cast<double>(b.rows_equal_to(c));
  const double by_chance = b.rows_equal_by_chance(c);
  const bool alike = b.is_like(c);
  const bool towers = a.distinct.back() > 2 * std::max(b.distinct.back(), c.distinct.back());
  const bool is_apart = a.values_shared_with(b) == 0;
  if (towers && (a.distinct.front() >= 1e8 || (a.ascends() && is_apart) ||
                 (alike && equal_rows <= by_chance / 2))) {
    return true;
  }
  if (equal_rows > by_chance / 4 || c.distinct.size() < 2 || b.values_shared_with(c) == 0) {
    return false;
  }
  if (alike && by_chance >= 8) return true;

  // Too few rows to tell by chance. Contacts are in order of time, and seldom orderly as edges.
  if (!a.ascends() || rows.size() < 3) return false;
  if (is_apart) return true;
  if (equal_rows > 0 || !b.spans_like(c, 3)) return false;
  return !is_orderly_list(a, b, c) ||
         (rows.size() >= 8 && std::ranges::equal(b.values, c.values, std::less{}));
}

bool could_be_times(std::span<const TableRow> rows, std::size_t first) {
  const NumberColumn times(rows, first + 2);
  if (times.distinct.size() < 2) return false;
  const double earliest = times.distinct.front();
  const bool are_years = earliest >= 1800 && times.distinct.back() <= 2100;
  if ((earliest >= 1e8 && rows.size() >= 10) || earliest > 1e9 || (are_years && rows.size() >= 5)) {
    return true;
  }
  if (!times.ascends() || rows.size() < 5 || times.distinct.size() < 3) return false;
  // A list sorted by weight starts above 0, and has a pair once, or once in each direction.
  return earliest == 0 || count_repeated_arcs(rows, first) > 1 ||
         (rows.size() >= 20 && times.distinct.size() >= 10);
}

bool third_column_holds_nodes(std::span<const TableRow> rows, std::size_t first) {
  std::unordered_set<std::string_view> nodes;
  for (const TableRow& row : rows) nodes.insert({row.fields[first], row.fields[first + 1]});
  return std::ranges::any_of(rows, [&](const TableRow& row) {
    return is_word(row.fields[first + 2]) && nodes.contains(row.fields[first + 2]);
  });
}

bool could_be_column_numbers(const TableReader& table) {
  const std::span<const TableRow> rows = table.sample();
  std::size_t column = 0;
  const auto is_next = [&](const std::string& field) { return parse_digits(field) == column++; };
  return !table.dialect().is_spaced() && rows.size() >= 8 &&
         std::ranges::all_of(rows.front().fields, is_next) && count_repeated_arcs(rows, 0) == 1 &&
         count_repeated_arcs(rows.subspan(1), 0) == 0;
}

bool differ_by_decimal_point(std::span<const TableRow> rows, std::size_t source,
                             std::size_t target) {
  const auto is_written = [&](std::size_t column, std::string_view ending) {
    return std::ranges::all_of(rows, [&](const TableRow& row) {
      if (column >= row.fields.size()) return false;
      const std::string_view label = row.fields[column];
      return label.ends_with(ending) && parse_digits(label.substr(0, label.size() - ending.size()));
    });
  };
  return rows.size() > 2 && ((is_written(source, "") && is_written(target, ".0")) ||
                             (is_written(source, ".0") && is_written(target, "")));
}

}  // namespace mgmoments::io
