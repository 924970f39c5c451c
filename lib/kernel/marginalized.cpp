#include "sparsewalk/kernel/marginalized.hpp"

#include "kernel/solve.hpp"

namespace sparsewalk {
namespace {

using detail::job_shape;
using detail::job_side;
using detail::message;

template <class Space>
job_side whole(const graph_batch<Space>& batch) {
  return {detail::batch_storage::selection_of(batch)};
}

template <class Space>
job_side listed(const graph_batch<Space>& batch, const std::vector<graph_pair>& pairs,
                std::size_t graph_pair::* end) {
  job_side side{detail::batch_storage::selection_of(batch), {}};
  side.graphs.reserve(pairs.size());
  for (const graph_pair& pair : pairs) {
    if (pair.*end >= batch.size()) {
      throw invalid_input(message("pair ", side.graphs.size(), ", (", pair.first, ", ", pair.second,
                                  "), is out of range: graph ", pair.*end, " of ", batch.size()));
    }
    side.graphs.push_back(side.batch.members[pair.*end]);
  }
  return side;
}

template <class Space>
detail::job_output checked(job_shape shape, matrix_view<double, Space> out, std::size_t rows,
                           std::size_t columns) {
  if (out.rows() != rows || out.columns() != columns) {
    throw invalid_input(message("the output must be ", rows, " x ", columns, ", but is ",
                                out.rows(), " x ", out.columns()));
  }
  if (out.stride() < columns) {
    throw invalid_input(message("the output's rows overlap: its stride is ", out.stride()));
  }
  return {shape, out.data(), out.stride()};
}

template <class Space>
detail::job_output checked(span<double, Space> out, std::size_t size) {
  if (out.size() != size) {
    throw invalid_input(message("the output must have ", size, " entries, but has ", out.size()));
  }
  return {job_shape::list, out.data()};
}

}  // namespace

template <memory_space Space>
solver_report gram_matrix_into(const executor_for<Space>& exec, const graph_batch<Space>& graphs,
                               const marginalized_kernel& kernel, matrix_view<double, Space> out,
                               const solver_options& options) {
  const auto output = checked(job_shape::triangle, out, graphs.size(), graphs.size());
  return detail::solve(exec, {whole(graphs), whole(graphs), output}, kernel, options);
}

template <memory_space Space>
solver_report cross_matrix_into(const executor_for<Space>& exec, const graph_batch<Space>& rows,
                                const graph_batch<Space>& columns,
                                const marginalized_kernel& kernel, matrix_view<double, Space> out,
                                const solver_options& options) {
  const auto output = checked(job_shape::rectangle, out, rows.size(), columns.size());
  return detail::solve(exec, {whole(rows), whole(columns), output}, kernel, options);
}

template <memory_space Space>
solver_report gram_diagonal_into(const executor_for<Space>& exec, const graph_batch<Space>& graphs,
                                 const marginalized_kernel& kernel, span<double, Space> out,
                                 const solver_options& options) {
  return detail::solve(exec, {whole(graphs), whole(graphs), checked(out, graphs.size())}, kernel,
                       options);
}

template <memory_space Space>
solver_report pair_values_into(const executor_for<Space>& exec, const graph_batch<Space>& first,
                               const graph_batch<Space>& second,
                               const std::vector<graph_pair>& pairs,
                               const marginalized_kernel& kernel, span<double, Space> out,
                               const solver_options& options) {
  const detail::pair_job job{listed(first, pairs, &graph_pair::first),
                             listed(second, pairs, &graph_pair::second), checked(out, pairs.size()),
                             &pairs};
  return detail::solve(exec, job, kernel, options);
}

// Explicit instantiation has no shorter form than a macro.
#define SPARSEWALK_INSTANTIATE(Space)                                     \
  template decltype(gram_matrix_into<Space>) gram_matrix_into<Space>;     \
  template decltype(cross_matrix_into<Space>) cross_matrix_into<Space>;   \
  template decltype(gram_diagonal_into<Space>) gram_diagonal_into<Space>; \
  template decltype(pair_values_into<Space>) pair_values_into<Space>

SPARSEWALK_INSTANTIATE(host_space);
SPARSEWALK_INSTANTIATE(device_space);

}  // namespace sparsewalk
