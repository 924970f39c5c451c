#pragma once

// One pair's linear system, arranged for the CPU's vector units.
//
// The edges of a row are grouped into *runs* with one class each. A run's rows of t are first added
// up, which needs only whole vectors, and the sum then goes once through the lane graph's edges.
// With a constant edge kernel a product so costs m n' + n m', and not m m'.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "marginalized/schedule/schedule.hpp"

namespace sparsewalk::detail {

/// Scratch that starts on a cache line, grows on demand and does not keep its content.
template <class T>
class aligned_scratch {
 public:
  T* reserve(std::size_t size) {
    if (size > elements_.size()) {
      elements_ = array<T>(elements_.executor(), 0);
      elements_ = array<T>(elements_.executor(), size);
    }
    return elements_.data();
  }

 private:
  array<T> elements_{host_executor{}, 0};
};

/// Columns are the lane graph's vertices by descending degree, cut into slices of one vector each;
/// a slice has as many vectors of *slots* as its first column has edges.
struct lane_columns {
  std::vector<std::int32_t> column_vertices;
  std::vector<std::size_t> slice_offsets;
  std::vector<std::int32_t> slot_columns;
};

template <class T>
struct pair_system {
  struct edge {
    std::int32_t row;
    T weight;
  };
  struct run {
    std::int32_t edge_class;
    std::int32_t first_edge;
    std::int32_t last_edge;
  };
  struct row {
    /// Runs to earlier rows, and then runs to later ones.
    std::int32_t first_run;
    std::int32_t middle_run;
    std::int32_t last_run;
    std::int32_t vertex;
    std::int32_t vertex_class;
    T root_degree;
    /// What the vertex's y counts for in the value, apart from the column's share.
    T vertex_share;
    /// The same, but 0 for the second row of a vertex.
    T share;
    bool is_copy;
  };

  virtual ~pair_system() = default;

  /// The weights of all slots times their edge kernel with one class of the walked graph. The
  /// result lasts until the next call.
  const T* coefficients(std::int32_t edge_class) {
    if (keeps_coefficients) [[likely]] {
      return coefficient_rows + edge_class * columns->slot_columns.size();
    }
    compute_coefficients(edge_class, coefficient_rows);
    return coefficient_rows;
  }
  virtual void compute_coefficients(std::int32_t edge_class, T* out) const = 0;

  // The walked graph.
  graph_shape walked{};
  bool is_reversed = false;
  const std::int32_t* colour_offsets = nullptr;
  std::vector<row> rows;
  std::vector<run> runs;
  std::vector<edge> edges;

  // The lane graph.
  graph_shape lane{};
  std::size_t slices = 0;
  const lane_columns* columns = nullptr;

  // Each of these has rows of `slices` vectors, with zeros in the padding.
  T* column_roots = nullptr;
  T* column_shares = nullptr;
  /// By the walked graph's vertex class.
  T* similarity = nullptr;
  T* t = nullptr;
  /// z and s have no rows for the first colour.
  T* z = nullptr;
  T* s = nullptr;
  /// Nor has y, which exists only if neighbour sums are kept.
  T* y = nullptr;
  /// Directed graphs have all rows in those three, and here two more vectors and a row.
  T* more = nullptr;
  /// Scratch of one row each.
  T* run_sum = nullptr;
  T* product = nullptr;

  T* coefficient_rows = nullptr;
  bool keeps_coefficients = true;
};

/// The solver for one instruction set.
template <class T>
struct vector_solver {
  std::size_t lanes;
  pair_result (*solve)(pair_system<T>& system, const pass_settings& settings,
                       const solve_vectors<T>& vectors);
};

template <class T>
vector_solver<T> find_vector_solver(instruction_set instructions);
template <class T>
vector_solver<T> find_directed_solver(instruction_set instructions);

}  // namespace sparsewalk::detail
