#pragma once

// The gradient of a pair's value K = c . y, where y = V (b + W y). With the solution of the adjoint
// system l = V (c + W^T l),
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

  using vertex = const pair_vertex&;

  /// The derivatives before any scaling.
  SPARSEWALK_HOST_DEVICE void write_raw(double* start) {
    const column_counts& counts = pair_.stages.columns;
    const auto write = [&](double* out, std::int32_t count, auto slope_by) {
      for (std::int32_t column = 0; column < count; ++column) {
        const double slope = slope_by(column);
        if (group_.leads()) out[column] = slope;
      }
    };
    double* q = start + counts.start;
    double* of_vertices = q + counts.q;
    write(start, counts.start, [&](std::int32_t column) { return by_start(column); });
    if (has_circuit()) {
      circuit_gradient<T, Group>(pair_, terms_, group_, of_vertices).write([&](vertex a, vertex b) {
        return by_similarity(a, b);
      });
    } else {
      write(of_vertices, counts.vertex, [&](std::int32_t column) { return by_vertex(column); });
    }
    if (counts.q + counts.edge == 0) return;

    // A parameter that only scales W, as q does, needs no pass over the pairs of edges.
    const double uniform = counts.edge > 0 ? uniform_edge_value() : 1;
    const double by_scale = by_scale_of_couplings(uniform == 0);
    write(q, counts.q, [&](std::int32_t /*only*/) { return terms_.q_factor() * by_scale; });
    write(of_vertices + counts.vertex, counts.edge, [&](std::int32_t column) {
      if (uniform == 0) return by_edge(column);
      return by_scale * pair_.edge_table<T>().plane(1 + column)[1] / uniform;
    });
  }

  /// The edge kernel's value if it has only one, and that is safe to divide by; or else 0.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double uniform_edge_value() const {
    const similarity_view& edge = pair_.problem.edge;
    // Such a table has the padding, and one entry.
    if (edge.table == nullptr || edge.shape.plane != 2 || edge.shape.pitch != 2 ||
        pair_.problem.radial.walked != nullptr)
      return 0;
    const double value = pair_.edge_table<T>().entries[1];
    return value >= least_divisor ? value : 0;
  }

  template <class Term>
  SPARSEWALK_HOST_DEVICE double over_vertices(Term term) {
    return group_.sum(
        terms_.rows, terms_.columns, [&](std::int32_t i) { return terms_.row(i); },
        [&](std::int32_t j) { return terms_.column(j); }, term);
  }

  SPARSEWALK_HOST_DEVICE double by_start(std::int32_t column) {
    return over_vertices([&](vertex a, vertex b) {
      return terms_.share_slope(column, a, b) * terms_.similarity(a, b) * terms_.counted(a, b);
    });
  }

  /// Term by term, so that leaving out the walks of no steps cancels nothing.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double by_similarity(vertex a, vertex b) const {
    return terms_.share(a, b) * terms_.counted(a, b) +
           adjoint_[terms_.index(a, b)] * terms_.total(a, b);
  }

  SPARSEWALK_HOST_DEVICE double by_vertex(std::int32_t column) {
    return over_vertices([&](vertex a, vertex b) {
      return terms_.similarity(a, b, 1 + column) * by_similarity(a, b);
    });
  }

  /// l . W y. On the way it can replace the neighbour sums by y and l, which `by_edge` reads.
  SPARSEWALK_HOST_DEVICE double by_scale_of_couplings(bool keeps_solutions) {
    T* solution = pair_.neighbour_sum<T>(0);
    return over_vertices([&](vertex a, vertex b) {
      const std::int64_t at = terms_.index(a, b);
      const double v = terms_.similarity(a, b);
      const double l = v * (terms_.share(a, b) + adjoint_[at]);
      const double term = l * terms_.neighbour_sum(a, b);
      if (keeps_solutions) {
        solution[at] = static_cast<T>(v * terms_.total(a, b));
        adjoint_[at] = static_cast<T>(l);
      }
      return term;
    });
  }

  /// An edge, with where its ends are in a vector.
  template <class Offset>
  struct located_link {
    Offset source;
    Offset target;
    typename coupling_slope<T>::side edge;
  };

  /// Two undirected edges stand for four couplings, of which a loop has only half.
  template <class Offset>
  SPARSEWALK_HOST_DEVICE static located_link<Offset> locate(const edge_link& link, Offset stride,
                                                            typename coupling_slope<T>::side edge,
                                                            bool is_undirected) {
    if (link.source == link.target && is_undirected) edge.weight /= 2;
    return {link.source * stride, link.target * stride, edge};
  }

  SPARSEWALK_HOST_DEVICE double by_edge(std::int32_t column) {
    const coupling_slope<T> slope(pair_, column);
    const edge_link* walked = pair_.problem.walked.links + pair_.walked().first_link;
    const edge_link* lane = pair_.problem.lane.links + pair_.lane().first_link;
    const T* y = pair_.neighbour_sum<T>(0);
    const T* l = adjoint_;
    const bool walks_back = !pair_.problem.walked.is_directed;
    const bool lane_leads_back = !pair_.problem.lane.is_directed;
    const auto over_links = [&](auto couplings) {
      return group_.sum(
          pair_.walked().links, pair_.lane().links,
          [&](std::int32_t m) {
            return locate<std::int64_t>(walked[m], terms_.columns,
                                        slope.walked(walked[m].stored_edge), walks_back);
          },
          [&](std::int32_t n) {
            return locate<std::int32_t>(lane[n], 1, slope.lane(lane[n].stored_edge),
                                        lane_leads_back);
          },
          [&](const auto& a, const auto& b) {
            const auto forth = [&](std::int32_t from, std::int32_t to) {
              return (l + from)[a.source] * (y + to)[a.target];
            };
            const auto back = [&](std::int32_t from, std::int32_t to) {
              return (l + to)[a.target] * (y + from)[a.source];
            };
            return slope(a.edge, b.edge) * couplings(forth, back, b.source, b.target);
          });
    };
    if (!pair_.stages.is_directed) {
      return over_links([](auto forth, auto back, std::int32_t from, std::int32_t to) {
        return (forth(from, to) + back(from, to)) + (forth(to, from) + back(to, from));
      });
    }
    return over_links([&](auto forth, auto back, std::int32_t from, std::int32_t to) {
      return forth(from, to) + (lane_leads_back ? forth(to, from) : 0) +
             (walks_back ? back(to, from) : 0);
    });
  }

  const solver_pair& pair_;
  const pair_terms<T> terms_;
  Group& group_;
  /// It holds W^T l at first, and l for `by_edge`.
  T* adjoint_;
};

}  // namespace sparsewalk::detail
