# cmake -DWEB=FOLDER -DVEGA=FOLDER -DOUTPUT=FILE.cpp -P EmbedPage.cmake
# Fills in WEB/page.html and writes it as one string literal, which compiles far faster than an
# array of bytes.
cmake_minimum_required(VERSION 3.25)

file(READ ${WEB}/page.css STYLE)
file(READ ${VEGA}/vega.min.js VEGA_SCRIPT)
file(READ ${VEGA}/vega-lite.min.js VEGA_LITE_SCRIPT)
file(READ ${VEGA}/LICENSES.txt LICENCES)
string(REPLACE "<" "&lt;" LICENCES "${LICENCES}")
string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" VEGA_LITE_SCRIPT "${VEGA_LITE_SCRIPT}")

# The scripts share one scope, and each may use those before it.
file(GLOB tools ${WEB}/tools/*.js)
file(GLOB sections ${WEB}/sections/*.js)
foreach(file IN LISTS tools sections ITEMS ${WEB}/main.js)
  file(READ ${file} text)
  string(APPEND SCRIPT "${text}\n")
endforeach()

file(READ ${WEB}/page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE ${OUTPUT} "#include \"mgmoments/bench/report/blank_page.hpp\"

std::string_view mgmoments::bench::report::blank_page() {
  return R\"report_page(${page})report_page\";
}
")
