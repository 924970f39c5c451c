#pragma once

// Batches from CSR or COO graphs in either memory space. Payloads, if there are any, are the edges'
// weights. A batch is prepared on the host, so graphs on a GPU are copied there first. All calls
// wait, and throw what `make_batch` in graph_batch.hpp throws.

#include <ranges>

#include "sparsewalk/detail/staging.hpp"
#include "sparsewalk/graph/graph_batch.hpp"
#include "sparsewalk/primitives/edges.hpp"

namespace sparsewalk {

/// What comes with the graphs. Items go graph after graph, and edges in the order of their arrays.
struct batch_options {
  std::vector<feature> vertex_features{};
  std::vector<feature> edge_features{};
  std::vector<feature> graph_features{};
  /// How much the walks from each vertex count, or none for weights of 1.
  std::vector<double> start_weights{};
  /// Whether each edge is stored in both directions, as in a symmetric matrix, or once.
  bool has_both_directions = true;
  /// Whether each stored edge leads one way. Then `has_both_directions` has no meaning.
  bool directed = false;
};

/// A CSR or COO graph whose payloads can be weights.
template <class Graph>
concept batch_source =
    sparse_graph<Graph> && Graph::format != graph_format::padded &&
    (std::is_arithmetic_v<payload_of<Graph>> || std::same_as<payload_of<Graph>, no_payload>);

namespace detail {

/// A host copy of a vector of numbers in either space.
template <class T, class Values>
std::vector<T> numbers_on_host(const Values& values, const char* what) {
  const auto exec = default_executor_of_vector(values);
  const staged_input staged(exec, values);
  std::vector<T> numbers;
  for (const auto value : copy_with(host_executor{}, exec, staged.view))
    numbers.push_back(narrowed<T>(value, what));
  return numbers;
}

/// Graphs as one list of edges, with their vertices numbered graph after graph.
struct joined_edges {
  template <class Executor, class Graph>
  void add(const Executor& exec, const Graph& graph) {
    if constexpr (std::is_same_v<typename Graph::space, device_space>) {
      add(exec, copy_with(host_executor{}, copier_for(exec, graph), graph.view()));
    } else {
      const auto view = trusted_view(host_executor{}, graph);
      const std::int32_t first = add_graph(view.num_rows, view.num_columns);
      const std::size_t before = ends.size();
      ends.resize(before + view.num_edges());
      for_each_edge(host_executor{}, view, [&](auto source, auto target, auto edge) {
        ends[before + edge] = {first + source, first + target};
      });
      if constexpr (has_payload<payload_of<Graph>>)
        arrays.weights.insert(arrays.weights.end(), view.payloads.begin(), view.payloads.end());
    }
  }

  /// Gives the number of the new graph's first vertex.
  std::int32_t add_graph(std::int64_t rows, std::int64_t columns);
  /// Cuts the only graph into blocks.
  void split(std::vector<std::int32_t> vertex_offsets);
  graph_batch<host_space> finish(batch_options options);

  batch_arrays arrays;
  std::vector<std::pair<std::int32_t, std::int32_t>> ends;
};

}  // namespace detail

/// An integer or real feature from a vector of numbers in either memory space, with `width` of them
/// for each item.
template <sized_vector Values>
feature make_feature(std::string name, const Values& values, std::size_t width = 1) {
  static_assert(std::is_arithmetic_v<element_of<Values>>,
                "a feature holds numbers; record_feature takes structs");
  using number = std::conditional_t<std::is_integral_v<element_of<Values>>, std::int64_t, double>;
  return {std::move(name), detail::numbers_on_host<number>(values, "a feature's value"), width};
}

/// A batch in the executor's memory space, of a range of square graphs.
template <executor Executor, std::ranges::input_range Graphs>
  requires batch_source<std::ranges::range_value_t<Graphs>>
graph_batch<typename Executor::space> make_batch(const Executor& exec, const Graphs& graphs,
                                                 batch_options options = {}) {
  detail::joined_edges joined;
  for (const auto& graph : graphs) joined.add(exec, graph);
  return copy_to(exec, joined.finish(std::move(options)));
}

/// The same of one block-diagonal graph. Graph `g` has the vertices from `vertex_offsets[g]` up to
/// `vertex_offsets[g + 1]`.
template <executor Executor, batch_source Graph, sized_vector Offsets>
graph_batch<typename Executor::space> make_batch(const Executor& exec, const Graph& blocks,
                                                 const Offsets& vertex_offsets,
                                                 batch_options options = {}) {
  detail::joined_edges joined;
  joined.add(exec, blocks);
  joined.split(detail::numbers_on_host<std::int32_t>(vertex_offsets, "a vertex offset"));
  return copy_to(exec, joined.finish(std::move(options)));
}

/// The same, on the graph's executor.
template <batch_source Graph, sized_vector Offsets>
auto make_batch(const Graph& blocks, const Offsets& vertex_offsets, batch_options options = {}) {
  return make_batch(detail::default_executor(blocks), blocks, vertex_offsets, std::move(options));
}

}  // namespace sparsewalk
