#include "mgmoments/bench/scoring/external.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "mgmoments/bench/scoring/matrix_file.hpp"
#include "mgmoments/core/temporary_folder.hpp"
#include "mgmoments/io/output_file.hpp"

namespace mgmoments::bench {
namespace {

bool mentions(const Process& process, std::string_view placeholder) {
  return std::ranges::any_of(process.arguments, [&](const std::string& argument) {
    return argument.find(placeholder) != std::string::npos;
  });
}

void fill_in(Process& process, std::string_view placeholder, const std::string& text) {
  for (std::string& argument : process.arguments) {
    boost::replace_all(argument, placeholder, text);
  }
}

template <typename Line>
void hand_over(Process& process, std::string_view placeholder, const std::filesystem::path& path,
               const std::vector<Line>& lines) {
  if (!mentions(process, placeholder)) return;
  io::OutputFile(path, false).write_text(fmt::format("{}\n", fmt::join(lines, "\n")));
  fill_in(process, placeholder, path.string());
}

Submission run_external(Process process, Indexing indexing, const Network& network,
                        const Monitor& monitor) {
  const GraphSpace& space = network.space;
  if (!space.model().is_undirected() && mentions(process, "{degrees}") &&
      !mentions(process, "{row_sums}")) {
    throw OtherModel(
        "{{degrees}} do not describe a {} network: give it {{row_sums}} and {{column_sums}}",
        space.model().shape_name());
  }
  const MatrixFileOptions reading{indexing, mentions(process, "{labels}")};
  const TemporaryFolder folder;
  // NumPy's save() would append .npy to any other name. The content decides how it is read.
  const std::filesystem::path output = folder.path() / "output.npy";
  hand_over(process, "{degrees}", folder.path() / "degrees.txt", space.degrees());
  hand_over(process, "{row_sums}", folder.path() / "row_sums.txt", space.row_degrees());
  hand_over(process, "{column_sums}", folder.path() / "column_sums.txt", space.column_degrees());
  hand_over(process, "{labels}", folder.path() / "labels.txt", network.labels);
  fill_in(process, "{model}", std::string(space.model().law_name()));
  fill_in(process, "{shape}", std::string(space.model().shape_name()));
  fill_in(process, "{loops}", std::string(space.model().loops_name()));
  fill_in(process, "{output}", output.string());
  const ProcessTimes times = run_process(process, folder.path() / "log.txt", monitor);
  if (!std::filesystem::exists(output)) {
    throw InputError("{} wrote nothing to {{output}}", process.arguments.front());
  }
  try {
    Submission submission = read_matrix_file(output, network, reading);
    submission.result.wall_seconds = times.wall_seconds;
    submission.result.cpu_seconds = times.cpu_seconds;
    return submission;
  } catch (const InputError& error) {
    throw InputError("{}", boost::replace_all_copy(std::string(error.what()), output.string(),
                                                   std::string_view("{output}")));
  }
}

}  // namespace

Contender external_contender(std::string name, const Process& process, Indexing indexing) {
  if (!mentions(process, "{output}")) {
    throw InputError("the command needs {{output}}, the file where it leaves its matrix");
  }
  find_program(process);
  return {std::move(name), [process, indexing](const Network& network, const Monitor& monitor) {
            return run_external(process, indexing, network, monitor);
          }};
}

}  // namespace mgmoments::bench
