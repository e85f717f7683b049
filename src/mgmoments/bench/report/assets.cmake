# Compiles the report's page, with its scripts and Vega, into mgmoments::bench.
file(GLOB_RECURSE page_parts CONFIGURE_DEPENDS
     ${CMAKE_CURRENT_LIST_DIR}/web/* ${PROJECT_SOURCE_DIR}/third_party/vega/*)
set(page_source ${CMAKE_CURRENT_BINARY_DIR}/blank_page.cpp)
add_custom_command(
  OUTPUT ${page_source}
  COMMAND ${CMAKE_COMMAND} -DWEB=${CMAKE_CURRENT_LIST_DIR}/web
          -DVEGA=${PROJECT_SOURCE_DIR}/third_party/vega -DOUTPUT=${page_source}
          -P ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
  DEPENDS ${page_parts} ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
  COMMENT "Embedding the report's page"
  VERBATIM)
target_sources(mgmoments_bench PRIVATE ${page_source})
set_source_files_properties(${page_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
