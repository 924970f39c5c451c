// Power iteration. A vertex keeps its share: its rank over the weight that leaves it. A step is one
// product of the reverse and the shares, and one pass that adds the jumps and measures the change.

#include "sparsewalk/algorithm/page_rank.hpp"

#include <cmath>

#include "algorithm/weights.hpp"
#include "runtime/instantiate.hpp"
#include "sparsewalk/algorithm/spmv.hpp"

namespace sparsewalk::detail {

/// A probability for each vertex.
struct jump_table {
  /// Null if all are equal.
  const double* weights;
  double scale;

  SPARSEWALK_HOST_DEVICE double operator[](std::size_t vertex) const {
    return weights != nullptr ? weights[vertex] * scale : scale;
  }
};

template <class Space>
jump_table normalized_jumps(const executor_for<Space>& exec, const char* name,
                            span<const double, Space> weights, std::size_t count,
                            jump_table if_empty) {
  if (weights.empty()) return if_empty;
  check_length(name, weights.size(), count);
  const double total =
      transform_reduce(exec, weights, 0.0, plus{},
                       [] SPARSEWALK_LAMBDA(double weight) { return weight < 0 ? NAN : weight; });
  if (!std::isnormal(total))
    throw invalid_input(name, " must be finite and not negative, and not all 0");
  return {weights.data(), 1 / total};
}

struct step_totals {
  double change = 0;
  /// The rank at the vertices that no weight leaves.
  double dangling = 0;

  SPARSEWALK_HOST_DEVICE step_totals operator+(step_totals other) const {
    return {change + other.change, dangling + other.dangling};
  }
};

template <class Real, class Graph, class Space>
void sum_over_rows(const executor_of<Graph>& exec, const Graph& graph,
                   span<const Real, Space> weights, const array<Real, Space>& values,
                   array<Real, Space>& sums) {
  weights.empty() ? spmv_into(exec, graph, values, 0, sums)
                  : spmv_into(exec, with_payloads(graph, weights), values, 0, sums);
}

template <class Real, class Graph, class Space>
array<Real, Space> leaving_weights(const executor_of<Graph>& exec, const Graph& graph,
                                   span<const Real, Space> weights) {
  const auto degree = [=] SPARSEWALK_LAMBDA(std::size_t row) {
    return graph.offsets[row + 1] - graph.offsets[row];
  };
  auto sums = tabulate<Real>(exec, graph.num_rows, degree);
  if (weights.empty()) return sums;
  check_weights(exec, graph, weights);
  sum_over_rows(exec, graph, weights, filled(exec, sums.size(), Real{1}), sums);
  // Beyond this a share would overflow, or lose its digits.
  const Real least = std::sqrt(std::numeric_limits<Real>::min());
  const std::size_t fault = find_if(exec, sums, [=] SPARSEWALK_LAMBDA(Real sum) {
    return sum != 0 && (sum < least || sum > 1 / least);
  });
  if (fault < sums.size())
    throw invalid_input("the weights that leave a vertex must sum to 0, or to between ", least,
                        " and ", 1 / least, ", but one sum is ", fetch(exec, sums.data() + fault));
  return sums;
}

template <class Real, class Graph>
page_ranks<Real, typename Graph::space> find_page_ranks(
    const executor_of<Graph>& exec, const Graph& graph,
    span<const Real, typename Graph::space> weights, const Graph& reverse,
    span<const Real, typename Graph::space> reversed_weights,
    const page_rank_options<typename Graph::space>& options) {
  check_square(graph.num_rows, graph.num_columns);
  const double damping = options.damping;
  if (std::isnan(damping) || damping < 0 || damping > 1)
    throw invalid_input("the damping must be from 0 to 1, not ", damping);
  if (!(options.tolerance >= 0))
    throw invalid_input("the tolerance must be 0 or more, not ", options.tolerance);
  if (options.max_iterations == 0) throw invalid_input("max_iterations must be at least 1");
  const std::size_t count = graph.num_rows;
  const double even = 1 / static_cast<double>(max<std::size_t>(count, 1));
  const jump_table jumps =
      normalized_jumps(exec, "personalization", options.personalization, count, {nullptr, even});
  const jump_table exits = normalized_jumps(exec, "dangling", options.dangling, count, jumps);

  const auto sums = leaving_weights(exec, graph, weights);
  page_ranks<Real, typename Graph::space> result{filled(exec, count, Real{0})};
  array_on<Graph, Real> arrivals(exec, count);
  const Real* leaving = sums.data();
  const Real* arriving = arrivals.data();
  Real* shares = result.ranks.data();
  const auto set_rank = [=] SPARSEWALK_LAMBDA(std::size_t vertex, double rank) {
    const Real weight = leaving[vertex];
    const Real divisor = weight > 0 ? weight : 1;
    const Real before = shares[vertex];
    const Real share = shares[vertex] = static_cast<Real>(rank) / divisor;
    return step_totals{std::fabs(share - before) * divisor, weight > 0 ? 0 : rank};
  };
  const auto start = [=] SPARSEWALK_LAMBDA(std::size_t vertex) { return set_rank(vertex, even); };
  step_totals last = transform_reduce(exec, count, step_totals{}, plus{}, start);
  do {
    sum_over_rows(exec, reverse, reversed_weights, result.ranks, arrivals);
    const double dangling = last.dangling;
    last = transform_reduce(
        exec, count, step_totals{}, plus{}, [=] SPARSEWALK_LAMBDA(std::size_t vertex) {
          return set_rank(vertex, damping * (arriving[vertex] + dangling * exits[vertex]) +
                                      (1 - damping) * jumps[vertex]);
        });
    result.change = last.change;
    result.converged = last.change <= options.tolerance;
  } while (++result.iterations < options.max_iterations && !result.converged);
  if (!result.converged && !options.allow_unconverged)
    throw convergence_error("after ", result.iterations, " iterations the ranks still change by ",
                            result.change, ", which is above the tolerance of ", options.tolerance);
  for_each(exec, count, [=] SPARSEWALK_LAMBDA(std::size_t vertex) {
    if (leaving[vertex] > 0) shares[vertex] *= leaving[vertex];
  });
  exec.wait();
  return result;
}

SPARSEWALK_INSTANTIATE_FOR_GRAPHS(find_page_ranks, csr_pattern, float)
SPARSEWALK_INSTANTIATE_FOR_GRAPHS(find_page_ranks, csr_pattern, double)

}  // namespace sparsewalk::detail
