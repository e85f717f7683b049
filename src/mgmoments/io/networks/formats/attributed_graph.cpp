#include "mgmoments/io/networks/formats/attributed_graph.hpp"

#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/sides.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

/// networkx marks the sides with "bipartite", and igraph with "type".
bool may_mark_sides(std::string_view name) {
  return is_one_of(folded(name), "bipartite type mode");
}

}  // namespace

void AttributedGraph::add_node(std::string_view id, std::string_view name,
                               const Attributes& attributes) {
  if (id.empty()) throw InputError("a node has no id");
  const NodeId node = ids_(id);
  declared_.resize(ids_.size());
  names_.resize(ids_.size());
  if (declared_[node]) throw InputError("the node {} is declared twice", shown(id));
  declared_[node] = true;
  for (const auto& [key, value] : attributes) {
    if (folded(key) == "name" || (folded(key) == "label" && names_[node].empty()))
      names_[node] = require_utf8(value);
    if (key != options_.node_attribute && !may_mark_sides(key)) continue;
    node_values_[key].resize(ids_.size());
    node_values_[key][node] = trimmed(require_utf8(value));
  }
  if (!name.empty()) names_[node] = require_utf8(name);
}

void AttributedGraph::add_edge(std::string_view source, std::string_view target,
                               std::string_view direction, const Attributes& attributes) {
  if (source.empty() || target.empty()) throw InputError("an edge needs a source and a target");
  links_.push_back({{ids_(source), ids_(target)}, input_.line(), {}});
  if (!direction.empty()) links_.back().direction = parse_direction(direction);
  for (const auto& [name, value] : attributes) {
    Column& column = columns_[name];
    column.numeric = column.numeric || parse_number(trimmed(value));
    // The many attributes that count for nothing take no memory.
    if (!is_weight_name(name) && !may_be_time_name(name) && folded(name) != folded(options_.weight))
      continue;
    column.repeats |= column.values.size() == links_.size();
    column.values.resize(links_.size());
    column.values.back() = trimmed(value);
  }
}

Listing AttributedGraph::finish(std::string_view format, std::string_view direction) {
  input_.blame_line(0);
  const Direction usual = parse_direction(direction);
  require_options_among(options_, "weight weight-unit symmetrize times", format);
  if (columns_.contains("weight") && columns_.contains("Weight") &&
      columns_["Weight"].values == columns_["weight"].values) {
    columns_.erase("Weight");  // Gephi's copy
  }
  std::vector<EdgeAttribute> attributes;
  attributes.reserve(columns_.size());
  for (const auto& [name, column] : columns_) attributes.push_back({name, column.numeric});
  const auto column_at = [&](std::optional<std::size_t> place) {
    Column column = place ? columns_[attributes[*place].name] : Column{};
    column.values.resize(links_.size());
    return column;
  };
  const auto weight = choose_weight(attributes, options_);
  const Column weights = column_at(weight);
  const Column times = column_at(choose_time(attributes, options_));
  const std::string name =
      weight && !options_.ignores_weights() ? shown(attributes[*weight].name) : "";
  if (weights.repeats && !name.empty()) {
    throw InputError(
        "an edge has several values of {}; choose another with --weight NAME, or --weight none",
        name);
  }

  ListingBuilder builder(
      options_, Listing::Form::kGraph,
      fmt::format("{}, {}", format, name.empty() ? "no weights" : "weights in " + name));
  declared_.resize(ids_.size());
  for (std::size_t index = 0; index < links_.size(); ++index) {
    const auto& [ends, line, own] = links_[index];
    input_.blame_line(line);
    for (const NodeId end : ends) {
      if (!declared_[end])
        throw InputError("the node {} is not declared", shown(ids_.labels()[end]));
    }
    const Moment when = builder.moment(times.values[index].value_or(""));
    const double count =
        weights.repeats ? 1 : builder.weight(weights.values[index].value_or("1"), when);
    builder.add(ends[0], ends[1], count, own.value_or(usual), when);
  }
  input_.blame_line(0);
  Listing listing = builder.finish(std::move(ids_).take_labels());
  listing.declares_undirected = true;
  for (auto& [key, values] : node_values_) {
    values.resize(listing.labels.size());
    if (key == options_.node_attribute) listing.node_values = values;
    if (!listing.sides && may_mark_sides(key)) listing.sides = marked_sides(listing.arcs, values);
  }
  name_nodes(listing, std::move(names_), options_);
  return listing;
}

}  // namespace mgmoments::io
