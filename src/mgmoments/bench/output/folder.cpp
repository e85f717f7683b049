#include "mgmoments/bench/output/folder.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "mgmoments/bench/output/results_csv.hpp"
#include "mgmoments/bench/output/results_json.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/io/text/input.hpp"

namespace mgmoments::bench {
namespace {

bool is_plain_in_name(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_' || letter == '-' || letter == '.';
}

std::filesystem::path created(const std::filesystem::path& folder) {
  io::create_folder(folder);
  return folder;
}

/// Not an object if the file is absent or damaged.
nlohmann::ordered_json parse_results(const std::filesystem::path& results) {
  return nlohmann::ordered_json::parse(std::ifstream(results), nullptr, false);
}

/// Whether a case of results.json still has all that the report reads for it.
bool has_its_files(const std::filesystem::path& folder, const CaseResult& scored) {
  const auto is_there = [&](const std::optional<std::string>& file) {
    return !file || std::filesystem::exists(folder / *file);
  };
  const auto has_estimate = [&](const auto& named) {
    const auto* score = std::get_if<Score>(&named.second);
    return score == nullptr || is_there(score->file);
  };
  return (!scored.truth || is_there(scored.truth->file)) && is_there(scored.vignette) &&
         std::ranges::all_of(scored.estimators, has_estimate);
}

/// Nothing if it is damaged.
std::optional<CaseResult> sound_case(const nlohmann::ordered_json& json) {
  try {
    return case_from_json(json);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void require_own_results(const std::filesystem::path& folder, std::string_view suite) {
  const std::filesystem::path results = folder / "results.json";
  if (!std::filesystem::exists(results)) {
    for (const char* name : {"results.csv", "report.html"}) {
      const io::OutputFile refused_if_it_exists(folder / name, false);
    }
    return;
  }
  const auto json = parse_results(results);
  if (!json.contains("suite") || json_text(json["suite"]) != json_text(suite)) {
    throw InputError("{} holds other results than those of '{}'; give --force to replace them",
                     results.string(), suite);
  }
}

}  // namespace

std::string file_stem(std::string_view name) {
  constexpr std::size_t kLongest = 120;
  std::string stem(name.substr(0, kLongest));
  std::ranges::replace_if(
      stem,
      [](char letter) {
        return !is_plain_in_name(letter) && letter != ' ' && (letter & 0x80) == 0;
      },
      '_');
  if (stem == name && !stem.empty() && stem.front() != '.' && stem.front() != '-') return stem;
  std::ranges::replace_if(
      stem, [](char letter) { return !is_plain_in_name(letter) || letter == '.' || letter == '-'; },
      '_');
  const std::string checksum = io::checksum_of(name);
  return stem + "-" + checksum.substr(checksum.size() - 8);
}

void require_distinct_files(const std::vector<std::string>& names) {
  std::map<std::string, std::string> owners;
  for (const std::string& name : names) {
    const auto [owner, added] = owners.emplace(boost::to_lower_copy(file_stem(name)), name);
    if (!added) {
      throw InputError("'{}' and '{}' would share a file on some disks: rename one", owner->second,
                       name);
    }
  }
}

std::string json_text(const nlohmann::ordered_json& json) {
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

OutputFolder::OutputFolder(const std::filesystem::path& path, std::string_view suite, bool force)
    : path_(created(path)), results_(path / "results.json", true) {
  if (!force) require_own_results(path_, suite);
}

io::OutputFile OutputFolder::open(const std::string& name) const {
  io::create_folder((path_ / name).remove_filename());
  return {path_ / name, true};
}

std::string OutputFolder::save_by_class(std::string name, const Result& result) const {
  io::write_result(open(name), result, {.node_matrices = false});
  return name;
}

std::string OutputFolder::save_estimate(std::string_view case_name, const Result& estimate) const {
  return save_by_class(
      fmt::format("estimates/{}/{}.h5", file_stem(case_name), file_stem(estimate.method)),
      estimate);
}

std::string OutputFolder::save_published(std::string_view case_name, const Result& truth) const {
  return save_by_class(fmt::format("published/{}.h5", file_stem(case_name)), truth);
}

std::string OutputFolder::save_vignette(std::string_view case_name,
                                        const nlohmann::ordered_json& json) const {
  std::string name = fmt::format("vignettes/{}.json", file_stem(case_name));
  open(name).write_text(json_text(json));
  return name;
}

std::vector<CaseResult> OutputFolder::earlier_cases() const {
  std::vector<CaseResult> cases;
  const auto results = parse_results(results_.path());
  if (!results.contains("cases")) return cases;
  for (const auto& json : results["cases"]) {
    auto scored = sound_case(json);
    if (scored && has_its_files(path_, *scored)) cases.push_back(std::move(*scored));
  }
  return cases;
}

void OutputFolder::save_results(const SuiteResult& results) const {
  const nlohmann::ordered_json json = to_json(results);
  results_.write_text(json_text(json));
  open("results.csv").write_stream([&](std::ostream& csv) { write_results_csv(json, csv); });
}

}  // namespace mgmoments::bench
