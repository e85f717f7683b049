find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED CONFIG)

# Scores print as the command line's tables.
set(cli ${PROJECT_SOURCE_DIR}/src/mgmoments/cli)
mgmoments_sources(sources)
pybind11_add_module(mgmoments_python NO_EXTRAS ${sources} ${cli}/score_text.cpp
                    ${cli}/standings_text.cpp ${cli}/text_table.cpp)
target_link_libraries(mgmoments_python PRIVATE mgmoments::bench HDF5::HDF5 OpenMP::OpenMP_CXX)
# pybind11 is slow to optimise, so this is compiled as lightly as the program.
target_compile_options(mgmoments_python PRIVATE $<TARGET_PROPERTY:mgmoments,COMPILE_OPTIONS>)
set(package ${CMAKE_CURRENT_BINARY_DIR}/mgmoments)
set_target_properties(mgmoments_python PROPERTIES
  UNITY_BUILD ON OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

# With these links, PYTHONPATH=BUILD/python gives the whole package.
file(GLOB files CONFIGURE_DEPENDS mgmoments/*.py mgmoments/*.pyi mgmoments/py.typed)
set(suites ${PROJECT_SOURCE_DIR}/configs ${PROJECT_SOURCE_DIR}/data)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS files suites)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS mgmoments_python DESTINATION mgmoments COMPONENT python)
  install(TARGETS mgmoments DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
  install(DIRECTORY ${suites} DESTINATION mgmoments COMPONENT python)
  # The program looks for its suites relative to itself.
  install(DIRECTORY ${suites} DESTINATION ${SKBUILD_DATA_DIR}/share/mgmoments COMPONENT python)
endif()
