#include "mgmoments/io/networks/formats/attributed_graph.hpp"

#include <algorithm>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/listing_builder.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {

std::optional<std::string_view> AttributedGraph::Column::take(std::size_t link) {
  while (next < values.size() && values[next].link < link) ++next;
  if (next < values.size() && values[next].link == link) return values[next].text;
  return fallback;
}

NodeId AttributedGraph::node(std::string_view id) {
  const NodeId index = ids_(id);
  if (index == declared_.size()) {
    declared_.push_back(false);
    names_.emplace_back();
  }
  return index;
}

AttributedGraph::Column& AttributedGraph::column(std::string_view name) {
  const std::size_t index = column_names_(name);
  if (index == columns_.size()) columns_.emplace_back();
  return columns_[index];
}

void AttributedGraph::add_node(std::string_view id) {
  if (id.empty()) throw InputError("a node has no id");
  last_node_ = node(id);
  if (declared_[last_node_]) throw InputError("the node {} is declared twice", shown(id));
  declared_[last_node_] = true;
}

void AttributedGraph::set_node_attribute(std::string_view name, std::string_view value) {
  const std::string key = folded(name);
  if (key == "name" || (key == "label" && names_[last_node_].empty())) {
    require_utf8(value);
    names_[last_node_] = value;
  }
  // networkx marks the sides with "bipartite", and igraph with "type".
  if (!is_one_of(key, "bipartite type mode")) return;
  Marks& marks = marks_[key];
  marks.of_node.resize(ids_.size());
  marks.of_node[last_node_] = 1 + marks.names(value);
}

void AttributedGraph::add_edge(std::string_view source, std::string_view target,
                               std::optional<bool> directed, bool mutual) {
  if (source.empty() || target.empty()) throw InputError("an edge needs a source and a target");
  links_.push_back({node(source), node(target), input_.line(), directed, mutual});
}

void AttributedGraph::set_edge_attribute(std::string_view name, std::string_view value) {
  Column& into = column(name);
  value = trimmed(value);
  const std::size_t link = links_.size() - 1;
  into.repeats = into.repeats || (!into.values.empty() && into.values.back().link == link);
  into.numeric = into.numeric || parse_number(value);
  into.values.push_back({link, std::string(value)});
}

void AttributedGraph::set_edge_default(std::string_view name, std::string_view value) {
  column(name).fallback = trimmed(value);
}

Listing AttributedGraph::finish(std::string_view format, bool directed) {
  input_.blame_line(0);
  require_options_among(options_, "weight weight-unit symmetrize from-time to-time", format);
  std::vector<EdgeAttribute> attributes;
  std::vector<Column*> candidates;
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    const std::string& name = column_names_.labels()[index];
    // Gephi keeps a copy of "weight" as "Weight".
    bool is_copy = false;
    if (folded(name) == "weight" && (options_.weight.empty() || options_.ignores_weights())) {
      for (std::size_t other = 0; other < attributes.size(); ++other) {
        is_copy = is_copy || (folded(attributes[other].name) == "weight" &&
                              candidates[other]->values == columns_[index].values);
      }
    }
    if (is_copy) continue;
    attributes.push_back({name, columns_[index].numeric});
    candidates.push_back(&columns_[index]);
  }
  const auto weight = choose_weight(attributes, options_);
  const auto time = choose_time(attributes, options_);
  const bool has_weights = weight && !options_.ignores_weights();
  if (has_weights && candidates[*weight]->repeats) {
    throw InputError(
        "an edge has several values of {}; choose another with --weight NAME, or --weight none",
        shown(attributes[*weight].name));
  }

  ListingBuilder builder(
      options_,
      fmt::format("{}, {}", format,
                  has_weights ? "weights in " + shown(attributes[*weight].name) : "no weights"));
  // Gephi calls a graph directed unless told otherwise, and then writes each pair once, backwards.
  const auto points_back = [](const Link& link) {
    return link.source > link.target && link.directed == true && !link.mutual;
  };
  const bool is_triangle =
      format == "GEXF" && !links_.empty() && std::ranges::all_of(links_, points_back);
  if (is_triangle) builder.remark("directions dropped, as every edge points to an earlier node");
  for (std::size_t index = 0; index < links_.size(); ++index) {
    const Link& link = links_[index];
    input_.blame_line(link.line);
    for (const NodeId end : {link.source, link.target}) {
      if (!declared_[end])
        throw InputError("the node {} is not declared", shown(ids_.labels()[end]));
    }
    const auto when = time ? candidates[*time]->take(index) : std::nullopt;
    const bool is_admitted = builder.admits(when.value_or(""));
    const bool is_directed = link.directed.value_or(directed) && !is_triangle;
    const bool is_weighed = weight && !candidates[*weight]->repeats;
    const std::string_view count =
        is_weighed ? candidates[*weight]->take(index).value_or("1") : "1";
    std::array ends{link.source, link.target};
    for (int way = link.mutual && ends[0] != ends[1] ? 2 : 1; way > 0;
         --way, std::swap(ends[0], ends[1])) {
      if (AllRecords* all = builder.all_records()) {
        all->add(ids_.labels()[ends[0]], ids_.labels()[ends[1]],
                 has_weights ? parse_number(count).value_or(1) : parse_presence(count), is_directed,
                 when.value_or(""));
      }
      if (!is_admitted) continue;
      builder.add(ends[0], ends[1], has_weights ? parse_weight(count) : parse_presence(count),
                  is_directed);
      if (when && is_directed)
        builder.arcs().note_time(ends[0], ends[1], Arcs::hash_time(when.value_or("")));
    }
  }
  input_.blame_line(0);
  Listing listing = builder.finish(name_nodes(std::move(names_), std::move(ids_).take_labels()));
  listing.declares_undirected = true;
  for (auto& [key, marks] : marks_) {
    marks.of_node.resize(listing.labels.size());
    if (!listing.sides)
      listing.sides = marked_sides(listing.arcs, marks.of_node, marks.names.labels());
  }
  return listing;
}

}  // namespace mgmoments::io
