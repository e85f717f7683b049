#pragma once

#include <string>

#include "mgmoments/core/result.hpp"

namespace mgmoments::io {

/// A SHA-256 of what a result says, without its times, /state or credit. docs/format.md defines it,
/// and papers quote it, so it must never change for a file that exists.
std::string content_digest(const Result& result);

}  // namespace mgmoments::io
