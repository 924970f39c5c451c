// Gaussian processes. Python's RDKit gives their descriptors.

#include <nanobind/stl/map.h>

#include "any_array.hpp"
#include "any_batch.hpp"
#include "sparsewalk/model/likelihood.hpp"

namespace sparsewalk::python {
namespace {

/// A name, and graphs or else numbers with their width.
using input_fields =
    std::tuple<std::string, std::optional<any_batch>, std::optional<any_array>, std::size_t>;
using target_fields = std::tuple<std::string, any_array, std::vector<std::string>>;

/// A Python object that threads without the GIL may copy and drop.
std::shared_ptr<nb::object> shared_object(const nb::object& object) {
  return {new nb::object(object), [](nb::object* held) {
            const nb::gil_scoped_acquire lock;
            delete held;
          }};
}

descriptor_toolkit toolkit_of(const std::string& version, const nb::object& describe) {
  if (describe.is_none()) return {};
  return {version, [function = shared_object(describe)](const std::vector<std::string>& smiles,
                                                        int /*threads*/) {
            const nb::gil_scoped_acquire lock;
            return nb::cast<std::vector<std::vector<double>>>((*function)(smiles));
          }};
}

/// This is also where Ctrl-C becomes an exception, which stops the work.
model_progress progress_of(const nb::object& report) {
  return [function = shared_object(report)](std::string_view /*unit*/, std::uint64_t done,
                                            std::uint64_t total) {
    const nb::gil_scoped_acquire lock;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!function->is_none()) (*function)(done, total);
  };
}

std::vector<model_input> to_inputs(const std::vector<input_fields>& given) {
  std::vector<model_input> inputs;
  inputs.reserve(given.size());
  for (const auto& [name, graphs, numbers, width] : given)
    inputs.push_back({name, graphs ? std::optional(graphs->in()) : std::nullopt,
                      numbers ? to_vector<double>(*numbers) : std::vector<double>{}, width});
  return inputs;
}

model_target to_target(const target_fields& given) {
  return {std::get<0>(given), to_vector<double>(std::get<1>(given)), std::get<2>(given)};
}

/// All that a fit or a cross-validation takes.
struct training_call {
  sparsewalk::any_executor exec;
  std::vector<model_input> inputs;
  std::vector<model_target> targets;
  gaussian_process_options options;
};

matrix<double> to_matrix(const any_array& values) {
  return copy_to(host_executor{}, values.rows<double, host_space>());
}

void bind_results(nb::module_& module) {
  const auto numbers = [](auto member) {
    return [member](const prediction& found) { return numpy_copy(found.*member); };
  };
  nb::class_<prediction>(module, "Prediction")
      .def("values", numbers(&prediction::values))
      .def("deviations", numbers(&prediction::deviations))
      .def("probabilities", numbers(&prediction::probabilities))
      .def("assess", [](const prediction& found, const target_fields& measured) {
        const auto [rows, rmse, mae, coverage, accuracy, auc, outliers] =
            assess(to_target(measured), found);
        return nb::make_tuple(rmse, mae, coverage, accuracy, auc, outliers);
      });
  nb::class_<explanation>(module, "Explanation")
      .def_ro("value", &explanation::value)
      .def_ro("vertex_parts", &explanation::vertex_parts)
      .def_ro("rest", &explanation::rest)
      .def_ro("rows", &explanation::rows)
      .def_ro("weights", &explanation::weights);
}

void bind_training(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<training_call>(module, "Training")
      .def(
          "__init__",
          [](training_call* self, const any_executor& exec, const std::vector<input_fields>& inputs,
             const std::vector<target_fields>& targets, const std::string& covariance,
             const std::map<std::string, marginalized_kernel>& kernels, bool fit_kernels,
             const graph_read_options& reading, const descriptor_toolkit& toolkit,
             const nb::object& report) {
            std::vector<model_target> converted(targets.size());
            std::ranges::transform(targets, converted.begin(), to_target);
            new (self) training_call{
                exec.chosen,
                to_inputs(inputs),
                converted,
                {covariance, kernels, fit_kernels, reading, toolkit, progress_of(report)}};
          },
          "exec"_a, "inputs"_a, "targets"_a, "covariance"_a, "kernels"_a, "fit_kernels"_a,
          "reading"_a, "toolkit"_a, "report"_a.none())
      .def(
          "fit",
          [](const training_call& call) {
            return gaussian_process(call.exec, call.inputs, call.targets, call.options);
          },
          without_gil{})
      .def(
          "cross_validate",
          [](const training_call& call, std::size_t folds, bool by_scaffold) {
            return cross_validate(call.exec, call.inputs, call.targets, folds,
                                  by_scaffold ? fold_split::scaffolds : fold_split::rows,
                                  call.options);
          },
          without_gil{});
}

void bind_process(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<gaussian_process>(module, "Process")
      .def_static(
          "from_bytes",
          [](const any_executor& exec, const nb::bytes& bytes, const descriptor_toolkit& toolkit) {
            const std::string_view content(bytes.c_str(), bytes.size());
            const nb::gil_scoped_release released;
            return gaussian_process(exec.chosen, content, toolkit);
          })
      .def_static(
          "load",
          [](const any_executor& exec, const nb::bytes& path, const descriptor_toolkit& toolkit) {
            const std::string name(path.c_str(), path.size());
            const nb::gil_scoped_release released;
            return load_model(exec.chosen, name, toolkit);
          })
      .def("to_bytes",
           [](const gaussian_process& model) {
             const std::string bytes = model.to_bytes();
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("save",
           [](const gaussian_process& model, const nb::bytes& path) {
             model.save(std::string(path.c_str(), path.size()));
           })
      .def(
          "predict",
          [](const gaussian_process& model, const std::vector<input_fields>& inputs,
             const nb::object& report) {
            const model_progress progress = progress_of(report);
            const nb::gil_scoped_release released;
            return model.predict(to_inputs(inputs), progress);
          },
          "inputs"_a, "report"_a.none())
      .def(
          "explain",
          [](const gaussian_process& model, const std::vector<input_fields>& inputs,
             std::size_t target,
             std::size_t most_rows) { return model.explain(to_inputs(inputs), target, most_rows); },
          without_gil{})
      .def("leave_one_out", &gaussian_process::leave_one_out)
      .def("inputs",
           [](const gaussian_process& model) {
             nb::list inputs;
             for (const model_input& input : model.inputs())
               inputs.append(
                   nb::make_tuple(lenient_text(input.name), input.graphs ? 0 : input.width));
             return inputs;
           })
      .def("targets",
           [](const gaussian_process& model) {
             nb::list targets;
             for (const model_target& target : model.targets()) {
               nb::list classes;
               for (const std::string& each : target.classes) classes.append(lenient_text(each));
               targets.append(
                   nb::make_tuple(lenient_text(target.name), numpy_copy(target.values), classes));
             }
             return targets;
           })
      .def("training_graphs",
           [](const gaussian_process& model, const std::string& input,
              const std::vector<std::size_t>& rows) {
             return any_batch{model.training_graphs(input, rows)};
           })
      .def("reading",
           [](const gaussian_process& model) {
             const graph_read_options& reading = model.reading();
             const auto& [a, b] = reading.distances.weight;
             using sparsewalk::text::exact_text;
             const std::string weight = b ? "bell(" + exact_text(a) + ", " + exact_text(*b) + ')'
                                          : "tent(" + exact_text(a) + ')';
             return nb::make_tuple(reading.explicit_hydrogens, reading.geometry,
                                   reading.distances.cutoff, weight);
           })
      .def("description",
           [](const gaussian_process& model) {
             nb::list lines;
             for (const std::string& line : model.description()) lines.append(lenient_text(line));
             return lines;
           })
      .def("hyperparameters", &gaussian_process::hyperparameters);
}

}  // namespace

void bind_processes(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<descriptor_toolkit>(module, "Toolkit")
      .def(
          "__init__",
          [](descriptor_toolkit* self, const std::string& version, const nb::object& describe) {
            new (self) descriptor_toolkit(toolkit_of(version, describe));
          },
          "version"_a, "describe"_a.none());
  module.def("rdkit_properties", [] {
    return std::vector<std::string>(rdkit_properties.begin(), rdkit_properties.end());
  });
  module.def("to_smiles", [](const any_batch& molecules) { return to_smiles(molecules.in()); });
  module.def(
      "likelihood_of",
      [](const any_executor& exec, const any_array& covariance,
         const any_array& targets) -> std::optional<std::tuple<double, any_array, any_array>> {
        auto found = likelihood_of(exec.chosen, to_matrix(covariance), to_matrix(targets));
        if (!found) return std::nullopt;
        return {{found->loss, std::move(found->slopes), std::move(found->weights)}};
      },
      without_gil{});
  bind_results(module);
  bind_training(module);
  bind_process(module);
}

}  // namespace sparsewalk::python
