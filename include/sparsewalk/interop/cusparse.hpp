#pragma once

// cuSPARSE descriptors of our arrays, and views of the arrays behind a descriptor. Nothing is
// copied, and nothing waits. Link `CUDA::cusparse` and `CUDA::cudart_static` to use it. A
// descriptor must not outlive its arrays. What cuSPARSE refuses throws `device_error`.

#include "sparsewalk/core/vector.hpp"
#include "sparsewalk/detail/cuda/cusparse.hpp"
#include "sparsewalk/graph/coo.hpp"
#include "sparsewalk/graph/csr.hpp"

namespace sparsewalk {

/// Each is a `std::unique_ptr`: pass its `get()` to cuSPARSE.
using cusparse_handle = detail::cusparse_owner<cusparseHandle_t>;
using cusparse_matrix = detail::cusparse_owner<cusparseSpMatDescr_t>;
using cusparse_vector = detail::cusparse_owner<cusparseDnVecDescr_t>;

/// A new handle on the executor's device and stream.
inline cusparse_handle make_cusparse_handle(const cuda_executor& exec) {
  return detail::make_cusparse_handle(exec);
}

/// Describes a CSR or COO graph on the GPU. Most of cuSPARSE's routines assume that there are no
/// parallel edges, and some that rows are sorted; `merge_duplicates` gives both.
template <not_a_temporary_owner Given, sparse_graph Graph = std::remove_cvref_t<Given>>
  requires(std::is_same_v<typename Graph::space, device_space> &&
           Graph::format != graph_format::padded)
cusparse_matrix make_cusparse_matrix(Given&& graph) {
  const auto view = graph.view();
  detail::check_sizes(view);
  if constexpr (Graph::format == graph_format::csr) {
    return detail::describe_csr(view.num_rows, view.num_columns, view.num_edges(),
                                view.offsets.data(), view.targets.data(), view.payloads.data());
  } else {
    using index = Graph::index_type;
    using value = Graph::payload_type;
    cusparseSpMatDescr_t matrix = nullptr;
    detail::check_cusparse(
        cusparseCreateCoo(
            &matrix, view.num_rows, view.num_columns, view.num_edges(),
            const_cast<index*>(view.sources.data()), const_cast<index*>(view.targets.data()),
            const_cast<value*>(view.payloads.data()), detail::cusparse_index_type<index>(),
            CUSPARSE_INDEX_BASE_ZERO, detail::cusparse_type<value>()),
        "describe a COO matrix");
    return cusparse_matrix(matrix);
  }
}

/// Describes a vector on the GPU.
template <viewable Vector>
  requires not_a_temporary_owner<Vector>
cusparse_vector make_cusparse_vector(Vector&& values) {
  const span<const element_of<Vector>, device_space> view = view_of(values);
  return detail::describe_vector(view.data(), view.size());
}

/// The arrays behind a descriptor as a `View`, such as `csr_view<int, int, float, device_space>` or
/// a `coo_view`. Throws `invalid_input` if the descriptor has another format or other types, or
/// counts from 1.
template <sparse_graph View>
  requires(std::is_same_v<typename View::space, device_space> &&
           View::format != graph_format::padded)
View view_of_cusparse(cusparseConstSpMatDescr_t matrix) {
  using index = View::index_type;
  using value = View::payload_type;
  constexpr bool is_csr = View::format == graph_format::csr;
  using row_entry = std::conditional_t<is_csr, typename View::offset_type, index>;
  const auto require = [](bool holds, const char* fault) {
    if (!holds) throw invalid_input("the cuSPARSE matrix ", fault);
  };
  cusparseFormat_t format = CUSPARSE_FORMAT_CSR;
  detail::check_cusparse(cusparseSpMatGetFormat(matrix, &format), "read a descriptor");
  require(format == (is_csr ? CUSPARSE_FORMAT_CSR : CUSPARSE_FORMAT_COO),
          is_csr ? "is not CSR" : "is not COO");

  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t edges = 0;
  const void* by_row = nullptr;
  const void* targets = nullptr;
  const void* values = nullptr;
  cusparseIndexType_t row_type = detail::cusparse_index_type<row_entry>();
  cusparseIndexType_t target_type = row_type;
  cusparseIndexBase_t base{};
  cudaDataType value_type{};
  detail::check_cusparse(
      is_csr ? cusparseConstCsrGet(matrix, &rows, &columns, &edges, &by_row, &targets, &values,
                                   &row_type, &target_type, &base, &value_type)
             : cusparseConstCooGet(matrix, &rows, &columns, &edges, &by_row, &targets, &values,
                                   &target_type, &base, &value_type),
      "read a descriptor");
  require(base == CUSPARSE_INDEX_BASE_ZERO, "counts from 1, and not from 0");
  require(row_type == detail::cusparse_index_type<row_entry>(), "has another offset type");
  require(target_type == detail::cusparse_index_type<index>(), "has another index type");
  require(value_type == detail::cusparse_type<value>(), "has another value type");
  require(std::in_range<index>(rows) && std::in_range<index>(columns),
          "is larger than its index type holds");
  const auto count = static_cast<std::size_t>(edges);
  return {
      static_cast<index>(rows),
      static_cast<index>(columns),
      {static_cast<const row_entry*>(by_row), is_csr ? static_cast<std::size_t>(rows) + 1 : count},
      {static_cast<const index*>(targets), count},
      {static_cast<const value*>(values), count}};
}

}  // namespace sparsewalk
