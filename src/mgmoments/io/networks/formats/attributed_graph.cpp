#include "mgmoments/io/networks/formats/attributed_graph.hpp"

#include <algorithm>

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/sides.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {

/// networkx marks the sides with "bipartite", and igraph with "type".
constexpr std::string_view kSideMarks = "bipartite type mode";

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
  const bool is_asked = name == options_.node_attribute;
  if (!is_asked && !is_one_of(key, kSideMarks)) return;
  for (const std::string& kept : {is_asked ? std::string() : key, key}) {
    node_values_[kept].resize(ids_.size());
    node_values_[kept][last_node_] = trimmed(value);
  }
}

void AttributedGraph::add_edge(std::string_view source, std::string_view target,
                               std::optional<Direction> direction) {
  if (source.empty() || target.empty()) throw InputError("an edge needs a source and a target");
  links_.push_back({node(source), node(target), input_.line(), direction});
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
  require_options_among(options_, "weight weight-unit symmetrize from-time to-time window", format);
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
      options_, Listing::Form::kGraph,
      fmt::format("{}, {}", format,
                  has_weights ? "weights in " + shown(attributes[*weight].name) : "no weights"));
  for (std::size_t index = 0; index < links_.size(); ++index) {
    const Link& link = links_[index];
    input_.blame_line(link.line);
    for (const NodeId end : {link.source, link.target}) {
      if (!declared_[end])
        throw InputError("the node {} is not declared", shown(ids_.labels()[end]));
    }
    const auto when = time ? candidates[*time]->take(index) : std::nullopt;
    const Moment moment =
        when || options_.has_window() ? builder.moment(when.value_or("")) : Moment{};
    const bool is_weighed = weight && !candidates[*weight]->repeats;
    const std::string_view count =
        is_weighed ? candidates[*weight]->take(index).value_or("1") : "1";
    builder.add(link.source, link.target, builder.weight(count, moment),
                link.direction.value_or(directed ? Direction::kOneWay : Direction::kUnsaid),
                moment);
  }
  input_.blame_line(0);
  Listing listing = builder.finish(name_nodes(std::move(names_), std::move(ids_).take_labels()));
  listing.declares_undirected = true;
  for (auto& [key, values] : node_values_) {
    values.resize(listing.labels.size());
    if (key.empty()) listing.node_values = values;
    if (!listing.sides && is_one_of(key, kSideMarks))
      listing.sides = marked_sides(listing.arcs, values);
  }
  return listing;
}

}  // namespace mgmoments::io
