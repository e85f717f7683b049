#pragma once

#include <span>

/// Pure functions of the sums of independent chains. They know no sampler.
namespace mgmoments::samplers {

/// Chains whose R-hat is above this have not mixed.
inline constexpr double kMostRhat = 1.1;

struct MeanWithError {
  double mean = 0;
  double variance = 0;  ///< of `mean`: its squared standard error
};

/// The mean of independent values, such as the means of chains.
MeanWithError mean_with_error(std::span<const double> values);

/// The potential scale reduction (Gelman and Rubin, Statistical Science 7(4), 1992) of chains of
/// `draws` values each, from the mean of their means and the mean square of all values. Where a
/// chain pools several exchangeable series, `draws` counts them all, which nests those series
/// within it. 1 if nothing varies, and infinite if chains differ but none varies.
double rhat(const MeanWithError& chain_means, double mean_square, double chains, double draws);

/// How many consecutive draws are worth one independent one, from the same figures.
double autocorrelation_time(const MeanWithError& chain_means, double mean_square, double chains,
                            double draws);

/// How many independent draws of a quantity with that variance would give the estimate's error.
double effective_samples(const MeanWithError& estimate, double variance);

}  // namespace mgmoments::samplers
