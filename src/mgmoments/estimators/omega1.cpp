#include "mgmoments/estimators/omega1.hpp"

#include <cmath>
#include <utility>

namespace mgmoments::estimators {
namespace {

Moments independent_moments(const FreePart& part, ClassMatrix means) {
  const EntryLaw law = part.law();
  Moments moments;
  moments.chi = part.pairs().tabulate(
      [&](std::size_t a, std::size_t b) { return law.presence(means(a, b)); });
  moments.sigma = part.pairs().tabulate(
      [&](std::size_t a, std::size_t b) { return std::sqrt(law.variance(means(a, b))); });
  moments.omega = std::move(means);
  return moments;
}

// x_i times the sum of x, and 0 for isolated nodes.
std::vector<double> papers_beta(const GraphSpace& space, const FreePart& part,
                                const std::vector<double>& x) {
  double x_sum = 0;
  for (std::size_t a = 0; a < x.size(); ++a) {
    x_sum += static_cast<double>(part.classes[a].size) * x[a];
  }
  std::vector<double> beta(space.class_count() - x.size());
  for (const double own : x) beta.push_back(own * x_sum);
  return beta;
}

}  // namespace

Moments omega1(const GraphSpace& space, const Monitor& monitor) {
  const FreeParts free(space, FreeParts::Forced::kKept);
  std::vector<Moments> of_parts;
  std::vector<double> x;
  for (const FreePart& part : free.parts()) {
    Fit fit = fit_entries(part, monitor);
    of_parts.push_back(independent_moments(part, std::move(fit.means)));
    x = std::move(fit.x);
  }
  Moments moments = free.restore(std::move(of_parts));
  if (space.has_single_graph()) return moments;
  moments.beta = space.model() == kMultigraphs ? papers_beta(space, free.parts()[0], x)
                                               : row_sums(space, moments.chi);
  return moments;
}

std::vector<SolverStep> omega1_steps(const GraphSpace& space) {
  const FreeParts free(space, FreeParts::Forced::kKept);
  std::vector<SolverStep> longest;
  for (const FreePart& part : free.parts()) {
    std::vector<SolverStep> steps = fit_entries(part).steps;
    if (steps.size() > longest.size()) longest = std::move(steps);
  }
  return longest;
}

}  // namespace mgmoments::estimators
