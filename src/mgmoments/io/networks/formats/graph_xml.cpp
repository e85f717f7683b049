#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "mgmoments/io/networks/formats/attributed_graph.hpp"
#include "mgmoments/io/networks/formats/formats.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// Of GraphML and GEXF. Any other could be a weight or a time.
constexpr std::string_view kPlainEdgeAttributes =
    "id source target sourceport targetport directed type kind label end startopen endopen";

std::string_view xml_text(pugi::xml_node element, const char* attribute) {
  return element.attribute(attribute).value();
}

class GraphXmlReader {
 public:
  GraphXmlReader(TextInput& input, const ReadOptions& options)
      : input_(input), options_(options), text_(input.rest()), graph_(input, options) {}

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
    if (kind == "graph") refuse_format("XGMML");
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
      return graph_.finish("GEXF", xml_text(graph, "defaultedgetype"));
    }
    read_graphml(root, graph);
    return graph_.finish("GraphML", xml_text(graph, "edgedefault"));
  }

 private:
  /// The declared attributes of nodes, or of edges.
  struct Keys {
    std::map<std::string_view, std::string_view> names;  ///< by id
    Attributes defaults;

    std::string_view name(std::string_view id) const {
      return names.contains(id) ? names.at(id) : id;
    }
    Attributes with_defaults(Attributes given) const {
      for (const auto& entry : defaults) {
        if (!given.contains(entry.first)) given.insert(entry);
      }
      return given;
    }
  };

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

  /// The name of the attribute that an edge gives a value for, which could be the weight.
  std::string_view edge_attribute(std::string_view id) const {
    if (!edge_keys_.names.contains(id) && !is_one_of(id, "weight label")) {
      throw InputError("the key {} is not declared for edges", shown(id));
    }
    return edge_keys_.name(id);
  }

  void declare_attribute(pugi::xml_node key, std::string_view name, std::string_view owner) {
    const std::string_view id = xml_text(key, "id");
    if (name.empty()) name = id;
    for (Keys* keys : {&node_keys_, &edge_keys_}) {
      if (!is_one_of(owner, keys == &node_keys_ ? " all node" : " all edge")) continue;
      keys->names[id] = name;
      if (const auto fallback = key.child("default"))
        keys->defaults.emplace(name, fallback.text().get());
    }
  }

  void require_flat(pugi::xml_node element) {
    blame(element);
    for (const char* inner : {"graph", "locator", "nodes", "edges", "parents"}) {
      if (element.child(inner) || element.attribute("pid")) refuse_nesting();
    }
  }

  void add_node(pugi::xml_node node, Attributes values) {
    require_flat(node);
    graph_.add_node(xml_text(node, "id"), xml_text(node, "label"),
                    node_keys_.with_defaults(std::move(values)));
  }

  /// `direction` names the XML attribute that holds it.
  void add_edge(pugi::xml_node edge, const char* direction, Attributes values) {
    for (const pugi::xml_attribute given : edge.attributes()) {
      // A weight that changes in time overrides the static one.
      if (!is_one_of(given.name(), kPlainEdgeAttributes) && !values.contains(given.name()))
        values.emplace(given.name(), given.value());
    }
    graph_.add_edge(xml_text(edge, "source"), xml_text(edge, "target"), xml_text(edge, direction),
                    edge_keys_.with_defaults(std::move(values)));
  }

  void read_graphml(pugi::xml_node root, pugi::xml_node graph) {
    for (const pugi::xml_node key : root.children("key")) {
      declare_attribute(key, xml_text(key, "attr.name"), xml_text(key, "for"));
    }
    require_flat(graph);
    for (const pugi::xml_node element : graph.children()) {
      const std::string_view kind = element.name();
      if (!is_one_of(kind, "node edge hyperedge")) continue;
      require_flat(element);
      if (kind == "hyperedge")
        throw InputError("hyperedges are not read; list them one a line, with --format simplices");
      Attributes values;
      for (const pugi::xml_node data : element.children("data")) {
        const std::string_view key = xml_text(data, "key");
        // yEd keeps a node's label in its drawing.
        const pugi::xml_node label = data.first_child().child("y:NodeLabel");
        values.emplace(kind == "edge" ? edge_attribute(key)
                       : label        ? "label"
                                      : node_keys_.name(key),
                       label ? trimmed(label.text().get()) : data.text().get());
      }
      kind == "node" ? add_node(element, std::move(values))
                     : add_edge(element, "directed", std::move(values));
    }
  }

  static std::string_view gexf_key(pugi::xml_node value) {
    return xml_text(value, value.attribute("for") ? "for" : "id");
  }

  /// An edge with only a start lasts for ever, so none of these is a point in time.
  void require_no_interval(pugi::xml_node element) const {
    if (!options_.has_window()) return;
    for (const char* name : {"start", "end", "startopen", "endopen", "intervals", "timestamps"}) {
      if (element.attribute(name) || element.child("spells") || element.child("slices")) {
        throw InputError(
            "a time window needs one timestamp for each edge, and this has an interval");
      }
    }
  }

  void read_gexf_edge(pugi::xml_node edge) {
    require_flat(edge);
    require_no_interval(edge);
    Attributes values;
    for (const pugi::xml_node value : edge.child("attvalues").children("attvalue")) {
      const std::string_view name = edge_attribute(gexf_key(value));
      if (name == "weight") require_no_interval(value);
      values.emplace(name, xml_text(value, "value"));
    }
    add_edge(edge, "type", std::move(values));
  }

  void read_gexf(pugi::xml_node graph) {
    const std::string_view zone = graph.attribute("timezone").as_string("UTC");
    if (options_.has_window() && xml_text(graph, "timeformat").starts_with("date") &&
        !is_one_of(zone, "UTC GMT Z Etc/UTC +00:00")) {
      throw InputError(
          "the time zone {} is not read; remove it, and give each time its offset, such as +09:00",
          shown(zone));
    }
    for (const pugi::xml_node group : graph.children("attributes")) {
      for (const pugi::xml_node key : group.children("attribute")) {
        // The id "weight" is reserved, whatever its title.
        const char* name = xml_text(key, "id") == "weight" ? "id" : "title";
        declare_attribute(key, xml_text(key, name), xml_text(group, "class"));
      }
    }
    for (const pugi::xml_node group : graph.children()) {
      for (const pugi::xml_node edge : group.children("edge")) read_gexf_edge(edge);
      for (const pugi::xml_node node : group.children("node")) {
        Attributes values;
        for (const pugi::xml_node value : node.child("attvalues").children("attvalue")) {
          values.emplace(node_keys_.name(gexf_key(value)), xml_text(value, "value"));
        }
        add_node(node, std::move(values));
      }
    }
  }

  TextInput& input_;
  const ReadOptions& options_;
  std::string text_;
  AttributedGraph graph_;
  Keys node_keys_;
  Keys edge_keys_;
  std::ptrdiff_t text_offset_ = 0;
  std::size_t counted_ = 0;
  std::size_t line_ = 1;
};

}  // namespace

Listing read_graph_xml(TextInput& input, const ReadOptions& options) {
  return GraphXmlReader(input, options).read();
}

}  // namespace mgmoments::io
