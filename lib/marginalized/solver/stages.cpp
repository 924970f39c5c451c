#include "marginalized/solver/stages.hpp"

#include <limits>

#include "sparsewalk/detail/arithmetic.hpp"

namespace sparsewalk::detail {

record_layout::record_layout(const stage_list& stages, const oriented_problem& problem,
                             bool is_double, const record_extent& walked, const record_extent& lane)
    : vertex_shape(problem.vertex.shape), edge_shape(problem.edge.shape) {
  if (!stages.keeps_sums() && !stages.fills_tables()) return;
  const std::int64_t value_bytes = is_double ? sizeof(double) : sizeof(float);
  const auto take = [&](std::size_t count, std::size_t each) {
    constexpr std::size_t alignment = 32;
    const auto size = divide_up(checked_product(count, each), alignment) * alignment;
    return std::exchange(bytes, bytes + static_cast<std::int64_t>(size));
  };
  const auto take_table = [&](table_shape& shape, std::int64_t record_extent::* classes,
                              std::int32_t columns) {
    shape = {static_cast<std::int32_t>(lane.*classes + 1), walked.*classes * (lane.*classes + 1)};
    if (shape.plane > std::numeric_limits<std::int32_t>::max()) {
      throw out_of_memory("a microkernel would need a table of ", walked.*classes, " x ",
                          lane.*classes,
                          " distinct feature values for one pair of graphs, "
                          "and the limit is 2^31 entries");
    }
    return take(shape.plane * value_bytes, 1 + columns);
  };

  take(1, sizeof(record_header));
  if (stages.fills_vertex_tables) {
    vertex_table = take_table(vertex_shape, &record_extent::vertex_classes,
                              problem.vertex.circuit.exists() ? 0 : stages.columns.vertex);
  }
  if (problem.vertex.circuit.num_groups > 0)
    circuit_weights = take((walked.vertices + strip_rows) * (lane.vertices + 1), sizeof(double));
  if (stages.fills_edge_tables) {
    edge_table = take_table(edge_shape, &record_extent::edge_classes, stages.columns.edge);
  }
  if (stages.keeps_sums()) {
    vector_bytes = walked.vertices * lane.vertices * value_bytes;
    vectors = take(vector_bytes, stages.first_solves() + 2 * stages.tangent_solves());
  }
  if (stages.matches_vertices)
    matches = take(walked.vertices + lane.vertices, sizeof(vertex_match));
}

}  // namespace sparsewalk::detail
