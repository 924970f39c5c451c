// Coarsens a grid level by level, as algebraic multigrid does, and colours each level for a
// smoother.

#include <iostream>
#include <sparsewalk/sparsewalk.hpp>

namespace sw = sparsewalk;

int main() {
  sw::host_executor exec;  // sw::cuda_executor runs the same calls on the GPU
  auto level = sw::gallery::grid(exec, {100, 100});
  while (level.num_rows() > 1) {
    const auto aggregates = sw::aggregate(exec, level, 2);
    if (!sw::verify_independent_set(exec, level, 2, aggregates.roots)) return 1;
    std::cout << level.num_rows() << " vertices in " << sw::greedy_coloring(exec, level).num_colors
              << " colours\n";
    level = sw::coarsen(exec, level, aggregates);
  }
}
