mgmoments_library(analysis PUBLIC mgmoments::runs mgmoments::estimators mgmoments::io
                  PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json)
target_include_directories(mgmoments_analysis SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/third_party/spectra)
