#pragma once

// Times cuSPARSE, with its outputs and scratch allocated ahead.

#include <sparsewalk/interop/cusparse.hpp>
#include <sparsewalk/sparsewalk.hpp>

#include "timing.hpp"

namespace sparsewalk::bench {

using peer_graph = csr_view<int, int, float, device_space>;

struct peer_reversal {
  double ms;
  std::size_t scratch_bytes;
};

inline peer_reversal time_cusparse_reversal(const cuda_executor& exec, const peer_graph& graph) {
  const cusparse_handle handle = make_cusparse_handle(exec);
  array<int, device_space> offsets(exec, graph.offsets.size());
  array<int, device_space> targets(exec, graph.num_edges());
  array<float, device_space> weights(exec, graph.num_edges());
  const auto call = [&](auto function, auto* scratch) {
    detail::check_cusparse(
        function(handle.get(), graph.num_rows, graph.num_columns,
                 static_cast<int>(graph.num_edges()), graph.payloads.data(), graph.offsets.data(),
                 graph.targets.data(), weights.data(), offsets.data(), targets.data(), CUDA_R_32F,
                 CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG_DEFAULT,
                 scratch),
        "transpose");
  };
  std::size_t bytes = 0;
  call(cusparseCsr2cscEx2_bufferSize, &bytes);
  array<std::byte, device_space> scratch(exec, bytes);
  return {warm_median_ms([&] {
            call(cusparseCsr2cscEx2, scratch.data());
            exec.wait();
          }),
          bytes};
}

inline double time_cusparse_product(const cuda_executor& exec, const peer_graph& graph,
                                    const array<float, device_space>& x) {
  const cusparse_handle handle = make_cusparse_handle(exec);
  array<float, device_space> y(exec, graph.num_rows);
  const cusparse_matrix matrix = make_cusparse_matrix(graph);
  const cusparse_vector in = make_cusparse_vector(x);
  const cusparse_vector out = make_cusparse_vector(y);
  const float one = 1;
  const float zero = 0;
  const auto call = [&](auto function, auto* scratch) {
    detail::check_cusparse(
        function(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix.get(), in.get(),
                 &zero, out.get(), CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, scratch),
        "multiply");
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, &bytes);
  array<std::byte, device_space> scratch(exec, bytes);
  return queued_ms(exec, [&] { call(cusparseSpMV, scratch.data()); });
}

}  // namespace sparsewalk::bench
