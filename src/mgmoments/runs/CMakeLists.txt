mgmoments_library(runs PUBLIC mgmoments::samplers mgmoments::estimators PRIVATE mgmoments::io)

if(MGMOMENTS_MPI)
  find_package(MPI REQUIRED COMPONENTS C)
  target_link_libraries(mgmoments_runs PRIVATE MPI::MPI_C OpenMP::OpenMP_CXX)
  # Only the C interface is used.
  set_source_files_properties(mpi_ranks.cpp PROPERTIES
    COMPILE_DEFINITIONS "MGMOMENTS_MPI;OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX")
endif()
