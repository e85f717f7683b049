#pragma once

#include <filesystem>
#include <string>

#include "mgmoments/core/monitor.hpp"
#include "mgmoments/core/network.hpp"
#include "mgmoments/io/networks/listing.hpp"
#include "mgmoments/io/networks/options.hpp"

namespace mgmoments::io {

/// Reads a network in any format of docs/input.md, gzipped or not; "-" is standard input.
/// Throws InputError, naming the file, line and cause, on bad or ambiguous input, and
/// Interrupted if a stop is requested.
Listing read_listing(const std::filesystem::path& path, const ReadOptions& options = {},
                     const Monitor& monitor = {});

/// The same, and make_network().
Network read_network(const std::filesystem::path& path, const ReadOptions& options = {},
                     const Monitor& monitor = {});

/// The same for the bytes of a file that is called `name`.
Network parse_network(std::string name, std::string bytes, const ReadOptions& options = {});

}  // namespace mgmoments::io
