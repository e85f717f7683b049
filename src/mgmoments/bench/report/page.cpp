#include "mgmoments/bench/report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <nlohmann/json.hpp>
#include <ostream>

#include "mgmoments/bench/report/blank_page.hpp"

namespace mgmoments::bench::report {
namespace {

void append_json(const Cell& cell, std::string& json) {
  if (const auto* number = std::get_if<double>(&cell.value)) {
    // Counts stay exact; of a measurement, no figure or tooltip shows more than six digits.
    if (*number == std::trunc(*number)) {
      fmt::format_to(std::back_inserter(json), "{}", *number);
    } else {
      fmt::format_to(std::back_inserter(json), "{:.6g}", *number);
    }
  } else if (const auto* text = std::get_if<std::string>(&cell.value)) {
    json += Json(*text).dump();
  } else if (const auto* flag = std::get_if<bool>(&cell.value)) {
    json += *flag ? "true" : "false";
  } else {
    json += "null";
  }
}

template <typename Items, typename Append>
void append_list(const Items& items, std::string& json, const Append& append) {
  json += '[';
  for (const auto& item : items) {
    if (&item != items.data()) json += ',';
    append(item, json);
  }
  json += ']';
}

void append_table(const FigureTable& table, std::string& json) {
  json += fmt::format(R"({{"name":{},"columns":{},"rows":)", Json(table.name).dump(),
                      Json(table.columns).dump());
  append_list(table.rows, json,
              [](const Row& row, std::string& text) { append_list(row, text, append_json); });
  json += '}';
}

/// With no "<" left in it, no text of the user's can close the element or open a comment.
void write_block(std::string_view id, std::string_view json, std::ostream& stream) {
  stream << R"(<script type="application/json" id=")" << id << R"(">)";
  for (std::size_t bracket = 0; (bracket = json.find('<')) != std::string_view::npos;) {
    stream << json.substr(0, bracket) << "\\u003c";
    json.remove_prefix(bracket + 1);
  }
  stream << json << "</script>\n";
}

}  // namespace

void write_page(const Json& results, const std::vector<TableFolder>& folders,
                std::ostream& stream) {
  const std::string_view page = blank_page();
  const std::size_t marker = page.find(kDataMarker);
  stream << page.substr(0, marker);
  write_block("results", results.dump(), stream);
  for (std::size_t index = 0; index < folders.size(); ++index) {
    std::string json = fmt::format(R"({{"path":{},"tables":)", Json(folders[index].path).dump());
    append_list(folders[index].tables, json, append_table);
    write_block(fmt::format("tables-{}", index), json + '}', stream);
  }
  stream << page.substr(marker + kDataMarker.size());
}

}  // namespace mgmoments::bench::report
