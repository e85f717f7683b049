mgmoments_library(samplers PUBLIC mgmoments::core PRIVATE hwy::hwy)
# At -O2, g++ 12 leaves the loops over chains scalar.
target_compile_options(mgmoments_samplers PRIVATE $<$<CONFIG:Release>:-O3>
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overflow>)  # a false alarm in fmt 9

# Highway includes these again for each instruction set.
set_source_files_properties(lanes/kernels.cpp controls/simple_terms.cpp simple/bit_rows.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
