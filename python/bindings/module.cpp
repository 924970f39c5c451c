// The module itself: errors, executors and facts about the build.

#include <omp.h>

#include "bindings.hpp"
#include "sparsewalk/core/build_info.hpp"
#include "sparsewalk/features/errors.hpp"

namespace sparsewalk::python {
namespace {

/// `members` become attributes of the exception.
template <class... Members>
void raise_as(const char* name, const error& failure, Members&&... members) {
  const nb::object type = nb::module_::import_("sparsewalk.errors").attr(name);
  const nb::object raised = type(lenient_text(failure.what()));
  raised.attr("__dict__").attr("update")(std::forward<Members>(members)...);
  PyErr_SetObject(type.ptr(), raised.ptr());
}

const char* name_of(entry_fault fault) {
  switch (fault) {
    case entry_fault::not_finite:
      return "not_finite";
    case entry_fault::negative:
      return "negative";
    case entry_fault::above_one:
      return "above_one";
    case entry_fault::not_a_category:
      return "not_a_category";
    case entry_fault::unseen_category:
      break;
  }
  return "unseen_category";
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const invalid_entry& failure) {
    raise_as("InvalidEntryError", failure, nb::arg("row") = failure.row(),
             nb::arg("column") = failure.column(), nb::arg("value") = failure.value(),
             nb::arg("fault") = name_of(failure.fault()));
  } catch (const invalid_row& failure) {
    raise_as("InvalidRowError", failure, nb::arg("row") = failure.row());
  } catch (const invalid_input& failure) {
    raise_as("InvalidInputError", failure);
  } catch (const io_error& failure) {
    raise_as("FileError", failure);
  } catch (const device_error& failure) {
    raise_as("DeviceError", failure);
  } catch (const out_of_memory& failure) {
    raise_as("OutOfMemoryError", failure);
  } catch (const convergence_error& failure) {
    raise_as("ConvergenceError", failure);
  }
}

void bind_executors(nb::module_& module) {
  nb::class_<any_executor>(module, "Executor")
      .def_static("host",
                  [](int threads) { return any_executor{host_executor({.threads = threads})}; })
      .def_static(
          "cuda", [](int device) { return any_executor{cuda_executor({.device = device})}; },
          without_gil{})
      .def("stream", [](const any_executor& exec) {
        return reinterpret_cast<std::uintptr_t>(std::get<cuda_executor>(exec.chosen).stream());
      });
  module.def("cuda_device_count", &cuda_device_count);
  module.def(
      "choose_gpu",
      [](int first) {
        const auto [gpu, reason] = choose_gpu(first);
        return std::pair(gpu ? std::optional(gpu->device()) : std::nullopt, reason);
      },
      without_gil{});
  module.def("use_one_thread", [] { omp_set_num_threads(1); });
}

}  // namespace

NB_MODULE(_core, module) {
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.def("version", &version);
  bind_executors(module);
  bind_arrays(module);
  bind_batches(module);
  bind_molecules(module);
  bind_microkernels(module);
  bind_kernel_calls(module);
  bind_algorithms(module);
  bind_features(module);
  bind_processes(module);
  bind_training(module);
}

}  // namespace sparsewalk::python
