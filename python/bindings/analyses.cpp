#include <nlohmann/json.hpp>
#include <variant>

#include "bindings.hpp"
#include "conversions.hpp"
#include "mgmoments/analysis/communities.hpp"
#include "mgmoments/analysis/draw_files.hpp"
#include "mgmoments/analysis/significance.hpp"
#include "mgmoments/analysis/surprising_edges.hpp"
#include "session.hpp"

namespace mgmoments::python {
namespace {

/// A file's path, or else the name of each node's group.
using GroupsChoice = std::variant<std::string, std::vector<std::string>>;

analysis::NullModel null_of(const Network& network, const NullChoice& choice,
                            const Session& session) {
  if (const auto* name = std::get_if<std::string>(&choice)) {
    return analysis::choose_null(network, *name, estimators::builtin_estimators(),
                                 session.monitor());
  }
  const Result& result = *std::get<const Result*>(choice);
  return analysis::null_from_result(network.space, result, result.method);
}

analysis::NamedGroups groups_of(const Network& network, const GroupsChoice& choice,
                                const Session& session) {
  const auto* path = std::get_if<std::string>(&choice);
  return path != nullptr ? analysis::read_groups(*path, network, session.monitor())
                         : analysis::named_groups(std::get<1>(choice));
}

runs::DrawOptions draw_options(const py::dict& given) {
  runs::DrawOptions options;
  take(given, "draws", options.count);
  take(given, "sampler", options.sampler);
  take(given, "seed", options.seed);
  take(given, "threads", options.threads);
  return options;
}

void draw_graphs(const Network& network, const py::dict& given, const py::function& visit) {
  const runs::DrawOptions options = draw_options(given);
  Session session;
  const auto in_order = [&](std::uint64_t /*index*/, const Multigraph& graph) {
    session.call_python([&] { visit(to_array(graph)); });
  };
  session.run([&] {
    return runs::for_each_draw(network.space, options, samplers::builtin_samplers(),
                               {.in_order = in_order}, session.monitor());
  });
}

py::tuple find_groups(const Network& network, const NullChoice& null,
                      const std::optional<GroupsChoice>& partition, const py::dict& given) {
  analysis::SearchOptions options;
  take(given, "groups", options.groups);
  take(given, "refine", options.refine);
  take(given, "starts", options.starts);
  take(given, "seed", options.seed);
  take(given, "threads", options.threads);
  Session session;
  const analysis::CommunityAnalysis found = session.run([&] {
    const analysis::NullModel model = null_of(network, null, session);
    return partition
               ? analysis::score_groups(network, model, groups_of(network, *partition, session))
               : analysis::detect_communities(network, model, options, session.monitor());
  });
  auto summary = analysis::to_json(found, network);
  summary.erase("membership");
  return py::make_tuple(to_python(summary), to_array(found.found.best.groups));
}

py::tuple score_edges(const Network& network, const NullChoice& null, const py::dict& given) {
  analysis::EdgeOptions options;
  take(given, "fdr", options.false_discovery_rate);
  take(given, "threads", options.threads);
  Session session;
  analysis::EdgeAnalysis scored = session.run([&] {
    return analysis::surprising_edges(network, null_of(network, null, session), options,
                                      session.monitor());
  });
  const std::vector<analysis::ScoredEdge> rows = std::exchange(scored.edges, {});
  const py::ssize_t count = std::ssize(rows);
  Array<double> columns({py::ssize_t{8}, count});
  double* first = columns.mutable_data();
  for (const auto& [edge, omega, sigma, z, p, q] : rows) {
    py::ssize_t column = 0;
    for (const double value : {static_cast<double>(edge.source), static_cast<double>(edge.target),
                               static_cast<double>(edge.weight), omega, sigma, z, p, q}) {
      first[count * column++] = value;
    }
    ++first;
  }
  auto summary = analysis::to_json(scored, network);
  summary.erase("edges");
  return py::make_tuple(to_python(summary), columns);
}

py::tuple test_graph(const Network& network, const std::vector<std::string>& names,
                     const py::dict& functions, const NullChoice& null,
                     const std::optional<GroupsChoice>& partition, const py::dict& given) {
  const runs::DrawOptions options = draw_options(given);
  Session session;
  std::vector<analysis::Statistic> own;
  for (const auto& [name, callable] : functions) {
    const auto compute = [&session, function = callable](const Multigraph& graph) {
      double value = 0;
      session.call_python([&] { value = py::float_(function(to_array(graph))); });
      return value;
    };
    own.push_back({.name = py::str(name), .compute = compute, .calling_thread_only = true});
  }
  const analysis::SignificanceAnalysis tested = session.run([&] {
    analysis::StatisticChoices choices{names, std::nullopt, options.seed, own};
    if (partition) choices.partition = groups_of(network, *partition, session).partition;
    const analysis::Statistics statistics = analysis::builtin_statistics(
        network.space, [&] { return null_of(network, null, session); }, choices);
    return analysis::test_statistics(network, statistics, options, samplers::builtin_samplers(),
                                     session.monitor());
  });
  py::list values;
  for (const analysis::StatisticTest& test : tested.tests) values.append(to_array(test.values));
  return py::make_tuple(to_python(analysis::to_json(tested)), values);
}

}  // namespace

void bind_analyses(py::module_& module) {
  module.attr("default_test_draws") = analysis::kDefaultTestDraws;
  module.def("draw", draw_graphs);
  module.def("communities", find_groups);
  module.def("edges", score_edges);
  module.def("test", test_graph);
}

}  // namespace mgmoments::python
