// The marginalized graph kernel (Kashima, Tsuda and Inokuchi, 2003) sums the similarities of all
// pairs of random walks on two graphs. In the form of Tang and de Jong (2019) that sum is one
// linear system on the product of the two graphs, which solver/conjugate_gradient.hpp solves
// without building the product.
//
// A *call* (call.hpp) solves a *job* (schedule/job.hpp) in one or two *passes* (passes.cpp). A pass
// cuts it into *work items* (schedule/schedule.hpp), and each of those has a few *pairs*
// (solver/pair.hpp). This file turns the arguments of the public functions into a call.

#include <algorithm>
#include <cmath>

#include "marginalized/batch/compaction.hpp"
#include "marginalized/call.hpp"
#include "marginalized/gradient/contraction.hpp"
#include "marginalized/microkernel/type_check.hpp"
#include "marginalized/page_mapper.hpp"
#include "runtime/download.hpp"
#include "sparsewalk/kernel/gradient.hpp"

namespace sparsewalk {
namespace detail {
namespace {

/// The graphs at one end of each listed pair, as a job's side that lives in `host`.
job_side listed(const batch_selection& batch, const std::vector<graph_pair>& pairs,
                std::size_t graph_pair::* end, arena& host) {
  auto* graphs = host.allocate<std::int32_t>(pairs.size());
  for (std::size_t at = 0; const graph_pair& pair : pairs) {
    if (pair.*end >= batch.members.size()) {
      throw invalid_input("pair ", at, ", (", pair.first, ", ", pair.second,
                          "), is out of range: graph ", pair.*end, " of ", batch.members.size());
    }
    graphs[at++] = batch.members[pair.*end];
  }
  return {batch, {graphs, pairs.size()}};
}

template <class Space>
pair_job job_for(const graph_pairing<Space>& pairing, kernel_level level, comparison wanted,
                 arena& host) {
  if (level == kernel_level::nodal_diagonal && pairing.kind != pairing_kind::diagonal) {
    throw invalid_input("the nodal diagonal needs self_pairs");
  }
  const auto solved_form = [&](const graph_batch<Space>& batch) -> batch_selection {
    const auto [storage, members] = batch_storage::selection_of(batch);
    const bool needs_vertices = level != kernel_level::graph || wanted == comparison::maximin;
    return {needs_vertices ? storage : storage.merged(), members};
  };
  const batch_selection first = solved_form(pairing.first);
  const batch_selection second = solved_form(pairing.second);
  const auto output = [&](job_shape shape) {
    return job_output{.shape = shape, .level = level, .wanted = wanted};
  };
  if (pairing.kind == pairing_kind::symmetric)
    return {{first}, {first}, output(job_shape::triangle)};
  if (pairing.kind == pairing_kind::cross) return {{first}, {second}, output(job_shape::rectangle)};
  if (pairing.kind == pairing_kind::diagonal) return {{first}, {first}, output(job_shape::list)};
  return {listed(first, pairing.pairs, &graph_pair::first, host),
          listed(second, pairing.pairs, &graph_pair::second, host), output(job_shape::list)};
}

template <class Space>
kernel_call call_for(const any_backend& backend, const graph_pairing<Space>& pairing,
                     const marginalized_kernel& kernel, kernel_level level, comparison wanted,
                     bool wants_gradient, const solver_options& options, arena& host) {
  pair_job job = job_for(pairing, level, wanted, host);
  if (!kernel.vertex.is_given() && !kernel.edge.is_given()) {
    check_has_no_features(job.first.batch.storage.arrays());
    check_has_no_features(job.second.batch.storage.arrays());
  }
  job.output.normalizes = kernel.normalize || wanted == comparison::maximin;
  job.output.inverse_size_scale = 1 / kernel.size_scale;
  job.output.parameters =
      wants_gradient ? static_cast<std::int32_t>(kernel.free_values().size()) : 0;
  return {backend, job, pairing.kind == pairing_kind::listed ? &pairing.pairs : nullptr, kernel,
          options};
}

template <class View>
void check_shape(const char* name, const View& view, std::size_t rows, std::size_t columns) {
  if (view.rows() != rows || view.columns() != columns) {
    throw invalid_input(name, " must be ", rows, " x ", columns, ", but is ", view.rows(), " x ",
                        view.columns());
  }
  if (view.stride() < columns) {
    throw invalid_input("the rows of ", name, " overlap: its stride is ", view.stride());
  }
}

solver_report solve_to_host(kernel_call& call, const cuda_executor& gpu, matrix_view<double> values,
                            matrix_view<double> gradient) {
  const host_executor cpu;
  const auto map_ahead = [&](matrix_view<double> output) {
    return map_pages_ahead(cpu, output.data(), output.rows() * output.columns() * sizeof(double));
  };
  const std::jthread mappers[]{map_ahead(values), map_ahead(gradient)};
  const auto fetch_tile = [&](const pair_job& tile) {
    const auto fetch = [&](const double* from, std::size_t depth, double* to, std::size_t stride) {
      constexpr std::size_t least_for_threads = 1 << 20;
      const std::size_t count = tile.entries() * depth;
      if (count < least_for_threads && !tile.is_mirrored && tile.second.lines == stride) {
        copy(gpu, span<const double, device_space>(from, count),
             span<double>(to + tile.first.first_line * stride * depth, count));
      } else if (count > 0) {
        download(gpu, cpu, {from, count}, [&](std::size_t first, span<const double> piece) {
          place_piece(tile, first, piece, depth, to, stride);
        });
      }
    };
    fetch(tile.output.values, 1, values.data(), values.stride());
    if (call.parameters() > 0)
      fetch(tile.output.gradient, call.parameters(), gradient.data(), values.columns());
  };
  return call.solve_tiles(fetch_tile, true);
}

}  // namespace

template <class Space, class OutputSpace>
solver_report solve_into(const executor_for<Space>& exec, const graph_pairing<Space>& pairing,
                         const marginalized_kernel& kernel, const solver_options& options,
                         kernel_level level, comparison wanted,
                         matrix_view<double, OutputSpace> values,
                         const matrix_view<double, OutputSpace>* gradient, vertex_pair* witnesses) {
  arena host;
  const auto own = compacted(pairing);
  kernel_call call = call_for(exec, own ? *own : pairing, kernel, level, wanted,
                              gradient != nullptr, options, host);
  check_shape("the output", values, call.layout().rows(), call.layout().columns());
  const auto slopes = gradient != nullptr ? *gradient : matrix_view<double, OutputSpace>{};
  if (gradient != nullptr) {
    check_shape("the gradient", slopes, values.rows() * values.columns(), call.parameters());
    if (slopes.stride() != call.parameters())
      throw invalid_input("the gradient must have no gaps between its rows");
  }
  if constexpr (std::is_same_v<Space, OutputSpace>) {
    return call.solve(values.data(), values.stride(), slopes.data(), witnesses);
  } else {
    return solve_to_host(call, exec, values, slopes);
  }
}

template decltype(solve_into<host_space, host_space>) solve_into<host_space, host_space>;
template decltype(solve_into<device_space, host_space>) solve_into<device_space, host_space>;
template decltype(solve_into<device_space, device_space>) solve_into<device_space, device_space>;

}  // namespace detail

template <class Space>
output_layout layout_of(const graph_pairing<Space>& pairing, kernel_level level) {
  detail::arena host;
  return detail::layout_of(detail::job_for(pairing, level, detail::comparison::similarity, host));
}

template <class Space>
contracted_gradient contract_gradient(
    const executor_for<Space>& exec, const graph_pairing<Space>& pairing,
    const marginalized_kernel& kernel,
    std::type_identity_t<matrix_view<const double, Space>> coefficients,
    const solver_options& options) {
  using namespace detail;
  arena host;
  const auto own = compacted(pairing);
  kernel_call call = call_for(exec, own ? *own : pairing, kernel, kernel_level::graph,
                              comparison::similarity, true, options, host);
  check_shape("the matrix of coefficients", coefficients, call.layout().rows(),
              call.layout().columns());
  contracted_gradient result{std::vector<double>(call.parameters()), {}};
  result.report = call.solve_tiles(
      [&](const pair_job& tile) { add_contraction(exec, tile, coefficients, result.gradient); });
  const auto is_finite = [](double sum) { return std::isfinite(sum); };
  if (result.report.converged() && !std::ranges::all_of(result.gradient, is_finite))
    throw invalid_input("the coefficients must be finite, and their sum with the gradient too");
  return result;
}

template output_layout layout_of(const graph_pairing<host_space>&, kernel_level);
template output_layout layout_of(const graph_pairing<device_space>&, kernel_level);
template contracted_gradient contract_gradient<host_space>(const host_executor&,
                                                           const graph_pairing<host_space>&,
                                                           const marginalized_kernel&,
                                                           matrix_view<const double>,
                                                           const solver_options&);
template contracted_gradient contract_gradient<device_space>(
    const cuda_executor&, const graph_pairing<device_space>&, const marginalized_kernel&,
    matrix_view<const double, device_space>, const solver_options&);

}  // namespace sparsewalk
