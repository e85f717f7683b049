#include "mgmoments/analysis/draw_files.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <limits>
#include <map>
#include <mutex>
#include <optional>
#include <ostream>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/output_file.hpp"
#include "mgmoments/io/tables/csv_writer.hpp"
#include "mgmoments/io/tables/graph_writer.hpp"

namespace mgmoments::analysis {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDrawPrefix = "draw-";
constexpr std::string_view kDrawSuffix = ".csv";
constexpr std::string_view kUnfinishedName = "unfinished-draws";

std::string edge_list_header(const Network& network) {
  return fmt::format("source,target,weight{}", io::csv_header_ending(network.space.model().shape));
}

class EdgeListText {
 public:
  explicit EdgeListText(const Network& network)
      : ending_(io::csv_row_ending(network.space.model().shape)) {
    fields_.reserve(network.labels.size());
    for (const std::string& label : network.labels) fields_.push_back(io::csv_text(label) + ',');
  }

  std::string rows(const Multigraph& graph, std::string_view row_start) const {
    constexpr std::size_t kWeightBytes = std::numeric_limits<Degree>::digits10 + 1;
    std::size_t bytes = graph.edges().size() * (row_start.size() + kWeightBytes + ending_.size());
    for (const Edge& edge : graph.edges()) {
      bytes += fields_[edge.source].size() + fields_[edge.target].size();
    }
    std::string text(bytes, '\0');
    char* end = text.data();
    for (const Edge& edge : graph.edges()) {
      end = std::ranges::copy(row_start, end).out;
      end = std::ranges::copy(fields_[edge.source], end).out;
      end = std::ranges::copy(fields_[edge.target], end).out;
      end = std::to_chars(end, end + kWeightBytes, edge.weight).ptr;
      end = std::ranges::copy(ending_, end).out;
    }
    text.resize(end - text.data());
    return text;
  }

 private:
  std::string ending_;
  std::vector<std::string> fields_;
};

/// Formats draws in parallel, and hands their rows to `write` in order.
runs::DrawRecord draw_as_text(const Network& network, const runs::DrawOptions& options,
                              const samplers::Registry& samplers, const Monitor& monitor,
                              bool numbered,
                              const std::function<void(std::uint64_t, const std::string&)>& write) {
  const EdgeListText text(network);
  std::mutex mutex;
  std::map<std::uint64_t, std::string> waiting;
  const auto format = [&](std::uint64_t draw, const Multigraph& graph) {
    std::string rows = text.rows(graph, numbered ? fmt::format("{},", draw) : "");
    const std::scoped_lock lock(mutex);
    waiting.emplace(draw, std::move(rows));
  };
  const auto hand_over = [&](std::uint64_t draw, const Multigraph&) {
    write(draw, waiting.extract(draw).mapped());
  };
  return runs::for_each_draw(network.space, options, samplers, {format, hand_over}, monitor);
}

bool is_draw_file(const fs::directory_entry& entry) {
  const std::string stem = entry.path().stem().string();
  return entry.path().extension() == kDrawSuffix && stem.starts_with(kDrawPrefix) &&
         stem.size() > kDrawPrefix.size() &&
         stem.find_first_not_of("0123456789", kDrawPrefix.size()) == std::string::npos;
}

std::vector<fs::path> draws_to_replace(const DrawDestination& folder) {
  std::error_code error;
  if (!fs::exists(folder.path, error)) {
    if (folder.path.has_extension()) {
      throw InputError("{} looks like a file: end it in .csv for one table, or in / for a folder",
                       folder.path.string());
    }
    const fs::path parent = fs::absolute(folder.path / "..").lexically_normal();
    if (fs::is_directory(parent, error)) return {};
    throw InputError("cannot make {}: its folder does not exist", folder.path.string());
  }
  const fs::directory_iterator entries(folder.path, error);
  if (error) {
    throw InputError("cannot put draws in {} ({}): give a folder, or a name that ends in .csv",
                     folder.path.string(), error.message());
  }
  std::vector<fs::path> earlier;
  for (const fs::directory_entry& entry : entries) {
    if (!is_draw_file(entry)) continue;
    io::OutputFile(entry.path(), folder.replace).require_distinct_from(folder.input);
    earlier.push_back(entry.path());
  }
  return earlier;
}

/// A set of draws that enters its folder whole or not at all. Until then the files lie in a
/// subfolder, whose name marks what a killed process leaves.
class DrawSet {
 public:
  explicit DrawSet(const fs::path& folder)
      : folder_(folder), unfinished_(folder / kUnfinishedName), is_new_(!fs::exists(folder)) {
    try {
      io::create_folder(folder_);
      lock_.emplace(folder_ / "draw-set", true);
      clear_unfinished();
      io::create_folder(unfinished_);
    } catch (...) {
      withdraw();
      throw;
    }
  }
  ~DrawSet() { withdraw(); }
  DrawSet(const DrawSet&) = delete;
  DrawSet& operator=(const DrawSet&) = delete;

  void add(const std::string& name, std::string_view header, std::string_view rows) {
    io::OutputFile(unfinished_ / name, false).write_stream([&](std::ostream& stream) {
      stream << header << rows;
    });
    names_.push_back(name);
  }

  void publish(const std::vector<fs::path>& earlier) {
    for (const fs::path& path : earlier) fs::remove(path);
    for (; moved_ < names_.size(); ++moved_) {
      std::error_code error;
      fs::rename(unfinished_ / names_[moved_], folder_ / names_[moved_], error);
      if (error) throw io::WriteError(error, folder_);
    }
    moved_ = 0;
  }

 private:
  /// Removes only what a DrawSet writes, as the user may have a folder of that name.
  void clear_unfinished() const {
    std::error_code error;
    for (fs::directory_iterator entry(unfinished_, error), end; entry != end;
         entry.increment(error)) {
      const bool is_hidden_part = entry->path().filename().string().starts_with(".draw-");
      if (is_hidden_part || is_draw_file(*entry)) fs::remove(entry->path(), error);
    }
    if (fs::is_directory(unfinished_, error)) fs::remove(unfinished_, error);
  }

  void withdraw() {
    std::error_code ignored;
    while (moved_ > 0) fs::remove(folder_ / names_[--moved_], ignored);
    if (lock_) clear_unfinished();
    lock_.reset();
    if (is_new_) fs::remove(folder_, ignored);  // only if it is empty
  }

  fs::path folder_;
  fs::path unfinished_;
  bool is_new_;
  std::optional<io::OutputFile> lock_;
  std::vector<std::string> names_;
  std::size_t moved_ = 0;  ///< into the folder, of a set that is not yet all there
};

}  // namespace

runs::DrawRecord write_draws_csv(std::ostream& stream, const Network& network,
                                 const runs::DrawOptions& options,
                                 const samplers::Registry& samplers, const Monitor& monitor) {
  return draw_as_text(network, options, samplers, monitor, true,
                      [&](std::uint64_t draw, const std::string& rows) {
                        if (draw == 0) stream << "draw," << edge_list_header(network);
                        if (!(stream << rows)) throw std::runtime_error("cannot write the draws");
                      });
}

runs::DrawRecord write_draws(const DrawDestination& destination, const Network& network,
                             const runs::DrawOptions& options, const samplers::Registry& samplers,
                             const Monitor& monitor) {
  runs::check_draw_options(options, samplers);
  if (boost::iequals(destination.path.extension().string(), kDrawSuffix)) {
    const io::OutputFile output(destination.path, destination.replace);
    output.require_distinct_from(destination.input);
    runs::DrawRecord record;
    output.write_stream([&](std::ostream& stream) {
      record = write_draws_csv(stream, network, options, samplers, monitor);
    });
    return record;
  }

  const std::vector<fs::path> earlier = draws_to_replace(destination);
  const std::size_t digits = fmt::formatted_size("{}", options.count - 1);
  DrawSet set(destination.path);
  const auto write = [&](std::uint64_t draw, const std::string& rows) {
    set.add(fmt::format("{}{:0{}}{}", kDrawPrefix, draw, digits, kDrawSuffix),
            edge_list_header(network), rows);
  };
  runs::DrawRecord record = draw_as_text(network, options, samplers, monitor, false, write);
  set.publish(earlier);
  return record;
}

}  // namespace mgmoments::analysis
