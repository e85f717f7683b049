#include "mgmoments/cli/summary_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "mgmoments/bench/output/folder.hpp"
#include "mgmoments/cli/text_table.hpp"

namespace mgmoments::cli {
namespace {

std::string spaced_key(std::string key) {
  std::ranges::replace(key, '_', ' ');
  return key;
}

std::string summary_value(const std::string& key, const nlohmann::ordered_json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number_float()) {
    const auto number = value.get<double>();
    if (!std::isfinite(number)) return "unknown";
    if (key.ends_with("_seconds")) return seconds_text(number);
    return key.ends_with("_se") ? percent_text(number) + " of omega"
                                : fmt::format("{:.6g}", number);
  }
  if (!value.is_structured()) return value.dump();
  std::vector<std::string> parts;
  for (const auto& item : value.items()) {
    parts.push_back((value.is_object() ? spaced_key(item.key()) + " " : "") +
                    summary_value(item.key(), item.value()));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

void print_summary(const nlohmann::ordered_json& summary, bool as_json) {
  if (as_json) {
    fmt::print("{}", bench::json_text(summary));
    return;
  }
  TextTable table("<<");
  for (const auto& item : summary.items()) {
    const std::string& key = item.key();
    if (summary.contains("model") && (key == "shape" || key == "law" || key == "loops")) continue;
    std::string name =
        spaced_key(key.ends_with("_seconds") ? key.substr(0, key.size() - 7) + "time" : key);
    if (key == "runs" || key == "notes" || key == "differences" || key == "not_checked") {
      for (const auto& line : item.value()) {
        table.add_row({name, summary_value(key, line)});
        name.clear();
      }
    } else if (const std::string text = summary_value(key, item.value()); !text.empty()) {
      table.add_row({name, text});
    }
  }
  fmt::print("{}", table.text());
}

}  // namespace mgmoments::cli
