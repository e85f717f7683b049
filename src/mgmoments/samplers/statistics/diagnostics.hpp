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

/// A plain mean, corrected by a control of mean zero that is scaled to cancel its noise. The
/// control is added whole if that halves the variance. Otherwise each group's is scaled by a
/// regression on the other groups, which adds no bias, or left out: the result is never worse than
/// the plain mean.
struct Controlled {
  MeanWithError estimate;
  bool whole = false;
};
Controlled controlled_mean(std::span<const double> plain, std::span<const double> control);

/// With the control added whole, for an event too rare for its variance to have been seen.
MeanWithError mean_of_sums(std::span<const double> plain, std::span<const double> control);

}  // namespace mgmoments::samplers
