#pragma once

// How solvers read microkernels. Both backends are templates over a *coupling*, which gives the
// edge kernel's value for an edge of the walked graph and an edge of the lane graph:
//
//   key                what must be kept of an edge
//   walked_key(edge), lane_key(edge), padding_key()
//   walked_class(edge) a number that is equal for edges with equal keys
//   operator()(walked key, lane key)

#include <cstdint>
#include <type_traits>

#include "graph/feature_classes.hpp"
#include "graph/walk_layout.hpp"
#include "kernel/program.hpp"

namespace sparsewalk::detail {

/// A microkernel between the classes of two batches.
struct similarity_view {
  feature_classes_view walked;
  feature_classes_view lane;
  program_view program;
  /// Its values, or null. Each walked class has a row, which ends with a 0 for padding.
  const float* table32;
  const double* table64;

  template <class T>
  [[nodiscard]] SPARSEWALK_HOST_DEVICE const T* table() const {
    if constexpr (std::is_same_v<T, float>) {
      return table32;
    } else {
      return table64;
    }
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE double run(std::int64_t walked_class,
                                                  std::int64_t lane_class) const {
    return program(walked.values + walked_class * walked.width,
                   lane.values + lane_class * lane.width);
  }

  template <class T>
  [[nodiscard]] SPARSEWALK_HOST_DEVICE T at(std::int32_t walked_class,
                                            std::int32_t lane_class) const {
    if (table<T>() != nullptr) return table<T>()[walked_class * (lane.count + 1) + lane_class];
    return static_cast<T>(unit_or_nan(run(walked_class, lane_class)));
  }
};

/// A square exponential of one real feature, as 2^-(scale (x - y))^2.
struct radial_view {
  feature_classes_view walked;
  feature_classes_view lane;
  double scale;
};

/// All that a solver reads, with one batch walked and the other in the lanes.
struct oriented_problem {
  walk_layout_view walked;
  walk_layout_view lane;
  similarity_view vertex;
  similarity_view edge;
  radial_view radial;
  /// (1 - q)^2, times any constant factor of the edge kernel.
  double step_weight;
};

/// An edge kernel that reads no feature.
template <class T>
struct uniform_coupling {
  struct key {};
  const oriented_problem& problem;

  SPARSEWALK_HOST_DEVICE key walked_key(std::int64_t /*edge*/) const { return {}; }
  SPARSEWALK_HOST_DEVICE key lane_key(std::int64_t /*edge*/) const { return {}; }
  SPARSEWALK_HOST_DEVICE key padding_key() const { return {}; }
  [[nodiscard]] std::int64_t walked_class(std::int64_t /*edge*/) const { return 0; }
  SPARSEWALK_HOST_DEVICE T operator()(key /*walked*/, key /*lane*/) const { return 1; }
};

/// Any edge kernel over few enough classes.
template <class T>
struct table_coupling {
  struct key {
    std::int32_t index;
  };
  const oriented_problem& problem;
  const T* table = problem.edge.table<T>();

  SPARSEWALK_HOST_DEVICE key walked_key(std::int64_t edge) const {
    return {problem.edge.walked.class_of[edge] * (problem.edge.lane.count + 1)};
  }
  SPARSEWALK_HOST_DEVICE key lane_key(std::int64_t edge) const {
    return {problem.edge.lane.class_of[edge]};
  }
  SPARSEWALK_HOST_DEVICE key padding_key() const { return {problem.edge.lane.count}; }
  [[nodiscard]] std::int64_t walked_class(std::int64_t edge) const {
    return problem.edge.walked.class_of[edge];
  }
  SPARSEWALK_HOST_DEVICE T operator()(key walked, key lane) const {
#ifdef __CUDA_ARCH__
    // Unsigned, the sum needs no 64-bit arithmetic.
    return __ldg(table + static_cast<std::uint32_t>(walked.index + lane.index));
#else
    return table[walked.index + lane.index];
#endif
  }
};

/// 2^-square, with results too small to matter as 0: subnormal numbers are slow on a CPU.
template <class T>
SPARSEWALK_HOST_DEVICE T decay(T square) {
  if constexpr (std::is_same_v<T, float>) {
#ifdef __CUDA_ARCH__
    float result = 0;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(-square));
    return result;
#else
    return square > 100 ? 0 : exp2f(-square);
#endif
  } else {
    return square > 900 ? 0 : exp2(-square);
  }
}

/// A square exponential of one real feature.
template <class T>
struct radial_coupling {
  /// A value as the sum of two numbers: one float cannot tell close values apart to single
  /// precision when they are many length scales from 0.
  struct key {
    T high;
    T low;
  };
  const oriented_problem& problem;

  SPARSEWALK_HOST_DEVICE key split(const feature_classes_view& classes, std::int64_t edge) const {
    const double value =
        real_from_bits(classes.values[classes.class_of[edge]]) * problem.radial.scale;
    const auto high = static_cast<T>(value);
    return {high, std::is_same_v<T, float> ? static_cast<T>(value - high) : 0};
  }
  SPARSEWALK_HOST_DEVICE key walked_key(std::int64_t edge) const {
    return split(problem.radial.walked, edge);
  }
  SPARSEWALK_HOST_DEVICE key lane_key(std::int64_t edge) const {
    return split(problem.radial.lane, edge);
  }
  SPARSEWALK_HOST_DEVICE key padding_key() const { return {}; }
  [[nodiscard]] std::int64_t walked_class(std::int64_t edge) const {
    return problem.radial.walked.class_of[edge];
  }
  SPARSEWALK_HOST_DEVICE T operator()(key walked, key lane) const {
    T gap = walked.high - lane.high;
    if constexpr (std::is_same_v<T, float>) gap += walked.low - lane.low;
    return decay(gap * gap);
  }
};

/// The product of a table and a square exponential, such as bond order and bond length.
template <class T>
struct radial_table_coupling {
  struct key {
    typename radial_coupling<T>::key radial;
    typename table_coupling<T>::key table;
  };
  const oriented_problem& problem;
  radial_coupling<T> radial{problem};
  table_coupling<T> table{problem};

  SPARSEWALK_HOST_DEVICE key walked_key(std::int64_t edge) const {
    return {radial.walked_key(edge), table.walked_key(edge)};
  }
  SPARSEWALK_HOST_DEVICE key lane_key(std::int64_t edge) const {
    return {radial.lane_key(edge), table.lane_key(edge)};
  }
  SPARSEWALK_HOST_DEVICE key padding_key() const {
    return {radial.padding_key(), table.padding_key()};
  }
  [[nodiscard]] std::int64_t walked_class(std::int64_t edge) const {
    return radial.walked_class(edge) << 32 | table.walked_class(edge);
  }
  SPARSEWALK_HOST_DEVICE T operator()(const key& walked, const key& lane) const {
    return radial(walked.radial, lane.radial) * table(walked.table, lane.table);
  }
};

/// Any edge kernel at all, run as a program each time that it is needed.
template <class T>
struct program_coupling {
  struct key {
    std::int32_t edge_class;
  };
  const oriented_problem& problem;

  SPARSEWALK_HOST_DEVICE key walked_key(std::int64_t edge) const {
    return {problem.edge.walked.class_of[edge]};
  }
  SPARSEWALK_HOST_DEVICE key lane_key(std::int64_t edge) const {
    return {problem.edge.lane.class_of[edge]};
  }
  SPARSEWALK_HOST_DEVICE key padding_key() const { return {-1}; }
  [[nodiscard]] std::int64_t walked_class(std::int64_t edge) const {
    return walked_key(edge).edge_class;
  }
  SPARSEWALK_HOST_DEVICE T operator()(key walked, key lane) const {
    if (lane.edge_class < 0) return 0;
    return static_cast<T>(unit_or_nan(problem.edge.run(walked.edge_class, lane.edge_class)));
  }
};

enum class edge_form { uniform, table, radial, radial_table, program };

/// Calls `visit` with `std::type_identity` of the coupling for `form`.
template <class T, class Visit>
auto visit_coupling(edge_form form, Visit visit) {
  switch (form) {
    case edge_form::uniform:
      return visit(std::type_identity<uniform_coupling<T>>{});
    case edge_form::table:
      return visit(std::type_identity<table_coupling<T>>{});
    case edge_form::radial:
      return visit(std::type_identity<radial_coupling<T>>{});
    case edge_form::radial_table:
      return visit(std::type_identity<radial_table_coupling<T>>{});
    case edge_form::program:
      break;
  }
  return visit(std::type_identity<program_coupling<T>>{});
}

}  // namespace sparsewalk::detail
