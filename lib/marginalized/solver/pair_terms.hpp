#pragma once

// The terms of a pair's system y = V (b + W y), for the stages that follow a solve.
//
// Those stages are written once, for a *group* of threads: a block on the GPU, and one thread on
// the CPU. Every member of a group makes the same calls:
//
//   for_each(rows, columns, body)   body(row, column), shared out row after row
//   sum(rows, columns, term)        the sum of term(row, column), in a fixed order, for all members
//   sum(rows, columns, of_row, of_column, term)
//                                   likewise for term(of_row(row), of_column(column)), where it is
//                                   costly to look up what belongs to a row or a column. The
//                                   term is a double, or a `slope_pair`
//   sync(), leads()                 a sum is a sync too

#include "marginalized/solver/coupling.hpp"

namespace sparsewalk::detail {

struct slope_pair {
  double first = 0;
  double second = 0;

  SPARSEWALK_HOST_DEVICE void operator+=(const slope_pair& other) {
    first += other.first;
    second += other.second;
  }
};

/// What the terms need of one vertex.
struct pair_vertex {
  /// A row's and a column's add up to an entry's position in a vector, and likewise in a table.
  std::int64_t offset;
  std::uint32_t table_offset;
  /// Its number in the batch.
  std::int32_t number;
  double root_degree;
  double share;
};

/// Each term is for a vertex `a` of the walked graph and a vertex `b` of the other.
template <class T>
class pair_terms {
  using vertex = const pair_vertex&;

 public:
  SPARSEWALK_HOST_DEVICE explicit pair_terms(const solver_pair& pair)
      : rows(pair.walked().vertices),
        columns(pair.lane().vertices),
        problem_(pair.problem),
        first_row_(pair.walked().first_vertex),
        first_column_(pair.lane().first_vertex),
        drops_first_term_(pair.stages.drops_first_term),
        vertex_(pair.vertex_table<T>()),
        neighbour_sum_(pair.neighbour_sum<T>(0)) {}

  const std::int32_t rows;
  const std::int32_t columns;

  // These two take a vertex's number within its graph.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE pair_vertex row(std::int32_t i) const {
    const std::int32_t u = first_row_ + i;
    return {std::int64_t{i} * columns, vertex_.row_offset(u), u, problem_.walked.root_degrees[u],
            share_of(problem_.walked, problem_.walked_start, u)};
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE pair_vertex column(std::int32_t j) const {
    const std::int32_t v = first_column_ + j;
    return {j, vertex_.column_offset(v), v, problem_.lane.root_degrees[v],
            share_of(problem_.lane, problem_.lane_start, v)};
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE static std::int64_t index(vertex a, vertex b) {
    return a.offset + b.offset;
  }

  /// V, or from plane 1 on a derivative of it.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double similarity(vertex a, vertex b,
                                                         std::int32_t plane = 0) const {
    return (vertex_.plane(plane) + b.table_offset)[a.table_offset];
  }
  /// The entry of W y.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double neighbour_sum(vertex a, vertex b) const {
    return neighbour_sum_[index(a, b)];
  }
  /// The entry of y / V, which is b + W y, and so is defined where V is 0.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double total(vertex a, vertex b) const {
    return a.root_degree * b.root_degree + neighbour_sum(a, b);
  }
  /// The part of y / V that counts towards values, which depends on `lmin`.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double counted(vertex a, vertex b) const {
    return drops_first_term_ ? neighbour_sum(a, b) : total(a, b);
  }

  /// What an entry of y counts for in a value, apart from the scales of the starting weights.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE static double share(vertex a, vertex b) {
    return a.share * b.share;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double share_slope(std::int32_t start_column, vertex a,
                                                          vertex b) const {
    return problem_.walked_start.slope(start_column, a.number) *
               problem_.walked.plain_shares[a.number] * b.share +
           problem_.lane_start.slope(start_column, b.number) *
               problem_.lane.plain_shares[b.number] * a.share;
  }

  /// W changes with q by this multiple of itself.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double q_factor() const { return -2 / problem_.survival; }

 private:
  const oriented_problem& problem_;
  std::int32_t first_row_;
  std::int32_t first_column_;
  bool drops_first_term_;
  pair_table<T> vertex_;
  const T* neighbour_sum_;
};

/// The derivative of W by one of the edge kernel's parameters, for a stored edge of each graph.
template <class T>
class coupling_slope {
 public:
  /// What it needs of an edge.
  struct side {
    T weight;
    std::uint32_t table_offset;
    typename radial_coupling<T>::key length;
  };

  SPARSEWALK_HOST_DEVICE coupling_slope(const solver_pair& pair, std::int32_t column)
      : problem_(pair.problem),
        table_(pair.edge_table<T>()),
        radial_(pair),
        is_radial_(problem_.radial.walked != nullptr),
        is_length_scale_(is_radial_ && column == problem_.radial.column),
        slope_factor_(static_cast<T>(problem_.radial.slope_factor)),
        plane_(table_.plane(is_length_scale_ ? 0 : 1 + column)) {}

  [[nodiscard]] SPARSEWALK_HOST_DEVICE side walked(std::int64_t edge) const {
    const double survival = problem_.survival;
    return {static_cast<T>(problem_.walked.scaled_weights[edge] * survival * survival),
            table_.row_offset(edge), is_radial_ ? radial_.walked_key(edge) : radial_.padding_key()};
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE side lane(std::int64_t edge) const {
    return {static_cast<T>(problem_.lane.scaled_weights[edge]), table_.column_offset(edge),
            is_radial_ ? radial_.lane_key(edge) : radial_.padding_key()};
  }

  SPARSEWALK_HOST_DEVICE T operator()(const side& walked, const side& lane) const {
    T value = walked.weight * lane.weight;
    if (is_radial_) {
      const T square = radial_.square(walked.length, lane.length);
      value *= decay(square);
      if (is_length_scale_) value = value * square * slope_factor_;
    }
    return value * plane_[walked.table_offset + lane.table_offset];
  }

 private:
  const oriented_problem& problem_;
  pair_table<T> table_;
  radial_coupling<T> radial_;
  bool is_radial_;
  bool is_length_scale_;
  T slope_factor_;
  const T* plane_;
};

}  // namespace sparsewalk::detail
