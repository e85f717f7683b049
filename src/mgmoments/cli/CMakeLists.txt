find_package(CLI11 REQUIRED)

mgmoments_sources(sources)
add_executable(mgmoments ${sources})
target_link_libraries(mgmoments PRIVATE mgmoments::bench mgmoments::analysis mgmoments::runs
                      mgmoments::io mgmoments::estimators CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing here is hot, and CLI11 is slow to optimise.
target_compile_options(mgmoments PRIVATE -O0)
