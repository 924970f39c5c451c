#pragma once

// The gradient of a pair's value K = c . y, where y = V (b + W y). With the solution of the adjoint
// system l = V (c + W l),
//
//   dK = dc . y  +  sum (l / V) dV (y / V)  +  l . dW y

#include "marginalized/gradient/circuit_gradient.hpp"
#include "marginalized/solver/pair_terms.hpp"

namespace sparsewalk::detail {

template <class T, class Group>
class adjoint_gradient {
 public:
  SPARSEWALK_HOST_DEVICE adjoint_gradient(const solver_pair& pair, Group& group)
      : pair_(pair), terms_(pair), group_(group), adjoint_(pair.neighbour_sum<T>(1)) {}

  /// Writes the pair's gradient, and gives its status, which a derivative that is not finite
  /// changes. The record's vectors are overwritten on the way.
  SPARSEWALK_HOST_DEVICE pair_result emit(pair_result result) {
    const std::int32_t columns = pair_.stages.columns.total();
    double* raw = pair_.output.slopes(pair_.cell());
    const bool is_solved = result.end == outcome::converged && pair_.has_vertices();
    if (is_solved) write_raw(raw);
    group_.sync();
    if (is_solved && has_circuit()) {
      const auto fault = [&](std::int32_t /*only*/, std::int32_t column) {
        return column_sums{{0 * raw[column]}};
      };
      if (std::isnan(group_.sum(1, columns, fault).at[0])) result.end = outcome::not_a_number;
    }
    const double scale = pair_.start_scale();
    group_.for_each(1, columns, [&](std::int32_t /*only*/, std::int32_t column) {
      const double slope =
          pair_.scale().slope(column, scale * result.value, is_solved ? scale * raw[column] : 0);
      for (int copy = 0; copy < pair_.copies(); ++copy) {
        pair_.output.slopes(pair_.copy(copy).cell())[column] =
            result.end == outcome::converged ? slope : NAN;
      }
    });
    return result;
  }

 private:
  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool has_circuit() const {
    return pair_.problem.vertex.circuit.exists();
  }

  /// The derivatives before any scaling.
  SPARSEWALK_HOST_DEVICE void write_raw(double* slopes) {
    const column_counts& counts = pair_.stages.columns;
    const std::int32_t first_vertex = counts.start + counts.q;
    const std::int32_t last = first_vertex + (has_circuit() ? 0 : counts.vertex);
    write_columns(group_, slopes, 0, last,
                  [&](std::int32_t first) { return over_vertices(first, last); });
    if (has_circuit()) {
      circuit_gradient<Group>(pair_, group_, slopes + first_vertex)
          .write([&](std::int32_t i, std::int32_t j) { return by_similarity(i, j); },
                 [&](std::int32_t i, std::int32_t j) { return terms_.similarity(i, j); });
    }
    if (counts.edge > 0) turn_sums_into_solutions();
    write_columns(group_, slopes + first_vertex + counts.vertex, 0, counts.edge,
                  [&](std::int32_t first) { return over_edges(first); });
  }

  /// For the starting weights, q, and the vertex kernel's planes.
  SPARSEWALK_HOST_DEVICE column_sums over_vertices(std::int32_t first, std::int32_t last) {
    const column_counts counts = pair_.stages.columns;
    const double q_factor = terms_.q_factor();
    return group_.sum(terms_.rows, terms_.columns, [&](std::int32_t i, std::int32_t j) {
      return column_sums::of(first, last, [&](std::int32_t column) {
        if (column < counts.start)
          return terms_.share_slope(column, i, j) * terms_.similarity(i, j) * terms_.counted(i, j);
        if (column < counts.start + counts.q)
          return q_factor * adjoint(i, j) * terms_.neighbour_sum(i, j);
        return terms_.similarity(i, j, 1 + column - counts.start - counts.q) * by_similarity(i, j);
      });
    });
  }

  /// The adjoint solution l at one pair of vertices.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double adjoint(std::int32_t i, std::int32_t j) const {
    return terms_.similarity(i, j) * (terms_.share(i, j) + adjoint_[terms_.index(i, j)]);
  }

  /// Term by term, so that leaving out the walks of no steps cancels nothing.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double by_similarity(std::int32_t i, std::int32_t j) const {
    return terms_.share(i, j) * terms_.counted(i, j) +
           adjoint_[terms_.index(i, j)] * terms_.total(i, j);
  }

  SPARSEWALK_HOST_DEVICE void turn_sums_into_solutions() {
    T* solution = pair_.neighbour_sum<T>(0);
    group_.for_each(terms_.rows, terms_.columns, [&](std::int32_t i, std::int32_t j) {
      const auto y = static_cast<T>(terms_.similarity(i, j) * terms_.total(i, j));
      adjoint_[terms_.index(i, j)] = static_cast<T>(adjoint(i, j));
      solution[terms_.index(i, j)] = y;
    });
    group_.sync();
  }

  /// An undirected edge, with where its ends are in a vector.
  template <class Offset>
  struct located_link {
    Offset source;
    Offset target;
    typename coupling_slope<T>::side edge;
  };

  /// Two undirected edges stand for four couplings, of which a loop has only half.
  template <class Offset>
  SPARSEWALK_HOST_DEVICE static located_link<Offset> locate(const edge_link& link, Offset stride,
                                                            typename coupling_slope<T>::side edge) {
    if (link.source == link.target) edge.weight /= 2;
    return {link.source * stride, link.target * stride, edge};
  }

  SPARSEWALK_HOST_DEVICE column_sums over_edges(std::int32_t first) {
    const std::int32_t last = pair_.stages.columns.edge;
    const coupling_slope<T> slope(pair_);
    const edge_link* walked = pair_.problem.walked.links + pair_.walked().first_link;
    const edge_link* lane = pair_.problem.lane.links + pair_.lane().first_link;
    const T* y = pair_.neighbour_sum<T>(0);
    const T* l = adjoint_;
    return group_.sum(
        pair_.walked().links, pair_.lane().links,
        [&](std::int32_t m) {
          return locate<std::int64_t>(walked[m], terms_.columns,
                                      slope.walked(walked[m].stored_edge));
        },
        [&](std::int32_t n) {
          return locate<std::int32_t>(lane[n], 1, slope.lane(lane[n].stored_edge));
        },
        [&](const auto& a, const auto& b) {
          const auto both_ways = [&](std::int32_t from, std::int32_t to) {
            return (l + from)[a.source] * (y + to)[a.target] +
                   (l + to)[a.target] * (y + from)[a.source];
          };
          const auto by_column =
              slope(a.edge, b.edge, both_ways(b.source, b.target) + both_ways(b.target, b.source));
          return column_sums::of(first, last, by_column);
        });
  }

  const solver_pair& pair_;
  const pair_terms<T> terms_;
  Group& group_;
  /// It holds W l at first, and is turned into l when the edge kernel's columns are reached.
  T* adjoint_;
};

}  // namespace sparsewalk::detail
