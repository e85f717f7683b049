#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "mgmoments/core/result.hpp"

// Whether two ground truths for the same degrees say the same.
namespace mgmoments::runs {

/// One line for each matrix or figure whose bits differ. Times are not compared.
std::vector<std::string> bit_differences(const Result& stored, const Result& recomputed);

/// One moment of two independent runs, as z = difference / its standard error, over class pairs.
struct MomentAgreement {
  std::string moment;
  std::uint64_t entries = 0;  ///< those that both runs have an error bar for
  double rms_z = 0;
  double rms_z_limit = 0;
  double max_z = 0;
  double max_z_limit = 0;

  bool holds() const { return entries > 0 && rms_z <= rms_z_limit && max_z <= max_z_limit; }
};

/// Two right runs pass the limits all but once in 10,000 times. Entries that both runs call fixed
/// must be equal.
std::vector<MomentAgreement> agreement_within_errors(const Result& first, const Result& second);

}  // namespace mgmoments::runs
