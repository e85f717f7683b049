#include "mgmoments/runs/verify.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/results/result_file.hpp"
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
  SharedRun shared(network, options, samplers);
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
  SharedRun shared(network, options, samplers);
  drive(shared, {}, monitor);
  if (!shared.run().finished()) throw Interrupted();
  return shared.result();
}

}  // namespace

Verdict verify(const Result& stored, const VerifyOptions& options,
               const samplers::Registry& samplers, const Monitor& monitor) {
  if (!stored.sampling) throw InputError("it is an estimate, which has no chains to recompute");
  const Network network = network_from_degrees(stored.space.degrees(), stored.space.model());
  SampleOptions sampling;
  sampling.threads = options.threads;
  sampling.ranks = options.ranks;
  const bool has_sampler = samplers.contains(stored.method);
  if (has_sampler) sampling.sampler = stored.method;
  const std::uint64_t version = stored.sampling->stream_version;

  Verdict verdict;
  if (has_sampler && samplers.at(stored.method).stream_version == version) {
    verdict.differences = bit_differences(
        stored, replay(network, stored.sampling->streams, sampling, samplers, monitor));
    return verdict;
  }
  verdict.bit_for_bit = false;
  verdict.reason = fmt::format(
      "this build lacks stream version {} of {}, so a new run is compared within the error bars",
      version, stored.method);
  verdict.agreements =
      agreement_within_errors(stored, resample(network, stored, sampling, samplers, monitor));
  for (const MomentAgreement& agreement : verdict.agreements) {
    if (!agreement.holds()) {
      verdict.differences.push_back(agreement.moment + " lies outside the error bars");
    }
  }
  return verdict;
}

Verdict verify_file(const std::filesystem::path& path, const VerifyOptions& options,
                    const samplers::Registry& samplers, const Monitor& monitor) {
  const Result stored = io::ResultFile(path).read_and_check();
  try {
    return verify(stored, options, samplers, monitor);
  } catch (const InputError& error) {
    throw InputError("cannot verify {}: {}", path.string(), error.what());
  }
}

nlohmann::ordered_json verdict_json(const Verdict& verdict) {
  nlohmann::ordered_json json;
  json["verified"] = verdict.verified();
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
  return json;
}

}  // namespace mgmoments::runs
