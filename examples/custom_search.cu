// An algorithm of the user's own, from the primitives: breadth-first search, for the CPU and the
// GPU.

#include <iostream>
#include <sparsewalk/sparsewalk.hpp>

namespace sw = sparsewalk;

/// Each vertex's number of edges from `start`, or -1 if no path leads to it.
template <class Executor, class Graph>
sw::array_on<Executor, int> depths_from(const Executor& exec, const Graph& graph, int start) {
  auto depths = sw::tabulate<int>(exec, graph.num_rows(), [=] SPARSEWALK_LAMBDA(int vertex) {
    return vertex == start ? 0 : -1;
  });
  int* depth = depths.data();
  // Of all the edges that reach a new vertex, one wins, and puts it in the next frontier.
  const auto visit = [=] SPARSEWALK_LAMBDA(int source, int target, int /*edge*/) {
    return sw::atomic_ref(depth[target]).compare_exchange(-1, depth[source] + 1);
  };
  sw::frontier(exec, graph, start).advance(visit, sw::until_empty);
  return depths;
}

/// From a grid's corner, a vertex's depth is the sum of its coordinates.
template <class Executor>
void check_grid(const Executor& exec, const char* backend, std::size_t width, std::size_t height) {
  const auto grid = sw::gallery::grid(exec, {width, height});
  const std::vector<int> depths = sw::to_vector(depths_from(exec, grid, 0));
  int wrong = 0;
  for (std::size_t vertex = 0; vertex < width * height; ++vertex)
    wrong += std::cmp_not_equal(depths[vertex], vertex % width + vertex / width);
  std::cout << backend << ": " << width << " x " << height << " is " << depths.back() << " deep, "
            << wrong << " wrong\n";
}

int main() {
  const auto gpu = sw::choose_gpu().gpu;
  for (const auto& [width, height] : {std::pair{1000, 1000}, std::pair{1'000'000, 1}}) {
    check_grid(sw::host_executor{}, "CPU", width, height);
    if (gpu) check_grid(*gpu, "GPU", width, height);
  }
}
