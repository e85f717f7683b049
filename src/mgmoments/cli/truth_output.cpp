#include "mgmoments/cli/truth_output.hpp"

#include <nlohmann/json.hpp>

#include "mgmoments/cli/options.hpp"
#include "mgmoments/cli/summary_text.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/io/summary.hpp"

namespace mgmoments::cli {

void add_truth_output(CLI::App& command, std::string& path, bool& force) {
  const auto names_hdf5 = [](const std::string& name) {
    const auto extension = std::filesystem::path(name).extension();
    return extension == ".h5" || extension == ".hdf5"
               ? std::string()
               : "a ground truth's name must end in .h5; `export` writes other formats from it";
  };
  command.add_option("-o,--output", path, "The result file")
      ->type_name("OUT.h5")
      ->check(names_hdf5)
      ->required();
  add_force_flag(command, force);
}

void add_accuracy_options(CLI::App& command, Accuracy& accuracy) {
  command.add_option("--mean-error", accuracy.mean_error, "The mean se / omega to reach")
      ->capture_default_str();
  command.add_option("--max-error", accuracy.max_error, "The largest se / omega to reach")
      ->capture_default_str();
}

void report_truth(const Result& truth, bool json, const std::string& advice,
                  const Monitor& monitor) {
  io::note_missing_matrices(truth, monitor);
  if (!truth.converged) monitor.note("Saved, but marked as not converged. " + advice);
  auto summary = io::summarize(truth);
  if (!json) {
    for (const char* key :
         {"kind", "input_name", "input_checksum", "input_reading", "credit", "max_degree",
          "isolated_nodes", "loops_dropped", "stream_version", "matrices", "program_version"}) {
      summary.erase(key);
    }
  }
  print_summary(summary, json);
}

}  // namespace mgmoments::cli
