#include "mgmoments/runs/agreement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/math/distributions/fisher_f.hpp>
#include <cmath>
#include <span>

#include "mgmoments/io/results/export.hpp"
#include "mgmoments/io/results/layout.hpp"

namespace mgmoments::runs {
namespace {

/// Shared out among two limits for each of three moments.
constexpr double kFalseAlarmRate = 1e-4 / 6;
/// A standard error comes from at least 32 groups of chains.
constexpr double kErrorBarFreedom = 31;

/// Processors differ in the sign of the NaN that they make.
bool same_bits(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b) ||
         (std::isnan(a) && std::isnan(b));
}

void compare_bits(std::string_view name, std::span<const double> stored,
                  std::span<const double> recomputed, std::vector<std::string>& differences) {
  if (stored.size() != recomputed.size()) {
    differences.push_back(
        fmt::format("{} has {} values, not {}", name, stored.size(), recomputed.size()));
    return;
  }
  const auto [first, instead] = std::ranges::mismatch(stored, recomputed, same_bits);
  if (first == stored.end()) return;
  std::size_t count = 0;
  for (std::size_t cell = 0; cell < stored.size(); ++cell) {
    count += same_bits(stored[cell], recomputed[cell]) ? 0 : 1;
  }
  differences.push_back(fmt::format("{}: {} of {} values, the first being {} in place of {}", name,
                                    count, stored.size(), *first, *instead));
}

/// What the root mean square of `count` independent z exceeds with the given chance, at most.
double z_limit(double count, double chance) {
  return std::sqrt(quantile(complement(boost::math::fisher_f(count, kErrorBarFreedom), chance)));
}

/// Entries of one class move together, so this is no more than half the classes of the shorter
/// side.
double independent_entries(const DegreeSequence& degrees, double entries) {
  if (degrees.model().is_undirected()) return std::max(1.0, std::sqrt(entries / 2) - 1);
  const std::size_t longer_side =
      std::max(io::row_axis(degrees).class_count, io::column_axis(degrees).class_count);
  return std::max(1.0, entries / static_cast<double>(longer_side) / 2 - 1);
}

}  // namespace

std::vector<std::string> bit_differences(const Result& stored, const Result& recomputed) {
  std::vector<std::string> differences;
  const auto stored_matrices = io::matrices_of(stored);
  for (const io::NamedMatrix& matrix : io::matrices_of(recomputed)) {
    const auto found = std::ranges::find(stored_matrices, matrix.name, &io::NamedMatrix::name);
    if (found == stored_matrices.end()) {
      differences.push_back(matrix.name + " is missing");
    } else {
      compare_bits(matrix.name, io::stored_cells(*found->values, stored.space),
                   io::stored_cells(*matrix.values, stored.space), differences);
    }
  }
  const Sampling& claimed = *stored.sampling;
  const Sampling& found = *recomputed.sampling;
  compare_bits("beta", stored.moments.beta, recomputed.moments.beta, differences);
  compare_bits("beta_se", claimed.standard_errors.beta, found.standard_errors.beta, differences);
  compare_bits("mean_se and max_se",
               std::array{claimed.accuracy.mean_error, claimed.accuracy.max_error},
               std::array{found.accuracy.mean_error, found.accuracy.max_error}, differences);
  for (const auto& [name, count] : io::layout::kStreamCounts) {
    if (!std::ranges::equal(claimed.streams, found.streams, {}, count, count)) {
      differences.push_back(fmt::format("the {} on record", name));
    }
  }
  return differences;
}

std::vector<MomentAgreement> agreement_within_errors(const Result& first, const Result& second) {
  std::vector<MomentAgreement> agreements;
  for (const auto& [name, member] : kMomentFields) {
    const auto a = io::stored_cells(first.moments.*member, first.space);
    const auto b = io::stored_cells(second.moments.*member, first.space);
    const auto a_se = io::stored_cells(first.sampling->standard_errors.*member, first.space);
    const auto b_se = io::stored_cells(second.sampling->standard_errors.*member, first.space);
    MomentAgreement agreement{std::string(name)};
    double squares = 0;
    double uncertain = 0;  // fixed entries would only thin out the others' z
    for (std::size_t cell = 0; cell < std::min({a.size(), b.size(), a_se.size(), b_se.size()});
         ++cell) {
      const double error = std::hypot(a_se[cell], b_se[cell]);
      if (!std::isfinite(error)) continue;
      const double rounding = 1e-12 * std::abs(b[cell]);
      const double gap = std::abs(a[cell] - b[cell]);
      const double z = gap <= rounding ? 0 : std::isnan(gap) ? HUGE_VAL : gap / error;
      ++agreement.entries;
      uncertain += error > rounding ? 1 : 0;
      squares += z * z;
      agreement.max_z = std::max(agreement.max_z, z);
    }
    const double entries = std::max(uncertain, 1.0);
    agreement.rms_z = std::sqrt(squares / entries);
    agreement.rms_z_limit = z_limit(independent_entries(first.space, entries), kFalseAlarmRate);
    agreement.max_z_limit = z_limit(1, kFalseAlarmRate / entries);
    agreements.push_back(agreement);
  }
  return agreements;
}

}  // namespace mgmoments::runs
