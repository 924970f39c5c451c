// Calls of the marginalized kernel. Their results are in host memory, whatever the backend,
// except for `evaluate_in_place`.

#include "any_array.hpp"
#include "any_batch.hpp"
#include "sparsewalk/kernel/distance.hpp"
#include "sparsewalk/kernel/gradient.hpp"
#include "sparsewalk/model/nearest.hpp"

namespace sparsewalk::python {
namespace {

struct kernel_call {
  any_executor exec;
  marginalized_kernel kernel;
  pairing_kind kind;
  any_batch first;
  any_batch second;
  std::optional<any_array> pairs;
  sparsewalk::precision precision;
  double tolerance;
  int max_iterations;
  nb::object progress;

  /// Calls `use(exec, pairing, options)` without the GIL.
  template <class Use>
  auto run(Use use) const {
    const nb::gil_scoped_release released;
    const solver_options options{
        .precision = precision,
        .tolerance = tolerance,
        .max_iterations = max_iterations,
        .progress = [this](std::uint64_t done, std::uint64_t total) { report(done, total); }};
    return exec.visit([&]<class Executor>(const Executor& chosen) {
      using space = Executor::space;
      return use(chosen,
                 graph_pairing<space>{kind, first.in<space>(), second.in<space>(), listed()},
                 options);
    });
  }

  /// This is also where Ctrl-C becomes an exception, which stops the solver.
  void report(std::uint64_t done, std::uint64_t total) const {
    const nb::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!progress.is_none()) progress(done, total);
  }

  [[nodiscard]] std::vector<graph_pair> listed() const {
    const auto ends = elements_or_none<std::int64_t, host_space>(pairs);
    std::vector<graph_pair> all(ends.size() / 2);
    for (std::size_t at = 0; at < all.size(); ++at)
      all[at] = {static_cast<std::size_t>(ends[2 * at]),
                 static_cast<std::size_t>(ends[2 * at + 1])};
    return all;
  }
};

matrix<double> output_for(const auto& pairing, kernel_level level = kernel_level::graph) {
  const output_layout layout = layout_of(pairing, level);
  return {{}, layout.rows(), layout.columns()};
}

any_array evaluate(const kernel_call& call, kernel_level level) {
  return call.run([&](const auto& exec, const auto& pairing, const solver_options& options) {
    matrix<double> values = output_for(pairing, level);
    evaluate_kernel_into(exec, pairing, call.kernel, level, values.view(), options);
    return values;
  });
}

any_array evaluate_in_place(const kernel_call& call) {
  return call.run([&](const auto& exec, const auto& pairing, const solver_options& options) {
    return any_array(
        evaluate_kernel(exec, pairing, call.kernel, kernel_level::graph, options).values);
  });
}

/// The matches and their similarities, query after query.
auto nearest(const kernel_call& call, std::size_t k) {
  const nearest_graphs found =
      call.run([&](const auto& exec, const auto& pairing, const solver_options& options) {
        return sparsewalk::nearest(exec, pairing.first, pairing.second, k, call.kernel, options);
      });
  return std::pair(numpy_copy(found.matches), numpy_copy(found.similarities));
}

std::pair<any_array, any_array> differentiate(const kernel_call& call, kernel_level level) {
  return call.run([&](const auto& exec, const auto& pairing, const solver_options& options) {
    matrix<double> values = output_for(pairing, level);
    matrix<double> gradient({}, values.elements().size(), call.kernel.free_values().size());
    differentiate_kernel_into(exec, pairing, call.kernel, level, values.view(), gradient.view(),
                              options);
    return std::pair<any_array, any_array>(std::move(values), std::move(gradient));
  });
}

std::vector<double> contract(const kernel_call& call, const any_array& coefficients) {
  return call.run([&]<class Executor>(const Executor& exec, const auto& pairing,
                                      const solver_options& options) {
    const auto rows = coefficients.rows<double, typename Executor::space>();
    return contract_gradient(exec, pairing, call.kernel, rows, options).gradient;
  });
}

any_array distance(const kernel_call& call) {
  return call.run([&](const auto& exec, const auto& pairing, const solver_options& options) {
    matrix<double> values = output_for(pairing);
    kernel_distance_into(exec, pairing, call.kernel, values.view(), options);
    return values;
  });
}

std::pair<any_array, any_array> maximin(const kernel_call& call) {
  return call.run([&](const auto& exec, const auto& pairing, const solver_options& options) {
    const auto found = maximin_distance(exec, pairing, call.kernel, options);
    const auto& witnesses = found.witnesses.elements();
    matrix<std::int32_t> ends({}, witnesses.size(), 2);
    copy(exec, witnesses.view(),
         span<vertex_pair>(reinterpret_cast<vertex_pair*>(ends.view().data()), witnesses.size()));
    return std::pair<any_array, any_array>(copy_to(host_executor{}, found.values), std::move(ends));
  });
}

}  // namespace

void bind_kernel_calls(nb::module_& module) {
  nb::enum_<pairing_kind>(module, "Pairing")
      .value("symmetric", pairing_kind::symmetric)
      .value("cross", pairing_kind::cross)
      .value("diagonal", pairing_kind::diagonal)
      .value("listed", pairing_kind::listed);
  nb::enum_<kernel_level>(module, "Level")
      .value("graph", kernel_level::graph)
      .value("nodal", kernel_level::nodal)
      .value("nodal_diagonal", kernel_level::nodal_diagonal)
      .value("one_sided", kernel_level::one_sided);
  nb::enum_<precision>(module, "Precision")
      .value("auto", precision::automatic)
      .value("single", precision::float32)
      .value("double", precision::float64);

  nb::class_<kernel_call>(module, "KernelCall")
      .def(nb::init<any_executor, marginalized_kernel, pairing_kind, any_batch, any_batch,
                    std::optional<any_array>, precision, double, int, nb::object>(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
           nb::arg(), nb::arg(), nb::arg().none())
      .def("evaluate", &evaluate)
      .def("evaluate_in_place", &evaluate_in_place)
      .def("nearest", &nearest)
      .def("differentiate", &differentiate)
      .def("contract", &contract)
      .def("distance", &distance)
      .def("maximin", &maximin);
  module.def("search_kernel", [](const any_batch& library) { return search_kernel(library.in()); });
}

}  // namespace sparsewalk::python
