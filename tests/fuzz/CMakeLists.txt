# A project of its own, as libFuzzer needs Clang; docs/input.md has the commands.
cmake_minimum_required(VERSION 3.25)
project(mgmoments_fuzz LANGUAGES CXX)

find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS iostreams)
find_package(fmt REQUIRED)
find_package(OpenMP REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(pugixml REQUIRED)

set(code ${PROJECT_SOURCE_DIR}/../../src/mgmoments)
file(GLOB_RECURSE readers CONFIGURE_DEPENDS ${code}/io/networks/*.cpp ${code}/io/text/*.cpp)
file(GLOB_RECURSE core CONFIGURE_DEPENDS ${code}/core/*.cpp)
list(FILTER core EXCLUDE REGEX "core/(accuracy|moments|random|temporary_folder|version)")
add_executable(fuzz_read fuzz_read.cpp ${readers} ${core} ${code}/io/tables/csv_writer.cpp)
set_target_properties(fuzz_read PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_features(fuzz_read PRIVATE cxx_std_20)
target_compile_definitions(fuzz_read PRIVATE _GLIBCXX_ASSERTIONS)
target_include_directories(fuzz_read PRIVATE ${code}/..)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzz_read PRIVATE -O1 -gline-tables-only ${sanitizers})
target_link_options(fuzz_read PRIVATE ${sanitizers})
target_link_libraries(fuzz_read PRIVATE Boost::iostreams fmt::fmt OpenMP::OpenMP_CXX
                                        OpenSSL::Crypto pugixml::pugixml)
