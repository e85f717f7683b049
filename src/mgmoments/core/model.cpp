#include "mgmoments/core/model.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "mgmoments/core/error.hpp"

namespace mgmoments {
namespace {

constexpr std::array<std::string_view, 3> kShapeNames{"undirected", "directed", "bipartite"};
constexpr std::array<std::string_view, 3> kLawNames{"multigraph", "simple", "stubs"};
constexpr std::array<std::string_view, 2> kLoopsNames{"drop", "keep"};

template <typename Value>
Value parse_name(std::string_view name, std::span<const std::string_view> names,
                 std::string_view kind) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw InputError("unknown {} '{}': choose from {}", kind, name, fmt::join(names, ", "));
  }
  return static_cast<Value>(found - names.begin());
}

}  // namespace

std::string_view Model::shape_name() const {
  return kShapeNames[static_cast<std::size_t>(shape)];
}

std::string_view Model::law_name() const {
  return kLawNames[static_cast<std::size_t>(law)];
}

std::string_view Model::loops_name() const {
  return kLoopsNames[static_cast<std::size_t>(loops)];
}

std::string Model::words() const {
  std::string text = is_stubs() ? "stub-matched " : "uniform ";
  if (is_simple()) {
    text += "simple ";
  } else if (!has_loops() && !is_bipartite()) {
    text += "loopless ";
  }
  if (!is_undirected()) text += std::string(shape_name()) + " ";
  return text + (is_simple() ? "graph" : "multigraph") + (has_loops() ? " with loops" : "");
}

Shape parse_shape(std::string_view name) {
  return parse_name<Shape>(name, kShapeNames, "shape");
}

Law parse_law(std::string_view name) {
  return parse_name<Law>(name, kLawNames, "model");
}

Loops parse_loops(std::string_view name) {
  return parse_name<Loops>(name, kLoopsNames, "choice for loops");
}

}  // namespace mgmoments
