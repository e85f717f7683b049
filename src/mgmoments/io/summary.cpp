#include "mgmoments/io/summary.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/networks/read.hpp"
#include "mgmoments/io/results/digest.hpp"
#include "mgmoments/io/results/export.hpp"
#include "mgmoments/io/results/layout.hpp"
#include "mgmoments/io/results/result_file.hpp"

namespace mgmoments::io {
namespace {

nlohmann::ordered_json summarize_input(const char* kind, const GraphSpace& degrees,
                                       const Provenance& provenance) {
  nlohmann::ordered_json summary;
  summary["kind"] = kind;
  for (const auto& [name, member] : layout::kProvenanceTexts) summary[name] = provenance.*member;
  summary.update(summarize(degrees.model()));
  std::size_t isolated = 0;
  for (const DegreeClass& nodes : degrees.classes()) isolated += nodes.degree == 0 ? nodes.size : 0;
  summary["nodes"] = degrees.node_count();
  if (degrees.model().is_bipartite()) {
    summary["rows"] = degrees.row_count();
    summary["columns"] = degrees.column_count();
  }
  summary["edges"] = degrees.edge_count();
  summary["max_degree"] = degrees.max_degree();
  summary["distinct_degrees"] = degrees.class_count();
  summary["isolated_nodes"] = isolated;
  summary["loops_dropped"] = provenance.loops_dropped;
  return summary;
}

/// A result cut off within its first bytes must not be read as a network.
bool is_meant_as_result(const std::filesystem::path& path) {
  return is_result_file(path) || path.extension() == ".h5";
}

}  // namespace

nlohmann::ordered_json summarize(const Model& model) {
  return {{"model", model.words()},
          {"shape", model.shape_name()},
          {"law", model.law_name()},
          {"loops", model.loops_name()}};
}

nlohmann::ordered_json summarize(const Network& network) {
  auto summary = summarize_input(network.graph ? "network" : "degree sequence", network.space,
                                 network.provenance);
  if (network.graph) {
    Degree max_weight = 0;
    for (const Edge& edge : network.graph->edges()) max_weight = std::max(max_weight, edge.weight);
    summary["linked_pairs"] = network.graph->edges().size();
    summary["max_weight"] = max_weight;
  }
  return summary;
}

nlohmann::ordered_json summarize(const Result& result) {
  auto summary = summarize_input(result.sampling ? "ground truth" : "estimate", result.space,
                                 result.provenance);
  summary["method"] = result.method;
  summary["converged"] = result.converged;
  if (const auto& sampling = result.sampling) {
    summary["mean_se"] = sampling->accuracy.mean_error;
    summary["max_se"] = sampling->accuracy.max_error;
    if (!sampling->history.empty()) summary["max_rhat"] = sampling->history.back().max_rhat;
    summary["stream_version"] = sampling->stream_version;
    for (const StreamRange& stream : sampling->streams) {
      auto& run = summary["runs"].emplace_back();
      for (const auto& [name, member] : layout::kStreamCounts) run[name] = stream.*member;
      run.erase("merges");  // of use to verify alone
    }
  }
  if (!result.indicators.empty()) summary["indicators"] = result.indicators;
  for (const NamedMatrix& matrix : matrices_of(result)) summary["matrices"].push_back(matrix.name);
  summary["wall_seconds"] = result.wall_seconds;
  summary["cpu_seconds"] = result.cpu_seconds;
  summary["program_version"] = result.program_version;
  summary["notes"] = result.notes;
  return summary;
}

nlohmann::ordered_json summarize_file(const std::filesystem::path& path,
                                      const ReadOptions& options) {
  if (!is_meant_as_result(path)) return summarize(read_network(path, options));
  const ResultFile file(path);
  const Result result = file.read_and_check();
  auto summary = summarize(result);
  summary["digest"] = content_digest(result);
  summary["format_version"] = file.format_version();
  summary["has_state"] = file.has_state();
  return summary;
}

nlohmann::ordered_json citation_of(const std::filesystem::path& path) {
  if (!is_meant_as_result(path))
    throw InputError("{} is not a result file, so it has no citation", path.string());
  return citation_of(ResultFile(path).read_and_check());
}

nlohmann::ordered_json citation_of(const Result& result) {
  auto summary = summarize(result);
  summary["digest"] = content_digest(result);
  nlohmann::ordered_json citation;
  for (const char* key : {"kind", "digest", "model", "shape", "law", "loops", "input_name",
                          "input_checksum", "credit", "nodes", "rows", "columns", "edges", "method",
                          "stream_version", "runs", "converged", "mean_se", "max_se"}) {
    if (summary.contains(key)) citation[key] = summary[key];
  }
  citation["software"] = "mgmoments " + summary["program_version"].get<std::string>();
  citation["paper"] =
      "P. Chodrow, Moments of Uniformly Random Multigraphs with Fixed Degree Sequences, SIAM "
      "Workshop on Network Science, 2020";
  return citation;
}

}  // namespace mgmoments::io
