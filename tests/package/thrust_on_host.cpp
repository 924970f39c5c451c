// Thrust's headers come with the library's target, in a project that does not enable CUDA.

#include <iostream>
#include <sparsewalk/interop/thrust.hpp>
#include <sparsewalk/sparsewalk.hpp>

int main() {
  const auto path = sparsewalk::gallery::grid(sparsewalk::host_executor{}, {3});
  std::cout << sparsewalk::spmv(path, thrust::host_vector<int>(3, 7))[1] << '\n';
}
