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
// maximum`. `std::plus`, `std::multiplies`, `std::ranges::min` and `std::ranges::max` count as
// those.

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

/// What `combine` gives. Only an output with no type of its own needs it, and nvcc cannot say it
/// for a device lambda, so it is worked out late.
template <class Combine, class Weight, class Input>
struct term_of {
  using type = std::decay_t<std::invoke_result_t<Combine, Weight, Input>>;
};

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

/// What the library has compiled, for `float` and for `double`.
enum class semiring { none, plus_times, min_plus, max_times, max_min };

template <class Combine, class Reduce>
constexpr semiring semiring_of() {
  if (is_one_of<Reduce, plus> && is_one_of<Combine, times>) return semiring::plus_times;
  if (is_one_of<Reduce, minimum> && is_one_of<Combine, plus>) return semiring::min_plus;
  if (is_one_of<Reduce, maximum> && is_one_of<Combine, times>) return semiring::max_times;
  return is_one_of<Reduce, maximum> && is_one_of<Combine, minimum> ? semiring::max_min
                                                                   : semiring::none;
}

/// Calls `use(combine, reduce)`.
template <class Use>
auto with_operators(semiring operators, Use use) {
  if (operators == semiring::min_plus) return use(plus{}, minimum{});
  if (operators == semiring::max_times) return use(times{}, maximum{});
  if (operators == semiring::max_min) return use(minimum{}, maximum{});
  return use(times{}, plus{});
}

template <class Real, class Graph>
void run_compiled_spmv(const executor_of<Graph>& exec,
                       const spmv_job<index_of<Graph>, offset_of<Graph>, Real, Real, Real>& job,
                       semiring operators);

template <class Graph, class Index, class Offset, class Weight, class X, class Y, class Combine,
          class Reduce>
void dispatch_spmv(const executor_of<Graph>& exec, const spmv_job<Index, Offset, Weight, X, Y>& job,
                   Combine combine, Reduce reduce) {
  constexpr semiring known = semiring_of<Combine, Reduce>();
  if constexpr (known != semiring::none && is_one_of<Y, float, double> && is_one_of<Y, Weight> &&
                is_one_of<Y, X>) {
    run_compiled_spmv<Y, Graph>(exec, job, known);
  } else {
    run_spmv(exec, job, operator_on(exec, combine), operator_on(exec, reduce));
  }
}

}  // namespace detail

/// Writes the product into `y`. `initial` is one value or a vector, which may be `y` itself; `x`
/// must not overlap `y`, or else `invalid_input` is thrown. It queues its work, and waits only to
/// validate or convert the graph.
template <sparse_graph Graph, any_vector Vector, class Initial, any_vector Output,
          class Combine = times, class Reduce = plus>
void spmv_into(const executor_of<Graph>& exec, const Graph& graph, const Vector& x,
               const Initial& initial, Output&& y, Combine combine = {}, Reduce reduce = {}) {
  using input = element_of<const Vector>;
  using weight = detail::weight_of<Graph, input>;
  using value = typename std::conditional_t<std::is_void_v<stored_as<Output, void>>,
                                            detail::term_of<Combine, weight, input>,
                                            std::type_identity<stored_as<Output, void>>>::type;
  const detail::as_csr rows(exec, graph);
  const auto pattern = rows.pattern();
  using pattern_type = std::remove_const_t<decltype(pattern)>;
  const std::size_t height = pattern.num_rows;
  const detail::staged_input from(exec, x, pattern.num_columns);
  detail::check_length("x", from.view.size(), pattern.num_columns);
  detail::spmv_job<index_of<pattern_type>, offset_of<pattern_type>, weight, input, value> job{
      height,          from.view.size(),       pattern.num_edges(),
      pattern.order,   pattern.offsets.data(), pattern.targets.data(),
      from.view.data()};
  if constexpr (detail::has_payload<payload_of<Graph>>) job.weights = rows.view.payloads.data();

  std::optional<detail::staged_input<value, typename Graph::space>> initials;
  if constexpr (std::is_convertible_v<Initial, value> && !std::is_pointer_v<Initial>) {
    job.initial_value = detail::initial_value<value>(initial);
  } else {
    static_assert(std::is_same_v<element_of<const Initial>, value>, "initial has the type of y");
    detail::check_length("initial", initials.emplace(exec, initial, height).view.size(), height);
    job.initials = initials->view.data();
  }
  detail::write_output<value>(exec, "y", y, height, [&](auto to) {
    if (detail::overlap(from.view, to) || detail::overlap(rows.view.payloads, to) ||
        detail::overlap(rows.view.offsets, to) || detail::overlap(rows.view.targets, to))
      throw invalid_input("y overlaps x or the graph");
    if (initials && job.initials != to.data() && detail::overlap(initials->view, to))
      throw invalid_input("y overlaps a part of initial");
    job.y = to.data();
    detail::dispatch_spmv<pattern_type>(exec, job, detail::own_operator<value>(combine),
                                        detail::own_operator<value>(reduce));
  });
}

/// The product as a new array, with the elements that `combine` gives. `x` has an element for each
/// column, and `initial` is one value or has one for each row. Waits.
template <sparse_graph Graph, any_vector Vector, class Initial = int, class Combine = times,
          class Reduce = plus>
auto spmv(const executor_of<Graph>& exec, const Graph& graph, const Vector& x,
          const Initial& initial = 0, Combine combine = {}, Reduce reduce = {}) {
  using input = element_of<const Vector>;
  using weight = detail::weight_of<Graph, input>;
  detail::check_sizes(graph.view());
  array<typename detail::term_of<Combine, weight, input>::type, typename Graph::space> y(
      exec, graph.view().num_rows);
  spmv_into(exec, graph, x, initial, y, combine, reduce);
  exec.wait();
  return y;
}

/// The same, on the graph's executor.
template <sparse_graph Graph, any_vector Vector, class Initial = int, class Combine = times,
          class Reduce = plus>
auto spmv(const Graph& graph, const Vector& x, const Initial& initial = 0, Combine combine = {},
          Reduce reduce = {}) {
  return spmv(detail::default_executor(graph), graph, x, initial, combine, reduce);
}

}  // namespace sparsewalk
