#include "mgmoments/analysis/communities/spectral.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "mgmoments/core/error.hpp"

namespace mgmoments::analysis {
namespace {

constexpr double kEigenpairTolerance = 1e-4;
constexpr int kFounderCandidates = 3;
constexpr double kLeastRelativeGain = 1e-9;

/// The groups' vectors, in blocks laid out so that one pass gives a node's product with each.
class GroupVectors {
 public:
  GroupVectors(std::size_t groups, std::size_t dimensions)
      : groups_(groups),
        dimensions_(dimensions),
        products_((groups + kBlock - 1) / kBlock * kBlock),
        coordinates_(products_.size() * dimensions) {}

  void add(GroupId group, const double* vector, double sign) {
    double* block = coordinates_.data() + group / kBlock * kBlock * dimensions_;
    for (std::size_t l = 0; l < dimensions_; ++l) {
      block[l * kBlock + group % kBlock] += sign * vector[l];
    }
  }

  /// Valid until the next call.
  std::span<double> products(const double* vector) {
    const double* coordinate = coordinates_.data();
    for (std::size_t first = 0; first < groups_; first += kBlock) {
      Block sum = Block::Zero();
      for (std::size_t l = 0; l < dimensions_; ++l, coordinate += kBlock) {
        sum += vector[l] * Block::Map(coordinate);
      }
      Block::Map(&products_[first]) = sum;
    }
    return {products_.data(), groups_};
  }

 private:
  static constexpr std::size_t kBlock = 8;
  using Block = Eigen::Array<double, kBlock, 1>;

  std::size_t groups_;
  std::size_t dimensions_;
  std::vector<double> products_;
  std::vector<double> coordinates_;
};

GroupId largest_product(std::span<const double> products) {
  return static_cast<GroupId>(std::ranges::max_element(products) - products.begin());
}

/// Each node joins the nearest of `groups` random nodes. Two founders in one community would keep
/// it split, so each is the one of a few candidates that is least like the earlier ones.
Partition seeded_groups(const Embedding& vectors, std::span<const NodeId> nodes, std::size_t groups,
                        std::size_t dimensions, RandomStream& random) {
  std::vector<NodeId> founders(nodes.size());
  std::iota(founders.begin(), founders.end(), 0);
  GroupVectors seeds(groups, dimensions);
  for (GroupId group = 0; group < groups; ++group) {
    double least_alike = std::numeric_limits<double>::infinity();
    for (int attempt = 0; attempt < (group == 0 ? 1 : kFounderCandidates); ++attempt) {
      NodeId& candidate = founders[group + random.below(nodes.size() - group)];
      const auto products = seeds.products(vectors.row(nodes[candidate]));
      const double alike = std::ranges::max(products.first(std::max(group, 1U)));
      if (alike >= least_alike) continue;
      least_alike = alike;
      std::swap(founders[group], candidate);
    }
    seeds.add(group, vectors.row(nodes[founders[group]]), 1);
  }
  Partition partition;
  partition.reserve(nodes.size());
  for (const NodeId node : nodes) {
    partition.push_back(largest_product(seeds.products(vectors.row(node))));
  }
  for (GroupId group = 0; group < groups; ++group) partition[founders[group]] = group;
  return partition;
}

}  // namespace

Embedding node_vectors(const Multigraph& graph, const ModularityNull& null, std::size_t dimensions,
                       const Monitor& monitor) {
  // Of W - null, not of W: a heavy pair that the null explains would hide every eigenvalue.
  const DegreeSequence& degrees = null.degrees();
  double squares = 0;
  for (const Edge& edge : graph.edges()) {
    if (edge.source == edge.target) continue;
    const double excess =
        static_cast<double>(edge.weight) -
        null.omega()(degrees.class_of(edge.source), degrees.class_of(edge.target));
    squares += excess * excess;
  }
  const double row_length =
      std::max(1.0, std::sqrt(2 * squares / static_cast<double>(graph.node_count())));
  const auto apply = [&](std::span<const double> x, std::span<double> y) {
    if (monitor.stop_requested()) throw Interrupted();
    monitor.progress({"eigenvectors", {}, std::nullopt, std::nullopt});
    null.apply_residual(graph, x, y);
  };
  return positive_eigenpairs({graph.node_count(), apply}, dimensions, row_length,
                             kEigenpairTolerance);
}

Partition spectral_start(const Embedding& vectors, std::span<const NodeId> nodes,
                         std::size_t groups, RandomStream& random) {
  const std::size_t dimensions = std::min(vectors.dimensions, kEigenpairsPerGroup * groups);
  Partition partition = seeded_groups(vectors, nodes, groups, dimensions, random);
  std::vector<std::size_t> sizes = group_sizes(partition);
  GroupVectors sums(groups, dimensions);
  std::vector<double> squares;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const double* vector = vectors.row(nodes[index]);
    sums.add(partition[index], vector, 1);
    squares.push_back(std::inner_product(vector, vector + dimensions, vector, 0.0));
  }
  const double least_gain = kLeastRelativeGain * std::ranges::max(squares);

  for (bool moved = true; std::exchange(moved, false);) {
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      const GroupId own = partition[index];
      if (sizes[own] == 1) continue;
      const double* vector = vectors.row(nodes[index]);
      const std::span<double> products = sums.products(vector);
      products[own] -= squares[index];
      const GroupId best = largest_product(products);
      if (products[best] <= products[own] + least_gain) continue;
      sums.add(own, vector, -1);
      sums.add(best, vector, 1);
      --sizes[own];
      ++sizes[best];
      partition[index] = best;
      moved = true;
    }
  }
  return partition;
}

}  // namespace mgmoments::analysis
