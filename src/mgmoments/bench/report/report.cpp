#include "mgmoments/bench/report/report.hpp"

#include <fstream>

namespace mgmoments::bench {

WrittenReport write_report(const std::filesystem::path& folder, const Monitor& /*monitor*/) {
  const auto page = folder / "report.html";
  std::ofstream(page) << "<!doctype html><title>mgmoments</title><a href=results.json>Results</a>\n";
  return {.page = page};
}

}  // namespace mgmoments::bench
