#pragma once

// A product is cut into tiles of equally many steps, where a step is an edge or the end of a row
// (the merge path of Merrill and Garland, 2016). So neither a hub nor a run of empty rows stalls a
// tile. A tile finishes the rows that end in it, and leaves a carry for the row that goes on.

#include <cstddef>
#include <type_traits>

#include "sparsewalk/detail/arithmetic.hpp"
#include "sparsewalk/graph/traits.hpp"

namespace sparsewalk::detail {

/// Holds for real and integer numbers, and for the complex numbers of any library.
template <class T>
inline constexpr bool is_number = std::is_arithmetic_v<T> || requires(T z) { z.imag(); };

/// Where a tile begins.
struct tile_corner {
  std::size_t row;
  std::size_t edge;
};

template <class Index, class Offset, class Weight, class X, class Y>
struct spmv_job {
  using value_type = Y;

  std::size_t num_rows;
  std::size_t num_columns;
  std::size_t num_edges;
  row_order order;
  const Offset* offsets;
  const Index* targets;
  const X* x;
  /// Null for a graph with no payloads.
  const Weight* weights = nullptr;
  /// Null if every row starts from `initial_value`.
  const Y* initials = nullptr;
  Y initial_value{};
  Y* y = nullptr;

  SPARSEWALK_UNCHECKED_CALLS
  [[nodiscard]] SPARSEWALK_HOST_DEVICE Weight weight(std::size_t edge) const {
    if constexpr (is_number<Weight>) {
      return weights != nullptr ? weights[edge] : Weight{1};
    } else if constexpr (has_payload<Weight>) {
      return weights[edge];
    } else {
      return {};
    }
  }

  /// Takes the types that the two operators return. Small integers widen to `int` in any
  /// arithmetic, which is no reason to refuse them.
  template <class... Results>
  SPARSEWALK_HOST_DEVICE static void check_results() {
    constexpr bool operands_fit = !may_truncate<Weight, Y> && !may_truncate<X, Y>;
    static_assert(((!may_truncate<std::decay_t<Results>, Y> ||
                    (operands_fit && std::is_same_v<Results, int>)) &&
                   ...),
                  "the elements of y are integers that cannot hold the product's values");
  }

  SPARSEWALK_UNCHECKED_CALLS
  [[nodiscard]] SPARSEWALK_HOST_DEVICE Y initial(std::size_t row) const {
    return initials != nullptr ? initials[row] : initial_value;
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE tile_corner corner(std::size_t steps) const {
    steps = min(steps, num_rows + num_edges);
    const std::size_t row =
        partition_point(steps - min(steps, num_edges), min(steps, num_rows),
                        [&](std::size_t each) { return offsets[each + 1] + each < steps; });
    return {row, steps - row};
  }

  /// Whether the tile that ends at `end` has edges of a row that it does not finish.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool leaves_carry(tile_corner end) const {
    return static_cast<std::size_t>(offsets[end.row]) < end.edge;
  }
};

}  // namespace sparsewalk::detail
