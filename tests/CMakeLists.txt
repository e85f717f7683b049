find_package(GTest REQUIRED)
include(GoogleTest)

add_library(test_support STATIC support/fixtures.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC mgmoments::core GTest::gmock GTest::gtest_main
                      PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PRIVATE MGMOMENTS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(test_support PUBLIC -O0)

# mgmoments_tests(FOLDER LIBRARIES...): tests/FOLDER as the program FOLDER_tests.
function(mgmoments_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE test_support ${ARGN})
  gtest_discover_tests(${folder}_tests TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST
                       NO_PRETTY_VALUES PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

mgmoments_tests(core)
mgmoments_tests(io mgmoments::io HDF5::HDF5 Boost::iostreams ${CMAKE_DL_LIBS})
mgmoments_tests(estimators mgmoments::estimators Eigen3::Eigen nlohmann_json::nlohmann_json)
mgmoments_tests(samplers mgmoments::samplers mgmoments::estimators hwy::hwy)
mgmoments_tests(runs mgmoments::runs mgmoments::io mgmoments::estimators hwy::hwy)
mgmoments_tests(analysis mgmoments::analysis Eigen3::Eigen)
mgmoments_tests(bench mgmoments::bench)

# The program as users run it: one ctest for each pytest file. Debian's modules need its Python.
find_program(MGMOMENTS_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
set(pytest ${MGMOMENTS_TEST_PYTHON} -m pytest -q -rs)
file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  add_test(NAME cli.${name} COMMAND ${pytest} ${script})
  set_tests_properties(cli.${name} PROPERTIES
    ENVIRONMENT "MGMOMENTS=$<TARGET_FILE:mgmoments>;OMP_WAIT_POLICY=passive")
endforeach()

add_test(NAME manual COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/manual)
set_tests_properties(manual PROPERTIES ENVIRONMENT
  "MGMOMENTS_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/python;OMP_WAIT_POLICY=passive")

if(MGMOMENTS_PYTHON)
  add_subdirectory(python)
endif()
