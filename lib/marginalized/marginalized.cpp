// Turns the arguments of the kernel's public functions into a call.

#include <algorithm>
#include <cmath>

#include "marginalized/gradient/contraction.hpp"
#include "marginalized/call.hpp"
#include "marginalized/microkernel/type_check.hpp"
#include "marginalized/page_mapper.hpp"
#include "sparsewalk/kernel/gradient.hpp"

namespace sparsewalk {
namespace detail {
namespace {

job_side listed(const batch_selection& batch, const std::vector<graph_pair>& pairs,
                std::size_t graph_pair::* end) {
  job_side side{batch, {}};
  side.graphs.reserve(pairs.size());
  for (const graph_pair& pair : pairs) {
    if (pair.*end >= batch.members.size()) {
      throw invalid_input(message("pair ", side.graphs.size(), ", (", pair.first, ", ", pair.second,
                                  "), is out of range: graph ", pair.*end, " of ",
                                  batch.members.size()));
    }
    side.graphs.push_back(batch.members[pair.*end]);
  }
  return side;
}

template <class Space>
pair_job job_for(const graph_pairing<Space>& pairing, kernel_level level,
                 comparison wanted = comparison::similarity) {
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
  return {listed(first, pairing.pairs, &graph_pair::first),
          listed(second, pairing.pairs, &graph_pair::second), output(job_shape::list)};
}

template <class Space>
kernel_call call_for(const any_backend& backend, const graph_pairing<Space>& pairing,
                     const marginalized_kernel& kernel, kernel_level level, comparison wanted,
                     bool wants_gradient, const solver_options& options) {
  pair_job job = job_for(pairing, level, wanted);
  if (!kernel.vertex.is_given() && !kernel.edge.is_given()) {
    check_has_no_features(job.first.batch.storage.arrays());
    check_has_no_features(job.second.batch.storage.arrays());
  }
  job.output.normalizes = kernel.normalize || wanted == comparison::maximin;
  job.output.parameters =
      wants_gradient ? static_cast<std::int32_t>(kernel.free_values().size()) : 0;
  return {backend, std::move(job), pairing.kind == pairing_kind::listed ? &pairing.pairs : nullptr,
          kernel, options};
}

template <class View>
void check_shape(const char* name, const View& view, std::size_t rows, std::size_t columns) {
  if (view.rows() != rows || view.columns() != columns) {
    throw invalid_input(message(name, " must be ", rows, " x ", columns, ", but is ", view.rows(),
                                " x ", view.columns()));
  }
  if (view.stride() < columns) {
    throw invalid_input(message("the rows of ", name, " overlap: its stride is ", view.stride()));
  }
}

solver_report fill(kernel_call& call, const any_backend& backend, const kernel_request& request) {
  const std::size_t parameters = call.parameters();
  const matrix_view<double> values = request.values.view;
  const matrix_view<double> gradient =
      request.gradient ? request.gradient->view : matrix_view<double>{};
  check_shape("the output", values, call.layout().rows(), call.layout().columns());
  if (request.gradient) {
    check_shape("the gradient", gradient, values.rows() * values.columns(), parameters);
    if (gradient.stride() != parameters)
      throw invalid_input("the gradient must have no gaps between its rows");
  }
  if (!backend.gpu || !request.values.is_on_host) {
    return call.solve(values.data(), values.stride(), gradient.data(), request.witnesses);
  }
  const auto map_ahead = [&](matrix_view<double> output) {
    return map_pages_ahead(backend.cpu, output.data(),
                           output.rows() * output.columns() * sizeof(double));
  };
  const std::jthread mappers[]{map_ahead(values), map_ahead(gradient)};
  array<double> staged(backend.cpu, 0);
  return call.solve_tiles([&](const output_tile& tile, const job_output& output) {
    const auto fetch = [&](const double* from, std::size_t depth, double* to, std::size_t stride) {
      if (!tile.is_mirrored && tile.columns.lines == stride) {
        backend.read(from, tile.entries() * depth, to + tile.rows.first_line * stride * depth);
        return;
      }
      if (staged.size() < tile.entries() * depth)
        staged = array<double>(backend.cpu, tile.entries() * depth);
      backend.read(from, tile.entries() * depth, staged.data());
      place_tile(tile, staged.data(), depth, to, stride, backend.cpu);
    };
    fetch(output.values, 1, values.data(), values.stride());
    if (parameters > 0) fetch(output.gradient, parameters, gradient.data(), values.columns());
  });
}

contracted_gradient contract(kernel_call& call, const any_backend& backend,
                             const double* coefficients, std::size_t stride) {
  const std::size_t parameters = call.parameters();
  contracted_gradient result{std::vector<double>(parameters), {}};
  result.report = call.solve_tiles([&](const output_tile& tile, const job_output& output) {
    const std::size_t row = tile.rows.first_line;
    const std::size_t column = tile.columns.first_line;
    tile_contraction work{output.gradient,
                          tile.rows.lines,
                          tile.columns.lines,
                          parameters,
                          coefficients + row * stride + column,
                          tile.is_mirrored ? coefficients + column * stride + row : nullptr,
                          stride};
    arena memory(backend);
    work.sums = memory.allocate<double>(work.size());
    backend.visit([&](const auto& exec) { run_contraction(exec, work); });
    const std::vector<double> sums = memory.read(work.sums, work.size());
    for (std::size_t at = 0; at < sums.size(); ++at) result.gradient[at % parameters] += sums[at];
  });
  const auto is_finite = [](double sum) { return std::isfinite(sum); };
  if (result.report.converged() && !std::ranges::all_of(result.gradient, is_finite)) {
    throw invalid_input("the coefficients must be finite, and their sum with the gradient too");
  }
  return result;
}

}  // namespace

template <class Space>
solver_report run_request(const executor_for<Space>& exec, const graph_pairing<Space>& pairing,
                          const marginalized_kernel& kernel, const kernel_request& request,
                          const solver_options& options) {
  kernel_call call = call_for(exec, pairing, kernel, request.level, request.wanted,
                              request.gradient.has_value(), options);
  return fill(call, exec, request);
}

}  // namespace detail

template <class Space>
output_layout layout_of(const graph_pairing<Space>& pairing, kernel_level level) {
  return detail::layout_of(detail::job_for(pairing, level));
}

template <class Space>
contracted_gradient contract_gradient(
    const executor_for<Space>& exec, const graph_pairing<Space>& pairing,
    const marginalized_kernel& kernel,
    std::type_identity_t<matrix_view<const double, Space>> coefficients,
    const solver_options& options) {
  detail::kernel_call call = detail::call_for(exec, pairing, kernel, kernel_level::graph,
                                              detail::comparison::similarity, true, options);
  detail::check_shape("the matrix of coefficients", coefficients, call.layout().rows(),
                      call.layout().columns());
  return detail::contract(call, exec, coefficients.data(), coefficients.stride());
}

// Explicit instantiation has no shorter form than a macro.
#define SPARSEWALK_INSTANTIATE(Space)                                                      \
  template decltype(detail::run_request<Space>) detail::run_request<Space>;                \
  template output_layout layout_of(const graph_pairing<Space>&, kernel_level);             \
  template contracted_gradient contract_gradient<Space>(                                   \
      const executor_for<Space>&, const graph_pairing<Space>&, const marginalized_kernel&, \
      matrix_view<const double, Space>, const solver_options&)

SPARSEWALK_INSTANTIATE(host_space);
SPARSEWALK_INSTANTIATE(device_space);

}  // namespace sparsewalk
