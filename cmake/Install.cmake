include(CMakePackageConfigHelpers)

install(TARGETS mgmoments COMPONENT program)
# Libraries from a conda environment or a cluster's modules are not on the loader's path.
set_target_properties(mgmoments PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(shared_files ${CMAKE_INSTALL_DATADIR}/mgmoments)
install(DIRECTORY configs data DESTINATION ${shared_files} COMPONENT suites)
install(FILES LICENSE DESTINATION ${shared_files} COMPONENT program)
install(DIRECTORY third_party DESTINATION ${shared_files} COMPONENT program
        FILES_MATCHING PATTERN "README.md" PATTERN "LICENSE*" PATTERN "Spectra" EXCLUDE)

set(package_files ${CMAKE_INSTALL_LIBDIR}/cmake/mgmoments)
list(TRANSFORM MGMOMENTS_LIBRARIES PREPEND mgmoments_ OUTPUT_VARIABLE libraries)
install(TARGETS ${libraries} EXPORT mgmoments-targets COMPONENT development)
install(EXPORT mgmoments-targets NAMESPACE mgmoments:: DESTINATION ${package_files}
        COMPONENT development)
install(DIRECTORY src/mgmoments TYPE INCLUDE COMPONENT development
        FILES_MATCHING PATTERN "*.hpp" REGEX "/mgmoments/(cli|bench/micro|bench/report/web)$" EXCLUDE)
configure_file(cmake/mgmoments-config.cmake.in package/mgmoments-config.cmake @ONLY)
write_basic_package_version_file(package/mgmoments-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_files} COMPONENT development)
