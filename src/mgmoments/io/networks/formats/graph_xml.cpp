#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "mgmoments/io/networks/formats/attributed_graph.hpp"
#include "mgmoments/io/networks/formats/formats.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

std::string_view xml_text(pugi::xml_node element, const char* attribute) {
  return element.attribute(attribute).value();
}

class GraphXmlReader {
 public:
  GraphXmlReader(TextInput& input, const ReadOptions& options)
      : input_(input), text_(input.rest()), graph_(input, options) {}

  Listing read() {
    pugi::xml_document document;
    const std::size_t start = std::min(text_.find('<'), text_.size());
    text_offset_ = static_cast<std::ptrdiff_t>(start);
    const auto parsed = document.load_buffer(text_.data() + start, text_.size() - start);
    if (!parsed) {
      blame_offset(parsed.offset);
      throw InputError("the XML is malformed or cut short: {}", parsed.description());
    }
    const pugi::xml_node root = document.document_element();
    const std::string_view kind = root.name();
    if (kind != "graphml" && kind != "gexf") {
      throw InputError("this XML holds {}, which is neither GraphML nor GEXF", shown(kind));
    }
    const pugi::xml_node graph = root.child("graph");
    if (!graph) throw InputError("there is no <graph> element");
    if (const pugi::xml_node second = graph.next_sibling("graph")) {
      blame(second);
      throw InputError("a second graph starts here; save one network a file");
    }
    if (kind == "gexf") {
      read_gexf(graph);
      return graph_.finish("GEXF", xml_text(graph, "defaultedgetype") == "directed");
    }
    read_graphml(root, graph);
    return graph_.finish("GraphML", xml_text(graph, "edgedefault") == "directed");
  }

 private:
  using AttributeNames = std::map<std::string_view, std::string_view>;

  /// Elements are met in the order of the file, so the lines are counted once.
  void blame_offset(std::ptrdiff_t offset) {
    const auto end = std::min(static_cast<std::size_t>(offset + text_offset_), text_.size());
    for (; counted_ < end; ++counted_) {
      const char c = text_[counted_];
      if (c == '\n' || (c == '\r' && text_[counted_ + 1] != '\n')) ++line_;
    }
    input_.blame_line(line_);
  }
  void blame(pugi::xml_node element) { blame_offset(element.offset_debug()); }

  static std::string_view name_in(const AttributeNames& names, std::string_view id) {
    const auto found = names.find(id);
    return found == names.end() || found->second.empty() ? id : found->second;
  }

  void declare_attribute(pugi::xml_node key, const char* title, std::string_view owner) {
    const std::string_view id = xml_text(key, "id");
    if (owner != "edge") node_names_[id] = xml_text(key, title);
    if (owner == "node" || owner == "graph") return;
    edge_names_[id] = xml_text(key, title);
    if (const pugi::xml_node fallback = key.child("default")) {
      graph_.set_edge_default(name_in(edge_names_, id), fallback.text().get());
    }
  }

  void add_node(pugi::xml_node node) {
    blame(node);
    if (node.child("graph") || node.child("nodes")) {
      throw InputError("nested graphs are not read; flatten the groups first");
    }
    graph_.add_node(xml_text(node, "id"));
  }

  void add_edge(pugi::xml_node edge, std::optional<bool> directed) {
    blame(edge);
    graph_.add_edge(xml_text(edge, "source"), xml_text(edge, "target"), directed);
    if (const auto weight = edge.attribute("weight")) {
      graph_.set_edge_attribute("weight", weight.value());
    }
  }

  void read_graphml(pugi::xml_node root, pugi::xml_node graph) {
    for (const pugi::xml_node key : root.children("key")) {
      declare_attribute(key, "attr.name", xml_text(key, "for"));
    }
    for (const pugi::xml_node element : graph.children()) {
      const std::string_view kind = element.name();
      if (kind == "node") {
        add_node(element);
        for (const pugi::xml_node data : element.children("data")) {
          // yEd keeps a node's label in its drawing.
          if (const pugi::xml_node label = data.first_child().child("y:NodeLabel")) {
            graph_.set_node_attribute("label", trimmed(label.text().get()));
          } else {
            graph_.set_node_attribute(name_in(node_names_, xml_text(data, "key")),
                                      data.text().get());
          }
        }
      } else if (kind == "edge") {
        const auto directed = element.attribute("directed");
        add_edge(element, directed ? std::optional(directed.as_bool()) : std::nullopt);
        for (const pugi::xml_node data : element.children("data")) {
          graph_.set_edge_attribute(name_in(edge_names_, xml_text(data, "key")), data.text().get());
        }
      } else if (kind == "hyperedge") {
        blame(element);
        throw InputError("hyperedges are not read; list them one a line, with --format simplices");
      }
    }
  }

  static std::string_view gexf_key(pugi::xml_node value) {
    return xml_text(value, value.attribute("for") ? "for" : "id");
  }

  void read_gexf_edge(pugi::xml_node edge) {
    const std::string_view type = xml_text(edge, "type");
    add_edge(edge, type.empty() ? std::nullopt : std::optional(type == "directed"));
    for (const char* time : {"start", "end", "timestamp"}) {
      if (const auto given = edge.attribute(time)) graph_.set_edge_attribute(time, given.value());
    }
    for (const pugi::xml_node value : edge.child("attvalues").children("attvalue")) {
      const std::string_view name = name_in(edge_names_, gexf_key(value));
      const std::string_view text = xml_text(value, "value");
      const bool is_copy =
          name == "weight" && parse_number(text) == parse_number(xml_text(edge, "weight"));
      if (!is_copy || !edge.attribute("weight")) graph_.set_edge_attribute(name, text);
    }
  }

  void read_gexf(pugi::xml_node graph) {
    for (const pugi::xml_node group : graph.children("attributes")) {
      for (const pugi::xml_node key : group.children("attribute")) {
        declare_attribute(key, "title", xml_text(group, "class"));
      }
    }
    for (const pugi::xml_node group : graph.children()) {
      for (const pugi::xml_node edge : group.children("edge")) read_gexf_edge(edge);
      for (const pugi::xml_node node : group.children("node")) {
        add_node(node);
        graph_.set_node_attribute("label", xml_text(node, "label"));
        for (const pugi::xml_node value : node.child("attvalues").children("attvalue")) {
          const std::string_view name = name_in(node_names_, gexf_key(value));
          if (folded(name) != "name") graph_.set_node_attribute(name, xml_text(value, "value"));
        }
      }
    }
  }

  TextInput& input_;
  std::string text_;
  AttributedGraph graph_;
  AttributeNames node_names_;
  AttributeNames edge_names_;
  std::ptrdiff_t text_offset_ = 0;
  std::size_t counted_ = 0;
  std::size_t line_ = 1;
};

}  // namespace

Listing read_graph_xml(TextInput& input, const ReadOptions& options) {
  return GraphXmlReader(input, options).read();
}

}  // namespace mgmoments::io
