// A semiring of the user's own, on Thrust vectors: the length of the shortest routes of two edges
// to a goal, and how many there are.

#include <thrust/device_vector.h>

#include <cmath>
#include <iostream>
#include <sparsewalk/interop/thrust.hpp>
#include <sparsewalk/sparsewalk.hpp>
#include <vector>

namespace sw = sparsewalk;

struct routes {
  float length;
  int count;
};

struct extend {
  __host__ __device__ routes operator()(float edge, routes rest) const {
    return {edge + rest.length, rest.count};
  }
};

struct keep_shortest {
  __host__ __device__ routes operator()(routes a, routes b) const {
    if (a.length == b.length) return {a.length, a.count + b.count};
    return a.length < b.length ? a : b;
  }
};

int main() {
  const sw::cuda_executor gpu;
  const thrust::device_vector<int> offsets = std::vector{0, 3, 4, 5, 6, 6};
  const thrust::device_vector<int> targets = std::vector{1, 2, 3, 4, 4, 4};
  const thrust::device_vector<float> lengths = std::vector<float>{1, 2, 1, 2, 1, 5};
  const auto graph = sw::validated(
      gpu, sw::csr_view<int, int, float, sw::device_space>{
               5, 5, sw::view_of(offsets), sw::view_of(targets), sw::view_of(lengths)});

  const routes none{INFINITY, 0};
  thrust::device_vector<routes> x = std::vector{none, none, none, none, routes{0, 1}};
  thrust::device_vector<routes> y(5, none);
  for (int step = 0; step < 2; ++step) {
    sw::spmv_into(gpu, graph, x, none, y, extend{}, keep_shortest{});
    x.swap(y);
  }
  const routes best = x[0];
  std::cout << best.count << " routes of length " << best.length << '\n';  // 2 routes of length 3
}
