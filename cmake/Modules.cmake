set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# A fused multiply-add would make a seed's results depend on the processor.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow)
# conda brings its own libc++, which has what an older macOS lacks, such as from_chars for doubles.
if(APPLE AND DEFINED ENV{CONDA_PREFIX})
  add_compile_definitions(_LIBCPP_DISABLE_AVAILABILITY)
endif()

# mgmoments_sources(OUT): the .cpp files under the current folder, less the programs in micro/.
function(mgmoments_sources out)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(FILTER sources EXCLUDE REGEX "^micro/")
  set(${out} ${sources} PARENT_SCOPE)
endfunction()

# mgmoments_library(NAME [PUBLIC ...] [PRIVATE ...]): the current folder as mgmoments::NAME.
function(mgmoments_library name)
  mgmoments_sources(sources)
  add_library(mgmoments_${name} STATIC ${sources})
  add_library(mgmoments::${name} ALIAS mgmoments_${name})
  set_target_properties(mgmoments_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(mgmoments_${name} PUBLIC cxx_std_20)
  target_include_directories(mgmoments_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(mgmoments_${name} ${ARGN})
endfunction()
