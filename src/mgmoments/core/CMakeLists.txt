mgmoments_library(core PUBLIC fmt::fmt Boost::headers PRIVATE OpenMP::OpenMP_CXX)
target_compile_definitions(mgmoments_core PRIVATE MGMOMENTS_VERSION="${PROJECT_VERSION}")
