#include "mgmoments/bench/report/report.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>
#include <system_error>

#include "mgmoments/bench/output/results_json.hpp"
#include "mgmoments/bench/report/data/result_tables.hpp"
#include "mgmoments/bench/report/page.hpp"
#include "mgmoments/core/error.hpp"
#include "mgmoments/io/output_file.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/io/text/input.hpp"

namespace mgmoments::bench::report {
namespace {

Json read_json(const std::filesystem::path& path) {
  std::ifstream stream(path);
  if (!stream || !std::filesystem::is_regular_file(path)) {
    throw InputError("cannot read {}: a report needs the whole folder that `run` wrote",
                     path.string());
  }
  try {
    return Json::parse(stream);
  } catch (const Json::exception& error) {
    throw InputError("{} is damaged: {}", path.string(), error.what());
  }
}

CaseMoments read_moments(const std::filesystem::path& folder, const std::string& truth_file,
                         const CaseResult& scored) {
  const auto truth_path = folder / truth_file;
  CaseMoments moments{io::read_result(truth_path), {}};
  const GraphSpace& space = moments.truth.space;
  if (space.model() != scored.heading.model) {
    throw InputError("{} is for another model than results.json says: run the suite again",
                     truth_path.string());
  }
  for (const auto& [name, outcome] : scored.estimators) {
    const auto* score = std::get_if<Score>(&outcome);
    if (score == nullptr || !score->file) continue;
    const auto path = folder / *score->file;
    Result estimate = io::read_result(path);
    if (estimate.space.classes() != space.classes() || estimate.space.model() != space.model()) {
      throw InputError("{} and {} are for different degrees or models: run the suite again",
                       path.string(), truth_path.string());
    }
    moments.estimates.push_back({name, std::move(estimate.moments)});
  }
  return moments;
}

/// A case's CSV files lie in a folder named as its ground truth is.
std::string case_path(const std::filesystem::path& truth_file) {
  const std::string stem = truth_file.stem().string();
  if (stem.find_first_not_of('.') == std::string::npos) {
    throw InputError("results.json gives '{}' as a ground truth's file", truth_file.string());
  }
  return "figures/" + stem;
}

FigureTables read_vignette_tables(const std::filesystem::path& path) {
  try {
    return vignette_tables(read_json(path));
  } catch (const Json::exception& error) {
    throw InputError("{} is not what `run` writes: {}", path.string(), error.what());
  }
}

TableFolder case_tables(const std::filesystem::path& folder, const CaseResult& scored) {
  if (!scored.truth) return {};
  const std::string truth_file = scored.truth->file.value_or("");
  TableFolder result{case_path(truth_file), {}};
  const auto add = [&result](FigureTables tables) {
    std::ranges::move(tables, std::back_inserter(result.tables));
  };
  ObservedWeights observed;
  if (scored.weights && !scored.heading.model.is_simple()) {
    for (const auto& [weight, pairs] : *scored.weights) {
      observed.weights.push_back(static_cast<double>(weight));
      observed.pairs.push_back(static_cast<double>(pairs));
    }
  }
  const CaseMoments moments = read_moments(folder, truth_file, scored);
  add(error_map_tables(moments));
  add(moment_tables(moments, observed));
  add(convergence_tables(moments.truth));
  add(profile_tables(scored.profile));
  add(scored.vignette ? read_vignette_tables(folder / *scored.vignette) : vignette_tables(Json()));
  return result;
}

std::vector<TableFolder> all_tables(const std::filesystem::path& folder, const SuiteResult& results,
                                    const Monitor& monitor) {
  std::vector<TableFolder> folders{{"figures/all-cases", suite_tables(results.cases)}};
  for (const CaseResult& scored : results.cases) {
    const auto done = static_cast<double>(folders.size() - 1);
    monitor.progress({"report", scored.heading.name,
                      done / static_cast<double>(results.cases.size()), std::nullopt});
    folders.push_back(case_tables(folder, scored));
  }
  monitor.progress({});
  return folders;
}

/// These files are many and can be made again, so they are not synced as an OutputFile is: that
/// would take most of the time. The page's lock keeps other writers out.
std::size_t write_tables(const std::filesystem::path& folder, const TableFolder& tables) {
  std::size_t written = 0;
  for (const FigureTable& table : tables.tables) {
    const auto path = folder / tables.path / (table.name + ".csv");
    std::filesystem::remove(path);  // an earlier run may have had a figure that this one lacks
    if (table.rows.empty()) continue;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream stream(path, std::ios::binary);
    write_csv(table, stream);
    stream.close();
    if (!stream) throw std::system_error(errno, std::generic_category(), path.string());
    ++written;
  }
  return written;
}

}  // namespace
}  // namespace mgmoments::bench::report

namespace mgmoments::bench {

SuiteResult read_results(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / "results.json";
  const auto json = report::read_json(path);
  return io::naming_errors(path.string() + " is not what `run` writes",
                           [&] { return suite_from_json(json); });
}

WrittenReport write_report(const std::filesystem::path& folder, const Monitor& monitor) {
  const SuiteResult results = read_results(folder);
  const io::OutputFile page(folder / "report.html", true);
  const std::vector<report::TableFolder> folders = report::all_tables(folder, results, monitor);

  WrittenReport written{page.path()};
  for (const auto& tables : folders) written.tables += report::write_tables(folder, tables);
  page.write_stream([&](std::ostream& stream) { report::write_page(results, folders, stream); });
  return written;
}

}  // namespace mgmoments::bench
