#include "support/fixtures.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

namespace mgmoments::test {
namespace {

std::vector<std::string> uncommented_lines(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with('#')) lines.push_back(line);
  }
  return lines;
}

Moments blank_moments(const GraphSpace& space) {
  const ClassMatrix blank = space.pairs().table(kNoPair);
  return {blank, blank, blank, {}};
}

GraphSpace space_of_case(const nlohmann::json& entry, Model model) {
  using Degrees = std::vector<Degree>;
  if (model.is_undirected()) return GraphSpace(entry["degrees"].get<Degrees>(), model);
  return {entry[model.is_directed() ? "out_degrees" : "row_sums"].get<Degrees>(),
          entry[model.is_directed() ? "in_degrees" : "column_sums"].get<Degrees>(), model};
}

}  // namespace

std::filesystem::path source_path(std::string_view relative) {
  return std::filesystem::path(MGMOMENTS_SOURCE_DIR) / relative;
}

std::vector<std::string> real_sequence_names() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("data/degrees"))) {
    if (entry.path().extension() == ".txt") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

GraphSpace real_sequence(std::string_view name, Model model) {
  std::vector<Degree> degrees;
  for (const auto& line : uncommented_lines(source_path("data/degrees") / name += ".txt")) {
    degrees.push_back(std::stoll(line));
  }
  return GraphSpace(degrees, model);
}

GraphSpace real_margins(std::string_view name, Law law, Loops loops) {
  const auto lines = uncommented_lines(source_path("data/margins") / name += ".csv");
  const bool is_directed = lines.front().starts_with("out_degree");
  std::vector<Degree> rows;
  std::vector<Degree> columns;
  for (const std::string& line : std::span(lines).subspan(1)) {
    if (is_directed) rows.push_back(std::stoll(line));
    (line.starts_with("row") ? rows : columns)
        .push_back(std::stoll(line.substr(line.find(',') + 1)));
  }
  return {rows, columns, {is_directed ? Shape::kDirected : Shape::kBipartite, law, loops}};
}

std::string name_of(const Model& model) {
  return std::string(model.shape_name()) + "_" + std::string(model.law_name()) +
         (model.has_loops() ? "_loops" : "");
}

std::vector<ExactCase> exact_cases(Model model) {
  auto entries = nlohmann::json::array();
  if (model == kMultigraphs)
    entries = nlohmann::json::parse(std::ifstream(source_path("tests/data/exact.json")));
  for (const auto& entry :
       nlohmann::json::parse(std::ifstream(source_path("tests/data/models.json")))) {
    if (entry["shape"] == model.shape_name() && entry["law"] == model.law_name() &&
        entry["loops"] == model.has_loops() && entry["graphs"] > 0) {
      entries.push_back(entry);
    }
  }
  std::vector<ExactCase> cases;
  for (const auto& entry : entries) {
    const GraphSpace space = space_of_case(entry, model);
    Moments moments = blank_moments(space);
    for (const auto& [name, matrix] : kMomentFields) {
      for (std::size_t i = 0; i < space.row_count(); ++i) {
        for (std::size_t j = 0; j < space.column_count(); ++j) {
          if (!space.has_pair(i, space.first_column() + j)) continue;
          const auto [a, b] = space.cell_of(i, space.first_column() + j);
          (moments.*matrix)(a, b) = entry[std::string(name)][i][j];
        }
      }
    }
    cases.push_back({space, entry["graphs"], moments});
  }
  return cases;
}

ReferenceMoments high_school_reference() {
  const GraphSpace space = real_sequence("high-school-subset");
  std::map<Degree, std::size_t> class_of;
  for (const DegreeClass& entry : space.classes()) class_of.emplace(entry.degree, class_of.size());
  Moments moments = blank_moments(space);
  Moments errors = moments;
  errors.sigma = {};
  const auto lines = uncommented_lines(source_path("tests/data/high-school-subset.tsv"));
  for (std::size_t line = 1; line < lines.size(); ++line) {
    std::istringstream fields(lines[line]);
    Degree first = 0;
    Degree second = 0;
    std::uint64_t pairs = 0;
    fields >> first >> second >> pairs;
    const std::size_t a = class_of.at(first);
    const std::size_t b = class_of.at(second);
    fields >> moments.omega(a, b) >> errors.omega(a, b) >> moments.chi(a, b) >> errors.chi(a, b) >>
        moments.sigma(a, b);
  }
  return {moments, errors};
}

ReferenceMoments omega_reference(std::string_view name, const GraphSpace& space) {
  ReferenceMoments reference;
  reference.moments.omega = reference.standard_errors.omega = space.pairs().table(kNoPair);
  const auto lines = uncommented_lines(source_path("tests/data") / name += ".tsv");
  for (std::size_t line = 1; line < lines.size(); ++line) {
    std::istringstream fields(lines[line]);
    std::size_t i = 0;
    std::size_t j = 0;
    std::uint64_t pairs = 0;
    fields >> i >> j >> pairs;
    const auto [a, b] = space.cell_of(i, space.first_column() + j);
    fields >> reference.moments.omega(a, b) >> reference.standard_errors.omega(a, b);
  }
  return reference;
}

std::filesystem::path ScratchFolder::write(std::string_view name, std::string_view bytes) const {
  std::ofstream(path() / name, std::ios::binary) << bytes;
  return path() / name;
}

}  // namespace mgmoments::test
