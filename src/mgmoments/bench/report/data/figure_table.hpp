#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

namespace mgmoments::bench::report {

/// A number, a truth value, a text, or nothing. A number that is not finite counts as nothing.
struct Cell {
  Cell() = default;
  Cell(bool flag) : value(flag) {}
  Cell(double number);
  template <typename Integer, typename = std::enable_if_t<std::is_integral_v<Integer>>>
  Cell(Integer number) : Cell(static_cast<double>(number)) {}
  Cell(std::string text) : value(std::move(text)) {}
  Cell(const char* text) : value(std::string(text)) {}

  std::variant<std::monostate, bool, double, std::string> value;
};

using Row = std::vector<Cell>;

/// The numbers behind a figure or a panel. The page and NAME.csv are both made from it.
struct FigureTable {
  std::string name;
  std::vector<std::string> columns;
  std::vector<Row> rows = {};
};

using FigureTables = std::vector<FigureTable>;

void write_csv(const FigureTable& table, std::ostream& stream);

}  // namespace mgmoments::bench::report
