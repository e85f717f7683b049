#include "mgmoments/bench/report/report.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>
#include <system_error>

#include "mgmoments/bench/report/data/json_cells.hpp"
#include "mgmoments/bench/report/data/result_tables.hpp"
#include "mgmoments/bench/report/page.hpp"
#include "mgmoments/core/error.hpp"
#include "mgmoments/io/output_file.hpp"
#include "mgmoments/io/results/result_file.hpp"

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

CaseMoments read_moments(const std::filesystem::path& folder, const Json& entry) {
  const auto truth_path = folder / entry.at("truth").at("file").get<std::string>();
  CaseMoments moments{io::read_result(truth_path), {}};
  for (const auto& [name, score] : member(entry, "estimators").items()) {
    if (!score.contains("file")) continue;
    const auto path = folder / score.at("file").get<std::string>();
    Result estimate = io::read_result(path);
    if (estimate.space.classes() != moments.truth.space.classes()) {
      throw InputError("{} and {} are for different degrees: run the suite again", path.string(),
                       truth_path.string());
    }
    moments.estimates.push_back({name, std::move(estimate.moments)});
  }
  return moments;
}

/// A case's CSV files lie in a folder named as its ground truth is.
std::string case_path(const Json& entry) {
  const std::filesystem::path file = entry.at("truth").at("file").get<std::string>();
  const std::string stem = file.stem().string();
  if (stem.find_first_not_of('.') == std::string::npos) {
    throw InputError("results.json gives '{}' as a ground truth's file", file.string());
  }
  return "figures/" + stem;
}

TableFolder case_tables(const std::filesystem::path& folder, const Json& entry) {
  if (!entry.contains("truth")) return {};
  TableFolder result{case_path(entry), {}};
  const auto add = [&result](FigureTables tables) {
    std::ranges::move(tables, std::back_inserter(result.tables));
  };
  ObservedWeights observed;
  for (const Json& count : member(entry, "weights")) {
    observed.weights.push_back(count.at(0).get<double>());
    observed.pairs.push_back(count.at(1).get<double>());
  }
  const CaseMoments moments = read_moments(folder, entry);
  add(error_map_tables(moments));
  add(moment_tables(moments, observed));
  add(convergence_tables(moments.truth));
  add(profile_tables(member(entry, "profile")));
  const Json& vignette = member(entry, "vignette");
  add(vignette_tables(vignette.is_null() ? vignette
                                         : read_json(folder / vignette.get<std::string>())));
  return result;
}

std::vector<TableFolder> all_tables(const std::filesystem::path& folder, const Json& results,
                                    const Monitor& monitor) {
  try {
    const auto& cases = results.at("cases").get_ref<const Json::array_t&>();
    std::vector<TableFolder> folders{{"figures/all-cases", suite_tables(results.at("cases"))}};
    for (const Json& entry : cases) {
      const auto done = static_cast<double>(folders.size() - 1);
      monitor.progress({"report", entry.at("name").get<std::string>(),
                        done / static_cast<double>(cases.size()), std::nullopt});
      folders.push_back(case_tables(folder, entry));
    }
    monitor.progress({});
    return folders;
  } catch (const Json::exception& error) {
    throw InputError("the JSON in {} is not what `run` writes: {}", folder.string(), error.what());
  }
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

WrittenReport write_report(const std::filesystem::path& folder, const Monitor& monitor) {
  const report::Json results = report::read_json(folder / "results.json");
  const io::OutputFile page(folder / "report.html", true);
  const std::vector<report::TableFolder> folders = report::all_tables(folder, results, monitor);

  WrittenReport written{page.path()};
  for (const auto& tables : folders) written.tables += report::write_tables(folder, tables);
  page.write_stream([&](std::ostream& stream) { report::write_page(results, folders, stream); });
  return written;
}

}  // namespace mgmoments::bench
