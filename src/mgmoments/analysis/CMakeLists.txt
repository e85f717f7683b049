find_package(Spectra 1.0 REQUIRED CONFIG)

mgmoments_library(analysis PUBLIC mgmoments::runs mgmoments::estimators mgmoments::io
                  PRIVATE Eigen3::Eigen Spectra::Spectra nlohmann_json::nlohmann_json)
