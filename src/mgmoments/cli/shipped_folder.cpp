#include "mgmoments/cli/shipped_folder.hpp"

#include <boost/dll/runtime_symbol_info.hpp>
#include <system_error>

namespace mgmoments::cli {

std::filesystem::path shipped_suites_folder() {
  std::error_code ignored;
  const std::filesystem::path home =
      std::filesystem::canonical(boost::dll::program_location(ignored), ignored).parent_path();
  const std::filesystem::path installed = home / MGMOMENTS_PROGRAM_TO_SUITES;
  // A build folder links to the checkout's.
  return std::filesystem::is_directory(installed, ignored) ? installed : home / "configs";
}

}  // namespace mgmoments::cli
