#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "mgmoments/bench/suite/setting.hpp"
#include "mgmoments/bench/suite/suite.hpp"

namespace mgmoments::bench {

/// The keys that say how a truth is sampled.
Keys sampling_keys();

/// Those, and the others that a suite sets for all its cases and a case may override.
Keys inherited_keys();

/// The case's table with what it inherits, and with "samplers" resolved to "sampler".
Setting with_defaults(Setting case_table, const Setting& suite_table);

/// These read a table whose sweeps are resolved.
bool asks_to_resolve(const Setting& table);
runs::SampleOptions read_sampling(const Setting& table, const samplers::Registry& samplers);
std::vector<std::string> read_estimators(const Setting& table, const Contenders& contenders);
std::optional<ProfileSettings> read_profile(const Setting& table,
                                            const samplers::Registry& samplers);
std::optional<analysis::VignetteOptions> read_vignette(const Setting& table,
                                                       const estimators::Registry& estimators);

/// Adds the commands of the suite's [external.NAME] tables, which run in `folder`.
void add_externals(const Setting& suite_table, const std::filesystem::path& folder,
                   Contenders& contenders);

}  // namespace mgmoments::bench
