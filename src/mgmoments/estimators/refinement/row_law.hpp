#pragma once

#include <vector>

#include "mgmoments/core/entry_law.hpp"

namespace mgmoments::estimators {

/// Entries of one row that share a law.
struct RowEntries {
  double count = 0;     ///< a whole number
  double log_odds = 0;  ///< up to a constant for the row, times `ends`
  int ends = 1;         ///< 2 for a loop
};

/// One of them, given the row's sum.
struct EntryInRow {
  double free_mean = 0;  ///< without that condition, at the constant which meets it on average
  double mean = 0;
  double presence = 0;
  double variance = 0;
};

/// Independent geometric or Bernoulli entries given that they sum to `degree`, to about five
/// digits, in a time that does not grow with the degree or the counts. The sum must leave each
/// entry more than one value. A loop comes last.
std::vector<EntryInRow> condition_row(EntryLaw law, const std::vector<RowEntries>& entries,
                                      double degree);

}  // namespace mgmoments::estimators
