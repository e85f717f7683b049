find_package(tomlplusplus REQUIRED)

mgmoments_library(bench PUBLIC mgmoments::analysis nlohmann_json::nlohmann_json
                  PRIVATE tomlplusplus::tomlplusplus)
include(report/assets.cmake)

if(MGMOMENTS_BENCHMARKS)
  find_package(benchmark REQUIRED)
  file(GLOB benchmarks CONFIGURE_DEPENDS micro/*.cpp)
  add_executable(mgmoments_micro ${benchmarks})
  target_link_libraries(mgmoments_micro PRIVATE mgmoments::bench benchmark::benchmark_main)
  target_compile_definitions(mgmoments_micro PRIVATE MGMOMENTS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()
