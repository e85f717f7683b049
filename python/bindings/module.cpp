#include <hdf5.h>
#include <omp.h>
#include <pthread.h>

#include <system_error>

#include "bindings.hpp"
#include "conversions.hpp"
#include "mgmoments/cli/text_table.hpp"
#include "mgmoments/core/error.hpp"
#include "mgmoments/core/machine.hpp"
#include "mgmoments/core/version.hpp"

namespace {

/// An older pybind11 misreads NumPy 2's dtypes, and then makes arrays of one repeated element.
void require_fitting_numpy(pybind11::module_& module) {
  constexpr std::pair kBuiltWith{PYBIND11_VERSION_MAJOR, PYBIND11_VERSION_MINOR};
  module.attr("pybind11_version") = kBuiltWith;
  const auto numpy = pybind11::module_::import("numpy").attr("__version__").cast<std::string>();
  if (kBuiltWith < std::pair{2, 12} && std::stoi(numpy) >= 2) {
    throw pybind11::import_error(fmt::format(
        "mgmoments was built with pybind11 {}.{}, which gives wrong arrays under NumPy {}: build "
        "it again with pybind11 2.12 or later, or use NumPy 1",
        kBuiltWith.first, kBuiltWith.second, numpy));
  }
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  using namespace mgmoments;
  require_fitting_numpy(module);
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
    } catch (const std::system_error& error) {
      const auto cause = pybind11::make_tuple(error.code().value(), python::to_str(error.what()));
      PyErr_SetObject(PyExc_OSError, cause.ptr());
    }
  });

  module.attr("version") = program_version();
  module.def("usable_memory", [] { return usable_memory(); });
  module.def("printable", cli::printable);
  python::bind_networks(module);
  python::bind_adjacency(module);
  python::bind_results(module);
  python::bind_datasets(module);
  python::bind_analyses(module);
  python::bind_benchmarks(module);
}
