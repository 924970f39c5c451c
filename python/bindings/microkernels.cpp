// Microkernels, and the definition of a marginalized kernel.

#include "bindings.hpp"
#include "sparsewalk/kernel/presets.hpp"

namespace sparsewalk::python {
namespace {

using text = const std::string&;
using operand = const microkernel&;

void bind_builders(nb::class_<microkernel>& type) {
  type.def(nb::init<>())
      .def(nb::init<double>())
      .def_static("parse", [](text expression) { return parse_microkernel(expression); })
      .def_static("constant", &constant)
      .def_static("kronecker_delta", &kronecker_delta)
      .def_static("square_exponential", &square_exponential)
      .def_static("rational_quadratic", &rational_quadratic)
      .def_static("product", &product)
      .def_static("dot_product", &dot_product)
      .def_static("table", &table)
      .def_static("x_feature", &x_feature, nb::arg(), nb::arg().none())
      .def_static("y_feature", &y_feature, nb::arg(), nb::arg().none())
      .def_static("parameter", &parameter)
      .def_static("graph_size", &graph_size);
}

void bind_operations(nb::class_<microkernel>& type) {
  type.def("convolution", [](operand x, bool mean) { return convolution(x, {.mean = mean}); })
      .def("normalize", &normalize)
      .def("negate", [](operand x) { return -x; })
      .def("exp", [](operand x) { return exp(x); })
      .def("log", [](operand x) { return log(x); })
      .def("sqrt", [](operand x) { return sqrt(x); })
      .def("abs", [](operand x) { return abs(x); })
      .def("add", [](operand x, operand y) { return x + y; })
      .def("subtract", [](operand x, operand y) { return x - y; })
      .def("multiply", [](operand x, operand y) { return x * y; })
      .def("divide", [](operand x, operand y) { return x / y; })
      .def("power", [](operand x, operand y) { return pow(x, y); })
      .def("min", [](operand x, operand y) { return min(x, y); })
      .def("max", [](operand x, operand y) { return max(x, y); })
      .def("text", [](operand x) { return to_string(x); });
}

}  // namespace

void bind_microkernels(nb::module_& module) {
  nb::class_<parameter_bounds>(module, "Bounds")
      .def(nb::init<double, double, bool>())
      .def_ro("low", &parameter_bounds::low)
      .def_ro("high", &parameter_bounds::high)
      .def_ro("fixed", &parameter_bounds::fixed);
  nb::class_<hyperparameter>(module, "Hyperparameter")
      .def(nb::init<std::string, double, parameter_bounds>())
      .def_ro("name", &hyperparameter::name)
      .def_ro("value", &hyperparameter::value)
      .def_ro("bounds", &hyperparameter::bounds);

  nb::class_<microkernel> type(module, "Microkernel");
  bind_builders(type);
  bind_operations(type);

  nb::class_<marginalized_kernel>(module, "Definition")
      .def(nb::init<microkernel, microkernel, double, int, bool, microkernel, parameter_bounds,
                    double>())
      .def_ro("vertex", &marginalized_kernel::vertex, nb::rv_policy::copy)
      .def_ro("edge", &marginalized_kernel::edge, nb::rv_policy::copy)
      .def_ro("start", &marginalized_kernel::start, nb::rv_policy::copy)
      .def_ro("q", &marginalized_kernel::q)
      .def_ro("lmin", &marginalized_kernel::lmin)
      .def_ro("normalize", &marginalized_kernel::normalize)
      .def_ro("q_bounds", &marginalized_kernel::q_bounds, nb::rv_policy::copy)
      .def_static("molecules_2d", &presets::molecules_2d)
      .def_static("molecules_3d", &presets::molecules_3d)
      .def("hyperparameters", &marginalized_kernel::hyperparameters)
      .def("set_free_values", &marginalized_kernel::set_free_values)
      .def("set_hyperparameter", &marginalized_kernel::set_hyperparameter);
}

}  // namespace sparsewalk::python
