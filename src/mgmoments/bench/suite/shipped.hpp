#pragma once

#include <filesystem>

namespace mgmoments::bench {

/// The file that a user means by `suite`: the file of that path if there is one, or else, for a
/// bare name such as "paper", that suite in the folder `shipped`. Throws InputError, listing the
/// shipped suites, for a bare name that is neither.
std::filesystem::path find_suite(const std::filesystem::path& suite,
                                 const std::filesystem::path& shipped);

}  // namespace mgmoments::bench
