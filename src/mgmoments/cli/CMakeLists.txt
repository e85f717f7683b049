find_package(CLI11 REQUIRED)

mgmoments_sources(sources)
add_executable(mgmoments ${sources})
target_link_libraries(mgmoments PRIVATE mgmoments::bench mgmoments::analysis mgmoments::runs
                      mgmoments::io mgmoments::estimators CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing here is hot, and CLI11 is slow to optimise. But the linker keeps this target's copies of
# shared templates for the libraries too, so a release build needs some optimisation.
target_compile_options(mgmoments PRIVATE $<IF:$<BOOL:${CMAKE_UNITY_BUILD}>,-O1,-O0>)
