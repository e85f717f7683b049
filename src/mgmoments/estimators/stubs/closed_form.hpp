#pragma once

#include "mgmoments/estimators/part_estimate.hpp"

namespace mgmoments::estimators {

/// Whether any stub of a part may meet any other, or any of the other side.
inline bool has_closed_form(const FreePart& part) {
  return part.model.is_stubs() && (part.has_sides() ? part.twins.empty() : part.model.has_loops());
}

/// The exact moments and tails of such a part, at any size.
PartEstimate closed_form(const FreePart& part, const Monitor& monitor);

}  // namespace mgmoments::estimators
