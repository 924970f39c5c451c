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
        return 0 * raw[column];
      };
      if (std::isnan(group_.sum(1, columns, fault))) result.end = outcome::not_a_number;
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
  SPARSEWALK_HOST_DEVICE void write_raw(double* next) {
    const column_counts& counts = pair_.stages.columns;
    const auto write = [&](std::int32_t count, auto slope_by) {
      for (std::int32_t column = 0; column < count; ++column, ++next) {
        const double slope = slope_by(column);
        if (group_.leads()) *next = slope;
      }
    };
    write(counts.start, [&](std::int32_t column) { return by_start(column); });
    write(counts.q, [&](std::int32_t /*only*/) { return by_q(); });
    if (has_circuit()) {
      circuit_gradient<Group>(pair_, group_, next)
          .write([&](std::int32_t i, std::int32_t j) { return by_similarity(i, j); },
                 [&](std::int32_t i, std::int32_t j) { return terms_.similarity(i, j); });
      next += counts.vertex;
    } else {
      write(counts.vertex, [&](std::int32_t column) { return by_vertex(column); });
    }
    if (counts.edge > 0) turn_sums_into_solutions();
    write(counts.edge, [&](std::int32_t column) { return by_edge(column); });
  }

  template <class Term>
  SPARSEWALK_HOST_DEVICE double over_vertices(Term term) {
    return group_.sum(terms_.rows, terms_.columns, term);
  }

  /// The adjoint solution l at one pair of vertices.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double adjoint(std::int32_t i, std::int32_t j) const {
    return terms_.similarity(i, j) * (terms_.share(i, j) + adjoint_[terms_.index(i, j)]);
  }

  SPARSEWALK_HOST_DEVICE double by_start(std::int32_t column) {
    return over_vertices([&](std::int32_t i, std::int32_t j) {
      return terms_.share_slope(column, i, j) * terms_.similarity(i, j) * terms_.counted(i, j);
    });
  }

  SPARSEWALK_HOST_DEVICE double by_q() {
    return terms_.q_factor() * over_vertices([&](std::int32_t i, std::int32_t j) {
             return adjoint(i, j) * terms_.neighbour_sum(i, j);
           });
  }

  /// Term by term, so that leaving out the walks of no steps cancels nothing.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double by_similarity(std::int32_t i, std::int32_t j) const {
    return terms_.share(i, j) * terms_.counted(i, j) +
           adjoint_[terms_.index(i, j)] * terms_.total(i, j);
  }

  SPARSEWALK_HOST_DEVICE double by_vertex(std::int32_t column) {
    return over_vertices([&](std::int32_t i, std::int32_t j) {
      return terms_.similarity(i, j, 1 + column) * by_similarity(i, j);
    });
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

  SPARSEWALK_HOST_DEVICE double by_edge(std::int32_t column) {
    const coupling_slope<T> slope(pair_, column);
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
          return slope(a.edge, b.edge) *
                 (both_ways(b.source, b.target) + both_ways(b.target, b.source));
        });
  }

  const solver_pair& pair_;
  const pair_terms<T> terms_;
  Group& group_;
  /// It holds W l at first, and is turned into l when the edge kernel's columns are reached.
  T* adjoint_;
};

}  // namespace sparsewalk::detail
