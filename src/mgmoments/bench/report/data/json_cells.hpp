#pragma once

#include <initializer_list>
#include <string_view>

#include "mgmoments/bench/report/data/figure_table.hpp"
#include "mgmoments/bench/report/data/json_tables.hpp"

namespace mgmoments::bench::report {

/// What lies at a path such as "truth/mean_se", or null, which iterates as an empty list.
const Json& member(const Json& object, std::string_view path);

/// A number, a text or a truth value as it is; nothing for anything else.
Cell cell_of(const Json& value);

/// `lead`, then what lies at each path in `object`.
Row row_of(Row lead, const Json& object, std::initializer_list<std::string_view> paths);

}  // namespace mgmoments::bench::report
