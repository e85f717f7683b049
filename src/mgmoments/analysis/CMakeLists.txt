mgmoments_library(analysis PUBLIC mgmoments::runs mgmoments::estimators mgmoments::io
                  PRIVATE Eigen3::Eigen hwy::hwy nlohmann_json::nlohmann_json)
target_include_directories(mgmoments_analysis SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/third_party/spectra)

# Highway includes this again for each instruction set.
set_source_files_properties(statistics/bit_rows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
