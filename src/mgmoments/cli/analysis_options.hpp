#pragma once

#include <cmath>
#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "mgmoments/analysis/brought_model.hpp"
#include "mgmoments/analysis/tables.hpp"
#include "mgmoments/cli/options.hpp"
#include "mgmoments/cli/reading_options.hpp"
#include "mgmoments/cli/summary_text.hpp"
#include "mgmoments/io/output_file.hpp"

namespace mgmoments::cli {

/// What the commands that analyse an observed network all take.
struct AnalysisArguments {
  NetworkInput input;
  std::string null{estimators::kAuto};
  std::string output;
  bool force = false;
  bool json = false;

  bool has_windows() const { return input.options.window.has_value(); }

  analysis::NullModel null_model(const Network& network, const Context& context) const {
    return analysis::choose_null(network, null, estimators::builtin_estimators(), context.monitor);
  }

  /// Empty if no output was asked for. It is CSV, or if it `is_graph` perhaps GraphML.
  std::unique_ptr<io::OutputFile> open_output(bool is_graph = false) const {
    if (output.empty()) return nullptr;
    if (io::graph_format(output) != io::GraphFormat::kCsv && !is_graph)
      io::require_csv_name(output);
    auto file = std::make_unique<io::OutputFile>(output, force);
    file->require_distinct_from(input.path);
    file->require_distinct_from(null);
    return file;
  }

  /// What `analyse` makes of the network, or of each window, under each of the `laws` if there are
  /// any. A `null` that is a result file brings its model.
  template <typename Analyse>
  auto analyse_each(const Context& context, std::span<const Law> laws, Analyse analyse) const {
    NetworkInput held = input;
    held.options.brought = analysis::model_of_null(null, estimators::builtin_estimators());
    if (held.options.brought && (has_windows() || laws.size() > 1)) {
      throw InputError("{} is for one set of degrees under one model: give --null an estimator",
                       null);
    }
    std::vector<analysis::InWindow<std::invoke_result_t<Analyse, const Network&>>> parts;
    held.for_each(context, laws, [&](io::Reading reading) {
      auto result = analyse(reading.network);
      parts.push_back({std::move(reading.window), std::move(reading.network), std::move(result)});
    });
    if (parts.empty()) throw InputError("no window of {} has an edge", input.path);
    context.monitor.progress({});
    return parts;
  }

  /// The outside groups in a file. Each window lacks some of its labels, which is worth no note.
  analysis::NamedGroups read_groups(const std::string& path, const Network& network,
                                    const Context& context) const {
    return analysis::read_groups(path, network, has_windows() ? Monitor{} : context.monitor);
  }
};

/// To so many significant digits, or "-" if it is undefined.
inline std::string figure_text(double value, int digits) {
  return std::isnan(value) ? "-" : fmt::format("{:.{}g}", value, digits);
}

/// Prints the one analysis, or else an object that lists them as `results`.
template <typename Result, typename ToJson>
void print_json(const std::vector<analysis::InWindow<Result>>& parts, ToJson to_json) {
  if (parts.size() == 1 && parts[0].window.empty()) return print_summary(to_json(parts[0]), true);
  nlohmann::ordered_json all;
  for (const auto& part : parts) {
    nlohmann::ordered_json one = nlohmann::ordered_json::object();
    if (!part.window.empty()) one["window"] = part.window;
    one.update(to_json(part));
    all["results"].push_back(std::move(one));
  }
  print_summary(all, true);
}

inline void add_analysis_arguments(CLI::App& command, AnalysisArguments& arguments,
                                   const std::string& null_help) {
  add_network_input(command, arguments.input);
  command.add_option("--null", arguments.null, null_help)
      ->type_name("NAME|FILE.h5")
      ->capture_default_str();
  command
      .add_option_function<std::string>(
          "--window",
          [&arguments](const std::string& text) {
            arguments.input.options.window = io::parse_duration(text);
          },
          "Analyse each stretch of this length, such as 1d or 3600, into one table")
      ->type_name("DURATION");
  add_json_flag(command, arguments.json);
}

inline void add_discovery_options(CLI::App& command, double& rate, bool& only_discoveries) {
  command.add_option("--fdr", rate, "The false discovery rate")->capture_default_str();
  command.add_flag("--significant", only_discoveries, "Only the discoveries: the backbone");
}

inline CLI::Option* add_analysis_output(CLI::App& command, AnalysisArguments& arguments,
                                        const std::string& help) {
  add_force_flag(command, arguments.force);
  return command.add_option("-o,--output", arguments.output, help)->type_name("OUT.csv");
}

/// Returns the option for their number.
inline CLI::Option* add_draw_options(CLI::App& command, runs::DrawOptions& options) {
  CLI::Option* count = command.add_option("-n,--draws", options.count, "Random graphs to draw")
                           ->transform(whole_number(1))
                           ->capture_default_str();
  command.add_option("--sampler", options.sampler, "The sampler that draws them")
      ->capture_default_str();
  add_seed_option(command, options.seed);
  add_threads_option(command, options.threads);
  return count;
}

}  // namespace mgmoments::cli
