#include "mgmoments/analysis/tables.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "mgmoments/io/tables/axes.hpp"
#include "mgmoments/io/tables/csv_writer.hpp"

namespace mgmoments::analysis {
namespace {

using enum io::WrittenAttribute::Type;

/// The nodes of all windows, each once: the rows, and then any columns.
struct AllNodes {
  std::vector<std::string> labels;
  std::size_t row_count = 0;
  std::vector<std::vector<NodeId>> of_part;

  explicit AllNodes(std::span<const InWindow<EdgeAnalysis>> parts) : of_part(parts.size()) {
    add_side(parts, io::row_axis);
    row_count = labels.size();
    if (parts[0].network.space.model().is_bipartite()) add_side(parts, io::column_axis);
  }

  void add_side(std::span<const InWindow<EdgeAnalysis>> parts,
                io::Axis (*axis)(const DegreeSequence&)) {
    std::unordered_map<std::string_view, NodeId> numbers;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const Network& network = parts[part].network;
      for (const std::string& label : axis(network.space).labels_in(network.labels)) {
        const auto next = static_cast<NodeId>(labels.size());
        of_part[part].push_back(parts.size() == 1 ? next
                                                  : numbers.try_emplace(label, next).first->second);
        if (of_part[part].back() == next) labels.push_back(label);
      }
    }
  }
};

}  // namespace

void write_null_values(std::ostream& stream,
                       std::span<const InWindow<SignificanceAnalysis>> parts) {
  const bool has_windows = !parts[0].window.empty();
  const bool has_models = parts.front().result.model != parts.back().result.model;
  std::vector<std::string_view> names;
  for (const auto& part : parts) {
    for (const StatisticTest& test : part.result.tests) {
      if (std::ranges::count(names, test.name) == 0) names.emplace_back(test.name);
    }
  }
  io::CsvWriter csv(stream);
  if (has_windows) csv.text("window");
  if (has_models) csv.text("model");
  csv.text("draw");
  for (const std::string_view name : names) csv.text(name);
  csv.end_row();
  for (const auto& [window, network, result] : parts) {
    std::vector<const StatisticTest*> columns(names.size());
    for (const StatisticTest& test : result.tests) {
      columns[std::ranges::find(names, test.name) - names.begin()] = &test;
    }
    for (std::uint64_t draw = 0; draw < result.draws.count; ++draw) {
      if (has_windows) csv.text(window);
      if (has_models) csv.text(result.model.law_name());
      csv.integer(draw);
      for (const StatisticTest* test : columns) {
        csv.verbatim(test != nullptr ? io::csv_number(test->values[draw]) : "");
      }
      csv.end_row();
    }
  }
}

void write_edges(std::ostream& stream, io::GraphFormat format,
                 std::span<const InWindow<EdgeAnalysis>> parts) {
  const bool has_windows = !parts[0].window.empty();
  std::vector<io::WrittenAttribute> attributes{
      {"weight", kInteger}, {"omega"}, {"sigma"}, {"z"}, {"p"}, {"q"}, {"tails", kText}};
  if (has_windows) attributes.push_back({"window", kText});
  const AllNodes nodes(parts);
  io::GraphWriter writer(stream, format,
                         {nodes.labels, parts[0].network.space.model().shape, nodes.row_count},
                         attributes);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const std::string& window = parts[part].window;
    const std::string tails = parts[part].result.tails();
    std::array<double, 6> written{};
    std::string fields;
    for (const auto& [edge, omega, sigma, z, p, q] : parts[part].result.edges) {
      // In a large network most rows repeat the scores of the row before.
      const std::array scores{static_cast<double>(edge.weight), omega, sigma, z, p, q};
      if (scores != written) {
        written = scores;
        fields = has_windows ? writer.fields({edge.weight, omega, sigma, z, p, q, tails, window})
                             : writer.fields({edge.weight, omega, sigma, z, p, q, tails});
      }
      writer.add(nodes.of_part[part][edge.source], nodes.of_part[part][edge.target], fields);
    }
  }
  writer.finish();
}

void write_groups(std::ostream& stream, std::span<const InWindow<CommunityAnalysis>> parts) {
  const bool has_windows = !parts[0].window.empty();
  const bool has_sides = parts[0].network.space.model().is_bipartite();
  io::CsvWriter csv(stream);
  csv.text("label").text("group");
  if (has_sides) csv.text("side");
  if (has_windows) csv.text("window");
  csv.end_row();
  for (const auto& [window, network, result] : parts) {
    for (std::size_t node = 0; node < network.labels.size(); ++node) {
      csv.text(network.labels[node]).integer(result.found.best.groups[node]);
      if (has_sides) csv.text(node < network.space.row_count() ? "row" : "column");
      if (has_windows) csv.text(window);
      csv.end_row();
    }
  }
}

void write_overlaps(std::ostream& stream, io::GraphFormat format, const Network& network,
                    const OverlapAnalysis& analysis, bool only_discoveries,
                    const Monitor& monitor) {
  const io::Axis side = analysis.summary().options.side == Side::kRows
                            ? io::row_axis(network.space)
                            : io::column_axis(network.space);
  std::vector<io::WrittenAttribute> attributes;
  attributes.reserve(OverlapScore::kNames.size());
  for (const std::string_view name : OverlapScore::kNames)
    attributes.push_back({std::string(name)});
  attributes.front().type = attributes.back().type = kInteger;
  io::GraphWriter writer(stream, format, {side.labels_in(network.labels)}, attributes);
  const auto first = static_cast<NodeId>(side.first_node);
  const auto write = [&](NodeId source, NodeId target, const OverlapScore& score,
                         std::string& fields) {
    if (fields.empty()) {
      fields =
          writer.fields({score.shared, score.mean, score.sd, score.z, score.p_upper, score.p_lower,
                         score.q_upper, score.q_lower, score.p_se, std::int64_t{score.resolved}});
    }
    writer.add(source - first, target - first, fields);
  };
  analysis.for_each_pair(only_discoveries, write, monitor);
  writer.finish();
}

}  // namespace mgmoments::analysis
