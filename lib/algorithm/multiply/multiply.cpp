// Compiles the products of matrices for the common semirings, which a program then gets on the GPU
// without nvcc. The methods are in detail/host/multiply.hpp and detail/cuda/multiply.cuh.

#include "sparsewalk/algorithm/multiply.hpp"

#include "runtime/instantiate.hpp"
#ifdef __CUDACC__
#include "algorithm/multiply/cuda/cusparse_multiply.cuh"
#endif

namespace sparsewalk::detail {

/// One operator of a semiring, chosen at run time. It costs a branch, and saves compiling each.
struct chosen_operator {
  semiring operators;
  bool reduces;

  template <class Real>
  SPARSEWALK_HOST_DEVICE Real operator()(Real a, Real b) const {
    if (operators == semiring::plus_times) return reduces ? a + b : a * b;
    if (operators == semiring::min_plus) return reduces ? minimum{}(a, b) : a + b;
    if (reduces) return maximum{}(a, b);
    return operators == semiring::max_times ? a * b : minimum{}(a, b);
  }
};

/// Calls `use(combine, reduce)`. On the GPU the branch costs nothing beside the memory.
template <class Graph, class Use>
auto with_chosen(semiring operators, Use use) {
  if constexpr (!runs_on_gpu<executor_of<Graph>>) {
    if (operators == semiring::plus_times) return use(times{}, plus{});
  }
  return use(chosen_operator{operators, false}, chosen_operator{operators, true});
}

template <class Real, class Graph>
auto weighted(const Graph& graph, const Real* weights) {
  return with_payloads(graph, span<const Real, typename Graph::space>(weights, graph.num_edges()));
}

template <class Real, class Graph>
raw_csr_of<Graph> multiply_compiled(const executor_of<Graph>& exec, const Graph& a,
                                    const Real* of_a, const Graph& b, const Real* of_b,
                                    semiring operators) {
#ifdef __CUDACC__
  if constexpr (sizeof(offset_of<Graph>) == 4) {
    if (operators == semiring::plus_times) {
      if (auto product = multiply_by_cusparse(exec, a, of_a, b, of_b)) return std::move(*product);
    }
  }
#endif
  auto product = with_chosen<Graph>(operators, [&](auto combine, auto reduce) {
    return multiply_sparse<Real>(exec, weighted(a, of_a), weighted(b, of_b), combine, reduce);
  });
  // NOLINTBEGIN(bugprone-use-after-move): each takes another array
  return {a.num_rows,
          b.num_columns,
          std::move(product).offsets(),
          std::move(product).targets(),
          retype<std::byte>(std::move(product).payloads()),
          row_order::sorted_unique};
  // NOLINTEND(bugprone-use-after-move)
}

template <class Real, class Graph>
void multiply_compiled_dense(const executor_of<Graph>& exec, const Graph& a, const Real* of_a,
                             matrix_view<const Real, typename Graph::space> x, Real initial,
                             matrix_view<Real, typename Graph::space> y, semiring operators) {
#ifdef __CUDACC__
  if constexpr (std::is_same_v<index_of<Graph>, offset_of<Graph>>) {
    if (operators == semiring::plus_times && initial == 0 &&
        multiply_by_cusparse(exec, a, of_a, x, y))
      return;
  }
#endif
  with_chosen<Graph>(operators, [&](auto combine, auto reduce) {
    multiply_dense(exec, weighted(a, of_a), x, initial, y, combine, reduce);
  });
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(multiply_compiled, csr_pattern, float)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(multiply_compiled, csr_pattern, double)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(multiply_compiled_dense, csr_pattern, float)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(multiply_compiled_dense, csr_pattern, double)

}  // namespace sparsewalk::detail
