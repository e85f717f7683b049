#pragma once

#include <pybind11/pybind11.h>

namespace mgmoments::python {

/// Each adds its part of mgmoments._core, whose types python/mgmoments/_core.pyi states.
void bind_networks(pybind11::module_& module);
void bind_adjacency(pybind11::module_& module);
void bind_datasets(pybind11::module_& module);
void bind_results(pybind11::module_& module);
void bind_analyses(pybind11::module_& module);
void bind_benchmarks(pybind11::module_& module);

}  // namespace mgmoments::python
