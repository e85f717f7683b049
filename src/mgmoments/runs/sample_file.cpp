#include "mgmoments/runs/sample_file.hpp"

#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>

#include "mgmoments/core/parallel.hpp"
#include "mgmoments/io/results/result_file.hpp"
#include "mgmoments/runs/drive.hpp"
#include "mgmoments/runs/narrow_bytes.hpp"

namespace mgmoments::runs {
namespace {

constexpr double kCheckpointSeconds = 30;
constexpr double kWorkPerCheckpoint = 19;  // as a multiple of the time to write one

/// A file that holds the run asked for.
struct SavedRun {
  std::unique_ptr<io::ResultFile> file;
  SampleOptions options;  ///< with the sampler and chains that were left open set to the file's
  bool is_enough = false;
  std::uint64_t draws = 0;
};

SavedRun open_saved_run(const Network& network, SampleOptions options,
                        const std::filesystem::path& path, const samplers::Registry& samplers) {
  auto file = std::make_unique<io::ResultFile>(path);
  const Result record = file->read_record();
  const auto require = [&](bool holds, const std::string& otherwise) {
    if (holds) return;
    throw OtherRunError(
        "cannot resume {}: it {}; it is left as it is, so name another output, or give --force to "
        "replace it",
        path.string(), otherwise);
  };
  require(record.sampling.has_value(), "is an estimate, not a ground truth");
  require(record.space.model() == network.space.model(),
          fmt::format("is for the {} (--model {}), not the {}", record.space.model().words(),
                      record.space.model().law_name(), network.space.model().words()));
  require(record.space == network.space, "is for other degrees");
  require(record.sampling->streams.size() == 1,
          "was merged from several runs, and grows by merging more");
  const StreamRange& stream = record.sampling->streams.front();
  require(stream.seed == options.seed,
          fmt::format("has seed {}, not {}", stream.seed, options.seed));
  if (options.sampler == samplers::kAutoSampler && samplers.contains(record.method)) {
    options.sampler = record.method;
  }
  const Setup setup(network.space, options, samplers, Use::kTruth, Monitor());
  require(options.sampler == samplers::kAutoSampler || options.sampler == record.method,
          fmt::format("was sampled by {}, not {}", record.method, options.sampler));
  require(!options.chains || setup.chains == stream.chains,
          fmt::format("has {} chains, not {}", stream.chains, setup.chains));
  if (setup.has_chains()) options.chains = stream.chains;

  // A run that was cut after more draws than are now asked for is saved again, as finished.
  const bool is_enough =
      meets(record, options) && (record.converged || options.draws == stream.draws);
  if (!is_enough) {
    require(file->has_state(), "falls short, and is a copy without /state");
    const std::uint64_t version = record.sampling->stream_version;
    require(setup.sampler == record.method && setup.stream_version == version,
            fmt::format("falls short, and this build lacks stream version {} of {}", version,
                        record.method));
  }
  return {std::move(file), std::move(options), is_enough, stream.warm_up_draws + stream.draws};
}

std::optional<SavedRun> find_saved_run(const Network& network, const SampleOptions& options,
                                       const std::filesystem::path& path, bool force,
                                       const samplers::Registry& samplers) {
  if (!std::filesystem::exists(path)) return std::nullopt;
  if (!force) return open_saved_run(network, options, path, samplers);
  try {
    SavedRun saved = open_saved_run(network, options, path, samplers);
    saved.file->read_and_check();
    return saved;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// The same degrees may have come with other names or another credit, which the file then takes.
Result reuse(const io::ResultFile& file, const Network& network, const io::OutputFile& output) {
  Result result = file.read();
  file.check_copies(result);
  const auto description = [](const auto& of) {
    const auto& [name, checksum, reading, credit, loops_dropped] = of.provenance;
    return std::tie(of.labels, name, checksum, reading, credit, loops_dropped);
  };
  if (description(result) == description(network)) return result;
  result.labels = network.labels;
  result.provenance = network.provenance;
  // A copy for publication may lack the names on purpose.
  if (file.has_state()) {
    io::write_result(output, result,
                     {.state = [&](const io::StateSink& sink) { file.copy_state(sink); }});
  }
  return result;
}

/// An array is saved narrowed just where that is shorter, so its size tells which it is.
void write_array(const io::StateSink& sink, std::string_view name,
                 std::span<const std::byte> bytes) {
  constexpr std::size_t kLeastBytes = 1 << 16;
  // Sums never narrow, which their first bytes show.
  if (bytes.size() < kLeastBytes || narrow(bytes.first(kLeastBytes)).size() >= kLeastBytes) {
    return sink(name, bytes);
  }
  const LargeVector<std::byte> narrowed = narrow(bytes);
  sink(name, narrowed.size() < bytes.size() ? std::span(narrowed) : bytes);
}

void read_array(const io::ResultFile& file, std::string_view name, std::span<std::byte> bytes) {
  if (file.state_size(name) < bytes.size()) {
    std::vector<std::byte> narrowed(file.state_size(name));
    file.read_state(name, narrowed);
    if (widen(narrowed, bytes)) return;
  }
  file.read_state(name, bytes);  // which refuses an array of another size
}

Result save_run(SharedRun& run, const io::OutputFile& output) {
  Result result = run.result();
  const auto state = [&](const io::StateSink& sink) {
    run.save(
        [&](std::string_view name, std::span<std::byte> bytes) { write_array(sink, name, bytes); });
  };
  with_threads(run.run().options().threads,
               [&] { io::write_result(output, result, {.state = state}); });
  return result;
}

/// A warm-up holds no draw, so it is saved only where that is quick, or where it took a while.
bool is_worth_saving(const Run& run, double seconds_spent) {
  constexpr double kBytesPerSecond = 3e8;
  constexpr double kBytesPerCell = 200;  // of the moments, and as much time again to find them
  if (!run.warming_up()) return true;
  const Setup& setup = run.setup();
  const double seconds =
      (setup.graph_bytes() + kBytesPerCell * static_cast<double>(setup.tally.cells.size())) /
      kBytesPerSecond;
  return seconds < 1 || seconds_spent > 5 * seconds;
}

void require_room_for_sums(const Setup& setup, const io::OutputFile& output) {
  if (!setup.has_chains()) return;
  output.require_space(setup.tally_bytes());
}

}  // namespace

void check_resumable(const Network& network, const SampleOptions& options,
                     const std::filesystem::path& path, const samplers::Registry& samplers) {
  find_saved_run(network, options, path, false, samplers);
}

Result sample_to_file(const Network& network, const SampleOptions& options,
                      const std::filesystem::path& path, const FileOptions& file_options,
                      const samplers::Registry& samplers, const Monitor& monitor) {
  const Stopwatch started;
  const auto& interval = file_options.checkpoint_seconds;
  if (interval && !(*interval >= 0)) {
    throw InputError("the time between checkpoints must be 0 or more, not {}", *interval);
  }
  const io::OutputFile output(path, file_options.force || file_options.resume);
  std::optional<SavedRun> saved;
  if (file_options.resume) {
    saved = find_saved_run(network, options, path, file_options.force, samplers);
  }
  if (saved && saved->is_enough) {
    Result result = reuse(*saved->file, network, output);
    monitor.note(path.string() + " is finished already");
    if (file_options.on_reuse) file_options.on_reuse();
    return result;
  }

  SharedRun run(network, saved ? saved->options : options, samplers, monitor);
  require_room_for_sums(run.run().setup(), output);
  if (saved) {
    run.restore([&](std::string_view name, std::span<std::byte> bytes) {
      read_array(*saved->file, name, bytes);
    });
    monitor.note(fmt::format("resuming {} after {} draws", path.string(), saved->draws));
    saved.reset();  // an open file would keep its disk space once replaced
  }

  double due = started.wall_seconds() + interval.value_or(kCheckpointSeconds);
  drive(run, started, monitor, [&] {
    const double before = started.wall_seconds();
    if (before < due || run.run().finished()) return;
    save_run(run, output);
    const double after = started.wall_seconds();
    due = after +
          interval.value_or(std::max(kCheckpointSeconds, kWorkPerCheckpoint * (after - before)));
  });
  if (file_options.may_skip_warm_up && !is_worth_saving(run.run(), started.wall_seconds())) {
    monitor.progress({});
    throw StoppedCold(run.run().setup().sampler);
  }
  monitor.progress({"saving", {}, {}, {}});
  Result result = save_run(run, output);
  monitor.progress({});
  return result;
}

}  // namespace mgmoments::runs
