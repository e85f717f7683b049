#include <hdf5.h>
#include <omp.h>
#include <pthread.h>

#include "bindings.hpp"
#include "conversions.hpp"
#include "mgmoments/cli/text_table.hpp"
#include "mgmoments/core/error.hpp"
#include "mgmoments/core/version.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace mgmoments;
  // This installs HDF5's exit handler before io/ can forbid it. h5py may share the library, and
  // relies on the handler to finish the files that its user left open.
  H5open();
  // A child of multiprocessing would wait for ever on OpenMP threads that it did not inherit.
  pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);

  pybind11::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const InputError& error) {
      PyErr_SetObject(PyExc_ValueError, python::to_str(error.what()).ptr());
    }
  });

  module.attr("version") = program_version();
  module.def("printable", cli::printable);
  python::bind_networks(module);
  python::bind_results(module);
  python::bind_analyses(module);
  python::bind_benchmarks(module);
}
