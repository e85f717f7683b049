#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "mgmoments/estimators/registry.hpp"
#include "mgmoments/io/networks/options.hpp"

/// A result that a network is held against settles the model under which that is read.
namespace mgmoments::analysis {

/// Throws InputError unless it is a result file.
io::BroughtModel model_of_file(const std::filesystem::path& path);

/// For the `choice` of choose_null(): nothing unless it is a file.
std::optional<io::BroughtModel> model_of_null(std::string_view choice,
                                              const estimators::Registry& estimators);

}  // namespace mgmoments::analysis
