#include "mgmoments/core/model.hpp"

#include "mgmoments/core/error.hpp"

namespace mgmoments {

std::string_view Model::shape_name() const {
  return "undirected";
}

std::string_view Model::law_name() const {
  return is_simple() ? "simple" : "multigraph";
}

std::string_view Model::loops_name() const {
  return "drop";
}

std::string_view Model::words() const {
  return is_simple() ? "uniform simple graph" : "uniform loopless multigraph";
}

Law parse_law(std::string_view name) {
  for (const Model& model : kModels) {
    if (model.law_name() == name) return model.law;
  }
  throw InputError("unknown model '{}': choose from multigraph, simple", name);
}

}  // namespace mgmoments
