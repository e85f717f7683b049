#include "estimators/cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "mgmoments/core/random.hpp"
#include "mgmoments/estimators/class_pairs.hpp"
#include "mgmoments/estimators/exact.hpp"

namespace mgmoments::estimators::cases {
namespace {

Degree up_to(RandomStream& random, Degree most) {
  return 1 + static_cast<Degree>(random.below(static_cast<std::uint64_t>(most)));
}

// Every order of magnitude up to `most` is about as likely.
Degree any_scale(RandomStream& random, Degree most) {
  const auto bits = std::bit_width(static_cast<std::uint64_t>(most));
  return up_to(random, std::max<Degree>(1, most >> random.below(bits)));
}

GraphSpace draw_sequence(RandomStream& random, Degree most_nodes, Degree top, Degree most_light) {
  std::vector<Degree> degrees(static_cast<std::size_t>(3 + any_scale(random, most_nodes)));
  const Degree light = any_scale(random, most_light);
  const bool skewed = random.below(2) == 0;
  for (Degree& degree : degrees) degree = skewed ? any_scale(random, light) : up_to(random, light);
  const Degree hub = up_to(random, top);
  const bool alike = random.below(2) == 0;
  for (auto hubs = random.below(4); hubs > 0; --hubs)
    degrees.push_back(alike ? hub : up_to(random, top));

  const Degree sum = std::accumulate(degrees.begin(), degrees.end(), Degree{0});
  if (random.below(3) == 0 && sum <= kMaxDegree) {
    degrees.push_back(sum - 2 * any_scale(random, sum / 4));
  }
  std::ranges::sort(degrees);
  const Degree others = std::accumulate(degrees.begin(), degrees.end() - 1, Degree{0});
  degrees.back() = std::min(degrees.back(), others - 2);
  degrees.back() -= (degrees.back() + others) % 2;
  return GraphSpace(degrees);
}

double uniform(RandomStream& random) {
  return static_cast<double>(random() >> 11) * 0x1p-53;
}

// The degrees of a graph whose log-odds are a sum over the two ends. Steep ones make it nested.
GraphSpace draw_simple_sequence(RandomStream& random, Degree most_nodes) {
  const auto nodes = static_cast<std::size_t>(3 + any_scale(random, most_nodes - 3));
  const double spread = uniform(random) * static_cast<double>(any_scale(random, 4 * most_nodes));
  const bool sparse = random.below(2) == 0;
  const double centre = sparse ? -std::log(static_cast<double>(nodes)) * uniform(random) / 2 : 0;
  std::vector<double> log_x(nodes);
  for (double& own : log_x) {
    own = centre + (uniform(random) - 0.5) * (sparse ? std::fmod(spread, 4) : spread);
  }
  for (auto hubs = random.below(4); hubs > 0; --hubs) log_x[hubs] = 8 * uniform(random) - centre;
  const double sign = random.below(4) == 0 ? -1 : 1;
  std::vector<Degree> degrees(nodes);
  for (std::size_t i = 0; i < nodes; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (uniform(random) * (1 + std::exp(-sign * (log_x[i] + log_x[j]))) >= 1) continue;
      ++degrees[i];
      ++degrees[j];
    }
  }
  return GraphSpace(degrees, kSimpleGraphs);
}

// The degrees of a graph whose entries are mean(i, j), rounded at random.
template <typename Mean>
GraphSpace draw_entries(RandomStream& random, const Model& model, std::size_t rows,
                        std::size_t columns, Mean mean) {
  std::vector<Degree> out(rows);
  std::vector<Degree> in(columns);
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < (model.is_undirected() ? i + 1 : columns); ++j) {
      if (i == j && !model.has_loops() && !model.is_bipartite()) continue;
      const double own = mean(i, j);
      const auto weight = static_cast<Degree>(own + uniform(random));
      out[i] += weight;
      (model.is_undirected() ? out : in)[j] += weight;
    }
  }
  return {out, model.is_undirected() ? out : in, model};
}

// The degrees of a graph whose entries have log-odds, or log-means, that are sums over their ends.
GraphSpace draw_space(RandomStream& random, const Model& model, Degree most_nodes,
                      Degree heaviest) {
  const auto some_nodes = [&] {
    return static_cast<std::size_t>(
        1 + (random.below(2) == 0 ? any_scale : up_to)(random, most_nodes - 1));
  };
  const std::size_t rows = some_nodes();
  const std::size_t columns = model.is_bipartite() ? some_nodes() : rows;
  const double spread = uniform(random) * static_cast<double>(any_scale(random, 4 * most_nodes));
  const double centre = -uniform(random) * static_cast<double>(random.below(3));
  const auto levels = [&](std::size_t count) {
    std::vector<double> drawn(count);
    for (double& level : drawn) {
      level =
          centre + (uniform(random) - 0.5) * (model.is_simple() ? spread : std::fmod(spread, 8));
    }
    for (auto hubs = random.below(3); hubs > 0; --hubs) drawn[hubs - 1] += 8 * uniform(random);
    return drawn;
  };
  const std::vector<double> x = levels(rows);
  const std::vector<double> y = model.is_undirected() ? x : levels(columns);
  const bool is_star = !model.is_simple() && random.below(4) == 0;
  const auto top = static_cast<double>(any_scale(random, heaviest));
  const double scale = random.below(2) == 0 ? 1 : top;
  return draw_entries(random, model, rows, columns, [&](std::size_t i, std::size_t j) {
    if (is_star)
      return i * j == 0 ? top * uniform(random) : 2.0 / static_cast<double>(rows * columns);
    const double odds = std::exp(std::min(x[i] + y[j], 500.0));
    return model.is_simple() ? odds / (1 + odds) : std::min(scale * odds, top);
  });
}

}  // namespace

GraphSpace nested_space(const Model& model, std::size_t nodes, double width, std::uint64_t seed) {
  RandomStream random(seed, 3, Purpose::kTest);
  return draw_entries(random, model, nodes, nodes, [&](std::size_t i, std::size_t j) {
    return 1 / (1 + std::exp((static_cast<double>(i + j) - static_cast<double>(nodes)) / width));
  });
}

std::vector<GraphSpace> hard_spaces(const Model& model, std::size_t count, Degree most_nodes,
                                    Degree heaviest, std::uint64_t seed) {
  std::vector<GraphSpace> spaces;
  RandomStream random(seed, 2, Purpose::kTest);
  while (spaces.size() < count) {
    GraphSpace space = draw_space(random, model, most_nodes, heaviest);
    if (!space.has_single_graph()) spaces.push_back(std::move(space));
  }
  return spaces;
}

std::vector<GraphSpace> hard_simple_sequences(std::size_t count, Degree most_nodes,
                                              std::uint64_t seed) {
  std::vector<GraphSpace> sequences;
  RandomStream random(seed, 1, Purpose::kTest);
  while (sequences.size() < count) {
    GraphSpace space = draw_simple_sequence(random, most_nodes);
    if (!space.has_single_graph()) sequences.push_back(std::move(space));
  }
  return sequences;
}

GraphSpace with_many(std::vector<Degree> others, std::size_t count, Degree degree) {
  others.insert(others.end(), count, degree);
  return GraphSpace(std::move(others));
}

std::vector<GraphSpace> hard_sequences(std::size_t seeded) {
  const std::vector<std::vector<Degree>> named{
      {0},
      {0, 0},
      {1, 1},
      {5, 4, 3},
      {4, 1, 1, 1, 1, 0},
      {2, 2, 1, 1, 0},
      {6, 2, 2, 2, 2},
      {999, 500, 500, 1},
      {500, 250, 250, 1, 1},
      {70000, 70000, 2, 2},
      {500, 500, 500, 500},
      {9999999, 5000000, 5000000, 1},
      {10000000, 10000000, 2, 2},
      {kMaxDegree, kMaxDegree - 1, 2, 1},
      {kMaxDegree, kMaxDegree, kMaxDegree, 1, 1},
      {kMaxDegree, kMaxDegree / 2, kMaxDegree / 2, 3, 3, 2}};
  std::vector<GraphSpace> sequences(named.begin(), named.end());
  sequences.push_back(with_many({}, 1000, 1));
  sequences.push_back(with_many({998}, 1000, 1));
  sequences.push_back(with_many({}, 6, kMaxDegree));
  sequences.push_back(with_many({kMaxDegree, kMaxDegree}, 10000, 1));
  sequences.push_back(with_many({kMaxDegree, kMaxDegree, kMaxDegree}, 10000, 100));
  sequences.push_back(with_many({100'000'000 - 20000}, 10000, 10000));
  RandomStream random(1, 0, Purpose::kTest);
  for (std::size_t index = 0; index < seeded; ++index) {
    const Degree top = any_scale(random, kMaxDegree);
    sequences.push_back(draw_sequence(random, index % 8 == 0 ? 200 : 20, top, top));
  }
  return sequences;
}

std::vector<Counted> counted_sequences(std::size_t count) {
  std::vector<Counted> counted;
  RandomStream random(2, 0, Purpose::kTest);
  while (counted.size() < count) {
    const GraphSpace space = counted.size() % 2 == 0 ? draw_sequence(random, 8, 40, 40)
                                                     : draw_sequence(random, 250, 30, 4);
    if (auto truth = exact_if_cheap(space)) counted.push_back({space, std::move(*truth)});
  }
  return counted;
}

std::vector<double> two_hub_law(Degree degree, Degree leaves) {
  // Each hub picks its leaves, and the others pair up.
  std::vector<double> law;
  for (Degree weight = 0; weight <= degree; ++weight) {
    const auto picked = static_cast<double>(degree - weight);
    const double pairs = static_cast<double>(leaves) / 2 - picked;
    law.push_back(-2 * std::lgamma(picked + 1) - std::lgamma(pairs + 1) - pairs * std::log(2.0));
  }
  const double top = std::ranges::max(law);
  for (double& chance : law) chance = std::exp(chance - top);
  const double total = std::accumulate(law.begin(), law.end(), 0.0);
  for (double& chance : law) chance /= total;
  return law;
}

Accuracy errors(const GraphSpace& space, const ClassMatrix& found, const ClassMatrix& truth) {
  Accuracy summary{0, 0};
  double pairs = std::numeric_limits<double>::min();
  space.pairs().for_each([&](std::size_t a, std::size_t b) {
    if (truth(a, b) == 0) return;
    const double error = std::abs(found(a, b) / truth(a, b) - 1);
    pairs += static_cast<double>(space.pairs().count(a, b));
    summary.mean_error += static_cast<double>(space.pairs().count(a, b)) * error;
    summary.max_error =
        std::isnan(summary.mean_error) ? summary.mean_error : std::max(summary.max_error, error);
  });
  summary.mean_error /= pairs;
  return summary;
}

double degree_misfit(const GraphSpace& space, const ClassMatrix& omega) {
  const ClassPairs pairs = space.pairs();
  std::vector<long double> sums(pairs.margin_count());
  pairs.for_each([&](std::size_t a, std::size_t b) {
    for (const std::size_t margin : pairs.margins_of(a, b)) {
      sums[margin] += static_cast<long double>(pairs.count(a, b)) * omega(a, b);
    }
  });
  double largest = 0;
  for (std::size_t margin = 0; margin < sums.size(); ++margin) {
    const DegreeClass nodes = pairs.margin(margin);
    const auto misfit = static_cast<double>(std::abs(sums[margin] / nodes.size - nodes.degree) /
                                            std::max<Degree>(1, nodes.degree));
    if (std::isnan(misfit)) return misfit;
    largest = std::max(largest, misfit);
  }
  return largest;
}

std::string describe(const GraphSpace& space) {
  std::string text = fmt::format("{}: ", space.model().words());
  for (std::size_t a = space.class_count(); a-- > 0 && text.size() < 200;) {
    const DegreeClass& nodes = space.classes()[a];
    text += fmt::format("{} x {}", nodes.size, nodes.out_degree());
    text += space.model().is_undirected() ? ", " : fmt::format("/{}, ", nodes.in_degree);
  }
  return text;
}

}  // namespace mgmoments::estimators::cases
