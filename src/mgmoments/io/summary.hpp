#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "mgmoments/core/network.hpp"
#include "mgmoments/core/result.hpp"
#include "mgmoments/io/networks/options.hpp"

namespace mgmoments::io {

/// The model in words, and by its parts: `model`, `shape`, `law` and `loops`.
nlohmann::ordered_json summarize(const Model& model);

/// A network's size, and how it was read.
nlohmann::ordered_json summarize(const Network& network);

/// All that a result records, less its matrices and labels.
nlohmann::ordered_json summarize(const Result& result);

/// Either of those for a file. A result file is first checked from end to end.
nlohmann::ordered_json summarize_file(const std::filesystem::path& path,
                                      const ReadOptions& options = {});

/// What a paper that uses a result should cite. A file is first checked from end to end.
nlohmann::ordered_json citation_of(const Result& result);
nlohmann::ordered_json citation_of(const std::filesystem::path& path);

}  // namespace mgmoments::io
