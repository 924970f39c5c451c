#pragma once

// How solvers read microkernels. Both backends are templates over a *coupling*, which gives the
// edge kernel's value for an edge of the walked graph and an edge of the lane graph:
//
//   coupling(pair)     walked keys are equal for all pairs of a work item
//   key                what must be kept of an edge
//   walked_key(edge), lane_key(edge), padding_key()
//   walked_class(edge) what is equal for edges with equal keys
//   operator()(walked key, lane key)

#include <cstdint>
#include <type_traits>
#include <utility>

#include "marginalized/solver/exp2.hpp"
#include "marginalized/solver/pair.hpp"

namespace sparsewalk::detail {

/// A class of a table, and a length.
using edge_class = std::pair<std::int32_t, double>;

/// An edge kernel that reads no feature.
template <class T>
struct uniform_coupling {
  struct key {};

  SPARSEWALK_HOST_DEVICE explicit uniform_coupling(const solver_pair& /*pair*/) {}

  SPARSEWALK_HOST_DEVICE key walked_key(std::int64_t /*edge*/) const { return {}; }
  SPARSEWALK_HOST_DEVICE key lane_key(std::int64_t /*edge*/) const { return {}; }
  SPARSEWALK_HOST_DEVICE key padding_key() const { return {}; }
  [[nodiscard]] edge_class walked_class(std::int64_t /*edge*/) const { return {}; }
  SPARSEWALK_HOST_DEVICE T operator()(key /*walked*/, key /*lane*/) const { return 1; }
};

/// Any edge kernel at all.
template <class T>
struct table_coupling {
  struct key {
    std::int32_t index;
  };
  const similarity_view& classes;
  const T* table;
  std::int32_t pitch;

  SPARSEWALK_HOST_DEVICE explicit table_coupling(const solver_pair& pair)
      : classes(pair.problem.edge),
        table(pair.edge_table<T>().entries),
        pitch(pair.layout.edge_shape.pitch) {}

  SPARSEWALK_HOST_DEVICE key walked_key(std::int64_t edge) const {
    return {classes.walked.class_of[edge] * pitch};
  }
  SPARSEWALK_HOST_DEVICE key lane_key(std::int64_t edge) const {
    return {classes.lane.class_of[edge] + 1};
  }
  SPARSEWALK_HOST_DEVICE key padding_key() const { return {0}; }
  [[nodiscard]] edge_class walked_class(std::int64_t edge) const {
    return {classes.walked.class_of[edge], 0};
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

/// A Kronecker delta, for solvers whose time goes into loads: it compares, and reads no table.
template <class T>
struct delta_coupling : table_coupling<T> {
  using key = typename table_coupling<T>::key;
  T mismatch;

  SPARSEWALK_HOST_DEVICE explicit delta_coupling(const solver_pair& pair)
      : table_coupling<T>(pair), mismatch(static_cast<T>(pair.problem.mismatch)) {}

  /// The lane key that matches, if there is one. The two batches number their classes apart.
  SPARSEWALK_HOST_DEVICE key walked_key(std::int64_t edge) const {
    const T* row = this->table + table_coupling<T>::walked_key(edge).index;
    std::int32_t match = this->pitch - 1;
    while (match > 0 && row[match] != 1) --match;
    return {match};
  }
  SPARSEWALK_HOST_DEVICE T operator()(key walked, key lane) const {
    return walked.index == lane.index ? 1 : mismatch;
  }
};

/// 2^-square.
template <class T>
SPARSEWALK_HOST_DEVICE T decay(T square) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) {
    float result = 0;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(-square));
    return result;
  } else
#endif
    return negative_exp2(square);
}

/// A square exponential of one real feature.
template <class T>
struct radial_coupling {
  /// A value as the sum of two numbers: one float cannot tell close values apart to single
  /// precision when they are many length scales from 0.
  struct two_floats {
    float high;
    float low;
  };
  struct one_double {
    double high;
  };
  using key = std::conditional_t<std::is_same_v<T, float>, two_floats, one_double>;
  const radial_view& radial;

  SPARSEWALK_HOST_DEVICE explicit radial_coupling(const solver_pair& pair)
      : radial(pair.problem.radial) {}

  SPARSEWALK_HOST_DEVICE key split(double length) const {
    const double value = length * radial.scale;
    const auto high = static_cast<T>(value);
    if constexpr (std::is_same_v<T, float>) {
      return {high, static_cast<T>(value - high)};
    } else {
      return {high};
    }
  }
  SPARSEWALK_HOST_DEVICE key walked_key(std::int64_t edge) const {
    return split(radial.walked[edge]);
  }
  SPARSEWALK_HOST_DEVICE key lane_key(std::int64_t edge) const { return split(radial.lane[edge]); }
  SPARSEWALK_HOST_DEVICE key padding_key() const { return {}; }
  [[nodiscard]] edge_class walked_class(std::int64_t edge) const {
    return {0, radial.walked[edge]};
  }
  SPARSEWALK_HOST_DEVICE T square(key walked, key lane) const {
    T gap = walked.high - lane.high;
    if constexpr (std::is_same_v<T, float>) gap += walked.low - lane.low;
    return gap * gap;
  }
  SPARSEWALK_HOST_DEVICE T operator()(key walked, key lane) const {
    return decay(square(walked, lane));
  }
};

/// The product of a table and a square exponential, such as bond order and bond length.
template <class T>
struct radial_table_coupling {
  struct key {
    typename radial_coupling<T>::key radial;
    typename table_coupling<T>::key table;
  };
  radial_coupling<T> radial;
  table_coupling<T> table;

  SPARSEWALK_HOST_DEVICE explicit radial_table_coupling(const solver_pair& pair)
      : radial(pair), table(pair) {}

  SPARSEWALK_HOST_DEVICE key walked_key(std::int64_t edge) const {
    return {radial.walked_key(edge), table.walked_key(edge)};
  }
  SPARSEWALK_HOST_DEVICE key lane_key(std::int64_t edge) const {
    return {radial.lane_key(edge), table.lane_key(edge)};
  }
  SPARSEWALK_HOST_DEVICE key padding_key() const {
    return {radial.padding_key(), table.padding_key()};
  }
  [[nodiscard]] edge_class walked_class(std::int64_t edge) const {
    return {table.walked_class(edge).first, radial.walked_class(edge).second};
  }
  SPARSEWALK_HOST_DEVICE T operator()(const key& walked, const key& lane) const {
    return radial(walked.radial, lane.radial) * table(walked.table, lane.table);
  }
};

/// A `delta` is also a `table`, and is solved as one where that is no slower.
enum class edge_form { uniform, delta, table, radial, radial_table };

/// Calls `visit` with `std::type_identity` of the coupling for `form`.
template <class T, class Visit>
auto visit_coupling(edge_form form, Visit visit) {
  switch (form) {
    case edge_form::uniform:
      return visit(std::type_identity<uniform_coupling<T>>{});
    case edge_form::delta:
    case edge_form::table:
      return visit(std::type_identity<table_coupling<T>>{});
    case edge_form::radial:
      return visit(std::type_identity<radial_coupling<T>>{});
    case edge_form::radial_table:
      break;
  }
  return visit(std::type_identity<radial_table_coupling<T>>{});
}

}  // namespace sparsewalk::detail
