#pragma once

#include <algorithm>
#include <exception>
#include <filesystem>
#include <string>
#include <string_view>

#include "mgmoments/bench/results.hpp"
#include "mgmoments/bench/scoring/contender.hpp"

namespace mgmoments::bench {

/// Throws InputError, naming `source`, unless this is a ground truth or an exact count.
void require_truth(const Result& result, std::string_view source);

/// Throws InputError unless the file holds such a truth, for this model and these degrees in this
/// order.
Result read_truth(const std::filesystem::path& path, const GraphSpace& space);

/// Of any chain.
std::uint64_t most_draws(const Sampling& sampling);

/// The nodes that a result describes, without edges.
Network network_of(const Result& result);

CaseHeading heading_of(std::string name, const Network& network);
TruthSummary summary_of(const Result& truth);

/// The mean error that a perfect estimator would show against it.
double noise_floor_of(const Result& truth);

/// Nothing if either lacks that moment, or the truth's is nowhere positive.
std::optional<Errors> moment_errors(const Result& truth, const Submission& submission,
                                    ClassMatrix Moments::* moment);

/// Skipped if the truth has no positive entry. Throws for a submission that cannot be scored.
Outcome<Score> score(const Result& truth, const Submission& submission);

/// What `measure` gives, or why it failed or was skipped as unfit for this input. Only
/// Interrupted passes through.
template <typename Value, typename Work>
Outcome<Value> outcome_of(const Work& measure) {
  try {
    return measure();
  } catch (const Interrupted&) {
    throw;
  } catch (const estimators::TooLarge& refusal) {
    return Failure{refusal.what(), true};
  } catch (const OtherModel& refusal) {
    return Failure{refusal.what(), true};
  } catch (const std::exception& failure) {
    return Failure{failure.what(), false};
  }
}

/// Of a case with these estimators.
template <typename Value>
Status case_status(const Named<Outcome<Value>>& estimators, bool truth_fell_short) {
  const bool any_failed = std::ranges::any_of(estimators, [](const auto& named) {
    const auto* failure = std::get_if<Failure>(&named.second);
    return failure != nullptr && !failure->skipped;
  });
  if (any_failed) return Status::kFailed;
  return truth_fell_short ? Status::kUnconverged : Status::kDone;
}

}  // namespace mgmoments::bench
