#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/bench/results.hpp"
#include "mgmoments/core/result.hpp"
#include "mgmoments/io/output_file.hpp"

namespace mgmoments::bench {

/// `name` as a file's name that stays in its folder. A plain name stays as it is; any other gets a
/// digest of itself, so that different names stay different.
std::string file_stem(std::string_view name);

/// Throws InputError if two names would share a file where letter case does not count.
void require_distinct_files(const std::vector<std::string>& names);

/// Indented, with a final newline. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const nlohmann::ordered_json& json);

/// The sole right to write a suite's results into one folder. The names that it gives and takes
/// are relative to that folder.
class OutputFolder {
 public:
  /// Creates the folder. Throws InputError if it cannot, if another run holds it, or, without
  /// `force`, if it holds results that are not this suite's.
  OutputFolder(const std::filesystem::path& path, std::string_view suite, bool force);

  /// Each gives the name of the file.
  std::string save_estimate(std::string_view case_name, const Result& estimate) const;
  std::string save_published(std::string_view case_name, const Result& truth) const;
  std::string save_vignette(std::string_view case_name, const nlohmann::ordered_json& json) const;

  /// The cases of the results.json that is there now, less those that have lost a file.
  std::vector<CaseResult> earlier_cases() const;

  /// results.json and results.csv.
  void save_results(const SuiteResult& results) const;

 private:
  io::OutputFile open(const std::string& name) const;
  std::string save_by_class(std::string name, const Result& result) const;

  std::filesystem::path path_;
  io::OutputFile results_;
};

}  // namespace mgmoments::bench
