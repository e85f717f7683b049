#include <nlohmann/json.hpp>

#include "mgmoments/bench/report/data/measured_tables.hpp"

namespace mgmoments::bench::report {
namespace {

/// What lies at a path such as "best/sizes", or null, which iterates as an empty list.
const Json& member(const Json& object, std::string_view path) {
  static const Json absent;
  const Json::json_pointer pointer("/" + std::string(path));
  return object.contains(pointer) ? object.at(pointer) : absent;
}

Cell cell_of(const Json& value) {
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) return value.get<std::string>();
  return {};
}

/// Appends a row of `lead`, groups and value: once for a single partition, or for each k.
void add_by_groups(FigureTable& table, const Row& lead, const Json& groups, const Json& values) {
  for (std::size_t k = 0; k < values.size(); ++k) {
    Row& row = table.rows.emplace_back(lead);
    row.push_back(cell_of(groups.is_array() ? groups.at(k) : groups));
    row.push_back(cell_of(values.is_array() ? values.at(k) : values));
  }
}

}  // namespace

FigureTables vignette_tables(const Json& vignette) {
  FigureTable modularity{"vignette_modularity",
                         {"method", "found_under", "scored_under", "groups", "modularity"}};
  FigureTable agreement{"vignette_agreement",
                        {"method", "found_under", "compared_with", "groups", "nmi"}};
  FigureTable sizes{"vignette_groups", {"found_under", "group", "nodes"}};
  FigureTable matrix{
      "vignette_matrix",
      {"found_under", "row_from", "row_to", "column_from", "column_to", "mean_weight"}};

  for (const Json& null : member(vignette, "nulls")) {
    const Cell name = cell_of(null.at("name"));
    for (const char* method : {"spectral", "refined", "best"}) {
      const Json& found = null.at(method);
      const Json& groups = found.contains("groups") ? found.at("groups") : vignette.at("groups");
      for (const auto& [other, values] : found.at("modularity").items()) {
        add_by_groups(modularity, {method, name, other}, groups, values);
      }
      for (const auto& [other, values] : found.at("nmi").items()) {
        if (other == null.at("name").get<std::string>()) continue;
        add_by_groups(agreement, {method, name, other}, groups, values);
      }
      add_by_groups(agreement, {method, name, "planted groups"}, groups,
                    member(found, "nmi_planted"));
    }
    add_by_groups(modularity, {"planted", Cell(), name}, member(vignette, "planted_groups"),
                  member(null, "planted_modularity"));

    std::size_t group = 0;
    for (const Json& nodes : member(null, "best/sizes")) {
      sizes.rows.push_back({name, ++group, cell_of(nodes)});
    }
    const Json& edges = member(null, "best/adjacency/bin_edges");
    for (const Json& block : member(null, "best/adjacency/cells")) {
      const auto row = block.at(0).get<std::size_t>();
      const auto column = block.at(1).get<std::size_t>();
      matrix.rows.push_back({name, cell_of(edges.at(row)), cell_of(edges.at(row + 1)),
                             cell_of(edges.at(column)), cell_of(edges.at(column + 1)),
                             cell_of(block.at(2))});
    }
  }
  return {modularity, agreement, sizes, matrix};
}

}  // namespace mgmoments::bench::report
