#pragma once

#include <string_view>

namespace mgmoments {

enum class Shape { kUndirected };

/// Which graphs count, and with what weight.
enum class Law {
  kMultigraph,  ///< every multigraph alike: the paper's model
  kSimple,      ///< every graph without parallel edges alike
};

enum class Loops { kDrop };

/// A null model: a law on the vertex-labelled graphs of some shape that have given degrees.
struct Model {
  Shape shape = Shape::kUndirected;
  Law law = Law::kMultigraph;
  Loops loops = Loops::kDrop;

  /// As --shape, --model and --loops spell them.
  std::string_view shape_name() const;
  std::string_view law_name() const;
  std::string_view loops_name() const;

  /// Such as "uniform simple graph". Result files name their model by it.
  std::string_view words() const;

  bool is_simple() const { return law == Law::kSimple; }

  bool operator==(const Model&) const = default;
};

inline constexpr Model kMultigraphs{};
inline constexpr Model kSimpleGraphs{.law = Law::kSimple};
inline constexpr Model kModels[]{kMultigraphs, kSimpleGraphs};

/// From Model::law_name(). Throws InputError for any other text.
Law parse_law(std::string_view name);

}  // namespace mgmoments
