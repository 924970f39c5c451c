#pragma once

// What the parts of the extension module share. It is private to the package, whose Python side
// converts arguments; the checks here only keep a wrong call from reading wrong memory.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <variant>

#include "sparsewalk/core/executor.hpp"

namespace sparsewalk::python {

namespace nb = nanobind;

using without_gil = nb::call_guard<nb::gil_scoped_release>;

struct any_executor {
  std::variant<host_executor, cuda_executor> chosen;

  template <class Use>
  auto visit(Use use) const {
    return std::visit(use, chosen);
  }
};

/// Text from a file, which need not be valid UTF-8.
inline nb::str lenient_text(const std::string& text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

void bind_arrays(nb::module_& module);
void bind_batches(nb::module_& module);
void bind_molecules(nb::module_& module);
void bind_microkernels(nb::module_& module);
void bind_kernel_calls(nb::module_& module);
void bind_algorithms(nb::module_& module);
void bind_analysis(nb::module_& module);
void bind_matrices(nb::module_& module);
void bind_features(nb::module_& module);
void bind_training(nb::module_& module);
void bind_processes(nb::module_& module);

}  // namespace sparsewalk::python
