#pragma once

// The generalised product of a sparse matrix and a vector:
//
//   y[i] = reduce(initial[i], the reduction over the edges i -> j of combine(a[i][j], x[j]))
//
// `reduce` must be associative and commutative. A graph with no payloads has the weight 1, or
// `no_payload` if `x` does not hold numbers. The work is linear, and is balanced by edges, whatever
// the degrees. A graph that is not CSR is put in that form at each call.
//
// On the CPU any types and operators work. On the GPU they do under nvcc; other compilers get
// `float` and `double` with `times, plus`, `plus, minimum`, `times, maximum` and `minimum,
// maximum`.

#include "sparsewalk/core/operators.hpp"
#include "sparsewalk/detail/host/spmv.hpp"
#include "sparsewalk/graph/convert.hpp"
#ifdef __CUDACC__
#include "sparsewalk/detail/cuda/spmv.cuh"
#endif

namespace sparsewalk {
namespace detail {

template <class Graph, class Input, class Payload = Graph::payload_type>
using weight_of = std::conditional_t<!has_payload<Payload> && is_number<Input>, Input, Payload>;

template <class Value, class Initial>
Value initial_value(const Initial& initial) {
  if constexpr (std::is_arithmetic_v<Initial> && std::is_arithmetic_v<Value>) {
    static_assert(std::is_integral_v<Initial> || !std::is_integral_v<Value>,
                  "the product holds integers, so its initial value must be one too");
    return narrowed<Value>(initial, "the initial value");
  } else {
    return static_cast<Value>(initial);
  }
}

template <class Index, class Offset, class Real>
struct compiled_spmv {
  using job_type = spmv_job<Index, Offset, Real, Real, Real>;

  static void run(const cuda_executor& exec, const job_type& job, times combine, plus reduce);
  static void run(const cuda_executor& exec, const job_type& job, plus combine, minimum reduce);
  static void run(const cuda_executor& exec, const job_type& job, times combine, maximum reduce);
  static void run(const cuda_executor& exec, const job_type& job, minimum combine, maximum reduce);
};

template <class Index, class Offset, class Weight, class X, class Y, class Combine, class Reduce>
void run_device_spmv(const cuda_executor& exec, const spmv_job<Index, Offset, Weight, X, Y>& job,
                     Combine combine, Reduce reduce) {
  constexpr bool is_compiled = (std::is_same_v<Y, float> || std::is_same_v<Y, double>) && requires {
    compiled_spmv<Index, Offset, Y>::run(exec, job, combine, reduce);
  };
  if constexpr (is_compiled) {
    compiled_spmv<Index, Offset, Y>::run(exec, job, combine, reduce);
  } else {
#ifdef __CUDACC__
    run_spmv(exec, job, combine, reduce);
#else
    static_assert(
        is_compiled,
        "the library has no GPU code for these types and operators: compile this file with nvcc");
#endif
  }
}

}  // namespace detail

/// Writes the product into `y`. `initial` is one value or a vector, which may be `y` itself; `x`
/// must not overlap `y`, or else `invalid_input` is thrown. It queues its work, and waits only to
/// validate or convert the graph.
template <sparse_graph Graph, viewable Vector, class Initial, viewable Output,
          class Combine = times, class Reduce = plus>
void spmv_into(const executor_of<Graph>& exec, const Graph& graph, const Vector& x,
               const Initial& initial, Output&& y, Combine combine = {}, Reduce reduce = {}) {
  using space = Graph::space;
  using input = detail::element_of<Vector>;
  using value = detail::element_of<Output>;
  using payload = Graph::payload_type;
  using weight = detail::weight_of<Graph, input>;
  const span<const input, space> from = view_of(x);
  const span<value, space> to = view_of(y);
  const detail::as_csr rows(exec, graph);
  const auto pattern = rows.pattern();
  using compiled = decltype(pattern);
  detail::check_length("x", from.size(), pattern.num_columns);
  detail::check_length("y", to.size(), pattern.num_rows);
  if (detail::overlap(from, to) || detail::overlap(rows.view.payloads, to) ||
      detail::overlap(rows.view.offsets, to) || detail::overlap(rows.view.targets, to))
    throw invalid_input("y overlaps x or the graph");

  detail::spmv_job<typename compiled::index_type, typename compiled::offset_type, weight, input,
                   value>
      job{to.size(),
          from.size(),
          pattern.num_edges(),
          pattern.order,
          pattern.offsets.data(),
          pattern.targets.data(),
          nullptr,
          from.data(),
          nullptr,
          {},
          to.data()};
  if constexpr (detail::has_payload<payload>) job.weights = rows.view.payloads.data();
  if constexpr (std::is_convertible_v<Initial, value>) {
    job.initial_value = detail::initial_value<value>(initial);
  } else {
    const span<const value, space> initials = view_of(initial);
    detail::check_length("initial", initials.size(), to.size());
    if (initials.data() != to.data() && detail::overlap(initials, to))
      throw invalid_input("y overlaps a part of initial");
    job.initials = initials.data();
  }
  if constexpr (std::is_same_v<space, host_space>) {
    detail::run_spmv(exec, job, combine, reduce);
  } else {
    detail::run_device_spmv(exec, job, combine, reduce);
  }
}

/// The product as a new array, with the elements that `combine` gives. `x` has an element for each
/// column, and `initial` is one value or has one for each row. Waits.
template <sparse_graph Graph, viewable Vector, class Initial = int, class Combine = times,
          class Reduce = plus>
auto spmv(const executor_of<Graph>& exec, const Graph& graph, const Vector& x,
          const Initial& initial = 0, Combine combine = {}, Reduce reduce = {}) {
  using input = detail::element_of<Vector>;
  using weight = detail::weight_of<Graph, input>;
  detail::check_sizes(graph.view());
  array<std::decay_t<std::invoke_result_t<Combine, weight, input>>, typename Graph::space> y(
      exec, graph.view().num_rows);
  spmv_into(exec, graph, x, initial, y, combine, reduce);
  exec.wait();
  return y;
}

/// The same, on the graph's executor.
template <sparse_graph Graph, viewable Vector, class Initial = int, class Combine = times,
          class Reduce = plus>
auto spmv(const Graph& graph, const Vector& x, const Initial& initial = 0, Combine combine = {},
          Reduce reduce = {}) {
  return spmv(detail::default_executor(graph), graph, x, initial, combine, reduce);
}

}  // namespace sparsewalk
