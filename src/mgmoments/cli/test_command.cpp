#include <cmath>
#include <nlohmann/json.hpp>

#include "mgmoments/analysis/group_file.hpp"
#include "mgmoments/analysis/significance.hpp"
#include "mgmoments/cli/analysis_options.hpp"
#include "mgmoments/cli/summary_text.hpp"
#include "mgmoments/cli/text_table.hpp"

namespace mgmoments::cli {
namespace {

struct TestArguments : AnalysisArguments {
  runs::DrawOptions draws{.count = analysis::kDefaultTestDraws};
  std::vector<std::string> statistics;
  std::optional<std::string> partition;
};

void print_tests(const analysis::SignificanceAnalysis& result) {
  const auto figure = [](double value, int digits) {
    return std::isnan(value) ? "-" : fmt::format("{:.{}g}", value, digits);
  };
  TextTable table("<>>>>>>>", {"statistic", "observed", "null mean", "null sd", "z", "p upper",
                               "p lower", "p two-sided"});
  for (const analysis::StatisticTest& test : result.tests) {
    table.add_row({test.null.empty() ? test.name : fmt::format("{} ({})", test.name, test.null),
                   figure(test.observed, 7), figure(test.mean, 5), figure(test.sd, 3),
                   figure(test.z, 3), figure(test.p_upper, 3), figure(test.p_lower, 3),
                   figure(test.p_value, 3)});
  }
  fmt::print("{}\nmodel: {}\n{} draws, so no one-sided p is below 1/{}\n", table.text(),
             result.model.words(), result.draws.count, result.draws.count + 1);
  for (const std::string& note : result.notes) fmt::print("{}\n", note);
}

void run_test(const TestArguments& arguments, const Context& context) {
  const auto output = arguments.open_output();
  const Network network = arguments.input.read_against(arguments.null, context);
  analysis::StatisticChoices choices{arguments.statistics, std::nullopt, arguments.draws.seed};
  if (arguments.partition) {
    if (output) output->require_distinct_from(*arguments.partition);
    choices.partition =
        analysis::read_groups(*arguments.partition, network, context.monitor).partition;
  }
  const analysis::Statistics statistics = analysis::builtin_statistics(
      network.space, [&] { return arguments.null_model(network, context); }, choices);
  const analysis::SignificanceAnalysis result = analysis::test_statistics(
      network, statistics, arguments.draws, samplers::builtin_samplers(), context.monitor);
  context.monitor.progress({});
  if (output) {
    output->write_stream([&](std::ostream& out) { analysis::write_null_values_csv(out, result); });
  }
  if (arguments.json) {
    print_summary(analysis::to_json(result), true);
  } else {
    print_tests(result);
  }
}

}  // namespace

void add_test_command(CLI::App& app, Context& context) {
  CLI::App& command =
      *app.add_subcommand("test", "Test statistics of a network against random graphs");
  const auto arguments = std::make_shared<TestArguments>();
  add_analysis_arguments(command, *arguments, "The estimator or result file within modularity");
  add_draw_options(command, arguments->draws);
  command
      .add_option("--statistic", arguments->statistics,
                  "Only these, comma-separated: assortativity, triangles, clustering, "
                  "modularity and, for multigraphs, distinct_edges and max_weight")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("NAMES");
  command
      .add_option("--partition", arguments->partition,
                  "Also test these label,group rows, held fixed; they must not come from the edges")
      ->type_name("FILE");
  add_analysis_output(command, *arguments, "Write each statistic's value on each draw");
  command.callback([arguments, &context] { run_test(*arguments, context); });
}

}  // namespace mgmoments::cli
