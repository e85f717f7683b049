#pragma once

#include <cstdint>
#include <filesystem>

#include "mgmoments/bench/suite/setting.hpp"
#include "mgmoments/bench/suite/suite.hpp"

namespace mgmoments::bench {

/// The keys of a case that say where its network comes from, and how to read it.
Keys source_keys();

/// The parameters of this `generator` table, each of which may be a list. Refuses any other key.
Keys generator_keys(const Setting& generator);

/// The key that gives the case its network. Refuses none, or several.
Setting source_setting(const Setting& case_table);

/// The network of a case whose sweeps are resolved. Paths start from `folder`.
CaseSource read_source(const Setting& case_table, const std::filesystem::path& folder,
                       std::uint64_t seed);

}  // namespace mgmoments::bench
