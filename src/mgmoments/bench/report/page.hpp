#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "mgmoments/bench/report/data/figure_table.hpp"
#include "mgmoments/bench/report/data/measured_tables.hpp"

namespace mgmoments::bench::report {

/// Tables whose CSV files share a folder, given relative to the page.
struct TableFolder {
  std::string path;
  FigureTables tables;
};

/// Writes the whole page. `folders` has the suite's tables, then those of each case of `results`.
/// Each is a block of its own, which the page parses only when it shows that case.
void write_page(const SuiteResult& results, const std::vector<TableFolder>& folders,
                std::ostream& stream);

}  // namespace mgmoments::bench::report
