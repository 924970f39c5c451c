#include <iostream>
#include <sparsewalk/sparsewalk.hpp>

namespace sw = sparsewalk;

int main() {
  const auto graphs = sw::make_batch({
      {.num_vertices = 2,
       .edges = {{0, 1}},
       .vertex_features = {sw::integer_feature("element", {6, 8})}},
      {.num_vertices = 3,
       .edges = {{0, 1}, {1, 2}},
       .vertex_features = {sw::integer_feature("element", {6, 6, 8})}},
  });
  const auto gram =
      sw::gram_matrix(graphs, {.vertex = sw::kronecker_delta("element", 0.5), .q = 0.05});
  std::cout << gram.values(0, 1) << '\n';  // 15.9846
}
