#include "mgmoments/estimators/omega1.hpp"

#include <utility>

#include "mgmoments/estimators/part_estimate.hpp"

namespace mgmoments::estimators {
namespace {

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
    of_parts.push_back(independent_moments(part.model, std::move(fit.means)));
    x = std::move(fit.x);
  }
  Moments moments = free.restore(std::move(of_parts));
  if (space.has_single_graph()) return moments;
  moments.beta = space.model() == kMultigraphs ? papers_beta(space, free.parts()[0], x)
                                               : expected_neighbours(space, moments.chi);
  return moments;
}

ClassMatrix omega1_means(const GraphSpace& space, const Monitor& monitor) {
  const FreeParts free(space, FreeParts::Forced::kKept);
  std::vector<ClassMatrix> means;
  for (const FreePart& part : free.parts()) means.push_back(fit_entries(part, monitor).means);
  if (free.leaves_all()) return std::move(means[0]);
  return free.restore_means([&](std::size_t part) -> const ClassMatrix& { return means[part]; });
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
