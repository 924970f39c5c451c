#pragma once

#include "sparsewalk/core/matrix.hpp"
#include "sparsewalk/detail/arithmetic.hpp"
#include "sparsewalk/detail/cuda/cusparse.hpp"

namespace sparsewalk::detail {

/// Queues `out += left * right`, by cuSPARSE.
template <class Real>
void add_dense_product(const cuda_executor& exec, cusparseSpMatDescr_t left,
                       matrix_view<const Real, device_space> right,
                       matrix_view<Real, device_space> out) {
  // cuSPARSE may lay the columns along a grid's second dimension, and skip those that do not fit.
  constexpr std::size_t most_columns = 1 << 15;
  const Real one = 1;
  with_cusparse(exec, [&](cusparseHandle_t handle) {
    for (std::size_t first = 0; first < out.columns(); first += most_columns) {
      const auto describe = [&](matrix_view<const Real, device_space> whole) {
        cusparseDnMatDescr_t part = nullptr;
        check_cusparse(
            cusparse().create_dense(&part, whole.rows(), min(most_columns, whole.columns() - first),
                                    whole.stride(), const_cast<Real*>(whole.data()) + first,
                                    cusparse_type<Real>(), CUSPARSE_ORDER_ROW),
            "describe a dense matrix");
        return cusparse_owner<cusparseDnMatDescr_t>(part);
      };
      const auto from = describe(right);
      const auto to = describe(out);
      const auto call = [&](auto function, auto* scratch) {
        check_cusparse(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE,
                                CUSPARSE_OPERATION_NON_TRANSPOSE, &one, left, from.get(), &one,
                                to.get(), cusparse_type<Real>(), CUSPARSE_SPMM_CSR_ALG2, scratch),
                       "multiply");
      };
      std::size_t bytes = 0;
      call(cusparse().spmm_scratch, &bytes);
      call(cusparse().spmm, array<std::byte, device_space>(exec, bytes).data());
    }
  });
}

}  // namespace sparsewalk::detail
