#include "mgmoments/bench/output/results_csv.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "mgmoments/io/tables/csv_writer.hpp"

namespace mgmoments::bench {
namespace {

struct ResultsColumn {
  std::string name;
  nlohmann::ordered_json::json_pointer source;  ///< in a case, whose "score" is one estimator's
};

std::vector<ResultsColumn> results_columns(const nlohmann::ordered_json& cases) {
  std::vector<ResultsColumn> columns;
  const auto add = [&](const std::string& name, const std::string& source) {
    if (std::ranges::find(columns, name, &ResultsColumn::name) != columns.end()) return;
    columns.push_back({name, nlohmann::ordered_json::json_pointer(source)});
  };
  const auto add_all = [&](const std::string& prefix, const std::string& object,
                           std::initializer_list<const char*> keys) {
    for (const char* key : keys) add(prefix + key, object + key);
  };
  add("case", "/name");
  add("estimator", "/estimator");
  add_all("", "/", {"status", "nodes", "edges", "density"});
  const auto measures = {"mean_error", "max_error",    "mass_error",    "noise_floor",
                         "resolved",   "max_resolved", "mass_resolved", "resolving_accuracy"};
  add_all("", "/score/", measures);
  add_all("", "/score/", {"wall_seconds", "cpu_seconds"});
  add_all("chi_", "/score/chi/", measures);
  add_all("sigma_", "/score/sigma/", measures);
  add_all("truth_", "/truth/",
          {"sampler", "mean_se", "max_se", "wall_seconds", "cpu_seconds", "converged"});
  add("sweep", "/sweep/group");
  for (const auto& scored : cases) {
    if (!scored.contains("sweep")) continue;
    for (const auto& parameter : scored["sweep"]["parameters"].items()) {
      add("sweep_" + parameter.key(), "/sweep/parameters/" + parameter.key());
    }
  }
  add_all("", "/", {"model", "shape", "law", "loops", "error"});
  const auto bounds = {"rms_error", "rms_resolved", "mean_bound",
                       "rms_bound", "max_bound",    "mass_bound"};
  add_all("", "/score/", bounds);
  add_all("chi_", "/score/chi/", bounds);
  add_all("sigma_", "/score/sigma/", bounds);
  return columns;
}

void write_results_row(const nlohmann::ordered_json& row, const std::vector<ResultsColumn>& columns,
                       io::CsvWriter& csv) {
  for (const ResultsColumn& column : columns) {
    const auto cell = row.contains(column.source) ? row[column.source] : nlohmann::ordered_json();
    if (cell.is_string()) {
      csv.text(cell.get<std::string>());
    } else if (cell.is_number_float() && std::isfinite(cell.get<double>())) {
      csv.number(cell.get<double>());
    } else if (cell.is_number_integer() || cell.is_boolean()) {
      csv.verbatim(cell.dump());
    } else {
      csv.text("");
    }
  }
  csv.end_row();
}

}  // namespace

void write_results_csv(const nlohmann::ordered_json& results, std::ostream& stream) {
  const std::vector<ResultsColumn> columns = results_columns(results.at("cases"));
  io::CsvWriter csv(stream);
  for (const ResultsColumn& column : columns) csv.text(column.name);
  csv.end_row();
  for (const auto& scored : results.at("cases")) {
    const auto scores = scored.value("estimators", nlohmann::ordered_json::object());
    if (scores.empty()) write_results_row(scored, columns, csv);
    for (const auto& score : scores.items()) {
      nlohmann::ordered_json row = scored;
      row["estimator"] = score.key();
      row["score"] = score.value();
      if (score.value().contains("error")) row["error"] = score.value()["error"];
      write_results_row(row, columns, csv);
    }
  }
}

}  // namespace mgmoments::bench
