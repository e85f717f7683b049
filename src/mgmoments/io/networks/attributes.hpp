#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "mgmoments/io/networks/options.hpp"

namespace mgmoments::io {

/// Something that a file says of each edge beside its ends: a column or an attribute.
struct EdgeAttribute {
  std::string name;
  bool numeric = false;
  bool has_zeros = false;  ///< 0 or FALSE in a table, whose rows need not all be edges
};

bool is_weight_name(std::string_view name);
bool is_time_name(std::string_view name);
/// Also "times" and "contact_time", which are times only where a window needs some.
bool may_be_time_name(std::string_view name);

/// The one of the `names` that is `name`, or else that looks like it. Throws InputError, blaming
/// the `option`, if there is none or several.
std::size_t find_name(std::span<const std::string> names, const std::string& name,
                      std::string_view option);

/// The attribute that counts parallel edges, if any. Numbers that might be weights are never
/// passed over in silence: it throws InputError unless the name or `--weight` settles it. Under
/// `--weight none` it is the attribute whose zeros are no edges.
std::optional<std::size_t> choose_weight(std::span<const EdgeAttribute> attributes,
                                         const ReadOptions& options);

/// Throws InputError if a time window is asked for and there is not exactly one.
std::optional<std::size_t> choose_time(std::span<const EdgeAttribute> attributes,
                                       const ReadOptions& options);

/// For an input whose only attribute is a weight without a name. It takes the options on weights
/// and directions, and any `others`.
void require_unnamed_weights(const ReadOptions& options, std::string_view input,
                             std::string_view others = {});

}  // namespace mgmoments::io
