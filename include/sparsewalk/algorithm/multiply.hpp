#pragma once

// The generalised product of a sparse matrix and another matrix, sparse or dense:
//
//   c[i][k] = the reduction over the edges i -> j of combine(a[i][j], b[j][k])
//
// The operators are as in spmv.hpp, and so are the types that need no nvcc on the GPU. A graph with
// no payloads has the weight 1. Plus-times on the GPU is cuSPARSE's where that takes the matrices,
// and then equals the CPU's to rounding. All calls wait, and throw `invalid_input` for shapes that
// do not fit.

#include "sparsewalk/algorithm/reverse.hpp"
#include "sparsewalk/algorithm/spmv.hpp"
#include "sparsewalk/detail/host/multiply.hpp"
#ifdef __CUDACC__
#include "sparsewalk/detail/cuda/multiply.cuh"
#endif

namespace sparsewalk {
namespace detail {

template <class Real, class Graph>
raw_csr_of<Graph> multiply_compiled(const executor_of<Graph>& exec, const Graph& a,
                                    const Real* of_a, const Graph& b, const Real* of_b,
                                    semiring operators);
template <class Real, class Graph>
void multiply_compiled_dense(const executor_of<Graph>& exec, const Graph& a, const Real* of_a,
                             matrix_view<const Real, typename Graph::space> x, Real initial,
                             matrix_view<Real, typename Graph::space> y, semiring operators);

template <class Payload, class Other>
using factor_of =
    std::conditional_t<has_payload<Payload>, Payload,
                       std::conditional_t<has_payload<Other> && is_number<Other>, Other, double>>;

template <class Left, class Right, class Combine, class Reduce>
struct product_types {
  using value = term_of<Combine, Left, Right>::type;
  using combine = decltype(own_operator<value>(std::declval<Combine>()));
  using reduce = decltype(own_operator<value>(std::declval<Reduce>()));
  static constexpr semiring known = semiring_of<combine, reduce>();
  static constexpr bool is_compiled = known != semiring::none && is_one_of<value, float, double> &&
                                      is_one_of<value, Left> && is_one_of<value, Right>;
};

inline void check_factors(std::size_t rows, std::size_t columns, std::size_t other_rows,
                          std::size_t other_columns) {
  if (columns != other_rows)
    throw invalid_input("cannot multiply a ", rows, " x ", columns, " matrix by a ", other_rows,
                        " x ", other_columns, " one");
}

}  // namespace detail

/// The product in the format of `a`, with sorted rows and no parallel edges. It has an edge
/// wherever there is a term, even if the terms cancel. If neither graph has payloads, they count as
/// `double`. Throws `invalid_input` if it has more edges than the offset type holds.
template <sparse_graph A, sparse_graph B, class Combine = times, class Reduce = plus>
auto multiply(const executor_of<A>& exec, const A& a, const B& b, Combine combine = {},
              Reduce reduce = {}) {
  static_assert(std::is_same_v<with_types_of<csr_view, A, int>, with_types_of<csr_view, B, int>>,
                "both graphs need the same index types and memory space: convert one");
  using of_a = detail::factor_of<payload_of<A>, payload_of<B>>;
  using of_b = detail::factor_of<payload_of<B>, payload_of<A>>;
  using types = detail::product_types<of_a, of_b, Combine, Reduce>;
  using value = types::value;
  const detail::as_csr rows_a(exec, a);
  const detail::as_csr rows_b(exec, b);
  const detail::with_weights<of_a, with_types_of<csr_view, A>> left(exec, rows_a.view);
  const detail::with_weights<of_b, with_types_of<csr_view, B>> right(exec, rows_b.view);
  detail::check_factors(left.view.num_rows, left.view.num_columns, right.view.num_rows,
                        right.view.num_columns);
  if constexpr (types::is_compiled) {
    return detail::rebuilt(exec, left.view, detail::with_payload_type<value>(a.view()),
                           [&](const auto& pattern, detail::raw_payloads /*of_a*/) {
                             return detail::multiply_compiled(
                                 exec, pattern, left.view.payloads.data(), rows_b.pattern(),
                                 right.view.payloads.data(), types::known);
                           });
  } else {
    return detail::in_format_of(a.view(),
                                detail::multiply_sparse<value>(exec, left.view, right.view,
                                                               detail::operator_on(exec, combine),
                                                               detail::operator_on(exec, reduce)));
  }
}

/// The same, on the executor of `a`.
template <sparse_graph A, sparse_graph B, class Combine = times, class Reduce = plus>
auto multiply(const A& a, const B& b, Combine combine = {}, Reduce reduce = {}) {
  return multiply(detail::default_executor(a), a, b, combine, reduce);
}

/// A `matrix` or a `matrix_view`.
template <class Dense>
concept dense_matrix = requires(const Dense& values) { values.columns(); };

/// The product with a dense matrix, as a `matrix`. Each of its elements starts from `initial`.
template <sparse_graph A, dense_matrix Dense, class Initial = int, class Combine = times,
          class Reduce = plus>
auto multiply(const executor_of<A>& exec, const A& a, const Dense& b, const Initial& initial = 0,
              Combine combine = {}, Reduce reduce = {}) {
  const auto given = [&] {
    if constexpr (requires { b.view(); }) {
      return b.view();
    } else {
      return b;
    }
  }();
  using input = std::remove_cvref_t<decltype(*given.data())>;
  using weight = detail::factor_of<payload_of<A>, input>;
  using types = detail::product_types<weight, input, Combine, Reduce>;
  using value = types::value;
  const matrix_view<const input, typename A::space> x = given;
  const detail::as_csr rows(exec, a);
  const detail::with_weights<weight, with_types_of<csr_view, A>> left(exec, rows.view);
  detail::check_factors(left.view.num_rows, left.view.num_columns, x.rows(), x.columns());
  const auto start = detail::initial_value<value>(initial);
  matrix<value, typename A::space> y(exec, left.view.num_rows, x.columns());
  if constexpr (types::is_compiled) {
    detail::multiply_compiled_dense(exec, rows.pattern(), left.view.payloads.data(), x, start,
                                    y.view(), types::known);
  } else {
    detail::multiply_dense(exec, left.view, x, start, y.view(), detail::operator_on(exec, combine),
                           detail::operator_on(exec, reduce));
  }
  exec.wait();
  return y;
}

/// The same, on the executor of `a`.
template <sparse_graph A, dense_matrix Dense, class Initial = int, class Combine = times,
          class Reduce = plus>
auto multiply(const A& a, const Dense& b, const Initial& initial = 0, Combine combine = {},
              Reduce reduce = {}) {
  return multiply(detail::default_executor(a), a, b, initial, combine, reduce);
}

/// The coarse matrix P' A P of multigrid, in the format of `a`.
template <sparse_graph A, sparse_graph P>
auto galerkin_product(const executor_of<A>& exec, const A& a, const P& p) {
  const detail::as_csr rows(exec, a);
  detail::check_square(rows.view.num_rows, rows.view.num_columns);
  const auto right = multiply(exec, rows.view, p);
  return detail::in_format_of(a.view(), multiply(exec, reverse_to_csr(exec, p), right));
}

/// The same, on the executor of `a`.
template <sparse_graph A, sparse_graph P>
auto galerkin_product(const A& a, const P& p) {
  return galerkin_product(detail::default_executor(a), a, p);
}

}  // namespace sparsewalk
