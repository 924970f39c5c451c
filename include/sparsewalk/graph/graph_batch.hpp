#pragma once

// Collections of graphs for the kernel. What makes a new batch waits, and takes time and memory
// about linear in the graphs. It throws `invalid_input` for features or weights that do not fit
// them.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "sparsewalk/core/executor.hpp"
#include "sparsewalk/graph/csr.hpp"
#include "sparsewalk/graph/feature.hpp"

namespace sparsewalk {

/// One graph, written out by hand. Vertices are numbered from 0.
struct labelled_graph {
  std::int32_t num_vertices = 0;
  /// Each edge once. Self loops and parallel edges are allowed.
  std::vector<std::pair<std::int32_t, std::int32_t>> edges{};
  /// One for each edge, or none for weights of 1.
  std::vector<double> weights{};
  std::vector<feature> vertex_features{};
  std::vector<feature> edge_features{};
  /// How much the walks from each vertex count, or none for weights of 1.
  std::vector<double> start_weights{};
  /// Whether an edge leads only from its first vertex to its second.
  bool directed = false;
};

/// Many graphs as flat arrays: one CSR graph whose vertices are numbered graph after graph. An
/// undirected edge is stored in both directions, and a self loop once.
struct batch_arrays {
  /// Graph `g` has the vertices from `vertex_offsets[g]` up to `vertex_offsets[g + 1]`.
  std::vector<std::int32_t> vertex_offsets{0};
  std::vector<std::int64_t> edge_offsets{0};
  std::vector<std::int32_t> targets{};
  /// One for each stored edge, or none for weights of 1.
  std::vector<double> weights{};
  std::vector<feature> vertex_features{};
  std::vector<feature> edge_features{};
  /// Values that describe whole graphs, such as class labels. Kernels do not read them.
  std::vector<feature> graph_features{};
  /// How much the walks from each vertex count, or none for weights of 1.
  std::vector<double> start_weights{};
  /// Whether an edge may lack its reverse, or differ from it.
  bool directed = false;

  [[nodiscard]] std::size_t num_graphs() const { return vertex_offsets.size() - 1; }

  [[nodiscard]] csr_view<std::int32_t, std::int64_t> adjacency() const& {
    return {vertex_offsets.back(), vertex_offsets.back(), edge_offsets, targets};
  }
  void adjacency() const&& = delete;  // It would dangle: name the arrays first.

  bool operator==(const batch_arrays&) const = default;
};

/// The positions of two graphs in their batches.
struct graph_pair {
  std::size_t first = 0;
  std::size_t second = 0;

  bool operator==(const graph_pair&) const = default;
};

namespace detail {
class batch_storage;
}

/// An immutable sequence of graphs, with weights and named features, that is ready for
/// graph kernels in one memory space.
///
/// It is a handle: copies and selections share the graphs, and threads may use them at once.
/// Make one with `make_batch` or a file reader, and move it to a GPU with `copy_to`.
template <memory_space Space = host_space>
class graph_batch {
 public:
  using space = Space;

  [[nodiscard]] std::size_t size() const { return members_->size(); }
  [[nodiscard]] bool empty() const { return members_->empty(); }

  /// Vertices and stored edges, in all or in one graph. An undirected edge that is no loop counts
  /// twice.
  [[nodiscard]] std::size_t num_vertices() const;
  [[nodiscard]] std::size_t num_edges() const;
  [[nodiscard]] std::size_t num_vertices(std::size_t graph) const;
  [[nodiscard]] std::size_t num_edges(std::size_t graph) const;

  /// Whether any graph was given as directed. The others then hold both directions of each edge.
  [[nodiscard]] bool is_directed() const;

  /// The graphs at `indices`, which may repeat. No graph is copied. Throws `invalid_input` for an
  /// index out of range.
  [[nodiscard]] graph_batch select(const std::vector<std::size_t>& indices) const;

  /// Every `step`-th graph from `first` up to `last`. No graph is copied.
  [[nodiscard]] graph_batch slice(std::size_t first, std::size_t last, std::size_t step = 1) const;

  /// A host copy of the graphs.
  [[nodiscard]] batch_arrays arrays() const;

  /// A hash of the graphs' structure, weights and features: equal for equal content, in either
  /// memory space and in every run.
  [[nodiscard]] std::uint64_t fingerprint() const;

  /// The executor that calls use when they are given none.
  [[nodiscard]] executor_for<Space> executor() const;

 private:
  friend class detail::batch_storage;

  graph_batch(std::shared_ptr<const detail::batch_storage> storage,
              std::vector<std::int32_t> members);

  std::shared_ptr<const detail::batch_storage> storage_;
  std::shared_ptr<const std::vector<std::int32_t>> members_;
};

extern template class graph_batch<host_space>;
extern template class graph_batch<device_space>;

/// Validates graphs and prepares them for kernels. All must have the same features.
///
/// Throws `invalid_input`, naming the graph and the edge, for a vertex out of range, a weight that
/// is negative or not finite, and an undirected edge whose reverse is missing or has another
/// weight.
graph_batch<host_space> make_batch(const std::vector<labelled_graph>& graphs);

/// The same from flat arrays, which it takes over.
graph_batch<host_space> make_batch(batch_arrays arrays);

/// The same graphs in the executor's memory space. Waits. Of a selection, only the selected graphs
/// go to a GPU.
template <class Executor, class Space>
graph_batch<typename Executor::space> copy_to(const Executor& exec, const graph_batch<Space>& from);

/// A new batch of the same graphs, with a starting weight for each vertex, graph after graph.
template <class Space>
graph_batch<Space> with_start_weights(const graph_batch<Space>& graphs,
                                      std::vector<double> weights);

/// A new batch whose vertices also have the lists `near1` up to `radius`: the values of an integer
/// feature at the vertices exactly that many edges away, ascending. An empty list would match
/// nothing, so it is [0]. Time and memory grow with the lists.
graph_batch<host_space> with_neighbourhoods(const graph_batch<host_space>& graphs,
                                            const std::string& name, int radius = 4);

/// A new batch with the graphs of `first` and then those of `second`, whose features must agree.
template <class Space>
graph_batch<Space> concatenate(const graph_batch<Space>& first, const graph_batch<Space>& second);

}  // namespace sparsewalk
