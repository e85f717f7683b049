#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>
#include <variant>

#include "bindings.hpp"
#include "conversions.hpp"
#include "mgmoments/analysis/communities.hpp"
#include "mgmoments/analysis/draw_files.hpp"
#include "mgmoments/analysis/overlaps.hpp"
#include "mgmoments/analysis/significance.hpp"
#include "mgmoments/analysis/surprising_edges.hpp"
#include "mgmoments/core/error.hpp"
#include "mgmoments/core/machine.hpp"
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
  take(given, "significant", options.only_discoveries);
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

/// The pairs, with the score of each as an index, since many share one.
struct OverlapTable {
  std::vector<analysis::OverlapScore> scores;
  std::vector<std::array<std::uint32_t, 3>> pairs;
};

OverlapTable tabulate_overlaps(const analysis::OverlapAnalysis& found, bool only_discoveries,
                               const Monitor& monitor) {
  constexpr double kBytesForAPair = 150;  // with its columns in Python
  const analysis::OverlapSummary& summary = found.summary();
  const std::uint64_t count = only_discoveries ? summary.more + summary.fewer : summary.node_pairs;
  if (kBytesForAPair * static_cast<double>(count) > usable_memory() / 2) {
    throw InputError(
        "a table of {} pairs would not fit in memory: {}use `mgmoments overlaps`, which streams it",
        count, only_discoveries ? "" : "pass significant=True, or ");
  }
  OverlapTable table;
  table.pairs.reserve(count);
  const auto add = [&](NodeId source, NodeId target, const analysis::OverlapScore& score,
                       std::string& memo) {
    auto index = static_cast<std::uint32_t>(table.scores.size());
    if (memo.empty()) {
      table.scores.push_back(score);
      memo.assign(reinterpret_cast<const char*>(&index), sizeof index);
    }
    std::memcpy(&index, memo.data(), sizeof index);
    table.pairs.push_back({source, target, index});
  };
  found.for_each_pair(only_discoveries, add, monitor);
  return table;
}

/// For each score, where its pairs start in a table by ascending q and then descending |z|.
std::vector<std::size_t> first_rows(const OverlapTable& table) {
  std::vector<std::size_t> rows(table.scores.size());
  for (const auto& pair : table.pairs) ++rows[pair[2]];
  std::vector<std::size_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) {
    const analysis::OverlapScore& score = table.scores[index];
    return std::tuple(std::fmin(score.q_upper, score.q_lower), -std::fmax(std::abs(score.z), 0.0),
                      index);
  });
  std::size_t next = 0;
  for (const std::size_t index : order) next += std::exchange(rows[index], next);
  return rows;
}

py::tuple score_overlaps(const Network& network, const py::dict& given) {
  const bool only_discoveries = py::bool_(given["significant"]);
  analysis::OverlapOptions options{.side = analysis::parse_side(given["side"].cast<std::string>()),
                                   .tail = analysis::parse_tail(given["tail"].cast<std::string>()),
                                   .draws = draw_options(given)};
  if (!given.contains("draws")) options.draws.count = 0;
  take(given, "fdr", options.false_discovery_rate);
  Session session;
  const auto [summary, table] = session.run([&] {
    const analysis::OverlapAnalysis found(network, options, samplers::builtin_samplers(),
                                          session.monitor());
    return std::pair(found.summary(),
                     tabulate_overlaps(found, only_discoveries, session.monitor()));
  });

  const std::size_t count = table.pairs.size();
  Array<std::int64_t> cells({std::size_t{3}, count});
  std::int64_t* const cell = cells.mutable_data();
  std::vector<std::size_t> rows = first_rows(table);
  for (const auto& pair : table.pairs) {
    const std::size_t row = rows[pair[2]]++;
    for (std::size_t part = 0; part < pair.size(); ++part) cell[part * count + row] = pair[part];
  }
  py::dict scores;
  std::vector<double> values(table.scores.size());
  for (std::size_t column = 0; column < analysis::OverlapScore::kNames.size(); ++column) {
    std::ranges::transform(table.scores, values.begin(),
                           [column](const auto& score) { return score.columns()[column]; });
    scores[to_str(analysis::OverlapScore::kNames[column])] = to_array(values);
  }
  return py::make_tuple(to_python(analysis::to_json(summary)), cells, scores);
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
  std::vector<Law> compared;
  for (const py::handle name : given["compared"])
    compared.push_back(parse_law(name.cast<std::string>()));
  const analysis::SignificanceAnalysis tested = session.run([&] {
    analysis::StatisticChoices choices{names, std::nullopt, options.seed, own, compared};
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
  module.def("overlaps", score_overlaps);
  module.def("test", test_graph);
}

}  // namespace mgmoments::python
