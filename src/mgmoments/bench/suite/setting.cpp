#include "mgmoments/bench/suite/setting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>
#include <tuple>
#include <utility>

#include "mgmoments/io/text/input.hpp"

namespace mgmoments::bench {
namespace {

constexpr std::size_t kMaxSweepPoints = 10'000;

/// TOML's inline values are JSON's, but for the sign between a key and its value.
std::string toml_value(const nlohmann::ordered_json& json, std::string_view separator = ", ") {
  if (!json.is_structured()) return json.dump();
  std::vector<std::string> parts;
  for (const auto& [key, value] : json.items()) {
    if (json.is_array()) {
      parts.push_back(toml_value(value));
    } else if (!value.is_null()) {
      parts.push_back(nlohmann::ordered_json(key).dump() + " = " + toml_value(value));
    }
  }
  std::string text = fmt::to_string(fmt::join(parts, separator));
  if (separator == "\n") return text;
  return json.is_array() ? "[" + text + "]" : "{" + text + "}";
}

}  // namespace

Setting::Setting(std::shared_ptr<const toml::node> node, std::string key)
    : node_(std::move(node)), key_(std::move(key)), place_(node_->source()) {}

Setting Setting::read(const std::filesystem::path& file) {
  const std::string text = io::read_text(file);
  try {
    return {std::make_shared<const toml::table>(toml::parse(text, file.string())), ""};
  } catch (const toml::parse_error& error) {
    throw InputError("{}, line {}: {}", file.string(), error.source().begin.line,
                     error.description());
  }
}

Setting Setting::from_json(const nlohmann::ordered_json& json) {
  if (!json.is_object()) throw InputError("a suite is a table of keys");
  try {
    return {std::make_shared<const toml::table>(toml::parse(toml_value(json, "\n"))), ""};
  } catch (const toml::parse_error& error) {
    throw InputError("the suite holds a value that no key takes: {}", error.description());
  }
}

Setting Setting::child(const toml::node& node, std::string_view key) const {
  return {{node_, &node}, std::string(key)};
}

Setting Setting::renamed(std::string key) const {
  Setting copy = *this;
  copy.key_ = std::move(key);
  return copy;
}

InputError Setting::error(std::string_view message) const {
  if (!place_.path) return InputError("{}", message);
  return InputError("{}, line {}: {}", *place_.path, place_.begin.line, message);
}

InputError Setting::not_a(std::string_view wanted) const {
  std::string found = is_list() ? "a list" : "a table";
  if (node_->is_value()) found = scalar_text(scalar());
  if (node_->is_string()) found = '"' + found + '"';
  return error(fmt::format("'{}' must be {}, not {}", key_, wanted, found));
}

Scalar Setting::scalar() const {
  if (const auto* integer = node_->as_integer()) return integer->get();
  if (const auto* real = node_->as_floating_point()) return real->get();
  if (const auto* flag = node_->as_boolean()) return flag->get();
  if (const auto* text = node_->as_string()) return text->get();
  if ((node_->is_date() || node_->is_date_time()) && (key_ == "from_time" || key_ == "to_time")) {
    std::ostringstream text;
    if (node_->is_date()) text << node_->as_date()->get();
    if (node_->is_date_time()) text << node_->as_date_time()->get();
    return text.str();
  }
  throw error(node_->is_value()
                  ? fmt::format("'{}' is a date or a time, which it does not take", key_)
                  : fmt::format("'{}' must be a single value", key_));
}

std::string Setting::text() const {
  if (!node_->is_string()) throw not_a("text in quotes");
  const std::string& text = node_->as_string()->get();
  if (text.find('\0') != std::string::npos) throw error("'" + key_ + "' holds a null character");
  return text;
}

bool Setting::flag() const {
  if (!node_->is_boolean()) throw not_a("true or false");
  return node_->as_boolean()->get();
}

double Setting::number() const {
  const auto number = node_->value<double>();
  if (!number || !std::isfinite(*number)) throw not_a("a number");
  return *number;
}

double Setting::positive_number() const {
  if (number() <= 0) throw not_a("above 0");
  return number();
}

std::uint64_t Setting::whole(std::uint64_t least, std::uint64_t most) const {
  std::int64_t value = node_->value_exact<std::int64_t>().value_or(-1);
  const auto real = node_->value_exact<double>();  // as in nodes = 1e5
  if (real && *real == std::floor(*real) && std::abs(*real) <= 0x1p53) {
    value = static_cast<std::int64_t>(*real);
  }
  if (std::cmp_less(value, least) || std::cmp_greater(value, most)) {
    throw not_a(most == INT64_MAX ? fmt::format("a whole number of {} or more", least)
                                  : fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<std::uint64_t>(value);
}

std::vector<Setting> Setting::elements() const {
  if (!is_list()) return {*this};
  std::vector<Setting> elements;
  for (const toml::node& element : *node_->as_array()) elements.push_back(child(element, key_));
  return elements;
}

std::vector<Setting> Setting::members() const {
  if (!is_table()) throw not_a("a table, such as { key = value }");
  std::vector<Setting> members;
  for (const auto& [key, node] : *node_->as_table()) {
    if (std::ranges::count(overrides_, key.str(), &Setting::key_) > 0) continue;
    members.push_back(child(node, key));
  }
  std::ranges::sort(members, {}, [](const Setting& member) {
    return std::tie(member.place_.begin.line, member.key_);
  });
  members.insert(members.end(), overrides_.begin(), overrides_.end());
  return members;
}

void Setting::allow(const Keys& keys) const {
  for (const Setting& member : members()) {
    if (std::ranges::find(keys, member.key_) != keys.end()) continue;
    const std::string within = key_.empty() ? "" : fmt::format(" in '{}'", key_);
    throw member.error(fmt::format("unknown key '{}'{}: choose from {}", member.key_, within,
                                   fmt::join(keys, ", ")));
  }
}

std::optional<Setting> Setting::find(std::string_view key) const {
  for (Setting& member : members()) {
    if (member.key_ == key) return std::move(member);
  }
  return std::nullopt;
}

Setting Setting::at(std::string_view key) const {
  auto member = find(key);
  if (!member) throw error(fmt::format("'{}' needs the key '{}'", key_, key));
  return std::move(*member);
}

void Setting::put(const Setting& member) {
  std::erase_if(overrides_, [&](const Setting& other) { return other.key_ == member.key_; });
  overrides_.push_back(member);
}

void Setting::put(std::string key, std::string text) {
  Setting member(std::make_shared<const toml::value<std::string>>(std::move(text)), std::move(key));
  member.place_ = place_;
  put(member);
}

std::vector<SweepPoint> sweep(const Setting& table, const Keys& keys) {
  std::vector<SweepPoint> points{{table, {}}};
  for (const std::string& key : keys) {
    const auto list = table.find(key);
    if (!list || !list->is_list()) continue;
    const std::vector<Setting> elements = list->elements();
    if (elements.empty()) throw list->error(fmt::format("'{}' is an empty list", key));
    if (points.size() * elements.size() > kMaxSweepPoints) {
      throw list->error(fmt::format("this sweep has more than {} cases", kMaxSweepPoints));
    }
    std::vector<SweepPoint> longer;
    for (const SweepPoint& point : points) {
      for (const Setting& element : elements) {
        SweepPoint& next = longer.emplace_back(point);
        next.table.put(element);
        next.chosen.push_back(element);
      }
    }
    points = std::move(longer);
  }
  return points;
}

}  // namespace mgmoments::bench
