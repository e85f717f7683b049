#include "mgmoments/bench/suite/setting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "mgmoments/io/text/input.hpp"

namespace mgmoments::bench {
namespace {

constexpr std::size_t kMaxSweepPoints = 10'000;

}  // namespace

/// Keeps toml++ out of the header.
struct TomlImport {
  std::shared_ptr<const std::string> file;

  Setting operator()(const toml::node& node, std::string_view key) const {
    Setting setting;
    setting.file_ = file;
    setting.line_ = node.source().begin.line;
    setting.key_ = key;
    if (const toml::table* table = node.as_table()) {
      setting.kind_ = Setting::Kind::kTable;
      for (const auto& [name, member] : *table) setting.children_.push_back((*this)(member, name));
      std::ranges::sort(setting.children_, {},
                        [](const Setting& member) { return std::tie(member.line_, member.key_); });
    } else if (const toml::array* list = node.as_array()) {
      setting.kind_ = Setting::Kind::kList;
      for (const toml::node& element : *list) setting.children_.push_back((*this)(element, key));
    } else if (node.is_integer()) {
      setting.scalar_ = node.as_integer()->get();
    } else if (node.is_floating_point()) {
      setting.scalar_ = node.as_floating_point()->get();
    } else if (node.is_boolean()) {
      setting.scalar_ = node.as_boolean()->get();
    } else if (node.is_string()) {
      setting.scalar_ = node.as_string()->get();
    } else {
      throw setting.error(fmt::format("'{}' is a date or a time, which no key takes", key));
    }
    return setting;
  }
};

std::string scalar_text(const Scalar& scalar) {
  return std::visit([](const auto& value) { return fmt::format("{}", value); }, scalar);
}

Setting Setting::read(const std::filesystem::path& file) {
  const std::string text = io::read_text(file);
  try {
    return TomlImport{std::make_shared<const std::string>(file.string())}(toml::parse(text), "");
  } catch (const toml::parse_error& error) {
    throw InputError("{}, line {}: {}", file.string(), error.source().begin.line,
                     error.description());
  }
}

Setting Setting::renamed(const std::string& key) const {
  Setting copy = *this;
  copy.key_ = key;
  if (is_list()) {
    for (Setting& element : copy.children_) element.key_ = key;
  }
  return copy;
}

InputError Setting::error(std::string_view message) const {
  return InputError("{}, line {}: {}", *file_, line_, message);
}

InputError Setting::not_a(std::string_view wanted) const {
  std::string found = is_list() ? "a list" : "a table";
  if (kind_ == Kind::kScalar) {
    found = scalar_text(scalar_);
    if (std::holds_alternative<std::string>(scalar_)) found = '"' + found + '"';
  }
  return error(fmt::format("'{}' must be {}, not {}", key_, wanted, found));
}

const Scalar& Setting::scalar() const {
  if (kind_ != Kind::kScalar) throw not_a("a single value");
  return scalar_;
}

std::string Setting::text() const {
  const auto* text = std::get_if<std::string>(&scalar_);
  if (text == nullptr) throw not_a("text in quotes");
  if (text->find('\0') != std::string::npos) throw error("'" + key_ + "' holds a null character");
  return *text;
}

bool Setting::flag() const {
  const auto* flag = std::get_if<bool>(&scalar_);
  if (flag == nullptr) throw not_a("true or false");
  return *flag;
}

double Setting::number() const {
  const auto* integer = std::get_if<std::int64_t>(&scalar_);
  if (kind_ == Kind::kScalar && integer != nullptr) return static_cast<double>(*integer);
  const auto* real = std::get_if<double>(&scalar_);
  if (real == nullptr || !std::isfinite(*real)) throw not_a("a number");
  return *real;
}

double Setting::positive_number() const {
  if (number() <= 0) throw not_a("above 0");
  return number();
}

std::uint64_t Setting::whole(std::uint64_t least, std::uint64_t most) const {
  std::int64_t value = -1;
  const auto* integer = std::get_if<std::int64_t>(&scalar_);
  if (kind_ == Kind::kScalar && integer != nullptr) value = *integer;
  const auto* real = std::get_if<double>(&scalar_);  // as in nodes = 1e5
  if (real != nullptr && *real == std::floor(*real) && std::abs(*real) <= 0x1p53) {
    value = static_cast<std::int64_t>(*real);
  }
  if (std::cmp_less(value, least) || std::cmp_greater(value, most)) {
    throw not_a(most == INT64_MAX ? fmt::format("a whole number of {} or more", least)
                                  : fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<std::uint64_t>(value);
}

std::vector<Setting> Setting::elements() const {
  return is_list() ? children_ : std::vector<Setting>{*this};
}

const std::vector<Setting>& Setting::members() const {
  if (!is_table()) throw not_a("a table, such as { key = value }");
  return children_;
}

void Setting::allow(const Keys& keys) const {
  for (const Setting& member : members()) {
    if (std::ranges::find(keys, member.key_) != keys.end()) continue;
    const std::string within = key_.empty() ? "" : fmt::format(" in '{}'", key_);
    throw member.error(fmt::format("unknown key '{}'{}: choose from {}", member.key_, within,
                                   fmt::join(keys, ", ")));
  }
}

const Setting* Setting::find(std::string_view key) const {
  const auto found = std::ranges::find(members(), key, &Setting::key_);
  return found == children_.end() ? nullptr : &*found;
}

const Setting& Setting::at(std::string_view key) const {
  const Setting* member = find(key);
  if (member == nullptr) throw error(fmt::format("'{}' needs the key '{}'", key_, key));
  return *member;
}

void Setting::put(const Setting& member) {
  std::erase_if(children_, [&](const Setting& child) { return child.key_ == member.key_; });
  children_.push_back(member);
}

void Setting::put(std::string key, std::string text) {
  Setting member;
  member.file_ = file_;
  member.line_ = line_;
  member.key_ = std::move(key);
  member.scalar_ = std::move(text);
  put(member);
}

std::vector<SweepPoint> sweep(const Setting& table, const Keys& keys) {
  std::vector<SweepPoint> points{{table, {}}};
  for (const std::string& key : keys) {
    const Setting* list = table.find(key);
    if (list == nullptr || !list->is_list()) continue;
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
