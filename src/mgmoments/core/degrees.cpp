#include "mgmoments/core/degrees.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include "mgmoments/core/error.hpp"

namespace mgmoments {
namespace {

void check_range(const std::vector<Degree>& degrees) {
  if (degrees.empty()) throw InputError("the degree sequence is empty");
  if (degrees.size() > kMaxNodes) {
    throw InputError("{} nodes are more than the limit of {}", degrees.size(), kMaxNodes);
  }
  for (const Degree degree : degrees) {
    if (degree < 0) throw InputError("degree {} is negative", degree);
    if (degree > kMaxDegree) {
      throw InputError("degree {} is above the limit of {}", degree, kMaxDegree);
    }
  }
}

}  // namespace

DegreeSequence::DegreeSequence(std::vector<Degree> degrees, Model model)
    : model_(model), degrees_(std::move(degrees)) {
  if (!model.is_undirected()) {
    throw InputError("one list of degrees is too few for a {}", model.words());
  }
  check_range(degrees_);
  add_classes(0, node_count(), nullptr);
}

DegreeSequence::DegreeSequence(std::vector<Degree> row_degrees,
                               const std::vector<Degree>& column_degrees, Model model)
    : model_(model), degrees_(std::move(row_degrees)) {
  check_range(degrees_);
  check_range(column_degrees);
  if (model.is_undirected()) {
    if (degrees_ != column_degrees) throw std::invalid_argument("the rows are not the columns");
    add_classes(0, node_count(), nullptr);
  } else if (model.is_directed()) {
    if (column_degrees.size() != node_count()) {
      throw InputError("there are {} out-degrees and {} in-degrees", node_count(),
                       column_degrees.size());
    }
    std::ranges::transform(degrees_, column_degrees, degrees_.begin(), std::plus());
    add_classes(0, node_count(), column_degrees.data());
  } else {
    model_.loops = Loops::kDrop;
    first_column_ = node_count();
    degrees_.insert(degrees_.end(), column_degrees.begin(), column_degrees.end());
    add_classes(first_column_, node_count(), column_degrees.data());
    column_class_count_ = class_count();
    add_classes(0, first_column_, nullptr);
  }
}

std::vector<Degree> DegreeSequence::row_degrees() const {
  std::vector<Degree> sums(row_count());
  for (std::size_t row = 0; row < sums.size(); ++row) {
    sums[row] = classes_[class_of(row)].out_degree();
  }
  return sums;
}

std::vector<Degree> DegreeSequence::column_degrees() const {
  if (model_.is_undirected()) return degrees_;
  std::vector<Degree> sums(column_count());
  for (std::size_t column = 0; column < sums.size(); ++column) {
    sums[column] = classes_[class_of(first_column_ + column)].in_degree;
  }
  return sums;
}

void DegreeSequence::add_classes(std::size_t first, std::size_t end, const Degree* in_degrees) {
  constexpr Degree kOutStep = kMaxDegree + 1;
  const auto key_of = [&](std::size_t node) {
    const Degree in_degree = in_degrees != nullptr ? in_degrees[node - first] : 0;
    return (degrees_[node] - in_degree) * kOutStep + in_degree;
  };
  std::unordered_map<Degree, std::size_t> by_key;
  for (std::size_t node = first; node < end; ++node) ++by_key[key_of(node)];
  std::vector<std::pair<Degree, std::size_t>> sizes(by_key.begin(), by_key.end());
  std::ranges::sort(sizes);
  for (const auto& [key, size] : sizes) {
    const Degree degree = key / kOutStep + key % kOutStep;
    by_key[key] = classes_.size();
    classes_.push_back({degree, size, key % kOutStep});
    degree_sum_ += degree * static_cast<Degree>(size);
    max_degree_ = std::max(max_degree_, degree);
  }
  class_of_.resize(node_count());
  for (std::size_t node = first; node < end; ++node) {
    class_of_[node] = static_cast<std::uint32_t>(by_key[key_of(node)]);
  }
}

}  // namespace mgmoments
