mgmoments_library(estimators PUBLIC mgmoments::core PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json)
