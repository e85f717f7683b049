#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "mgmoments/core/degrees.hpp"

namespace mgmoments::io {

enum class GraphFormat { kCsv, kGraphml };

/// GraphML for .graphml, and CSV for any name that require_csv_name() takes. Throws InputError for
/// any other.
GraphFormat graph_format(const std::filesystem::path& path);

/// What ends the header, and each row, of a CSV edge list. Unless that is undirected, a last
/// column, `type`, names its shape, so that it reads back as it was.
std::string_view csv_header_ending(Shape shape);
std::string csv_row_ending(Shape shape);

struct GraphNodes {
  std::span<const std::string> labels;
  Shape shape = Shape::kUndirected;
  std::size_t row_count = 0;  ///< of a bipartite graph, whose other nodes are its columns
};

struct WrittenAttribute {
  enum class Type { kInteger, kNumber, kText };

  std::string name;
  Type type = Type::kNumber;
};

/// Streams a graph whose edges have attributes. A CSV file has the columns `source`, `target`, the
/// attributes and the shape's. GraphML also keeps the nodes without edges.
class GraphWriter {
 public:
  using Value = std::variant<std::int64_t, double, std::string_view>;

  /// Writes the header, or the nodes. Throws InputError for a label that the format cannot hold.
  GraphWriter(std::ostream& stream, GraphFormat format, const GraphNodes& nodes,
              const std::vector<WrittenAttribute>& attributes);

  /// The text of a value for each attribute, in order. Edges that share their values may share it.
  std::string fields(std::initializer_list<Value> values) const;
  /// The ends index the labels.
  void add(NodeId source, NodeId target, std::string_view fields);
  /// Must follow the last edge.
  void finish();

 private:
  void start_csv(const GraphNodes& nodes, const std::vector<WrittenAttribute>& attributes);
  void start_graphml(const GraphNodes& nodes, const std::vector<WrittenAttribute>& attributes);
  void flush();

  std::ostream& stream_;
  GraphFormat format_;
  std::vector<std::string> names_;  ///< as they stand in the file
  std::string row_ending_;
  std::string pending_;
};

}  // namespace mgmoments::io
