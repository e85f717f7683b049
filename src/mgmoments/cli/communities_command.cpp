#include "mgmoments/cli/analysis_options.hpp"
#include "mgmoments/cli/text_table.hpp"
#include "mgmoments/core/stopwatch.hpp"

namespace mgmoments::cli {
namespace {

constexpr std::size_t kGroupsShown = 20;
constexpr std::size_t kMembersShown = 5;

struct CommunitiesArguments : AnalysisArguments {
  analysis::SearchOptions search;
  bool no_refine = false;
  std::optional<std::string> partition;
};

void print_communities(const analysis::CommunityAnalysis& result, const Network& network) {
  const analysis::GroupMembers members(result.found.best.groups);
  TextTable summary("<<");
  summary.add_row({"model", network.space.model().words()});
  summary.add_row({"null", result.null});
  summary.add_row({"method", result.method});
  summary.add_row({"modularity", fmt::format("{:.6f}", result.found.best.modularity)});
  summary.add_row({"groups", std::to_string(members.size())});

  TextTable groups("<><", {"group", "nodes", "members"});
  for (analysis::GroupId group = 0; group < std::min(members.size(), kGroupsShown); ++group) {
    std::vector<std::string_view> labels;
    for (const NodeId node : members[group].first(std::min(members[group].size(), kMembersShown))) {
      labels.emplace_back(network.labels[node]);
    }
    if (members[group].size() > kMembersShown) labels.emplace_back("...");
    groups.add_row({result.group_names.empty() ? std::to_string(group) : result.group_names[group],
                    std::to_string(members[group].size()),
                    fmt::format("{}", fmt::join(labels, ", "))});
  }
  if (members.size() > kGroupsShown) groups.add_row({"..."});
  fmt::print("{}\n{}", summary.text(), groups.text());
}

void print_windows(const std::vector<analysis::InWindow<analysis::CommunityAnalysis>>& parts) {
  TextTable table("<>>>><", {"window", "nodes", "edges", "groups", "modularity", "null"});
  for (const auto& [window, network, result] : parts) {
    table.add_row({window, std::to_string(network.space.node_count()),
                   std::to_string(network.space.edge_count()),
                   std::to_string(analysis::group_count(result.found.best.groups)),
                   fmt::format("{:.6f}", result.found.best.modularity), result.null});
  }
  fmt::print("{}\nmodel: {}\n", table.text(), parts[0].network.space.model().words());
}

analysis::CommunityAnalysis timed_search(const Network& network, const analysis::NullModel& null,
                                         const analysis::SearchOptions& options,
                                         const Monitor& monitor) {
  const Stopwatch stopwatch;
  analysis::CommunityAnalysis result =
      analysis::detect_communities(network, null, options, monitor);
  monitor.note(fmt::format("searched in {} ({} of CPU time)",
                           seconds_text(stopwatch.wall_seconds()),
                           seconds_text(stopwatch.cpu_seconds())));
  return result;
}

void run_communities(CommunitiesArguments& arguments, const Context& context) {
  arguments.search.refine = !arguments.no_refine;
  const auto output = arguments.open_output();
  const auto parts = arguments.analyse_each(context, {}, [&](const Network& network) {
    const analysis::NullModel null = arguments.null_model(network, context);
    if (!arguments.partition) return timed_search(network, null, arguments.search, context.monitor);
    return analysis::score_groups(network, null,
                                  arguments.read_groups(*arguments.partition, network, context));
  });
  if (output) output->write_stream([&](std::ostream& out) { analysis::write_groups(out, parts); });
  if (arguments.json) {
    print_json(parts,
               [](const auto& part) { return analysis::to_json(part.result, part.network); });
  } else if (arguments.has_windows()) {
    print_windows(parts);
  } else {
    print_communities(parts[0].result, parts[0].network);
  }
}

}  // namespace

void add_communities_command(CLI::App& app, Context& context) {
  CLI::App& command = *app.add_subcommand(
      "communities", "Find the groups of highest modularity, or score given ones");
  const auto arguments = std::make_shared<CommunitiesArguments>();
  add_analysis_arguments(command, *arguments, "The estimator or result file that gives the null");
  CLI::Option* groups =
      command
          .add_option("--groups", arguments->search.groups,
                      "Exactly this many groups (default: the number that scores best)")
          ->transform(whole_number(1));
  CLI::Option* no_refine = command.add_flag("--no-refine", arguments->no_refine,
                                            "The spectral method alone, with no node moves");
  CLI::Option* starts = command
                            .add_option("--starts", arguments->search.starts,
                                        "Random starts (default: more on smaller networks)")
                            ->transform(whole_number(1));
  CLI::Option* output = add_analysis_output(command, *arguments, "Write label,group rows");
  command
      .add_option("--partition", arguments->partition, "Score these label,group rows; no search")
      ->type_name("FILE")
      ->excludes(groups, no_refine, starts, output);
  add_seed_option(command, arguments->search.seed);
  add_threads_option(command, arguments->search.threads);
  command.callback([arguments, &context] { run_communities(*arguments, context); });
}

}  // namespace mgmoments::cli
