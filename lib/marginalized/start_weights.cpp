#include "marginalized/start_weights.hpp"

#include <algorithm>
#include <cmath>

#include "marginalized/microkernel/bound_microkernel.hpp"
#include "marginalized/microkernel/table_job.hpp"
#include "marginalized/microkernel/type_check.hpp"

namespace sparsewalk::detail {
namespace {

// A kernel value is multiplied by the scales of two graphs, and must neither overflow nor vanish.
constexpr double max_scale = 1e100;

/// The formula's value at each vertex, and then each derivative at each vertex.
std::vector<double> evaluate(const microkernel& formula, std::int32_t columns,
                             const batch_storage& storage, const host_executor& exec) {
  check_start_types(microkernel_access::postfix(formula), storage);
  const std::int64_t vertices = storage.arrays().vertex_offsets.back();
  std::vector<double> planes(vertices * (1 + columns));
  arena host(exec);
  program_view program = compile_program(microkernel_access::postfix(formula),
                                         {item_kind::vertex, storage, storage}, {columns}, host);
  program.may_be_asymmetric = false;
  run_table_job(
      exec,
      {program, {{}, {}, false, true, 0, planes.data(), vertices}, table_job::content::selves});
  return planes;
}

double concentration_of(const double* weights, const walk_layout& layout,
                        const graph_shape& shape) {
  double vertices = 0;
  double total = 0;
  double squares = 0;
  for (auto v = shape.first_vertex; v < shape.first_vertex + shape.vertices; ++v) {
    const double size = layout.plain_shares[v] * layout.root_degrees[v];
    vertices += size;
    total += std::abs(weights[v]) * size;
    squares += std::pow(weights[v] * layout.plain_shares[v], 2);
  }
  return total > 0 ? std::sqrt(squares * vertices) / total / shape.degree_spread : 1;
}

void clear_if_ones(std::vector<double>& values) {
  if (std::ranges::all_of(values, [](double value) { return value == 1; })) values.clear();
}

}  // namespace

start_weights::start_weights(const microkernel& formula, std::int32_t columns,
                             const batch_storage& storage, const host_executor& exec)
    : vertices(storage.arrays().vertex_offsets.back()), memory(storage.backend()) {
  const batch_arrays& arrays = storage.arrays();
  std::vector<double> planes = evaluate(formula, columns, storage, exec);
  for (std::int32_t graph = 0; std::cmp_less(graph, arrays.num_graphs()); ++graph) {
    const auto for_each_number = [&](auto visit) {
      for (auto v = arrays.vertex_offsets[graph]; v < arrays.vertex_offsets[graph + 1]; ++v) {
        for (std::int32_t k = 0; k <= columns; ++k) visit(v, k, planes[k * vertices + v]);
      }
    };
    double largest = 0;
    for_each_number([&](std::int32_t vertex, std::int32_t plane, double& number) {
      number *= arrays.start_weights.empty() ? 1 : arrays.start_weights[vertex];
      if (plane == 0) largest = std::max(largest, std::abs(number));
      if (std::abs(number) <= max_scale) return;
      faults.try_emplace(graph, vertex,
                         message(plane == 0 ? "is " : "has the derivative ", number,
                                 ", but must be finite and within 1e100"));
    });
    if (largest > 0 && largest < 1 / max_scale) {
      faults.try_emplace(graph, arrays.vertex_offsets[graph],
                         "is below 1e-100, as are all of its graph");
    }
    const double scale = scales.emplace_back(largest > 0 ? largest : 1);
    for_each_number([&](auto /*vertex*/, auto /*plane*/, double& number) { number /= scale; });
    concentrations.push_back(
        concentration_of(planes.data(), storage.content()->layout(), storage.shape(graph)));
  }
  weights.assign(planes.begin(), planes.begin() + vertices);
  slopes.assign(planes.begin() + vertices, planes.end());
  clear_if_ones(weights);
  clear_if_ones(scales);
  view = {weights.empty() ? nullptr : memory.share(weights),
          scales.empty() ? nullptr : memory.share(scales), memory.share(slopes), vertices};
  memory.wait();
}

std::shared_ptr<const start_weights> start_weights_of(const microkernel& formula,
                                                      std::int32_t columns, const job_side& side,
                                                      const host_executor& exec) {
  const batch_storage& storage = side.batch.storage;
  if (formula == 1 && storage.arrays().start_weights.empty()) return nullptr;
  const std::string key = message("start weights ", columns, ' ', formula);
  auto found = storage.recent().find<start_weights>(key);
  if (!found) {
    found = std::make_shared<const start_weights>(formula, columns, storage, exec);
    storage.recent().keep(key, found);
  }
  const auto& faults = found->faults;
  for (std::size_t at = 0; !faults.empty() && at < side.graphs.size(); ++at) {
    const auto fault = faults.find(side.graphs[at]);
    if (fault == faults.end()) continue;
    const auto& [vertex, cause] = fault->second;
    throw invalid_input(item_text(side.batch, item_kind::vertex, fault->first, vertex),
                        ": the starting weight ", cause);
  }
  return found;
}

}  // namespace sparsewalk::detail
