#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "mgmoments/io/networks/listing_builder.hpp"
#include "mgmoments/io/networks/node_index.hpp"
#include "mgmoments/io/networks/options.hpp"
#include "mgmoments/io/text/input.hpp"

namespace mgmoments::io {

/// What GML, GraphML and GEXF have in common: declared nodes, and edges with named attributes.
/// Which attribute is the weight is known only at the end, so it holds every edge until then.
class AttributedGraph {
 public:
  AttributedGraph(TextInput& input, const ReadOptions& options)
      : input_(input), options_(options) {}

  void add_node(std::string_view id);
  /// Of the node added last.
  void set_node_attribute(std::string_view name, std::string_view value);

  /// An edge without a direction of its own takes the graph's.
  void add_edge(std::string_view source, std::string_view target,
                std::optional<Direction> direction);
  /// Of the edge added last.
  void set_edge_attribute(std::string_view name, std::string_view value);
  void set_edge_default(std::string_view name, std::string_view value);

  Listing finish(std::string_view format, bool directed);

 private:
  struct Link {
    NodeId source;
    NodeId target;
    std::size_t line;
    std::optional<Direction> direction;
  };
  struct Value {
    std::size_t link;
    std::string text;

    bool operator==(const Value&) const = default;
  };
  struct Column {
    std::vector<Value> values;
    std::optional<std::string> fallback;
    bool numeric = false;
    bool repeats = false;  ///< some edge has several values, as in a dynamic graph
    std::size_t next = 0;

    /// For links in ascending order.
    std::optional<std::string_view> take(std::size_t link);
  };

  Column& column(std::string_view name);
  NodeId node(std::string_view id);

  TextInput& input_;
  const ReadOptions& options_;
  NodeIndex ids_;
  std::vector<bool> declared_;
  NodeId last_node_ = 0;
  std::vector<std::string> names_;
  std::map<std::string, std::vector<std::string>> node_values_;  ///< by attribute
  std::vector<Link> links_;
  NodeIndex column_names_;
  std::vector<Column> columns_;
};

}  // namespace mgmoments::io
