#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// NumPy's .npy format, as numpy.lib.format describes it.
namespace mgmoments::io {

/// What precedes the elements. `description` is the dtype as Python text, such as "'<f8'".
std::string npy_header(std::string_view description, const std::vector<std::size_t>& shape);

/// The description of one of this machine's number types, from "f8" or "i8".
std::string npy_native_type(std::string_view code);

}  // namespace mgmoments::io
