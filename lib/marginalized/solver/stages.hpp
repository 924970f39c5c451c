#pragma once

// A pair goes through up to five stages, which hand their work on in the pair's *record*:
//
//   1. Fill its own tables, for each microkernel that has too many classes for one table.
//   2. Solve y = V (b + W y), and for a gradient the adjoint system too.
//   3. For nodal gradients, make a source for each parameter from y,
//   4. and solve for each.
//   5. Emit what was asked for.
//
// A plain value skips the last three, and with small tables it needs no record. Of each solve only
// the *neighbour sum* W y is kept. It gives y back, and also y / V, which derivatives need where V
// is 0.

#include <cstdint>

#include "marginalized/solver/conjugate_gradient.hpp"
#include "marginalized/solver/problem.hpp"
#include "sparsewalk/detail/kernel/table_request.hpp"

namespace sparsewalk::detail {

/// Where a solve's right-hand side b comes from.
enum class source_kind {
  /// b is the product of the roots of the degrees.
  degrees,
  /// Likewise, but V b is a seed, and so is left out of the value: subtracting it afterwards could
  /// cancel every digit.
  degrees_as_seed,
  /// b is the product of the starting weights over those roots. This is the adjoint system.
  start_weights,
  /// b is in the record.
  given,
  /// The record has a seed g, and y = g + V W y.
  given_seed,
};

SPARSEWALK_HOST_DEVICE bool is_seeded(source_kind source) {
  return source == source_kind::degrees_as_seed || source == source_kind::given_seed;
}

/// How many columns of a gradient each part of the kernel has, in their order.
struct column_counts {
  std::int32_t start = 0;
  std::int32_t q = 0;
  std::int32_t vertex = 0;
  std::int32_t edge = 0;

  /// The columns whose parameters change the linear system, which the starting weights do not.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::int32_t in_system() const { return q + vertex + edge; }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::int32_t total() const { return start + in_system(); }
};

struct stage_list {
  enum class method { value, adjoint, nodal };

  method kind = method::value;
  bool drops_first_term = false;
  column_counts columns{};
  bool fills_vertex_tables = false;
  bool fills_edge_tables = false;
  /// The maximin distance needs room for each vertex's best match.
  bool matches_vertices = false;
  /// Whether W is not symmetric, since a batch has one-way edges.
  bool is_directed = false;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool keeps_sums() const { return kind != method::value; }
  [[nodiscard]] bool fills_tables() const { return fills_vertex_tables || fills_edge_tables; }

  /// The solves of stage 2.
  [[nodiscard]] std::int32_t first_solves() const {
    return kind == method::adjoint && columns.in_system() > 0 ? 2 : 1;
  }
  /// Whether the second of them needs a problem of its own, with W transposed.
  [[nodiscard]] bool reverses_edges() const { return is_directed && first_solves() == 2; }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::int32_t tangent_solves() const {
    return kind == method::nodal ? columns.in_system() : 0;
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE source_kind source(std::int32_t solve) const {
    if (solve == 0) return drops_first_term ? source_kind::degrees_as_seed : source_kind::degrees;
    if (kind == method::adjoint) return source_kind::start_weights;
    const bool is_vertex = solve > columns.q && solve <= columns.q + columns.vertex;
    return is_vertex ? source_kind::given_seed : source_kind::given;
  }
};

struct record_header {
  pair_result result;
  /// The table that is being filled.
  table_request request;
};

struct vertex_match {
  double similarity;
  std::int32_t partner;
};

/// Sizes of a graph, or the largest of each over a bucket.
struct record_extent {
  std::int64_t vertices;
  std::int64_t vertex_classes;
  std::int64_t edge_classes;
};

/// Where things lie in the records of a segment, in bytes.
struct record_layout {
  record_layout() = default;
  /// Throws `out_of_memory` if a pair's table is too large to index.
  record_layout(const stage_list& stages, const oriented_problem& problem, bool is_double,
                const record_extent& walked, const record_extent& lane);

  /// Also set for a table that all pairs share.
  table_shape vertex_shape{};
  table_shape edge_shape{};
  std::int64_t vertex_table = 0;
  std::int64_t edge_table = 0;
  /// The neighbour sum of each solve, and then the source of each tangent solve.
  std::int64_t vectors = 0;
  std::int64_t vector_bytes = 0;
  std::int64_t matches = 0;
  /// Scratch for the gradient of a circuit.
  std::int64_t circuit_weights = 0;
  /// 0 if there are no records.
  std::int64_t bytes = 0;
};

}  // namespace sparsewalk::detail
