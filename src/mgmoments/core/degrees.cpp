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

  for (std::size_t index = 0; index < classes_.size(); ++index) {
    by_degree[classes_[index].degree] = index;
  }
  class_of_.reserve(degrees_.size());
  for (const Degree degree : degrees_) {
    class_of_.push_back(static_cast<std::uint32_t>(by_degree[degree]));
  }
}

}  // namespace mgmoments
