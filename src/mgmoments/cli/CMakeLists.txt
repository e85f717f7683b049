find_package(CLI11 REQUIRED)

mgmoments_sources(sources)
add_executable(mgmoments ${sources})
target_link_libraries(mgmoments PRIVATE mgmoments::bench mgmoments::analysis mgmoments::runs
                      mgmoments::io mgmoments::estimators CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing here is hot, and CLI11 is slow to optimise. But the linker keeps this target's copies of
# shared templates for the libraries too, so a release build needs some optimisation.
target_compile_options(mgmoments PRIVATE
                       $<IF:$<AND:$<CONFIG:Release>,$<BOOL:${CMAKE_UNITY_BUILD}>>,-O1,-O0>)

file(RELATIVE_PATH program_to_suites ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_FULL_DATADIR}/mgmoments/configs)
set_source_files_properties(shipped_folder.cpp PROPERTIES
  COMPILE_DEFINITIONS "BOOST_DLL_USE_STD_FS;MGMOMENTS_PROGRAM_TO_SUITES=\"${program_to_suites}\"")
target_link_libraries(mgmoments PRIVATE ${CMAKE_DL_LIBS})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/configs SYMBOLIC)
