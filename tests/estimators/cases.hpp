#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "mgmoments/core/graph_space.hpp"
#include "mgmoments/core/moments.hpp"
#include "mgmoments/core/result.hpp"
#include "mgmoments/estimators/estimate.hpp"

namespace mgmoments::estimators::cases {

/// `others`, and `count` nodes of that degree.
GraphSpace with_many(std::vector<Degree> others, std::size_t count, Degree degree);

/// Near-stars, dominant hubs, leaves, few nodes and degrees up to the limit: named, then seeded.
std::vector<GraphSpace> hard_sequences(std::size_t seeded);

/// Simple graphs that are nearly nested, nearly complete, star-like, or made of several parts.
std::vector<GraphSpace> hard_simple_sequences(std::size_t count, Degree most_nodes,
                                              std::uint64_t seed = 1);

/// Seeded degrees of any model, with up to so many nodes on a side and about so heavy an entry:
/// skewed, nested, near-stars, with empty and full rows. None has a single graph.
std::vector<GraphSpace> hard_spaces(const Model& model, std::size_t count, Degree most_nodes,
                                    Degree heaviest, std::uint64_t seed = 1);

/// A simple graph of that model whose edges and gaps meet along a staircase, in a band of about
/// that width. Its entries grow rarer by some factor with each step from the band.
GraphSpace nested_space(const Model& model, std::size_t nodes, double width, std::uint64_t seed);

struct Counted {
  GraphSpace space;
  Estimate truth;
};
/// Seeded sequences of those kinds that exact counts quickly, with its answers.
std::vector<Counted> counted_sequences(std::size_t count);

/// The law of the entry between two nodes of one degree among so many leaves, in closed form.
std::vector<double> two_hub_law(Degree degree, Degree leaves);

/// The relative error, over the node pairs where the truth is positive.
Accuracy errors(const GraphSpace& space, const ClassMatrix& found, const ClassMatrix& truth);

/// The largest |row sum - degree| / degree, summed in long double.
double degree_misfit(const GraphSpace& space, const ClassMatrix& omega);

/// The largest classes, for failure messages.
std::string describe(const GraphSpace& space);

}  // namespace mgmoments::estimators::cases
