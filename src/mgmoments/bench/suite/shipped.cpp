#include "mgmoments/bench/suite/shipped.hpp"

#include <fmt/ranges.h>

#include <set>
#include <string>
#include <system_error>

#include "mgmoments/core/error.hpp"

namespace mgmoments::bench {

std::filesystem::path find_suite(const std::filesystem::path& suite,
                                 const std::filesystem::path& shipped) {
  std::error_code absent;
  // A folder does not count: `run paper -o paper` makes one, and must work a second time.
  const auto status = std::filesystem::status(suite, absent);
  const bool is_file = std::filesystem::exists(status) && !std::filesystem::is_directory(status);
  if (is_file || suite.has_parent_path() || suite.has_extension()) return suite;

  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(shipped, absent)) {
    if (entry.path().extension() != ".toml") continue;
    if (entry.path().stem() == suite) return std::filesystem::canonical(entry.path());
    names.insert(entry.path().stem().string());
  }
  if (names.empty()) return suite;
  throw InputError("'{}' is neither a file nor a shipped suite: those are {}", suite.string(),
                   fmt::join(names, ", "));
}

}  // namespace mgmoments::bench
