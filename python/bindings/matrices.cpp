// Arithmetic on CSR matrices, editing them, and making and writing them.

#include "graph_dispatch.hpp"
#include "sparsewalk/algorithm/add.hpp"
#include "sparsewalk/algorithm/multiply.hpp"
#include "sparsewalk/graph/edit.hpp"
#include "sparsewalk/graph/gallery.hpp"
#include "sparsewalk/io/matrix_file.hpp"

namespace sparsewalk::python {
namespace {

enum class semiring { plus_times, min_plus, max_times, max_min };

/// Calls `use(combine, reduce)`.
auto with_operators(semiring operators, auto use) {
  if (operators == semiring::min_plus) return use(plus{}, minimum{});
  if (operators == semiring::max_times) return use(times{}, maximum{});
  return operators == semiring::max_min ? use(minimum{}, maximum{}) : use(times{}, plus{});
}

/// A second graph, which must have the types of the first.
template <class View>
View view_as(const any_graph& graph, const View& /*like*/) {
  return graph.view<View::format, index_of<View>, payload_of<View>, typename View::space>();
}

any_graph sparse_product(const any_executor& on, const any_graph& a, const any_graph& b,
                         semiring operators) {
  return visit_csr<float, double>(on, a, [&](const auto& exec, const auto& view) {
    return to_any(with_operators(operators, [&](auto combine, auto reduce) {
      return multiply(exec, view, view_as(b, view), combine, reduce);
    }));
  });
}

any_array dense_product(const any_executor& on, const any_graph& a, const any_array& b,
                        double initial, semiring operators) {
  return visit_csr<float, double>(on, a, [&]<class View>(const auto& exec, const View& view) {
    return any_array(with_operators(operators, [&](auto combine, auto reduce) {
      return multiply(exec, view, b.rows<payload_of<View>, typename View::space>(), initial,
                      combine, reduce);
    }));
  });
}

any_graph coarse_product(const any_executor& on, const any_graph& a, const any_graph& p) {
  return visit_csr<float, double>(on, a, [&](const auto& exec, const auto& view) {
    return to_any(galerkin_product(exec, view, view_as(p, view)));
  });
}

any_graph united(const any_executor& on, const any_graph& a, const any_graph& b, merge_rule rule) {
  return recompute(on, a, [&](const auto& exec, const auto& view) {
    return add(exec, view, view_as(b, view), rule);
  });
}

any_graph merged_edges(const any_executor& on, const any_graph& graph, merge_rule rule) {
  return recompute(on, graph, [&](const auto& exec, const auto& view) {
    return merge_duplicates(exec, view, rule);
  });
}

any_graph filtered(const any_executor& on, const any_graph& graph, const any_array& mask) {
  return rearrange(on, graph, [&]<class View>(const auto& exec, const View& view) {
    return filter_edges(exec, view, mask.elements<std::uint8_t, typename View::space>());
  });
}

any_graph induced(const any_executor& on, const any_graph& graph, const any_array& vertices) {
  return rearrange(on, graph, [&]<class View>(const auto& exec, const View& view) {
    return induced_subgraph(exec, view, vertices.elements<std::int64_t, typename View::space>())
        .graph;
  });
}

any_array diagonal_of(const any_executor& on, const any_graph& graph) {
  return visit_csr<float, double, std::int32_t, std::int64_t>(
      on, graph,
      [](const auto& exec, const auto& view) { return any_array(diagonal(exec, view)); });
}

any_array sources_of(const any_executor& on, const any_graph& graph) {
  return visit_csr<no_payload>(on, graph, [](const auto& exec, const auto& view) {
    return any_array(to_coo(exec, view).sources());
  });
}

any_graph laplacian(const any_executor& on, const std::vector<std::size_t>& extents,
                    gallery::stencil neighbours) {
  return on.visit(
      [&](const auto& exec) { return to_any(gallery::poisson(exec, extents, neighbours)); });
}

std::vector<std::string> write_graph(const nb::bytes& path, const any_graph& graph,
                                     std::vector<std::string> names) {
  const std::string file(path.c_str(), path.size());
  const nb::gil_scoped_release unlocked;
  return visit_csr<no_payload, double, std::int64_t>(
      {}, graph, [&](const auto& /*exec*/, const auto& view) {
        return write_matrix(file, view, {.names = std::move(names)});
      });
}

}  // namespace

void bind_matrices(nb::module_& module) {
  nb::enum_<semiring>(module, "Semiring")
      .value("plus_times", semiring::plus_times)
      .value("min_plus", semiring::min_plus)
      .value("max_times", semiring::max_times)
      .value("max_min", semiring::max_min);
  nb::enum_<merge_rule>(module, "MergeRule")
      .value("sum", merge_rule::sum)
      .value("minimum", merge_rule::minimum)
      .value("maximum", merge_rule::maximum)
      .value("first", merge_rule::first)
      .value("last", merge_rule::last);
  nb::enum_<gallery::stencil>(module, "Stencil")
      .value("faces", gallery::stencil::faces)
      .value("touching", gallery::stencil::touching);
  module.def("multiply", &sparse_product, without_gil{});
  module.def("multiply_dense", &dense_product, without_gil{});
  module.def("galerkin_product", &coarse_product, without_gil{});
  module.def("add", &united, without_gil{});
  module.def("merge_duplicates", &merged_edges, without_gil{});
  module.def("filter_edges", &filtered, without_gil{});
  module.def("induced_subgraph", &induced, without_gil{});
  module.def("diagonal", &diagonal_of, without_gil{});
  module.def("sources", &sources_of, without_gil{});
  module.def("poisson", &laplacian, without_gil{});
  module.def("write_matrix", &write_graph);
}

}  // namespace sparsewalk::python
