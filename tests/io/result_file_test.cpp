#include "mgmoments/io/results/result_file.hpp"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "io/file_helpers.hpp"
#include "mgmoments/core/random.hpp"

namespace mgmoments::io {
namespace {

/// A ground truth in which no two numbers are equal, so that none can stand in for another.
Result result_with_every_field() {
  double next = 0.5;
  const auto matrix = [&] {
    ClassMatrix values(3);
    for (double& cell : values.cells()) cell = next++;
    values(0, 0) = kNoPair;
    return values;
  };
  const auto moments = [&] { return Moments{matrix(), matrix(), matrix(), {next++, -1, next++}}; };
  Sampling sampling{moments(), matrix(), matrix(), {0.01, 0.02}, 7, {}, {}, {}, {1, 2, 3, 4}};
  sampling.streams = {{UINT64_MAX, 32, 5, 100, 11, 0}, {0, 64, 6, 200, 12, 1}};
  sampling.history = {{10, {0.3, HUGE_VAL}, 1.5, 2.5, 3.5}, {20, {0.1, 0.2}, 1.1, 4.5, 5.5}};
  sampling.traces = {{2, 1, {0.7, 0.8}, {0, 0}}, {1, 1, {}, {}}};
  return {{"Zoë", "", "=a, b ", std::string(300, 'x'), "e"},
          GraphSpace({2, 0, 3, 2, 3}),
          {"in.csv", "sha256:00", "an edge list", "Ünal 2020", 9},
          "swap",
          moments(),
          false,
          6.5,
          7.5,
          "1.2.3",
          {{"graphs", 12}, {"a/b", -1}},
          {"first", "second"},
          sampling};
}

std::string every_field(const Result& result) {
  const auto moments = [](const Moments& of) {
    return fmt::format("{} {} {} {}\n", of.omega.cells(), of.chi.cells(), of.sigma.cells(),
                       of.beta);
  };
  const auto& [labels, degrees, provenance, method, means, converged, wall, cpu, version,
               indicators, notes, sampling, bounds] = result;
  const auto& [name, checksum, reading, credit, loops] = provenance;
  std::string text = fmt::format("{}\n", std::tie(labels, degrees.degrees(), name, checksum,
                                                  reading, credit, loops, method, converged, wall,
                                                  cpu, version, indicators, notes)) +
                     moments(means) + moments(bounds);
  if (!sampling) return text;
  // These bindings stop compiling when a struct gains a field that files would lose.
  const auto& [errors, rhat, effective, accuracy, stream_version, streams, history, traces,
               phases] = *sampling;
  const auto& [warm_up, moves, measuring, reducing] = phases;
  text += moments(errors) +
          fmt::format("{}\n", std::tie(rhat.cells(), effective.cells(), accuracy.mean_error,
                                       accuracy.max_error, stream_version, warm_up, moves,
                                       measuring, reducing));
  for (const auto& [seed, chains, rounds, draws, warm_up_draws, merges] : streams) {
    text += fmt::format("{} {} {} {} {} {}\n", seed, chains, rounds, draws, warm_up_draws, merges);
  }
  for (const auto& [draws, reached, max_rhat, round_wall, round_cpu] : history) {
    text += fmt::format("{} {} {} {} {} {}\n", draws, reached.mean_error, reached.max_error,
                        max_rhat, round_wall, round_cpu);
  }
  for (const auto& [a, b, omega, omega_se] : traces) {
    text += fmt::format("{} {} {} {}\n", a, b, omega, omega_se);
  }
  return text;
}

struct ResultFileTest : testing::Test {
  void write_with_state(std::size_t bytes) {
    RandomStream random(1, 0, Purpose::kTest);
    state.resize(bytes);
    for (std::byte& byte : state) byte = static_cast<std::byte>(random());
    write_result(OutputFile(path, true), result, {.state = [&](const StateSink& sink) {
                   sink("blocks/0", state);
                   sink("empty", {});
                   sink("zeros", std::vector<std::byte>(8));
                 }});
  }
  static std::vector<std::byte> state_of(const ResultFile& file, std::string_view name) {
    std::vector<std::byte> bytes(file.state_size(name));
    file.read_state(name, bytes);
    return bytes;
  }
  /// Damage must be refused, unless it fell on bytes that nothing reads. Tells which it was.
  bool is_refused(const std::string& bytes) const {
    try {
      const ResultFile file(folder.write("damaged.h5", bytes));
      EXPECT_EQ(every_field(file.read_and_check()), expected);
      EXPECT_EQ(state_of(file, "blocks/0"), state);
      return false;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("damaged.h5"));
      return true;
    }
  }

  test::ScratchFolder folder;
  std::filesystem::path path = folder.path() / "result.h5";
  Result result = result_with_every_field();
  std::string expected = every_field(result);
  std::vector<std::byte> state;
};

TEST_F(ResultFileTest, KeepsEveryFieldAndTheState) {
  write_with_state(1'200'001);  // several chunks, the last one short
  const ResultFile file(path);
  EXPECT_EQ(every_field(file.read_and_check()), expected);
  EXPECT_TRUE(state_of(file, "blocks/0") == state);
  EXPECT_THAT(state_of(file, "empty"), testing::IsEmpty());
  EXPECT_EQ(state_of(file, "zeros"), std::vector<std::byte>(8));
  EXPECT_THAT([&] { file.state_size("absent"); }, Refuses("/state/absent is missing"));
  EXPECT_LT(file_size(path), state.size() + 50'000);
}

TEST_F(ResultFileTest, OurChecksumsPassThoseOfHdf5AtEveryLength) {
  // Bytes of 0xff make the largest sums, and ones that are multiples of 65535.
  std::vector<std::vector<std::byte>> arrays;
  RandomStream random(3, 0, Purpose::kTest);
  for (const std::size_t base : {0, 4080, 100'000}) {
    for (std::size_t size = base + 1; size <= base + 34; size += base > 5000 ? 17 : 1) {
      arrays.emplace_back(size, std::byte{0xff});
      for (std::byte& byte : arrays.emplace_back(size)) byte = static_cast<std::byte>(random());
    }
  }
  write_result(OutputFile(path, false), result, {.state = [&](const StateSink& sink) {
                 for (std::size_t index = 0; index < arrays.size(); ++index) {
                   sink(std::to_string(index), arrays[index]);
                 }
               }});
  std::size_t intact = 0;
  ResultFile(path).copy_state([&](std::string_view name, std::span<const std::byte> bytes) {
    intact += std::ranges::equal(bytes, arrays[std::stoul(std::string(name))]) ? 1 : 0;
  });
  EXPECT_EQ(intact, arrays.size());
}

TEST_F(ResultFileTest, KeepsAnEstimateOfOmegaAlone) {
  result.sampling.reset();
  result.moments = {result.moments.omega, {}, {}, {}};
  result.provenance = {};
  result.notes.clear();
  write_result(OutputFile(path, false), result);
  const ResultFile file(path);
  EXPECT_EQ(every_field(file.read_and_check()), every_field(result));
  EXPECT_FALSE(file.has_state());
}

TEST_F(ResultFileTest, RefusesWhatIsNoResult) {
  EXPECT_THAT([&] { read_result(path); }, Refuses("No such file"));
  EXPECT_THAT([&] { read_result(folder.path()); }, Refuses("a folder"));
  EXPECT_THAT([&] { read_result(folder.write("a.h5", "")); }, Refuses("not an HDF5 file"));
  write_with_state(100);
  const std::string whole = bytes_of(path);
  for (std::size_t size = 8; size < whole.size(); size += 997) {
    EXPECT_THAT([&] { read_result(folder.write("a.h5", whole.substr(0, size))); },
                Refuses("truncated"));
  }
}

TEST_F(ResultFileTest, SlowNoFlippedBitChangesAValueSilently) {
  write_with_state(100);
  const std::string whole = bytes_of(path);
  RandomStream random(2, 0, Purpose::kTest);
  const int trials = 400;
  int refused = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::string bytes = whole;
    const std::size_t position = random.below(bytes.size());
    bytes[position] = static_cast<char>(bytes[position] ^ (1 << random.below(8)));
    refused += is_refused(bytes) ? 1 : 0;
    ASSERT_FALSE(HasFailure()) << "byte " << position;
  }
  EXPECT_GT(refused, trials / 2);
}

TEST_F(ResultFileTest, NoWipedSectorChangesAValueSilently) {
  write_with_state(100);
  const std::string whole = bytes_of(path);
  for (std::size_t start = 0; start + 512 <= whole.size(); start += 512) {
    is_refused(std::string(whole).replace(start, 512, 512, '\0'));
    ASSERT_FALSE(HasFailure()) << "byte " << start;
  }
}

TEST_F(ResultFileTest, RefusesADatasetWipedWithItsChecksum) {
  write_with_state(100);
  std::string bytes = bytes_of(path);
  const std::size_t start =
      bytes.find(reinterpret_cast<const char*>(state.data()), 0, state.size());
  ASSERT_NE(start, std::string::npos);
  bytes.replace(start, state.size() + 4, state.size() + 4, '\0');
  EXPECT_TRUE(is_refused(bytes));
}

TEST_F(ResultFileTest, RefusesAWipedSectorOfOnesThatFletcher32CannotSee) {
  state.assign(2000, std::byte{0xff});
  state.front() = std::byte{1};
  write_result(OutputFile(path, false), result,
               {.state = [&](const StateSink& sink) { sink("blocks/0", state); }});
  std::string bytes = bytes_of(path);
  EXPECT_FALSE(is_refused(bytes));
  const std::size_t start = bytes.find('\1' + std::string(1999, '\xff'));
  ASSERT_NE(start, std::string::npos);
  EXPECT_TRUE(is_refused(bytes.replace(start + 100, 512, 512, '\0')));
}

TEST_F(ResultFileTest, KeepsChunksThatReallyAreZeros) {
  state.assign(1'200'000, std::byte{0});
  state.back() = std::byte{1};
  write_result(OutputFile(path, false), result,
               {.state = [&](const StateSink& sink) { sink("blocks/0", state); }});
  EXPECT_FALSE(is_refused(bytes_of(path)));
}

TEST_F(ResultFileTest, SlowAFullDiskAtAnyPointKeepsTheOldFileAndAWorkingLibrary) {
  write_with_state(600'000);
  for (std::size_t room = 0; room < file_size(path); room += room < 50'000 ? 3499 : 199'991) {
    const std::string whole = bytes_of(path);
    {
      const FileSizeLimit limit(room);
      EXPECT_THAT([&] { write_with_state(600'000); },
                  testing::ThrowsMessage<std::system_error>(testing::HasSubstr("too large")));
    }
    ASSERT_TRUE(bytes_of(path) == whole);
    ASSERT_THAT(names_in(folder), testing::ElementsAre("result.h5"));
    write_with_state(600'000);
    ASSERT_EQ(every_field(read_result(path)), expected);
  }
}

}  // namespace
}  // namespace mgmoments::io
