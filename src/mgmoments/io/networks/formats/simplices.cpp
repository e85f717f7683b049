#include <algorithm>
#include <set>
#include <system_error>

#include "mgmoments/io/networks/formats/formats.hpp"
#include "mgmoments/io/networks/listing_builder.hpp"
#include "mgmoments/io/networks/node_index.hpp"
#include "mgmoments/io/text/strings.hpp"
#include "mgmoments/io/text/table_reader.hpp"

namespace mgmoments::io {
namespace {

constexpr std::size_t kMaxSimplexNodes = 10'000;

ListingBuilder simplex_builder(const ReadOptions& options, bool has_times) {
  require_options_among(options, has_times ? "weight-unit times" : "weight-unit",
                        has_times ? "simplices" : "simplices without times");
  ListingBuilder builder(options, Listing::Form::kList,
                         "simplices, with one edge for each pair in each");
  builder.listing().declares_undirected = true;
  return builder;
}

void require_simplex_size(std::size_t size) {
  if (size > kMaxSimplexNodes) {
    throw InputError("a simplex of {} nodes is above the limit of {}", size, kMaxSimplexNodes);
  }
}

void add_simplex(std::vector<NodeId>& members, ListingBuilder& builder, const Moment& when = {}) {
  for (const NodeId member : members) builder.note_presence(member, 0, when);
  std::ranges::sort(members);
  members.erase(std::ranges::unique(members).begin(), members.end());
  for (std::size_t high = 0; high < members.size(); ++high) {
    builder.note_end(members[high], 0);  // no member is more a source than another
    builder.note_end(members[high], 1);
    for (std::size_t low = 0; low < high; ++low)
      builder.add(members[low], members[high], 1, Direction::kUnsaid, when);
  }
  members.clear();
}

/// A file of one value a line.
class SimplexColumn {
 public:
  explicit SimplexColumn(const std::filesystem::path& path, const Monitor& monitor = {})
      : input_(path, monitor) {}

  /// Hands the next value to `use`, whose errors name this file and line. False at the end.
  template <typename Use>
  bool next(Use use) {
    return input_.locating_errors([&] {
      for (std::string_view line; input_.next_line(line);) {
        line = trimmed(line);
        if (line.empty() || line.starts_with('#')) continue;
        use(line);
        return true;
      }
      return false;
    });
  }

  template <typename Use>
  void require_next(Use use) {
    if (!next(use)) throw InputError("{}: ends before the last simplex", input_.name());
  }

  /// Requires the end of the file, and returns its checksum.
  std::string close() {
    next([](std::string_view) { throw InputError("goes on after the last simplex"); });
    return input_.checksum();
  }

 private:
  TextInput input_;
};

/// What stands before "-nverts.txt" and its like in a path.
std::optional<std::string> simplex_stem(std::string_view path) {
  if (path.ends_with(".gz")) path.remove_suffix(3);
  for (const std::string_view ending : {"-nverts.txt", "-simplices.txt", "-times.txt"}) {
    if (path.ends_with(ending)) return std::string(path.substr(0, path.size() - ending.size()));
  }
  return std::nullopt;
}

std::optional<std::string> find_simplex_stem(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) return path.string();
  if (!std::filesystem::is_directory(path, ignored)) return simplex_stem(path.string());
  std::set<std::string> stems;
  for (const auto& entry : std::filesystem::directory_iterator(path, ignored)) {
    if (auto stem = simplex_stem(entry.path().string())) stems.insert(*stem);
  }
  if (stems.size() == 1) return *stems.begin();
  throw InputError("{}: is a folder, and holds no single set of simplex files", path.string());
}

std::optional<std::filesystem::path> find_simplex_part(const std::string& stem, const char* part) {
  std::error_code ignored;
  for (const char* ending : {".txt", ".txt.gz"}) {
    std::filesystem::path path = fmt::format("{}-{}{}", stem, part, ending);
    if (std::filesystem::exists(path, ignored)) return path;
  }
  return std::nullopt;
}

}  // namespace

Listing read_simplex_lines(TextInput& input, const ReadOptions& options) {
  ListingBuilder builder = simplex_builder(options, false);
  NodeIndex nodes;
  std::vector<NodeId> members;
  for (TableReader table(input, {.titles = false, .empty_columns = false, .is_ragged = true});
       table.next();) {
    require_simplex_size(table.fields().size());
    for (const std::string_view label : table.fields()) {
      if (!label.empty()) members.push_back(nodes(label));
    }
    add_simplex(members, builder);
  }
  return builder.finish(std::move(nodes).take_labels());
}

std::optional<Listing> read_simplex_files(const std::filesystem::path& path,
                                          const ReadOptions& options, const Monitor& monitor) {
  const auto stem = find_simplex_stem(path);
  if (!stem) return std::nullopt;
  const auto size_file = find_simplex_part(*stem, "nverts");
  const auto label_file = find_simplex_part(*stem, "simplices");
  const auto time_file = find_simplex_part(*stem, "times");
  if (!size_file && (!label_file || options.format == NetworkFormat::kSimplices))
    return std::nullopt;
  if (!size_file || !label_file) {
    throw InputError(
        "{}: the simplex file {}-{}.txt is missing; to read one file alone, pass --format",
        path.string(), *stem, size_file ? "simplices" : "nverts");
  }
  ListingBuilder builder = simplex_builder(options, time_file.has_value());
  SimplexColumn sizes(*size_file);
  SimplexColumn labels(*label_file, monitor);
  std::optional<SimplexColumn> times(time_file);

  NodeIndex nodes;
  std::vector<NodeId> members;
  std::size_t size = 0;
  const auto take_size = [&](std::string_view text) {
    size = parse_node_count(text);
    require_simplex_size(size);
  };
  while (sizes.next(take_size)) {
    Moment when;
    const auto take_time = [&](std::string_view time) {
      if (options.has_window()) when = builder.moment(time);
    };
    if (times) times->require_next(take_time);
    for (std::size_t member = 0; member < size; ++member) {
      labels.require_next([&](std::string_view label) { members.push_back(nodes(label)); });
    }
    add_simplex(members, builder, when);
  }
  std::string checksums = sizes.close();
  checksums += labels.close();
  if (times) checksums += times->close();
  Listing listing = builder.finish(std::move(nodes).take_labels());
  listing.path = listing.provenance.name = std::filesystem::path(*stem).filename().string();
  listing.provenance.checksum = checksum_of(checksums);
  return listing;
}

}  // namespace mgmoments::io
