#pragma once

// Calls the library's templates with the types that a graph turns out to have.

#include "any_graph.hpp"

namespace sparsewalk::python {

/// Payloads that are only moved about.
template <std::size_t Size>
using opaque = std::array<std::byte, Size>;

/// A result. Opaque payloads have the type of those of `input`.
template <class Graph>
any_graph to_any(Graph result,
                 const any_graph& input = {graph_format::csr, 0, 0, {}, array<int>({}, 0), {}}) {
  const auto owner = std::make_shared<const Graph>(std::move(result));
  any_graph graph{
      Graph::format, owner->num_rows(), owner->num_columns(), {}, {owner, owner->targets()}, {},
      input.hole};
  if constexpr (Graph::format == graph_format::csr) graph.leads.emplace(owner, owner->offsets());
  if constexpr (Graph::format == graph_format::coo) graph.leads.emplace(owner, owner->sources());
  if constexpr (std::is_arithmetic_v<payload_of<Graph>>) {
    graph.payloads.emplace(owner, owner->payloads());
  } else if (input.payloads) {
    graph.payloads.emplace(owner, owner->payloads(), input.payloads->type());
  }
  return graph;
}

template <class Payload>
bool has_payloads_of(const any_graph& graph) {
  if (!graph.payloads) return std::is_same_v<Payload, no_payload>;
  if constexpr (std::is_arithmetic_v<Payload>) {
    return graph.payloads->holds<Payload>();
  } else {
    return graph.payloads->item_bytes() == sizeof(Payload);
  }
}

/// What `use(exec, view)` gives, where the view's payload is the first of these that fits.
template <graph_format Format, class Payload, class... Others>
auto visit_graph(const any_executor& on, const any_graph& graph, auto use) {
  if (!has_payloads_of<Payload>(graph)) {
    if constexpr (sizeof...(Others) > 0) return visit_graph<Format, Others...>(on, graph, use);
    throw invalid_input("the values have a type that is not supported");
  }
  return on.visit([&]<class Executor>(const Executor& exec) {
    return graph.visit_index([&]<class Index>(Index /*type*/) {
      return use(exec, graph.view<Format, Index, Payload, typename Executor::space>());
    });
  });
}

template <class... Payloads>
auto visit_csr(const any_executor& on, const any_graph& graph, auto use) {
  return visit_graph<graph_format::csr, Payloads...>(on, graph, use);
}

/// For a `use` that gives a graph, and only moves the payloads.
template <graph_format Format = graph_format::csr>
any_graph rearrange(const any_executor& on, const any_graph& graph, auto use) {
  return visit_graph<Format, no_payload, opaque<4>, opaque<8>>(
      on, graph,
      [&](const auto& exec, const auto& view) { return to_any(use(exec, view), graph); });
}

/// For a `use` that gives a graph, and adds or compares the payloads.
any_graph recompute(const any_executor& on, const any_graph& graph, auto use) {
  return visit_csr<no_payload, float, double, std::int32_t, std::int64_t>(
      on, graph,
      [&](const auto& exec, const auto& view) { return to_any(use(exec, view), graph); });
}

}  // namespace sparsewalk::python
