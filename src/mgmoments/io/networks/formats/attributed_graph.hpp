#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/io/networks/listing_builder.hpp"
#include "mgmoments/io/networks/node_index.hpp"
#include "mgmoments/io/text/input.hpp"

namespace mgmoments::io {

/// By name. An edge of a dynamic graph may have several values under one.
using Attributes = std::multimap<std::string, std::string, std::less<>>;

[[noreturn]] inline void refuse_nesting() {
  throw InputError("nested graphs are not read; flatten the groups first");
}

/// What GML, GraphML and GEXF have in common: declared nodes, and edges with named attributes.
/// Which attribute is the weight is known only at the end, so it holds every edge until then.
class AttributedGraph {
 public:
  AttributedGraph(TextInput& input, const ReadOptions& options)
      : input_(input), options_(options) {}

  void add_node(std::string_view id, std::string_view name, const Attributes& attributes);
  /// An edge with an empty `direction` takes the graph's.
  void add_edge(std::string_view source, std::string_view target, std::string_view direction,
                const Attributes& attributes);

  Listing finish(std::string_view format, std::string_view direction);

 private:
  struct Link {
    std::array<NodeId, 2> ends;
    std::size_t line;
    std::optional<Direction> direction;
  };
  struct Column {
    std::vector<std::optional<std::string>> values;  ///< by link
    bool numeric = false;
    bool repeats = false;
  };

  TextInput& input_;
  const ReadOptions& options_;
  NodeIndex ids_;
  std::vector<bool> declared_;
  std::vector<std::string> names_;
  std::map<std::string, std::vector<std::string>> node_values_;  ///< by attribute
  std::vector<Link> links_;
  std::map<std::string, Column> columns_;
};

}  // namespace mgmoments::io
