#include "mgmoments/analysis/brought_model.hpp"

#include <system_error>

#include "mgmoments/io/results/result_file.hpp"

namespace mgmoments::analysis {

io::BroughtModel model_of_file(const std::filesystem::path& path) {
  return {io::ResultFile(path).read_record().space.model(), path.string()};
}

std::optional<io::BroughtModel> model_of_null(std::string_view choice,
                                              const estimators::Registry& estimators) {
  std::error_code unreadable;
  const bool is_file = choice != estimators::kAuto && !estimators.contains(choice) &&
                       std::filesystem::exists(choice, unreadable);
  return is_file ? std::optional(model_of_file(choice)) : std::nullopt;
}

}  // namespace mgmoments::analysis
