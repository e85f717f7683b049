#include "mgmoments/io/networks/attributes.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

using AttributeIndices = std::vector<std::size_t>;

AttributeIndices attributes_where(std::span<const EdgeAttribute> attributes,
                                  const std::function<bool(const EdgeAttribute&)>& test) {
  AttributeIndices found;
  for (std::size_t index = 0; index < attributes.size(); ++index) {
    if (test(attributes[index])) found.push_back(index);
  }
  return found;
}

std::string attribute_names(std::span<const EdgeAttribute> attributes,
                            const AttributeIndices& indices) {
  std::string names;
  for (const std::size_t index : indices) {
    if (names.size() > 200) return names + ", ...";
    names += (names.empty() ? "" : ", ") + shown(attributes[index].name);
  }
  return names;
}

std::size_t find_named_weight(std::span<const EdgeAttribute> attributes, const std::string& name) {
  auto found = attributes_where(attributes, [&](const auto& each) { return each.name == name; });
  if (found.empty()) {
    found = attributes_where(attributes,
                             [&](const auto& each) { return folded(each.name) == folded(name); });
  }
  if (found.size() == 1) return found.front();
  const auto all = attributes_where(attributes, [](const auto&) { return true; });
  throw InputError("--weight {} matches {} of the edges' attributes{}{}", shown(name),
                   found.empty() ? "none" : "several", all.empty() ? "" : ": ",
                   attribute_names(attributes, all));
}

}  // namespace

bool is_weight_name(std::string_view name) {
  return is_one_of(folded(name),
                   "weight weights edgeweight w wt value values count counts n freq frequency "
                   "multiplicity");
}

bool is_time_name(std::string_view name) {
  return is_one_of(folded(name),
                   "t ts time timestamp timestamps unixts unixtime datetime date day year "
                   "start end");
}

bool is_identifier_name(std::string_view name) {
  return folded(name).empty() || name == "X" ||
         is_one_of(folded(name), "id edgeid eid suid index idx key row unnamed0") ||
         name.ends_with("_id") || name.ends_with(" id") || name.ends_with("Id") ||
         name.ends_with("_ID") || name.ends_with("_key");
}

std::optional<std::size_t> choose_weight(std::span<const EdgeAttribute> attributes,
                                         const ReadOptions& options) {
  if (!options.weight.empty() && !options.ignores_weights()) {
    return find_named_weight(attributes, options.weight);
  }
  auto found = attributes_where(attributes, [](const EdgeAttribute& each) {
    return is_one_of(folded(each.name), "weight weights");
  });
  if (found.empty()) {
    found = attributes_where(attributes, [](const EdgeAttribute& each) {
      return is_weight_name(each.name) || folded(each.name).find("weight") != std::string::npos ||
             (each.numeric && !is_time_name(each.name) && !is_identifier_name(each.name));
    });
  }
  if (found.size() == 1 && is_weight_name(attributes[found.front()].name)) return found.front();
  if (std::ranges::any_of(found, [&](std::size_t at) { return attributes[at].has_zeros; })) {
    throw InputError(
        "{} could be the weight, whose 0 or FALSE is no edge; choose with --weight NAME, or, to "
        "count every row, name the ends with --columns and pass --weight none",
        attribute_names(attributes, found));
  }
  if (found.empty() || options.ignores_weights()) return std::nullopt;
  throw InputError("{} could be the weight; choose with --weight NAME, or --weight none",
                   attribute_names(attributes, found));
}

std::optional<std::size_t> choose_time(std::span<const EdgeAttribute> attributes,
                                       const ReadOptions& options) {
  const auto found = attributes_where(attributes, [&](const EdgeAttribute& each) {
    // "times" and "contact_time" may be weights, and are times only where a window needs some.
    const std::string name = folded(each.name);
    const bool may_be_time = name == "times" || name.ends_with("time") || name.ends_with("date");
    return (is_time_name(name) || (may_be_time && options.has_window())) &&
           name != folded(options.weight);
  });
  if (options.has_window() && found.size() != 1) {
    throw InputError(
        "a time window needs one time for each edge, and there {}; in a table, mark it with "
        "--columns",
        found.empty() ? "is none" : "are " + attribute_names(attributes, found));
  }
  if (found.empty()) return std::nullopt;
  return found.front();
}

void require_unnamed_weights(const ReadOptions& options, std::string_view input,
                             std::string_view others) {
  require_options_among(options, fmt::format("weight weight-unit symmetrize {}", others), input);
  if (!options.weight.empty() && !is_one_of(options.weight, "none weight")) {
    throw InputError("--weight {} does not apply to {}, whose weights have no name",
                     shown(options.weight), input);
  }
}

}  // namespace mgmoments::io
