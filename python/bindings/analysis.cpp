// Searches, components, ranks and orderings of a CSR graph.

#include "graph_dispatch.hpp"
#include "sparsewalk/algorithm/breadth_first_search.hpp"
#include "sparsewalk/algorithm/connected_components.hpp"
#include "sparsewalk/algorithm/cuthill_mckee.hpp"
#include "sparsewalk/algorithm/page_rank.hpp"
#include "sparsewalk/algorithm/shortest_paths.hpp"

namespace sparsewalk::python {
namespace {

auto search_levels(const any_executor& on, const any_graph& graph, const any_array& sources,
                   bool parents) {
  return visit_csr<no_payload>(on, graph, [&](const auto& exec, const auto& view) {
    auto tree =
        breadth_first_search(exec, view, sources.elements<std::int64_t, host_space>(), {parents});
    return std::pair<any_array, any_array>(std::move(tree.levels), std::move(tree.parents));
  });
}

auto label_components(const any_executor& on, const any_graph& graph) {
  return visit_csr<no_payload>(on, graph, [&](const auto& exec, const auto& view) {
    auto found = connected_components(exec, view);
    return std::pair<any_array, std::size_t>(std::move(found.labels), found.count);
  });
}

any_array measure_paths(const any_executor& on, const any_graph& graph, const any_array& sources) {
  return visit_csr<no_payload, float, double, std::int64_t>(
      on, graph, [&](const auto& exec, const auto& view) {
        return any_array(
            shortest_paths(exec, view, sources.elements<std::int64_t, host_space>()).distances);
      });
}

auto rank_vertices(const any_executor& on, const any_graph& graph, double damping, double tolerance,
                   std::size_t max_iterations, bool allow_unconverged,
                   const std::optional<any_array>& personalization,
                   const std::optional<any_array>& dangling) {
  return visit_csr<no_payload, double>(
      on, graph, [&]<class View>(const auto& exec, const View& view) {
        using space = View::space;
        auto found = page_rank(exec, view,
                               {damping, tolerance, max_iterations, allow_unconverged, true,
                                elements_or_none<double, space>(personalization),
                                elements_or_none<double, space>(dangling)});
        return std::tuple(any_array(std::move(found.ranks)), found.iterations, found.change,
                          found.converged);
      });
}

any_array order_vertices(const any_executor& on, const any_graph& graph) {
  return visit_csr<no_payload>(on, graph, [](const auto& exec, const auto& view) {
    return any_array(reverse_cuthill_mckee(exec, view));
  });
}

}  // namespace

void bind_analysis(nb::module_& module) {
  module.def("breadth_first_search", &search_levels, without_gil{});
  module.def("connected_components", &label_components, without_gil{});
  module.def("shortest_paths", &measure_paths, without_gil{});
  module.def("page_rank", &rank_vertices, without_gil{});
  module.def("reverse_cuthill_mckee", &order_vertices, without_gil{});
}

}  // namespace sparsewalk::python
