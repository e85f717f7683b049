#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "mgmoments/core/graph_space.hpp"
#include "mgmoments/core/multigraph.hpp"

namespace mgmoments {

/// Where a network came from. Result files keep it.
struct Provenance {
  std::string name;      ///< the file's name without its folder, or what generated the network
  std::string checksum;  ///< of the file's bytes, as "algorithm:hex"; empty without a file
  std::string reading;   ///< one line that says how the file was read
  std::string credit;    ///< who collected the data
  std::uint64_t loops_dropped = 0;
};

/// What every command takes: labelled nodes, their degrees under a model and, if observed, their
/// edges.
struct Network {
  std::vector<std::string> labels;
  GraphSpace space;
  std::optional<Multigraph> graph;
  Provenance provenance;
};

/// "0", "1", ...: the labels of nodes that have no names.
std::vector<std::string> index_labels(std::size_t node_count);

/// Likewise, but a bipartite graph's columns count from 0 again.
std::vector<std::string> index_labels(const DegreeSequence& degrees);

Network network_from_degrees(GraphSpace space);
Network network_from_degrees(std::vector<Degree> degrees, Model model = kMultigraphs);

/// The space that holds a graph. If it is bipartite, its first `row_count` nodes are the rows.
GraphSpace space_of(const Multigraph& graph, Model model, std::size_t row_count = 0);

/// Without labels, nodes get index_labels. A label may occur on both sides of a bipartite graph.
Network network_from_graph(Multigraph graph, std::vector<std::string> labels = {},
                           Model model = kMultigraphs, std::size_t row_count = 0);

}  // namespace mgmoments
