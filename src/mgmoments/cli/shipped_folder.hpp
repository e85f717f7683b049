#pragma once

#include <filesystem>

namespace mgmoments::cli {

/// Where this program's suites lie, wherever it was built, installed or moved to.
std::filesystem::path shipped_suites_folder();

}  // namespace mgmoments::cli
