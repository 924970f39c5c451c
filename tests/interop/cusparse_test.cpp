#include "sparsewalk/interop/cusparse.hpp"

#include "support/catch.hpp"
#include "support/edge_lists.hpp"

using namespace sw::test;

TEST_CASE("cuSPARSE multiplies our arrays in place, on the caller's stream", "[interop][gpu]") {
  sw::detail::start_gpu(0);
  const auto stream = sw::detail::make_stream(0);
  const sw::cuda_executor gpu({.stream = stream.get()});
  const sw::cusparse_handle handle = sw::make_cusparse_handle(gpu);
  cudaStream_t used = nullptr;
  cusparseGetStream(handle.get(), &used);
  CHECK(used == stream.get());

  const edge_list list{2, 3, {{0, 0, 2}, {0, 2, 3}, {1, 1, 4}}};
  const auto x = sw::copy_to(gpu, std::vector<float>{1, 10, 100});
  const auto check = [&]<class Graph>(const Graph& graph) {
    auto y = sw::copy_to(gpu, std::vector<float>(2));
    const sw::cusparse_matrix matrix = sw::make_cusparse_matrix(graph);
    const float one = 1;
    sw::array<char, sw::device_space> scratch(gpu, 1 << 20);
    REQUIRE(cusparseSpMV(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix.get(),
                         sw::make_cusparse_vector(x).get(), &one, sw::make_cusparse_vector(y).get(),
                         CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT,
                         scratch.data()) == CUSPARSE_STATUS_SUCCESS);
    CHECK(sw::to_vector(y) == std::vector<float>{302, 40});
    const auto view = sw::view_of_cusparse<typename Graph::view_type>(matrix.get());
    CHECK(view.targets.data() == graph.targets().data());
    CHECK(edges_of(sw::reverse(gpu, view)) == by_source(flipped(list)));
  };
  check(csr_of(gpu, list));
  check(coo_of<std::int64_t>(gpu, list));
}

TEST_CASE("a descriptor of another kind is refused", "[interop][gpu]") {
  using sw::device_space;
  const auto graph = csr_of(sw::cuda_executor{}, path_edges(3));
  const sw::cusparse_matrix matrix = sw::make_cusparse_matrix(graph);
  CHECK_REFUSED(invalid_input, "is not COO",
                sw::view_of_cusparse<sw::coo_view<int, int, float, device_space>>(matrix.get()));
  CHECK_REFUSED(invalid_input, "value type",
                sw::view_of_cusparse<sw::csr_view<int, int, double, device_space>>(matrix.get()));
  CHECK_REFUSED(
      invalid_input, "offset type",
      sw::view_of_cusparse<sw::csr_view<int, std::int64_t, float, device_space>>(matrix.get()));

  cusparseConstSpMatDescr_t from_one = nullptr;
  cusparseCreateConstCsr(&from_one, 3, 3, 4, graph.offsets().data(), graph.targets().data(),
                         graph.payloads().data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                         CUSPARSE_INDEX_BASE_ONE, CUDA_R_32F);
  CHECK_REFUSED(invalid_input, "counts from 1",
                sw::view_of_cusparse<sw::csr_view<int, int, float, device_space>>(from_one));
  cusparseDestroySpMat(from_one);
}
