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

Moments blank_moments(std::size_t classes) {
  const ClassMatrix blank(classes, kNoPair);
  return {blank, blank, blank, {}};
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

std::vector<ExactCase> exact_cases(Model model) {
  auto entries = nlohmann::json::array();
  if (model == kMultigraphs)
    entries = nlohmann::json::parse(std::ifstream(source_path("tests/data/exact.json")));
  for (const auto& entry :
       nlohmann::json::parse(std::ifstream(source_path("tests/data/models.json")))) {
    if (entry["shape"] == model.shape_name() && entry["law"] == model.law_name() &&
        entry["loops"] == false && entry["graphs"] > 0) {
      entries.push_back(entry);
    }
  }
  std::vector<ExactCase> cases;
  for (const auto& entry : entries) {
    const GraphSpace space(entry["degrees"].get<std::vector<Degree>>(), model);
    Moments moments = blank_moments(space.class_count());
    for (const auto& [name, matrix] : kMomentFields) {
      for (std::size_t i = 0; i < space.node_count(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
          (moments.*matrix)(space.class_of(i), space.class_of(j)) = entry[std::string(name)][i][j];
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
  Moments moments = blank_moments(space.class_count());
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

ReferenceMoments polblogs_reference() {
  const GraphSpace space = real_sequence("polblogs", kSimpleGraphs);
  ReferenceMoments reference;
  reference.moments.omega = reference.standard_errors.omega = space.pairs().table(kNoPair);
  const auto lines = uncommented_lines(source_path("tests/data/polblogs.tsv"));
  for (std::size_t line = 1; line < lines.size(); ++line) {
    std::istringstream fields(lines[line]);
    std::size_t i = 0;
    std::size_t j = 0;
    std::uint64_t pairs = 0;
    fields >> i >> j >> pairs;
    fields >> reference.moments.omega(space.class_of(i), space.class_of(j)) >>
        reference.standard_errors.omega(space.class_of(i), space.class_of(j));
  }
  return reference;
}

std::filesystem::path ScratchFolder::write(std::string_view name, std::string_view bytes) const {
  std::ofstream(path() / name, std::ios::binary) << bytes;
  return path() / name;
}

}  // namespace mgmoments::test
