#pragma once

#include <array>
#include <string>
#include <string_view>

namespace mgmoments {

enum class Shape { kUndirected, kDirected, kBipartite };

/// Which graphs count, and with what weight.
enum class Law {
  kMultigraph,  ///< every multigraph alike: the paper's model
  kSimple,      ///< every graph without parallel edges alike
  kStubs,       ///< every matching of the edges' ends alike: the configuration model
};

enum class Loops { kDrop, kKeep };

/// A null model: a law on the vertex-labelled graphs of some shape that have given degrees.
struct Model {
  Shape shape = Shape::kUndirected;
  Law law = Law::kMultigraph;
  Loops loops = Loops::kDrop;  ///< kDrop for every bipartite model

  /// As --shape, --model and --loops spell them.
  std::string_view shape_name() const;
  std::string_view law_name() const;
  std::string_view loops_name() const;

  /// Such as "uniform simple graph". Result files name their model by it.
  std::string words() const;

  constexpr bool is_undirected() const { return shape == Shape::kUndirected; }
  constexpr bool is_directed() const { return shape == Shape::kDirected; }
  constexpr bool is_bipartite() const { return shape == Shape::kBipartite; }
  constexpr bool is_simple() const { return law == Law::kSimple; }
  constexpr bool is_stubs() const { return law == Law::kStubs; }
  constexpr bool has_loops() const { return loops == Loops::kKeep; }
  /// Whether any row may meet any column, as in a bipartite graph or a directed one with loops.
  constexpr bool is_table() const { return is_bipartite() || (is_directed() && has_loops()); }

  bool operator==(const Model&) const = default;
};

inline constexpr Model kMultigraphs{};
inline constexpr Model kSimpleGraphs{.law = Law::kSimple};

inline constexpr std::array kShapes{Shape::kUndirected, Shape::kDirected, Shape::kBipartite};
inline constexpr std::array kLaws{Law::kMultigraph, Law::kSimple, Law::kStubs};

inline constexpr std::array<Model, 15> kModels = [] {
  std::array<Model, 15> models;
  auto* next = models.data();
  for (const Loops loops : {Loops::kDrop, Loops::kKeep}) {
    for (const Shape shape : kShapes) {
      if (shape == Shape::kBipartite && loops == Loops::kKeep) continue;
      for (const Law law : kLaws) *next++ = {shape, law, loops};
    }
  }
  return models;
}();

/// From the names above. Each throws InputError for any other text.
Shape parse_shape(std::string_view name);
Law parse_law(std::string_view name);
Loops parse_loops(std::string_view name);

}  // namespace mgmoments
