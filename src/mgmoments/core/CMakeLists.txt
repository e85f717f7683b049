mgmoments_library(core PUBLIC fmt::fmt Boost::headers PRIVATE OpenMP::OpenMP_CXX)
target_compile_definitions(mgmoments_core PRIVATE MGMOMENTS_VERSION="${PROJECT_VERSION}")
# The linker may pick an outside project's copy of an inline function, which must give our bits.
target_compile_options(mgmoments_core INTERFACE -ffp-contract=off)
