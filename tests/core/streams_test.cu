// The library beside the caller's own use of CUDA.

#include "support/catch.hpp"

namespace {

__global__ void fill_late(float* values, int count) {
  for (const long long start = clock64(); clock64() - start < 100'000'000;) continue;
  for (int at = 0; at < count; ++at) values[at] = 1;
}

struct negate {
  __device__ void operator()(float& value) const { value = -value; }
};

}  // namespace

TEST_CASE("an executor's own stream waits for the default one", "[core][gpu]") {
  const sw::cuda_executor gpu;
  const auto path = sw::gallery::grid(gpu, {3});
  auto x = sw::copy_to(gpu, std::vector<float>(3));
  // The first launch of a kernel loads it, and that waits for the whole GPU.
  CHECK(to_vector(sw::spmv(path, x)) == std::vector<float>{0, 0, 0});
  fill_late<<<1, 1>>>(x.data(), 3);
  CHECK(to_vector(sw::spmv(path, x)) == std::vector<float>{1, 2, 1});
}

TEST_CASE("an error that the caller left unread stays the caller's", "[core][gpu][faults]") {
  const sw::cuda_executor gpu;
  REQUIRE(cudaSetDevice(-1) == cudaErrorInvalidDevice);

  const auto grid = sw::symmetrize(sw::gallery::grid(sw::cuda_executor{}, {40, 40}));
  CHECK(sw::maximal_independent_set(grid, 1, {.order = sw::vertex_order::index}).size() == 800);
  const auto edge = sw::copy_to(gpu, sw::make_batch({{.num_vertices = 2, .edges = {{0, 1}}}}));
  const auto found = sw::differentiate_kernel(sw::all_pairs(edge), {.q = 0.5});
  CHECK(sw::test::relative_error(to_vector(found.values.elements())[0], 4 / 0.75) < 1e-6);
  const auto ones = sw::copy_to(gpu, std::vector<float>(grid.num_edges(), 1));
  const auto features = sw::with_payloads(grid, ones);
  const auto model = sw::fit_naive_bayes(features, sw::copy_to(gpu, std::vector<int>(1600, 7)));
  CHECK(to_vector(model.predict(features)) == std::vector<int>(1600, 7));

  CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
}

TEST_CASE("calls that only queue their work can be captured in a CUDA graph", "[core][gpu]") {
  const sw::cuda_executor gpu;
  const auto path = sw::gallery::grid(gpu, {3});
  const auto weights = sw::copy_to(gpu, std::vector<float>{1, 2, 3, 4});
  const auto weighted = sw::with_payloads(path, weights);
  auto x = sw::copy_to(gpu, std::vector<float>(3));
  sw::array<float, sw::device_space> y(gpu, 3);
  sw::array<float, sw::device_space> z(gpu, 3);
  const auto queue = [&] {
    sw::spmv_into(gpu, weighted, x, 0, y);  // By cuSPARSE.
    sw::spmv_into(gpu, weighted, y, INFINITY, z, sw::plus{}, sw::minimum{});
    sw::inclusive_scan(gpu, z, z);
    sw::for_each(gpu, z, negate{});
  };
  queue();  // cuSPARSE starts outside the capture.
  cudaGraph_t captured = nullptr;
  cudaGraphExec_t runnable = nullptr;
  REQUIRE(cudaStreamBeginCapture(gpu.stream(), cudaStreamCaptureModeGlobal) == cudaSuccess);
  queue();
  REQUIRE(cudaStreamEndCapture(gpu.stream(), &captured) == cudaSuccess);
  REQUIRE(cudaGraphInstantiate(&runnable, captured, 0) == cudaSuccess);

  for (const float value : {1.0F, 10.0F}) {
    const std::vector<float> values(3, value);
    sw::copy(gpu, sw::view_of(values), x.view());
    REQUIRE(cudaGraphLaunch(runnable, gpu.stream()) == cudaSuccess);
    CHECK(to_vector(y) == std::vector{value, 5 * value, 4 * value});
    CHECK(to_vector(z) == std::vector{-1 - 5 * value, -3 - 6 * value, -7 - 11 * value});
  }
  cudaGraphExecDestroy(runnable);
  cudaGraphDestroy(captured);
}
