#include <fmt/ranges.h>

#include <algorithm>

#include "mgmoments/cli/analysis_options.hpp"
#include "mgmoments/cli/text_table.hpp"

namespace mgmoments::cli {
namespace {

struct TestArguments : AnalysisArguments {
  runs::DrawOptions draws{.count = analysis::kDefaultTestDraws};
  std::vector<std::string> laws;
  std::vector<std::string> statistics;
  std::optional<std::string> partition;
};

void print_tests(const std::vector<analysis::InWindow<analysis::SignificanceAnalysis>>& parts) {
  const bool has_models = parts.front().result.model != parts.back().result.model;
  const auto opening = [&](std::string_view window, std::string_view model,
                           std::vector<std::string> cells) {
    if (has_models) cells.emplace(cells.begin(), model);
    if (!parts[0].window.empty()) cells.emplace(cells.begin(), window);
    return cells;
  };
  const std::vector<std::string> header =
      opening("window", "model",
              {"statistic", "observed", "null mean", "null sd", "z", "p upper", "p lower",
               "p two-sided", "its se"});
  constexpr std::size_t kFigures = 8;
  TextTable table(std::string(header.size() - kFigures, '<') + std::string(kFigures, '>'), header);
  std::vector<std::string> models;
  std::vector<std::string> notes;
  const auto add_once = [](std::vector<std::string>& lines, const std::string& line) {
    if (std::ranges::count(lines, line) == 0) lines.push_back(line);
  };
  for (const auto& [window, network, result] : parts) {
    for (const analysis::StatisticTest& test : result.tests) {
      table.add_row(opening(
          window, result.model.law_name(),
          {test.null.empty() ? test.name : fmt::format("{} ({})", test.name, test.null),
           figure_text(test.observed, 7), figure_text(test.mean, 5), figure_text(test.sd, 3),
           figure_text(test.z, 3), figure_text(test.p_upper, 3), figure_text(test.p_lower, 3),
           figure_text(test.p_value, 3), figure_text(test.p_value_se, 2)}));
    }
    add_once(models, result.model.words());
    for (const std::string& note : result.notes) add_once(notes, note);
  }
  const std::uint64_t draws = parts[0].result.draws.count;
  fmt::print("{}\nmodel: {}\n{} draws, so no one-sided p is below 1/{}\n", table.text(),
             fmt::join(models, "; "), draws, draws + 1);
  for (const std::string& note : notes) fmt::print("{}\n", note);
}

void run_test(const TestArguments& arguments, const Context& context) {
  analysis::StatisticChoices choices{arguments.statistics, std::nullopt, arguments.draws.seed};
  for (const std::string& name : arguments.laws) {
    const Law law = parse_law(name);
    if (std::ranges::count(choices.compared, law) == 0) choices.compared.push_back(law);
  }
  const auto output = arguments.open_output();
  if (output && arguments.partition) output->require_distinct_from(*arguments.partition);
  const auto parts = arguments.analyse_each(context, choices.compared, [&](const Network& network) {
    analysis::observed_graph(network);
    if (arguments.partition) {
      choices.partition = arguments.read_groups(*arguments.partition, network, context).partition;
    }
    const analysis::Statistics statistics = analysis::builtin_statistics(
        network.space, [&] { return arguments.null_model(network, context); }, choices);
    return analysis::test_statistics(network, statistics, arguments.draws,
                                     samplers::builtin_samplers(), context.monitor);
  });
  if (output) {
    output->write_stream([&](std::ostream& out) { analysis::write_null_values(out, parts); });
  }
  if (arguments.json) {
    print_json(parts, [](const auto& part) { return analysis::to_json(part.result); });
  } else {
    print_tests(parts);
  }
}

}  // namespace

void add_test_command(CLI::App& app, Context& context) {
  CLI::App& command =
      *app.add_subcommand("test", "Test statistics of a network against random graphs");
  const auto arguments = std::make_shared<TestArguments>();
  add_analysis_arguments(command, *arguments, "The estimator or result file within modularity");
  add_draw_options(command, arguments->draws);
  command.remove_option(command.get_option("--model"));
  command
      .add_option("--model", arguments->laws,
                  "multigraph, simple or stubs; or several, comma-separated, for one table "
                  "(default: simple if no pair has two edges, else multigraph)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("NAMES");
  command
      .add_option(
          "--statistic", arguments->statistics,
          fmt::format("Only these, comma-separated (default: those that suit the model): {}",
                      fmt::join(analysis::statistic_names(), ", ")))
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
