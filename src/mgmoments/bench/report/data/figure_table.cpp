#include "mgmoments/bench/report/data/figure_table.hpp"

#include <cmath>

#include "mgmoments/io/tables/csv_writer.hpp"

namespace mgmoments::bench::report {

Cell::Cell(double number) {
  if (std::isfinite(number)) value = number;
}

void write_csv(const FigureTable& table, std::ostream& stream) {
  io::CsvWriter csv(stream);
  for (const auto& column : table.columns) csv.text(column);
  csv.end_row();
  for (const Row& row : table.rows) {
    for (const Cell& cell : row) {
      if (const auto* number = std::get_if<double>(&cell.value)) {
        csv.number(*number);
      } else if (const auto* text = std::get_if<std::string>(&cell.value)) {
        csv.text(*text);
      } else if (const auto* flag = std::get_if<bool>(&cell.value)) {
        csv.verbatim(*flag ? "true" : "false");
      } else {
        csv.text("");
      }
    }
    csv.end_row();
  }
}

}  // namespace mgmoments::bench::report
