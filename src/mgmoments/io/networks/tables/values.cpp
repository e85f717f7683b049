#include "mgmoments/io/networks/tables/values.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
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

  /// Whether the two have about the same range and variety, as the two ends of edges do.
  bool is_like(const NumberColumn& other) const {
    const auto [low, inner_low] = std::minmax(distinct.front(), other.distinct.front());
    const auto [inner_high, high] = std::minmax(distinct.back(), other.distinct.back());
    return inner_high - inner_low >= 0.6 * (high - low) &&
           distinct.size() <= 2 * other.distinct.size() &&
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

}  // namespace

bool has_distinct_starts(std::span<const TableRow> rows) {
  std::unordered_set<std::string_view> seen;
  return std::ranges::all_of(
      rows, [&](const TableRow& row) { return seen.insert(row.fields[0]).second; });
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
  if (table.width() != 2 || !table.is_numeric(1)) return false;
  std::span<const TableRow> rows = table.sample();
  if (table.is_heading(rows.front())) {
    if (find_ends(rows.front().fields)) return false;
    if (is_weight_name(rows.front().fields.back())) return true;
    rows = rows.subspan(1);
  }
  const NumberColumn degrees(rows, 1);
  if (degrees.values.size() < 2) return false;
  if (!table.is_numeric(0)) return has_distinct_starts(rows);

  // Nodes numbered in order, beside numbers that make neither a path, a cycle nor a tree.
  const NumberColumn nodes(rows, 0);
  if (nodes.values.size() < 8 || nodes.distinct != nodes.values || nodes.values.front() > 1 ||
      nodes.values.back() - nodes.values.front() + 1 != static_cast<double>(rows.size())) {
    return false;
  }
  const bool is_tree = std::ranges::equal(degrees.values, nodes.values, std::less{}) ||
                       std::ranges::equal(degrees.values, nodes.values, std::greater{});
  std::size_t steps = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    steps += degrees.values[row] == nodes.values[row] + 1;
  }
  const double sum = std::accumulate(degrees.values.begin(), degrees.values.end(), 0.0);
  return !is_tree && 2 * steps < rows.size() && degrees.distinct.size() < rows.size() &&
         (!table.sample_is_whole() || std::fmod(sum, 2) == 0);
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
  if (equal_rows > by_chance / 4 || c.distinct.size() < 2) return false;
  if (a.ascends() && is_apart && rows.size() >= 3 && b.values_shared_with(c) > 0) return true;
  if (!alike || rows.size() < 8) return false;
  return by_chance >= 8 ||
         (a.ascends() && (by_chance >= 4 || a.rows_equal_to(b) > 0 || !a.is_like(b)));
}

bool could_be_times(std::span<const TableRow> rows, std::size_t column) {
  const NumberColumn times(rows, column);
  if (times.distinct.size() < 2) return false;
  const bool are_years = times.distinct.front() >= 1800 && times.distinct.back() <= 2100;
  return (times.distinct.front() >= 1e8 && rows.size() >= 10) || times.distinct.front() > 1e9 ||
         (are_years && rows.size() >= 5) ||
         (times.ascends() && rows.size() >= 20 && times.distinct.size() >= 10);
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
