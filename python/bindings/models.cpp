// Gaussian processes. Python's RDKit gives their descriptors.

#include "model_arguments.hpp"
#include "sparsewalk/model/likelihood.hpp"

namespace sparsewalk::python {
namespace {

descriptor_toolkit toolkit_of(const std::string& version, const nb::object& describe) {
  if (describe.is_none()) return {};
  return {version, [function = shared_object(describe)](const std::vector<std::string>& smiles,
                                                        int /*threads*/) {
            const nb::gil_scoped_acquire lock;
            return nb::cast<std::vector<std::vector<double>>>((*function)(smiles));
          }};
}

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
            return reporting_to(report, [&](const model_progress& progress) {
              return model.predict(to_inputs(inputs), progress);
            });
          },
          "inputs"_a, "report"_a.none())
      .def(
          "rate",
          [](const gaussian_process& model, const std::vector<input_fields>& inputs,
             const suggestion_options& options, const nb::object& report) {
            return as_bytes(reporting_to(report, [&](const model_progress& progress) {
              return model.rate(to_inputs(inputs), options, progress);
            }));
          },
          "inputs"_a, "options"_a, "report"_a.none())
      .def("suggest",
           [](const gaussian_process& model, const std::vector<input_fields>& inputs,
              std::size_t count, const suggestion_options& options) {
             return reporting_to(nb::none(), [&](const model_progress& progress) {
               return model.suggest(to_inputs(inputs), count, options, progress);
             });
           })
      .def(
          "updated",
          [](const gaussian_process& model, const std::vector<input_fields>& inputs,
             const std::vector<target_fields>& targets, const nb::object& report) {
            return reporting_to(report, [&](const model_progress& progress) {
              return model.updated(to_inputs(inputs), to_targets(targets), progress);
            });
          },
          "inputs"_a, "targets"_a, "report"_a.none())
      .def("landmarks", &gaussian_process::landmarks)
      .def(
          "explain",
          [](const gaussian_process& model, const std::vector<input_fields>& inputs,
             std::size_t target, std::size_t neighbours) {
            return model.explain(to_inputs(inputs), target, neighbours);
          },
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
  nb::class_<suggestion_options>(module, "Choosing")
      .def(
          "__init__",
          [](suggestion_options* self, std::optional<bool> maximize,
             const std::optional<std::string>& by, double exploration, std::size_t target) {
            new (self)
                suggestion_options{maximize, by ? std::optional(parse_strategy(*by)) : std::nullopt,
                                   exploration, target};
          },
          "maximize"_a.none(), "strategy"_a.none(), "exploration"_a, "target"_a);
  module.def("shortlist", [](const nb::bytes& ratings, std::size_t count) {
    return shortlist(from_bytes<rating>(ratings), count);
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
  bind_process(module);
}

}  // namespace sparsewalk::python
