// Fitting and validating models, at once or in the steps of a `landmark_fit`.

#include <nanobind/stl/map.h>

#include "model_arguments.hpp"
#include "sparsewalk/model/landmark_fit.hpp"

namespace sparsewalk::python {
namespace {

/// `read` takes an array of rows, and gives their inputs.
row_source source_of(std::size_t count, const nb::object& read) {
  return {count, [function = shared_object(read)](const std::vector<std::size_t>& rows) {
            const nb::gil_scoped_acquire lock;
            return to_inputs(nb::cast<std::vector<input_fields>>((*function)(numpy_copy(rows))));
          }};
}

/// All that a fit or a cross-validation takes.
struct training_call {
  sparsewalk::any_executor exec;
  row_source rows;
  std::vector<model_target> targets;
  gaussian_process_options options;
};

void bind_landmarks(nb::module_& module) {
  using sum_fields = std::tuple<nb::bytes, nb::bytes, nb::bytes>;
  nb::class_<landmark_sums>(module, "LandmarkSums")
      .def(nb::init<>())
      .def("add", [](landmark_sums& sums, const sum_fields& more) {
        const auto& [numbers, rows, keys] = more;
        sums.add({from_bytes<double>(numbers), from_bytes<std::size_t>(rows),
                  from_bytes<std::uint64_t>(keys)});
      });
  nb::class_<landmark_fit>(module, "LandmarkFit")
      .def_static(
          "from_bytes",
          [](const any_executor& exec, const nb::bytes& bytes, const descriptor_toolkit& toolkit) {
            return landmark_fit(exec.chosen, {bytes.c_str(), bytes.size()}, toolkit);
          })
      .def("to_bytes",
           [](const landmark_fit& fit) {
             const std::string bytes = fit.to_bytes();
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("sums_of", [](const landmark_fit& fit, const nb::object& read, std::size_t first,
                         std::size_t last) {
        const row_source rows = source_of(last, read);
        const landmark_sums sums = reporting_to(nb::none(), [&](const model_progress& progress) {
          return fit.sums_of(rows, first, last, progress);
        });
        return sum_fields(as_bytes(sums.numbers), as_bytes(sums.rows), as_bytes(sums.keys));
      });
}

}  // namespace

void bind_training(nb::module_& module) {
  using namespace nb::literals;
  bind_landmarks(module);
  nb::class_<training_call>(module, "Training")
      .def(
          "__init__",
          [](training_call* self, const any_executor& exec, std::size_t count,
             const nb::object& read, const std::vector<target_fields>& targets,
             const std::string& covariance,
             const std::map<std::string, marginalized_kernel>& kernels, bool fit_kernel,
             const graph_read_options& reading, const descriptor_toolkit& toolkit,
             const nb::object& report, std::optional<std::size_t> landmarks) {
            new (self) training_call{exec.chosen,
                                     source_of(count, read),
                                     to_targets(targets),
                                     {covariance, kernels, fit_kernel, reading, toolkit,
                                      progress_of(report), landmarks}};
          },
          "exec"_a, "count"_a, "read"_a, "targets"_a, "covariance"_a, "kernels"_a, "fit_kernel"_a,
          "reading"_a, "toolkit"_a, "report"_a.none(), "landmarks"_a.none())
      .def(
          "fit",
          [](const training_call& call) {
            return gaussian_process(call.exec, call.rows, call.targets, call.options);
          },
          without_gil{})
      .def(
          "cross_validate",
          [](const training_call& call, std::size_t folds, bool by_scaffold) {
            return cross_validate(call.exec, call.rows, call.targets, folds,
                                  by_scaffold ? fold_split::scaffold : fold_split::random,
                                  call.options);
          },
          without_gil{})
      .def("landmarks",
           [](const training_call& call) {
             return landmarks_for(call.exec, call.targets, call.options);
           })
      .def(
          "start",
          [](const training_call& call) {
            return landmark_fit(call.exec, call.rows, call.targets, call.options);
          },
          without_gil{})
      .def(
          "finish",
          [](const training_call& call, const landmark_fit& fit, const landmark_sums& sums) {
            return fit.finish(call.rows, sums, call.options.progress);
          },
          without_gil{});
}

}  // namespace sparsewalk::python
