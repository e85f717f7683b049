#pragma once

#include <string_view>

namespace mgmoments {

std::string_view program_version();

}  // namespace mgmoments
