#pragma once

#include <string_view>

namespace mgmoments::bench::report {

/// web/page.html with its style, scripts and licences filled in. The build generates the body.
std::string_view blank_page();

/// Where the data go in it.
inline constexpr std::string_view kDataMarker = "<!-- data -->";

}  // namespace mgmoments::bench::report
