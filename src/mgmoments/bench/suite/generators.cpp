#include "mgmoments/bench/suite/generators.hpp"

#include <algorithm>
#include <boost/random/uniform_01.hpp>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "mgmoments/core/error.hpp"
#include "mgmoments/core/random.hpp"

namespace mgmoments::bench {
namespace {

/// Zipf's law by rejection from the floor of a continuous power law, which needs no table.
class ZipfDegrees {
 public:
  explicit ZipfDegrees(const DegreeLaw& law)
      : least_(static_cast<double>(law.min_degree)),
        most_(static_cast<double>(law.max_degree)),
        power_(1 - law.exponent),
        total_(area(std::log((most_ + 1) / least_))),
        least_cell_(cell(least_)) {}

  Degree operator()(RandomStream& random) const {
    boost::random::uniform_01<double> uniform;
    while (true) {
      const double degree = std::floor(least_ * std::exp(inverse_area(uniform(random) * total_)));
      if (degree <= most_ && uniform(random) * cell(degree) <= least_cell_) {
        return static_cast<Degree>(degree);
      }
    }
  }

 private:
  /// The integral of x^-exponent from 1 to exp(t).
  double area(double t) const { return power_ == 0 ? t : std::expm1(power_ * t) / power_; }
  double inverse_area(double a) const { return power_ == 0 ? a : std::log1p(power_ * a) / power_; }
  /// The chance of proposing `degree` over the chance wanted, up to a factor. It rises with degree.
  double cell(double degree) const { return degree * area(std::log1p(1 / degree)); }

  double least_;
  double most_;
  double power_;
  double total_;
  double least_cell_;
};

std::vector<Degree> independent_degrees(const DegreeLaw& law, std::size_t nodes,
                                        RandomStream& random) {
  std::vector<Degree> degrees(nodes);
  if (law.exponent == 0) {
    const auto choices = static_cast<std::uint64_t>(law.max_degree - law.min_degree + 1);
    for (Degree& degree : degrees) {
      degree = law.min_degree + static_cast<Degree>(random.below(choices));
    }
  } else {
    const ZipfDegrees zipf(law);
    for (Degree& degree : degrees) degree = zipf(random);
  }
  return degrees;
}

Degree total_of(const std::vector<Degree>& degrees) {
  return std::accumulate(degrees.begin(), degrees.end(), Degree{0});
}

/// Rounds the running sums, so each degree is within 1 of its share. Some must be positive.
std::vector<Degree> scaled_to(std::vector<Degree> degrees, Degree total) {
  const double factor = static_cast<double>(total) / static_cast<double>(total_of(degrees));
  Degree drawn = 0;
  Degree given = 0;
  for (Degree& degree : degrees) {
    drawn += degree;
    degree = std::llround(factor * static_cast<double>(drawn)) - given;
    given += degree;
  }
  return degrees;
}

GraphSpace draw_degrees(const DegreeLaw& law, const Model& model, RandomStream& random) {
  std::vector<Degree> rows = independent_degrees(law, law.nodes, random);
  const Degree total = total_of(rows);
  if (total == 0) throw InputError("their sum is 0");
  if (model.is_undirected()) return GraphSpace(std::move(rows), model);
  const auto columns = independent_degrees(
      law, model.is_bipartite() && law.columns > 0 ? law.columns : law.nodes, random);
  if (total_of(columns) == 0) throw InputError("their sum is 0");
  return {std::move(rows), scaled_to(columns, total), model};
}

}  // namespace

GraphSpace generate_degrees(const DegreeLaw& law, std::uint64_t seed, Model model) {
  if (law.min_degree > law.max_degree) {
    throw InputError("min_degree {} is above max_degree {}", law.min_degree, law.max_degree);
  }
  RandomStream random(seed, 0, Purpose::kGenerator);
  if (law.min_degree == law.max_degree) return draw_degrees(law, model, random);
  constexpr std::size_t kDegreesToTry = 1'000'000;
  const std::size_t attempts =
      std::max<std::size_t>(64, kDegreesToTry / std::max<std::size_t>(law.nodes, 50));
  std::string obstacle;
  for (std::size_t attempt = 0; attempt < attempts; ++attempt) {
    try {
      return draw_degrees(law, model, random);
    } catch (const InputError& refusal) {
      obstacle = refusal.what();
    }
  }
  throw InputError("none of {} draws of the degrees had a graph: {}", attempts, obstacle);
}

}  // namespace mgmoments::bench
