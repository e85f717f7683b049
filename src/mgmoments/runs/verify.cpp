#include "mgmoments/runs/verify.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/results/digest.hpp"
#include "mgmoments/io/summary.hpp"
#include "mgmoments/runs/drive.hpp"
#include "mgmoments/runs/merge.hpp"

namespace mgmoments::runs {
namespace {

/// Stops where the stream did, which may be within warm-up or within a round.
Result replay_stream(const Network& network, const StreamRange& stream, SampleOptions options,
                     const samplers::Registry& samplers, const Monitor& monitor) {
  options.seed = stream.seed;
  if (stream.chains > 0) options.chains = stream.chains;
  options.draws = std::max<std::uint64_t>(stream.draws, 1);  // for the time left
  SharedRun shared(network, options, samplers, monitor);
  const std::uint64_t end = stream.warm_up_draws + stream.draws;
  while (shared.run().setup().has_chains() && shared.run().total_draws() < end) {
    if (monitor.stop_requested()) throw Interrupted();
    monitor.progress(shared.run().progress());
    shared.step(end);
  }
  return shared.result();
}

/// Pools in the order that the merges did, since rounding depends on it.
Result replay(const Network& network, const std::vector<StreamRange>& streams,
              const SampleOptions& options, const samplers::Registry& samplers,
              const Monitor& monitor) {
  std::uint64_t unmerged = 0;
  for (const StreamRange& stream : streams) {
    if (stream.merges >= ++unmerged) throw InputError("the record merges runs that it lacks");
    unmerged -= stream.merges;
  }
  if (unmerged != 1) throw InputError("the record lists runs that it does not merge");

  std::vector<Result> stack;
  for (const StreamRange& stream : streams) {
    if (streams.size() > 1) monitor.note(fmt::format("recomputing seed {}", stream.seed));
    stack.push_back(replay_stream(network, stream, options, samplers, monitor));
    for (std::uint64_t merge = 0; merge < stream.merges; ++merge) {
      pool_into(stack[stack.size() - 2], stack.back());
      stack.pop_back();
    }
  }
  if (streams.size() > 1) stack.front().notes = shortcomings_of_pool(stack.front());
  return std::move(stack.front());
}

/// An independent ground truth as accurate as `stored`.
Result resample(const Network& network, const Result& stored, SampleOptions options,
                const samplers::Registry& samplers, const Monitor& monitor) {
  const auto& streams = stored.sampling->streams;
  while (std::ranges::find(streams, options.seed, &StreamRange::seed) != streams.end()) {
    ++options.seed;
  }
  // An accuracy of 0 means that the degrees fix omega, and one not finite that a pair was unseen.
  const auto target = [](double reached, double loosest) {
    return reached > 0 && reached < loosest ? reached : loosest;
  };
  options.accuracy = {target(stored.sampling->accuracy.mean_error, 0.05),
                      target(stored.sampling->accuracy.max_error, 0.5)};
  // The largest error is itself noisy, and matching it exactly could take many times as long.
  options.accuracy.max_error *= 2;
  SharedRun shared(network, options, samplers, monitor);
  drive(shared, {}, monitor);
  if (!shared.run().finished()) throw Interrupted();
  return shared.result();
}

void compare_with_input(const Result& stored, const Network& input, Verdict& verdict) {
  if (stored.provenance.checksum.empty()) {
    verdict.not_checked.emplace_back("the input's bytes: the result was not made from a file");
  } else if (input.provenance.checksum.empty()) {
    verdict.not_checked.emplace_back("the input's bytes: it was not given as a file");
  } else if (stored.provenance.checksum != input.provenance.checksum) {
    verdict.differences.push_back(fmt::format("the input's checksum is {}, but {} is on record",
                                              input.provenance.checksum,
                                              stored.provenance.checksum));
  }
  if (stored.space.row_degrees() != input.space.row_degrees() ||
      stored.space.column_degrees() != input.space.column_degrees()) {
    verdict.differences.push_back(
        fmt::format("the degrees are not the input's; on record, it was read as: {}",
                    stored.provenance.reading));
  } else if (stored.space.model() != input.space.model()) {
    verdict.differences.push_back(
        fmt::format("the model is not the {}", input.space.model().words()));
  }
  if (stored.labels == input.labels) return;
  if (stored.labels == index_labels(stored.space)) {
    verdict.not_checked.emplace_back("the labels: this copy only numbers its nodes");
  } else {
    verdict.differences.emplace_back("the labels are not the input's, in its order");
  }
}

void compare_with_replay(const Result& stored, const Result& replayed, Verdict& verdict) {
  std::ranges::copy(bit_differences(stored, replayed), std::back_inserter(verdict.differences));
  if (stored.converged && !replayed.notes.empty()) {
    verdict.converged = false;
    verdict.notes = replayed.notes;
    verdict.differences.emplace_back("it is marked converged, but has not");
  }
}

void compare_with_new_run(const Result& stored, const Result& fresh, Verdict& verdict) {
  verdict.bit_for_bit = false;
  verdict.reason = fmt::format(
      "this build lacks stream version {} of {}, so a new run is compared within the error bars",
      stored.sampling->stream_version, stored.method);
  verdict.not_checked.emplace_back(
      "the seeds and draws, beta, the diagnostics, the mark of convergence, and that the error "
      "bars are not too wide");
  verdict.agreements = agreement_within_errors(stored, fresh);
  for (const MomentAgreement& agreement : verdict.agreements) {
    if (!agreement.holds()) {
      verdict.differences.push_back(agreement.moment + " lies outside the error bars");
    }
  }
}

}  // namespace

Verdict verify(const Result& stored, const VerifyOptions& options,
               const samplers::Registry& samplers, const Monitor& monitor) {
  if (!stored.sampling) throw InputError("it is an estimate, which has no chains to recompute");
  const Network network = network_from_degrees(stored.space);
  SampleOptions sampling;
  sampling.threads = options.threads;
  sampling.ranks = options.ranks;
  const bool has_sampler = samplers.contains(stored.method);
  if (has_sampler) sampling.sampler = stored.method;

  Verdict verdict;
  verdict.converged = stored.converged;
  verdict.notes = stored.notes;
  if (!stored.converged && stored.notes.empty()) {
    verdict.notes.emplace_back("stopped short of the accuracy asked for");
  }
  if (options.input != nullptr) {
    compare_with_input(stored, *options.input, verdict);
    // The rest may take hours, which a mistaken input should not have to wait for.
    for (const std::string& difference : verdict.differences) monitor.note(difference);
  } else {
    verdict.not_checked.emplace_back(
        "that the labels and degrees are those of the data: give --input");
  }
  if (has_sampler && samplers.at(stored.method).stream_version == stored.sampling->stream_version) {
    compare_with_replay(
        stored, replay(network, stored.sampling->streams, sampling, samplers, monitor), verdict);
  } else {
    compare_with_new_run(stored, resample(network, stored, sampling, samplers, monitor), verdict);
  }
  verdict.not_checked.emplace_back(
      "the credit, times, history, traces and /state, beyond their checksums");
  return verdict;
}

nlohmann::ordered_json verdict_json(const Verdict& verdict, const Result& stored) {
  nlohmann::ordered_json json;
  json["verified"] = verdict.verified();
  json["converged"] = verdict.converged;
  json["notes"] = verdict.notes;
  json.update(io::summarize(stored.space.model()));
  json["mean_se"] = stored.sampling->accuracy.mean_error;
  json["max_se"] = stored.sampling->accuracy.max_error;
  json["digest"] = io::content_digest(stored);
  json["comparison"] = verdict.bit_for_bit ? "bit for bit" : "within the error bars";
  if (!verdict.bit_for_bit) json["reason"] = verdict.reason;
  for (const MomentAgreement& agreement : verdict.agreements) {
    auto& moment = json[agreement.moment];
    moment["rms_z"] = agreement.rms_z;
    moment["rms_z_limit"] = agreement.rms_z_limit;
    moment["max_z"] = agreement.max_z;
    moment["max_z_limit"] = agreement.max_z_limit;
  }
  json["differences"] = verdict.differences;
  json["not_checked"] = verdict.not_checked;
  return json;
}

}  // namespace mgmoments::runs
