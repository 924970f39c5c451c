// Bellman-Ford: each min-plus product finds the shortest paths that are one edge longer.

#include <cmath>
#include <iostream>
#include <sparsewalk/sparsewalk.hpp>

namespace sw = sparsewalk;

int main() {
  sw::host_executor exec;  // sw::cuda_executor runs the same calls on the GPU
  const auto roads =
      sw::to_csr(sw::make_coo(exec, 4, 4, std::vector{0, 0, 1, 2}, std::vector{1, 2, 2, 3},
                              std::vector<float>{1, 5, 2, 4}));

  auto to_goal = sw::copy_to(exec, std::vector<float>{INFINITY, INFINITY, INFINITY, 0});
  for (int step = 1; step < roads.num_rows(); ++step) {
    to_goal = sw::spmv(exec, roads, to_goal, to_goal, sw::plus{}, sw::minimum{});
  }
  for (const float distance : sw::to_vector(to_goal)) std::cout << distance << ' ';  // 7 6 4 0
  std::cout << '\n';
}
