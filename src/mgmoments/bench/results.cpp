#include "mgmoments/bench/results.hpp"

#include <fmt/ranges.h>

namespace mgmoments::bench {

std::string scalar_text(const Scalar& scalar) {
  return std::visit([](const auto& value) { return fmt::format("{}", value); }, scalar);
}

std::string plain_stem(const std::filesystem::path& path) {
  return (path.extension() == ".gz" ? path.stem() : path).stem().string();
}

std::string case_name(const Sweep& sweep) {
  std::vector<std::string> parts;
  if (!sweep.group.empty()) parts.push_back(sweep.group);
  for (const auto& [key, value] : sweep.parameters) {
    const std::string text = scalar_text(value);
    if (key == "input" || key == "truth") {
      parts.push_back(plain_stem(text));
    } else if (key == "sampler" || key == "model" || key == "shape") {
      parts.push_back(text);
    } else {
      parts.push_back(fmt::format("{}-{}", key, text));
    }
  }
  return fmt::to_string(fmt::join(parts, "-"));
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
