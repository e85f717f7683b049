#include "mgmoments/core/degrees.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "mgmoments/core/error.hpp"

namespace mgmoments {

DegreeSequence::DegreeSequence(std::vector<Degree> degrees) : degrees_(std::move(degrees)) {
  if (degrees_.empty()) throw InputError("the degree sequence is empty");
  if (degrees_.size() > kMaxNodes) {
    throw InputError("{} nodes are more than the limit of {}", degrees_.size(), kMaxNodes);
  }
  std::unordered_map<Degree, std::size_t> by_degree;
  for (const Degree degree : degrees_) {
    if (degree < 0) throw InputError("degree {} is negative", degree);
    if (degree > kMaxDegree) {
      throw InputError("degree {} is above the limit of {}", degree, kMaxDegree);
    }
    degree_sum_ += degree;
    ++by_degree[degree];
  }
  for (const auto& [degree, size] : by_degree) classes_.push_back({degree, size});
  std::ranges::sort(classes_, {}, &DegreeClass::degree);

  if (degree_sum_ % 2 != 0) {
    throw InputError("the degree sum, {}, is odd, so no graph has these degrees", degree_sum_);
  }
  if (max_degree() > edge_count()) {
    throw InputError("degree {} is above half the degree sum, {}, which would need self-loops",
                     max_degree(), degree_sum_);
  }

  for (std::size_t index = 0; index < classes_.size(); ++index) {
    by_degree[classes_[index].degree] = index;
  }
  class_of_.reserve(degrees_.size());
  for (const Degree degree : degrees_) {
    class_of_.push_back(static_cast<std::uint32_t>(by_degree[degree]));
  }
}

bool DegreeSequence::has_single_graph() const {
  const std::size_t isolated = classes_.front().degree == 0 ? classes_.front().size : 0;
  return max_degree() == edge_count() || node_count() - isolated <= 3;
}

Degree DegreeSequence::single_graph_weight(std::size_t a, std::size_t b) const {
  // Both in a star and in a triangle, a pair shares the edges that its degrees count twice.
  return std::max<Degree>(0, classes_[a].degree + classes_[b].degree - edge_count());
}

}  // namespace mgmoments
