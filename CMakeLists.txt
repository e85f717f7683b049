cmake_minimum_required(VERSION 3.25)
project(mgmoments VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Moments of uniformly random multigraphs with fixed degrees")

option(MGMOMENTS_TESTS "Build the tests" OFF)
option(MGMOMENTS_BENCHMARKS "Build the Google Benchmark programs" OFF)
option(MGMOMENTS_PYTHON "Build the Python module" OFF)
option(MGMOMENTS_MPI "Spread chains over MPI ranks" OFF)

include(GNUInstallDirs)
include(cmake/Modules.cmake)

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS iostreams)
find_package(HDF5 REQUIRED COMPONENTS C)
if(HDF5_VERSION VERSION_LESS 1.10.7 OR HDF5_VERSION MATCHES "^1\\.(11|12\\.0)")
  message(FATAL_ERROR "HDF5 ${HDF5_VERSION} lacks H5Pset_file_locking: use 1.10.7 or later, "
                      "but not 1.12.0")
endif()
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(hwy REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

set(MGMOMENTS_LIBRARIES core io estimators samplers runs analysis bench)
foreach(folder ${MGMOMENTS_LIBRARIES} cli)
  add_subdirectory(src/mgmoments/${folder})
endforeach()
include(cmake/Install.cmake)

# Instrumented code is slow to optimise, so only that in which the tests spend their time is.
foreach(folder core estimators samplers)
  target_compile_options(mgmoments_${folder} PRIVATE $<$<CONFIG:Sanitize>:-O1>)
endforeach()

if(MGMOMENTS_PYTHON)
  add_subdirectory(python)
endif()

if(MGMOMENTS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
