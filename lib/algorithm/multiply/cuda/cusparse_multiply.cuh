#pragma once

// Plus-times products by cuSPARSE, where it promises to get them right.

#include <optional>

#include "runtime/cuda/spmm.hpp"
#include "sparsewalk/detail/cuda/multiply.cuh"

namespace sparsewalk::detail {

template <class Graph, class Real>
cusparse_owner<cusparseSpMatDescr_t> describe_weighted(const Graph& graph, const Real* weights) {
  return describe_csr(graph.num_rows, graph.num_columns, graph.num_edges(), graph.offsets.data(),
                      graph.targets.data(), weights);
}

/// Gives nothing if cuSPARSE cannot count the terms in 32 bits, or has no room for them.
template <class Graph, class Real>
std::optional<raw_csr_of<Graph>> multiply_by_cusparse(const cuda_executor& exec, const Graph& a,
                                                      const Real* of_a, const Graph& b,
                                                      const Real* of_b) try {
  if (std::min(a.order, b.order) != row_order::sorted_unique) return std::nullopt;
  const std::int64_t terms = transform_reduce(exec, a.num_edges(), std::int64_t{0}, plus{},
                                              terms_of_edge<int, int>{a.targets, b.offsets.data()});
  if (terms == 0 || !std::in_range<int>(terms)) return std::nullopt;

  raw_csr_of<Graph> c{a.num_rows, b.num_columns, {exec, a.offsets.size()},
                      {exec, 0},  {exec, 0},     row_order::sorted_unique};
  with_cusparse(exec, [&](cusparseHandle_t handle) {
    const auto left = describe_weighted(a, of_a);
    const auto right = describe_weighted(b, of_b);
    const auto out = describe_weighted<Graph, Real>(c.pattern(), nullptr);
    cusparseSpGEMMDescr_t made = nullptr;
    check_cusparse(cusparse().create_product(&made), "plan a product");
    const cusparse_owner<cusparseSpGEMMDescr_t> plan(made);
    const Real one = 1;
    const Real zero = 0;
    const auto call = [&](auto function, auto... scratch) {
      const cusparseStatus_t status =
          function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE, &one,
                   left.get(), right.get(), &zero, out.get(), cusparse_type<Real>(),
                   CUSPARSE_SPGEMM_DEFAULT, plan.get(), scratch...);
      if (status == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES)
        throw out_of_memory("cuSPARSE has no room");
      check_cusparse(status, "multiply");
    };
    const auto with_scratch = [&](auto function) {
      std::size_t bytes = 0;
      call(function, &bytes, nullptr);
      array<std::byte, device_space> scratch(exec, bytes);
      call(function, &bytes, scratch.data());
      return scratch;
    };
    const auto planned = with_scratch(cusparse().spgemm_plan);
    const auto computed = with_scratch(cusparse().spgemm);
    std::int64_t shape[2];
    std::int64_t edges = 0;
    check_cusparse(cusparse().sparse_size(out.get(), shape, shape + 1, &edges), "size a product");
    c.targets = {exec, static_cast<std::size_t>(edges)};
    c.payloads = {exec, edges * sizeof(Real)};
    check_cusparse(
        cusparse().set_csr_arrays(out.get(), c.offsets.data(), c.targets.data(), c.payloads.data()),
        "describe a product");
    call(cusparse().spgemm_copy);
  });
  return c;
} catch (const out_of_memory&) {
  return std::nullopt;
}

/// Says whether it queued the product. `y` has no gaps.
template <class Graph, class Real>
bool multiply_by_cusparse(const cuda_executor& exec, const Graph& a, const Real* of_a,
                          matrix_view<const Real, device_space> x,
                          matrix_view<Real, device_space> y) {
  if (a.order != row_order::sorted_unique || a.num_edges() == 0) return false;
  // It may load several elements at once.
  if (reinterpret_cast<std::uintptr_t>(x.data()) % 16 != 0 || x.stride() != x.columns())
    return false;
  tabulate_into(exec, span<Real, device_space>(y.data(), y.rows() * y.columns()),
                same_value<Real>{0});
  add_dense_product(exec, describe_weighted(a, of_a).get(), x, y);
  return true;
}

}  // namespace sparsewalk::detail
