#include "mgmoments/io/networks/attributes.hpp"

#include <algorithm>
#include <vector>

#include "mgmoments/core/error.hpp"
#include "mgmoments/io/text/strings.hpp"

namespace mgmoments::io {
namespace {

template <typename Test>
std::vector<std::string> names_where(std::span<const EdgeAttribute> attributes, Test test) {
  std::vector<std::string> names;
  for (const EdgeAttribute& attribute : attributes) {
    if (test(attribute)) names.push_back(attribute.name);
  }
  return names;
}

std::size_t place_of(std::span<const EdgeAttribute> attributes, const std::string& name) {
  return find_name(names_where(attributes, [](const auto&) { return true; }), name, "--weight");
}

std::string listed(std::span<const std::string> names) {
  std::string text = names.empty() ? "there are none" : shown(names[0]);
  for (std::size_t at = 1; at < names.size() && at < 12; ++at) text += ", " + shown(names[at]);
  return text;
}

bool is_identifier_name(std::string_view name) {
  return folded(name).empty() || name == "X" ||
         is_one_of(folded(name), "id edgeid eid suid index idx key row unnamed0") ||
         name.ends_with("_id") || name.ends_with(" id") || name.ends_with("Id") ||
         name.ends_with("_ID") || name.ends_with("_key");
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

bool may_be_time_name(std::string_view name) {
  const std::string key = folded(name);
  return is_time_name(key) || key == "times" || key.ends_with("time") || key.ends_with("date");
}

std::size_t find_name(std::span<const std::string> names, const std::string& name,
                      std::string_view option) {
  const bool is_exact = std::ranges::count(names, name) > 0;
  const auto fits = [&](const std::string& each) {
    return is_exact ? each == name : folded(each) == folded(name);
  };
  const auto count = std::ranges::count_if(names, fits);
  if (count == 1) return std::ranges::find_if(names, fits) - names.begin();
  throw InputError("{} {} matches {} of the names: {}", option, shown(name),
                   count == 0 ? "none" : "several", listed(names));
}

std::optional<std::size_t> choose_weight(std::span<const EdgeAttribute> attributes,
                                         const ReadOptions& options) {
  if (options.names_weight()) return place_of(attributes, options.weight);
  const auto is_plainly_it = [](const EdgeAttribute& each) {
    return is_one_of(folded(each.name), "weight weights");
  };
  const bool is_plain = std::ranges::any_of(attributes, is_plainly_it);
  const auto could_be_it = [&](const EdgeAttribute& each) {
    if (is_plain) return is_plainly_it(each);
    return is_weight_name(each.name) || folded(each.name).find("weight") != std::string::npos ||
           (each.numeric && !is_time_name(each.name) && !is_identifier_name(each.name));
  };
  const std::vector<std::string> found = names_where(attributes, could_be_it);
  if (found.size() == 1 && is_weight_name(found[0])) return place_of(attributes, found[0]);
  if (std::ranges::any_of(attributes,
                          [&](const auto& each) { return each.has_zeros && could_be_it(each); })) {
    throw InputError(
        "{} could be the weight, whose 0 or FALSE is no edge; choose with --weight NAME, or, to "
        "count every row, name the ends with --columns and pass --weight none",
        listed(found));
  }
  if (found.empty() || options.ignores_weights()) return std::nullopt;
  throw InputError("{} could be the weight; choose with --weight NAME, or --weight none",
                   listed(found));
}

std::optional<std::size_t> choose_time(std::span<const EdgeAttribute> attributes,
                                       const ReadOptions& options) {
  const auto found = names_where(attributes, [&](const EdgeAttribute& each) {
    return (options.has_window() ? may_be_time_name(each.name) : is_time_name(each.name)) &&
           folded(each.name) != folded(options.weight);
  });
  if (options.has_window() && found.size() != 1) {
    throw InputError(
        "a time window needs one time for each edge, which --columns marks in a table; of names "
        "like a time, {}{}",
        found.empty() ? "" : "there are ", listed(found));
  }
  if (found.empty()) return std::nullopt;
  return std::ranges::find(attributes, found[0], &EdgeAttribute::name) - attributes.begin();
}

void require_unnamed_weights(const ReadOptions& options, std::string_view input,
                             std::string_view others) {
  require_options_among(options, fmt::format("weight weight-unit symmetrize {}", others), input);
  if (options.names_weight() && options.weight != "weight") {
    throw InputError("--weight {} does not apply to {}, whose weights have no name",
                     shown(options.weight), input);
  }
}

}  // namespace mgmoments::io
