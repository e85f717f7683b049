#include "mgmoments/io/networks/from_memory.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/networks/attributes.hpp"
#include "mgmoments/io/networks/listing_builder.hpp"
#include "mgmoments/io/networks/node_index.hpp"
#include "mgmoments/io/networks/sides.hpp"
#include "mgmoments/io/networks/tables/header.hpp"

namespace mgmoments::io {

Listing listing_from_edges(const EdgeArrays& edges, std::vector<std::string> labels,
                           const ReadOptions& options) {
  require_unnamed_weights(options, "an array of edges", edges.times.empty() ? "" : "times");
  const std::size_t count = edges.sources.size();
  const auto fits = [count](auto values) { return values.empty() || values.size() == count; };
  if (edges.targets.size() != count || !fits(edges.weights) || !fits(edges.times)) {
    throw InputError("the sources, targets, weights and times differ in number");
  }
  const std::size_t rows = edges.node_count;
  const std::size_t columns = edges.columns.value_or(rows);
  const bool is_labelled = columns > 0 && labels.size() == rows + columns;
  const bool has_sides =
      edges.columns && (rows != columns || is_labelled ||
                        (labels.empty() && options.asked_shape() == Shape::kBipartite));
  labels = checked_labels(std::move(labels), rows, has_sides ? columns : 0);
  const auto node = [](std::int64_t index, std::size_t nodes) {
    if (index < 0 || std::cmp_greater_equal(index, nodes)) {
      throw InputError("the index {} is not that of one of the {} nodes", index, nodes);
    }
    return static_cast<NodeId>(index);
  };
  using enum Listing::Form;
  ListingBuilder builder(options,
                         edges.is_list   ? kList
                         : edges.columns ? kMatrix
                                         : kGraph,
                         edges.columns ? "matrix in memory" : "edges in memory");
  const auto kind = edges.times_are_dates ? Instant::Kind::kDateTime : Instant::Kind::kNumber;
  for (std::size_t edge = 0; edge < count; ++edge) {
    const NodeId source = node(edges.sources[edge], rows);
    const NodeId target =
        node(edges.targets[edge], columns) + static_cast<NodeId>(has_sides ? rows : 0);
    const double weight = edges.weights.empty() ? 1 : edges.weights[edge];
    const bool is_one =
        options.ignores_weights() && weight != 0 && !(edges.columns && std::isnan(weight));
    builder.add(source, target, is_one ? 1 : weight,
                edges.directed ? Direction::kOneWay : Direction::kUnsaid,
                edges.times.empty() ? Moment{} : builder.moment(Instant{edges.times[edge], kind}));
  }
  Listing listing = builder.finish(std::move(labels));
  listing.declares_multigraph = edges.declares_multigraph;
  listing.declares_undirected = listing.form == kGraph;
  if (has_sides) listing.sides = matrix_sides(rows, columns, is_labelled);
  if (!has_sides && edges.sides.size() == rows)
    listing.sides = marked_sides(listing.arcs, edges.sides);
  if (edges.end_names.size() == 2) listing.sides = named_sides(edges.end_names, listing.ends);
  return listing;
}

Network network_from_margins(Shape shape, std::span<const double> rows,
                             std::span<const double> columns, std::vector<std::string> labels,
                             const ReadOptions& options) {
  require_options_among(options, "", "a degree sequence");
  const auto whole = [](std::span<const double> values) {
    std::vector<Degree> degrees(values.size());
    std::ranges::transform(values, degrees.begin(), checked_degree);
    return degrees;
  };
  labels = checked_labels(std::move(labels), rows.size(),
                          shape == Shape::kBipartite ? columns.size() : 0);
  return make_network(margin_listing(shape, whole(rows), whole(columns),
                                     "degree sequence in memory", std::move(labels)),
                      options);
}

}  // namespace mgmoments::io
