#include "mgmoments/io/tables/graph_writer.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <ostream>
#include <unordered_set>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/output_file.hpp"
#include "mgmoments/io/tables/csv_writer.hpp"
#include "mgmoments/io/tables/table_parts.hpp"

namespace mgmoments::io {
namespace {

constexpr std::size_t kPendingBytes = std::size_t{1} << 16;

/// For an attribute's value or an element's text, where a parser would turn a tab into a blank.
std::string xml_escaped(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    if (std::string_view("<>&\"\t\n\r").find(character) != std::string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(character));
    } else if (static_cast<unsigned char>(character) < ' ') {
      throw InputError("GraphML cannot hold the control character in {:?}: write CSV", text);
    } else {
      escaped += character;
    }
  }
  return escaped;
}

std::string value_text(const GraphWriter::Value& value, GraphFormat format) {
  const bool is_csv = format == GraphFormat::kCsv;
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    return is_csv ? csv_text(*text) : xml_escaped(*text);
  }
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  const double number = std::get<double>(value);
  // GraphML's types are Java's, which spells infinity out.
  return csv_number(number) + (!is_csv && std::isinf(number) ? "inity" : "");
}

std::string graphml_key(std::string_view id, std::string_view owner, std::string_view name,
                        std::string_view type) {
  return fmt::format("<key id=\"{}\" for=\"{}\" attr.name=\"{}\" attr.type=\"{}\"/>\n", id, owner,
                     xml_escaped(name), type);
}

}  // namespace

GraphFormat graph_format(const std::filesystem::path& path) {
  if (boost::iequals(path.extension().string(), ".graphml")) return GraphFormat::kGraphml;
  require_csv_name(path);
  return GraphFormat::kCsv;
}

std::string_view csv_header_ending(Shape shape) {
  return shape == Shape::kUndirected ? "\n" : ",type\n";
}

std::string csv_row_ending(Shape shape) {
  return shape == Shape::kUndirected ? "\n"
                                     : fmt::format(",{}\n", Model{.shape = shape}.shape_name());
}

GraphWriter::GraphWriter(std::ostream& stream, GraphFormat format, const GraphNodes& nodes,
                         const std::vector<WrittenAttribute>& attributes)
    : stream_(stream), format_(format) {
  if (format == GraphFormat::kCsv) {
    start_csv(nodes, attributes);
  } else {
    start_graphml(nodes, attributes);
  }
}

void GraphWriter::start_csv(const GraphNodes& nodes,
                            const std::vector<WrittenAttribute>& attributes) {
  names_ = label_fields(nodes.labels);
  row_ending_ = csv_row_ending(nodes.shape);
  pending_ = "source,target";
  for (const WrittenAttribute& attribute : attributes) pending_ += "," + csv_text(attribute.name);
  pending_ += csv_header_ending(nodes.shape);
}

void GraphWriter::start_graphml(const GraphNodes& nodes,
                                const std::vector<WrittenAttribute>& attributes) {
  const auto labels = nodes.labels;
  const bool labels_repeat =
      std::unordered_set<std::string_view>(labels.begin(), labels.end()).size() < labels.size();
  const bool has_sides = nodes.shape == Shape::kBipartite;
  row_ending_ = "</edge>\n";
  pending_ =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
  if (labels_repeat) pending_ += graphml_key("label", "node", "label", "string");
  if (has_sides) pending_ += graphml_key("bipartite", "node", "bipartite", "int");
  for (std::size_t index = 0; index < attributes.size(); ++index) {
    constexpr std::array kTypeNames{"long", "double", "string"};
    pending_ += graphml_key(fmt::format("d{}", index), "edge", attributes[index].name,
                            kTypeNames[static_cast<std::size_t>(attributes[index].type)]);
  }
  pending_ += fmt::format("<graph edgedefault=\"{}\">\n",
                          nodes.shape == Shape::kDirected ? "directed" : "undirected");
  for (std::size_t node = 0; node < labels.size(); ++node) {
    const std::string label = xml_escaped(labels[node]);
    names_.push_back(labels_repeat ? fmt::format("n{}", node) : label);
    pending_ += fmt::format("<node id=\"{}\">", names_.back());
    if (labels_repeat) pending_ += fmt::format("<data key=\"label\">{}</data>", label);
    if (has_sides) {
      pending_ += fmt::format("<data key=\"bipartite\">{:d}</data>", node >= nodes.row_count);
    }
    pending_ += "</node>\n";
  }
}

std::string GraphWriter::fields(std::initializer_list<Value> values) const {
  std::string text;
  std::size_t index = 0;
  for (const Value& value : values) {
    if (format_ == GraphFormat::kCsv) {
      text.append(",").append(value_text(value, format_));
    } else {
      text += fmt::format("<data key=\"d{}\">{}</data>", index++, value_text(value, format_));
    }
  }
  return text;
}

void GraphWriter::add(NodeId source, NodeId target, std::string_view fields) {
  if (format_ == GraphFormat::kCsv) {
    pending_.append(names_[source]).append(",").append(names_[target]);
  } else {
    pending_.append("<edge source=\"").append(names_[source]);
    pending_.append("\" target=\"").append(names_[target]).append("\">");
  }
  pending_.append(fields).append(row_ending_);
  if (pending_.size() >= kPendingBytes) flush();
}

void GraphWriter::finish() {
  if (format_ == GraphFormat::kGraphml) pending_ += "</graph>\n</graphml>\n";
  flush();
}

void GraphWriter::flush() {
  stream_ << pending_;
  pending_.clear();
}

}  // namespace mgmoments::io
