#include "mgmoments/bench/suite/sources.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <utility>

#include "mgmoments/analysis/planted.hpp"
#include "mgmoments/bench/scoring/scores.hpp"
#include "mgmoments/bench/suite/generators.hpp"
#include "mgmoments/bench/suite/options.hpp"
#include "mgmoments/io/networks/make_network.hpp"
#include "mgmoments/io/networks/read.hpp"
#include "mgmoments/io/results/result_file.hpp"

namespace mgmoments::bench {
namespace {

constexpr std::array<std::string_view, 6> kSourceKinds{"input",    "degrees",   "out_degrees",
                                                       "row_sums", "generator", "truth"};

/// The keys that list the degrees of a shape's rows and of its columns.
struct MarginKeys {
  Shape shape;
  const char* rows;
  const char* columns;
};

constexpr std::array<MarginKeys, 3> kMarginKeys{{{Shape::kUndirected, "degrees", "degrees"},
                                                 {Shape::kDirected, "out_degrees", "in_degrees"},
                                                 {Shape::kBipartite, "row_sums", "column_sums"}}};

Degree degree_of(const Setting& setting, std::uint64_t least = 0) {
  return static_cast<Degree>(setting.whole(least, kMaxDegree));
}

io::ReadOptions reading_of(const Setting& case_table) {
  io::ReadOptions options;
  for (const Setting& member : case_table.members()) {
    const io::ReadOption* option = io::find_read_option(member.key());
    if (option == nullptr) continue;
    if (option->needs_file && !case_table.find("input")) {
      throw member.error(fmt::format("'{}' applies only to a case with an 'input'", member.key()));
    }
    std::vector<std::string> words;
    for (const Setting& element : member.elements()) words.push_back(scalar_text(element.scalar()));
    const std::string text = fmt::to_string(fmt::join(words, ","));
    member.blame("", [&] { io::set_read_option(options, member.key(), text); });
  }
  return options;
}

DegreeLaw law_of(const Setting& generator, const Model& model) {
  const std::string kind = generator.at("kind").text();
  DegreeLaw law{.nodes = generator.at("nodes").whole(2, kMaxNodes)};
  if (const auto columns = generator.find("columns")) law.columns = columns->whole(1, kMaxNodes);
  if (kind == "regular") {
    law.min_degree = law.max_degree = degree_of(generator.at("degree"), 1);
    return law;
  }
  const bool zipf = kind == "zipf";
  if (const auto least = generator.find("min_degree")) {
    law.min_degree = degree_of(*least, zipf ? 1 : 0);
  }
  const bool bounded = !zipf || generator.find("max_degree");
  const auto nodes = static_cast<Degree>(law.nodes);
  const Degree partners =
      model.is_bipartite() && law.columns > 0 ? static_cast<Degree>(law.columns) : nodes - 1;
  const Degree natural =
      model.is_simple() ? partners : std::min(kMaxDegree, law.min_degree * nodes);
  law.max_degree = bounded ? degree_of(generator.at("max_degree"), 1) : natural;
  if (zipf) law.exponent = generator.at("exponent").positive_number();
  return law;
}

analysis::PlantedOptions planted_of(const Setting& generator, std::uint64_t seed) {
  analysis::PlantedOptions options{.seed = seed};
  for (const Setting& member : generator.members()) {
    if (member.key() == "nodes") options.nodes = member.whole(2, kMaxNodes);
    if (member.key() == "groups") options.groups = member.whole(1, kMaxNodes);
    if (member.key() == "mean_degree") options.mean_degree = member.positive_number();
    if (member.key() == "mixing") options.mixing = member.number();
    if (member.key() == "spread") options.spread = member.positive_number();
  }
  return options;
}

CaseSource planted(const Setting& generator, std::uint64_t seed, const io::ReadOptions& reading) {
  if (!reading.asked_model().is_undirected())
    throw generator.error("a planted network is undirected");
  const analysis::PlantedOptions options = planted_of(generator, seed);
  auto [network, groups] =
      generator.blame("planted", [&] { return analysis::planted_partition(options); });
  io::Listing listing{.labels = std::move(network.labels),
                      .declares_multigraph = true,
                      .provenance = {"planted", "", "generated: " + network.provenance.name, ""}};
  for (const Edge& edge : network.graph->edges()) {
    listing.arcs.add(edge.source, edge.target, static_cast<double>(edge.weight), false);
  }
  listing.arcs.pairs.settle();
  return {.network = io::make_network(std::move(listing), reading), .planted = std::move(groups)};
}

Network named_network(std::string name, io::Listing listing, const io::ReadOptions& reading) {
  listing.provenance.name = std::move(name);
  return io::make_network(std::move(listing), reading);
}

CaseSource generated(const Setting& generator, std::uint64_t seed, const io::ReadOptions& reading) {
  if (const auto own_seed = generator.find("seed")) seed = own_seed->whole(0);
  const std::string kind = generator.at("kind").text();
  if (kind == "planted") return planted(generator, seed, reading);
  const Model model = generator.blame(kind, [&] { return reading.asked_model(); });
  const DegreeLaw law = law_of(generator, model);
  const GraphSpace space =
      generator.blame(kind, [&] { return generate_degrees(law, seed, model); });
  std::string recipe = fmt::format("generated: {} nodes of degree {}", law.nodes, law.min_degree);
  if (kind != "regular") recipe += fmt::format(" to {}, seed {}", law.max_degree, seed);
  if (kind == "zipf") recipe += fmt::format(", exponent {}", law.exponent);
  return {generator.blame(kind, [&] {
    return named_network(
        kind, io::margin_listing(model.shape, space.row_degrees(), space.column_degrees(), recipe),
        reading);
  })};
}

std::vector<Degree> degrees_in(const Setting& list) {
  if (!list.is_list()) {
    throw list.error(fmt::format("'{}' must be a list; a file of them is an 'input'", list.key()));
  }
  std::vector<Degree> degrees;
  for (const Setting& element : list.elements()) degrees.push_back(degree_of(element));
  return degrees;
}

CaseSource listed(const Setting& case_table, const MarginKeys& keys,
                  const io::ReadOptions& reading) {
  const Setting list = case_table.at(keys.rows);
  const std::vector<Degree> rows = degrees_in(list);
  const std::vector<Degree> columns = degrees_in(case_table.at(keys.columns));
  return {list.blame(keys.rows, [&] {
    return named_network(
        "degrees", io::margin_listing(keys.shape, rows, columns, "listed in the suite"), reading);
  })};
}

CaseSource from_file(const Setting& input, const std::filesystem::path& path,
                     const io::ReadOptions& options) {
  const auto read = [path, options] { return io::read_network(path, options); };
  return {.network = input.blame("", read), .read_again = read};
}

CaseSource published(const Setting& setting, const std::filesystem::path& path,
                     const io::ReadOptions& reading) {
  return setting.blame("", [&] {
    const Result truth = io::read_result(path);
    require_truth(truth, path.string());
    reading.require_model_of({truth.space.model(), path.string()});
    return CaseSource{.network = network_of(truth), .truth_file = path};
  });
}

}  // namespace

Keys source_keys() {
  Keys keys(kSourceKinds.begin(), kSourceKinds.end());
  keys.insert(keys.end(), {"in_degrees", "column_sums"});
  const Keys inherited = inherited_keys();
  for (const io::ReadOption& option : io::read_options()) {
    if (std::ranges::count(inherited, option.name) == 0) keys.emplace_back(option.name);
  }
  return keys;
}

Keys generator_keys(const Setting& generator) {
  const std::map<std::string, Keys> kinds{
      {"regular", {"nodes", "columns", "degree"}},
      {"uniform", {"nodes", "columns", "min_degree", "max_degree", "seed"}},
      {"zipf", {"nodes", "columns", "exponent", "min_degree", "max_degree", "seed"}},
      {"planted", {"nodes", "groups", "mean_degree", "mixing", "spread", "seed"}}};
  const Setting kind = generator.at("kind");
  const auto found = kinds.find(kind.text());
  if (found == kinds.end()) {
    throw kind.error(fmt::format(
        "unknown generator '{}': choose from regular, uniform, zipf, planted", kind.text()));
  }
  Keys allowed = found->second;
  allowed.insert(allowed.begin(), "kind");
  generator.allow(allowed);
  return found->second;
}

Setting source_setting(const Setting& case_table) {
  for (const MarginKeys& keys : kMarginKeys) {
    if (case_table.find(keys.columns)) case_table.at(keys.rows);
  }
  std::optional<Setting> source;
  for (const Setting& member : case_table.members()) {
    if (std::ranges::find(kSourceKinds, member.key()) == kSourceKinds.end()) continue;
    if (source) {
      throw member.error(
          fmt::format("a case has either '{}' or '{}', not both", source->key(), member.key()));
    }
    source = member;
  }
  if (!source) {
    throw case_table.error(fmt::format("a case needs one of {}", fmt::join(kSourceKinds, ", ")));
  }
  return *source;
}

CaseSource read_source(const Setting& case_table, const std::filesystem::path& folder,
                       std::uint64_t seed) {
  const Setting setting = source_setting(case_table);
  const io::ReadOptions reading = reading_of(case_table);
  CaseSource source = [&] {
    if (setting.key() == "generator") return generated(setting, seed, reading);
    for (const MarginKeys& keys : kMarginKeys) {
      if (setting.key() == keys.rows) return listed(case_table, keys, reading);
    }
    const std::filesystem::path path = folder / setting.text();
    return setting.key() == "input" ? from_file(setting, path, reading)
                                    : published(setting, path, reading);
  }();
  if (!reading.credit.empty()) source.network.provenance.credit = reading.credit;
  return source;
}

}  // namespace mgmoments::bench
