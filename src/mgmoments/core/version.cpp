#include "mgmoments/core/version.hpp"

namespace mgmoments {

std::string_view program_version() {
  return MGMOMENTS_VERSION;
}

}  // namespace mgmoments
