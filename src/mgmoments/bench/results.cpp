#include "mgmoments/bench/results.hpp"

#include <fmt/format.h>

namespace mgmoments::bench {

std::string scalar_text(const Scalar& scalar) {
  return std::visit([](const auto& value) { return fmt::format("{}", value); }, scalar);
}

Status SuiteResult::status_of_cases() const {
  Status worst = Status::kDone;
  for (const CaseResult& scored : cases) {
    if (scored.heading.status == Status::kFailed) return Status::kFailed;
    if (scored.heading.status != Status::kDone) worst = Status::kUnconverged;
  }
  return worst;
}

}  // namespace mgmoments::bench
