#include "mgmoments/bench/report/data/json_cells.hpp"

#include <nlohmann/json.hpp>

namespace mgmoments::bench::report {

const Json& member(const Json& object, std::string_view path) {
  static const Json absent;
  const Json::json_pointer pointer("/" + std::string(path));
  return object.contains(pointer) ? object.at(pointer) : absent;
}

Cell cell_of(const Json& value) {
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) return value.get<std::string>();
  if (value.is_boolean()) return value.get<bool>();
  return {};
}

Row row_of(Row lead, const Json& object, std::initializer_list<std::string_view> paths) {
  for (const std::string_view path : paths) lead.push_back(cell_of(member(object, path)));
  return lead;
}

}  // namespace mgmoments::bench::report
