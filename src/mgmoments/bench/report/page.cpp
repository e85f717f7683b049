#include "mgmoments/bench/report/page.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <ostream>

#include "mgmoments/bench/output/results_json.hpp"
#include "mgmoments/bench/report/blank_page.hpp"
#include "mgmoments/io/text/strings.hpp"
#include "mgmoments/samplers/statistics/diagnostics.hpp"

namespace mgmoments::bench::report {
namespace {

struct CellAsJson {
  Json operator()(std::monostate /*nothing*/) const { return nullptr; }
  Json operator()(bool flag) const { return flag; }
  Json operator()(const std::string& text) const { return text; }

  /// Counts stay exact; of a measurement, no figure or tooltip shows more than six digits.
  Json operator()(double number) const {
    if (number == std::trunc(number) && std::abs(number) < 0x1p63) {
      return static_cast<std::int64_t>(number);
    }
    return io::parse_number(fmt::format("{:.6g}", number)).value_or(number);
  }
};

Json folder_json(const TableFolder& folder) {
  Json tables = Json::array();
  for (const FigureTable& table : folder.tables) {
    Json rows = Json::array();
    for (const Row& row : table.rows) {
      Json& cells = rows.emplace_back(Json::array());
      for (const Cell& cell : row) cells.push_back(std::visit(CellAsJson(), cell.value));
    }
    tables.push_back({{"name", table.name}, {"columns", table.columns}, {"rows", std::move(rows)}});
  }
  return {{"path", folder.path}, {"tables", std::move(tables)}};
}

/// With no "<" left in it, no text of the user's can close the element or open a comment.
void write_block(std::string_view id, const Json& content, std::ostream& stream) {
  const std::string text = content.dump();
  std::string_view json = text;
  stream << R"(<script type="application/json" id=")" << id << R"(">)";
  for (std::size_t bracket = 0; (bracket = json.find('<')) != std::string_view::npos;) {
    stream << json.substr(0, bracket) << "\\u003c";
    json.remove_prefix(bracket + 1);
  }
  stream << json << "</script>\n";
}

}  // namespace

void write_page(const SuiteResult& results, const std::vector<TableFolder>& folders,
                std::ostream& stream) {
  const std::string_view page = blank_page();
  const std::size_t marker = page.find(kDataMarker);
  stream << page.substr(0, marker);
  Json about = to_json(results);
  about["most_rhat"] = samplers::kMostRhat;
  write_block("results", about, stream);
  for (std::size_t index = 0; index < folders.size(); ++index) {
    write_block(fmt::format("tables-{}", index), folder_json(folders[index]), stream);
  }
  stream << page.substr(marker + kDataMarker.size());
}

}  // namespace mgmoments::bench::report
