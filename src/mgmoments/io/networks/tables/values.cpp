#include "mgmoments/io/networks/tables/values.hpp"

#include <algorithm>
#include <cmath>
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
  std::set<double> distinct;

  NumberColumn(std::span<const TableRow> rows, std::size_t column) {
    for (const TableRow& row : rows) {
      const auto value = column < row.fields.size() ? parse_cell(row.fields[column]) : std::nullopt;
      if (value) values.push_back(*value);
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
  for (const TableRow& row : rows) arcs.emplace(row.fields[first], row.fields[first + 1]);
  return rows.size() - arcs.size();
}

}  // namespace

std::size_t count_distinct(std::span<const TableRow> rows, std::size_t column) {
  std::unordered_set<std::string_view> seen;
  for (const TableRow& row : rows) {
    if (column < row.fields.size()) seen.insert(row.fields[column]);
  }
  return seen.size();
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
  if (first == 1 || table.is_heading(rows.front())) {
    if (first == 0 && find_ends(names)) return false;
    if (is_weight_name(names.back())) return true;
    rows = rows.subspan(1);
  }
  const NumberColumn nodes(rows, first);
  const NumberColumn degrees(rows, first + 1);
  if (degrees.values.size() < 2 || count_distinct(rows, first) < rows.size()) return false;
  if (nodes.values.empty()) return !table.is_numeric(first);
  const double sum = std::accumulate(degrees.values.begin(), degrees.values.end(), 0.0);
  if (table.sample_is_whole() && std::fmod(sum, 2) != 0) return false;
  return table.title_rows() > 0 || nodes.rows_equal_to(degrees) > 0 ||
         (rows.size() >= 8 && degrees.distinct.size() + 2 <= rows.size());
}

bool could_be_incidence(const TableReader& table) {
  const auto ends = find_ends(table.sample().front().fields);
  const auto rows = table.sample().subspan(table.is_heading(table.sample().front()) ? 1 : 0);
  if (rows.size() < 3 || table.width() > 3 || (ends && ends->certain)) return false;
  const NumberColumn a(rows, 0);
  const NumberColumn b(rows, 1);
  if (!a.is_whole() || !b.is_whole()) return false;
  // As edges, the rows would join two nodes and loop, or list a pair again with no edge.
  return (std::max(a.most(), b.most()) <= 1 && a.rows_equal_to(b) > 0) ||
         (NumberColumn(rows, 2).distinct.contains(0) && a.distinct.contains(0) &&
          b.distinct.contains(0) && count_repeated_arcs(rows, 0) > 0);
}

bool could_be_time_first(std::span<const TableRow> rows, std::size_t first) {
  const NumberColumn a(rows, first);
  const NumberColumn b(rows, first + 1);
  const NumberColumn c(rows, first + 2);
  if (b.values.empty() || !c.is_whole()) return false;
  // Numbered nodes would be numbers in the first column too.
  if (a.values.empty()) return !parse_cell(rows.back().fields[first]);
  const bool towers = a.most() > 2 * std::max(b.most(), c.most());
  if (!a.is_whole() || (towers && (a.least() >= 1e8 || (a.ascends() && !a.meets(b))))) return true;
  // The ends of edges have a like range, but for the few values that a short list misses, and are
  // all but never equal.
  const double overlap = std::min(b.most(), c.most()) - std::max(b.least(), c.least());
  const double range = std::max(b.most(), c.most()) - std::min(b.least(), c.least());
  const bool could_be_ends =
      overlap + 3 >= 0.6 * range && c.distinct.size() > 1 && 50 * b.rows_equal_to(c) <= rows.size();
  return could_be_ends && rows.size() >= 3 && (a.ascends() || towers || rows.size() >= 10);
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

}  // namespace mgmoments::io
