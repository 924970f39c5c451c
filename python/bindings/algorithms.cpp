// Reversal, conversion to CSR, independent sets and aggregates.

#include "graph_dispatch.hpp"
#include "sparsewalk/algorithm/aggregate.hpp"
#include "sparsewalk/algorithm/reverse.hpp"

namespace sparsewalk::python {
namespace {

any_graph reversed(const any_executor& on, const any_graph& graph) {
  const auto use = [](const auto& exec, const auto& view) { return reverse(exec, view); };
  if (graph.format == graph_format::csr) return rearrange<graph_format::csr>(on, graph, use);
  if (graph.format == graph_format::coo) return rearrange<graph_format::coo>(on, graph, use);
  return rearrange<graph_format::padded>(on, graph, use);
}

/// Unless it `copies`, a CSR graph stays the caller's own arrays.
any_graph as_csr(const any_executor& on, const any_graph& graph, bool copies) {
  const auto use = [](const auto& exec, const auto& view) { return to_csr(exec, view); };
  if (graph.format == graph_format::csr) return copies ? rearrange(on, graph, use) : graph;
  if (graph.format == graph_format::coo) return rearrange<graph_format::coo>(on, graph, use);
  return rearrange<graph_format::padded>(on, graph, use);
}

any_graph coarsened(const any_executor& on, const any_graph& graph, const any_array& aggregate_of,
                    const any_array& roots, bool keep_self_loops) {
  return recompute(on, graph, [&]<class View>(const auto& exec, const View& view) {
    using index = View::index_type;
    using space = View::space;
    const aggregation<index, space> aggregates{copy_to(exec, aggregate_of.elements<index, space>()),
                                               copy_to(exec, roots.elements<index, space>())};
    return coarsen(exec, view, aggregates, {keep_self_loops});
  });
}

/// A CSR graph, and how to choose a set in it.
struct set_call {
  any_executor on;
  any_graph graph;
  std::uint64_t k;
  vertex_order order;
  std::uint64_t seed;
  std::optional<any_array> priorities;
  std::optional<any_array> mask;
  one_way_edges one_way;

  /// Calls `use(exec, view, options)`.
  template <class Use>
  auto run(Use use) const {
    return visit_csr<no_payload>(on, graph, [&]<class View>(const auto& exec, const View& view) {
      using space = View::space;
      const independent_set_options<space> options{
          order, seed, elements_or_none<double, space>(priorities),
          elements_or_none<std::uint8_t, space>(mask), one_way};
      return use(exec, view, options);
    });
  }
};

any_array find_members(const set_call& call) {
  return call.run([&](const auto& exec, const auto& view, const auto& options) {
    return any_array(maximal_independent_set(exec, view, call.k, options).members);
  });
}

std::pair<any_array, any_array> find_aggregates(const set_call& call, join_rule join,
                                                bool keep_isolated) {
  return call.run([&](const auto& exec, const auto& view, const auto& options) {
    auto found = aggregate(exec, view, call.k, {options, join, keep_isolated});
    return std::pair<any_array, any_array>(std::move(found.aggregate_of), std::move(found.roots));
  });
}

std::pair<any_array, std::size_t> find_colors(const set_call& call) {
  return call.run([&](const auto& exec, const auto& view, const auto& options) {
    auto found = greedy_coloring(exec, view, call.k, options);
    return std::pair<any_array, std::size_t>(std::move(found.colors), found.num_colors);
  });
}

void bind_sets(nb::module_& module) {
  nb::enum_<vertex_order>(module, "Order")
      .value("random", vertex_order::random)
      .value("degree", vertex_order::degree)
      .value("degree_then_random", vertex_order::degree_then_random)
      .value("index", vertex_order::index)
      .value("given", vertex_order::given);
  nb::enum_<one_way_edges>(module, "OneWay")
      .value("refuse", one_way_edges::refuse)
      .value("symmetrize", one_way_edges::symmetrize)
      .value("assume_none", one_way_edges::assume_none);
  nb::enum_<join_rule>(module, "Join")
      .value("nearest", join_rule::nearest)
      .value("highest_priority", join_rule::highest_priority);
  using maybe_array = std::optional<any_array>;
  nb::class_<set_call>(module, "SetCall")
      .def(nb::init<any_executor, any_graph, std::uint64_t, vertex_order, std::uint64_t,
                    maybe_array, maybe_array, one_way_edges>())
      .def("members", &find_members, without_gil{})
      .def("colors", &find_colors, without_gil{})
      .def("aggregates", &find_aggregates, without_gil{});
}

}  // namespace

void bind_algorithms(nb::module_& module) {
  nb::enum_<graph_format>(module, "Format")
      .value("csr", graph_format::csr)
      .value("coo", graph_format::coo)
      .value("padded", graph_format::padded);
  using maybe_array = std::optional<any_array>;
  nb::class_<any_graph>(module, "Sparse")
      .def(nb::init<graph_format, std::int64_t, std::int64_t, maybe_array, any_array, maybe_array,
                    std::int64_t>())
      .def_ro("num_rows", &any_graph::num_rows)
      .def_ro("num_columns", &any_graph::num_columns)
      .def_ro("leads", &any_graph::leads)
      .def_ro("targets", &any_graph::targets)
      .def_ro("payloads", &any_graph::payloads);
  module.def("reverse", &reversed, without_gil{});
  module.def("to_csr", &as_csr, nb::arg(), nb::arg(), nb::arg("copies") = false, without_gil{});
  module.def("coarsen", &coarsened, without_gil{});
  bind_sets(module);
  bind_analysis(module);
  bind_matrices(module);
}

}  // namespace sparsewalk::python
