#include "marginalized/solver/cuda/item_pairs.cuh"
#include "marginalized/solver/cuda/stage_kernels.hpp"
#include "sparsewalk/detail/arithmetic.hpp"
#include "sparsewalk/detail/cuda/launch.cuh"
#include "sparsewalk/detail/kernel/fill_tables.cuh"

namespace sparsewalk::detail {
namespace {

constexpr unsigned request_threads = 64;

/// Links the requests of each item's pairs, so that what fills them, which may be a user's code,
/// need know nothing of the schedule.
__global__ void request_tables(const __grid_constant__ launch_arguments launch, item_kind kind,
                               bool is_double, const table_request** lists) {
  const auto index = static_cast<std::int64_t>(grid_thread());
  if (launch.chunk.first_item + index >= launch.chunk.last_item) return;
  const table_request* list = nullptr;
  if (launch.state->stop == 0) {
    item_pairs(launch, launch.chunk.first_item + index).for_each_due([&](const solver_pair& pair) {
      table_request& request = pair.header().request =
          kind == item_kind::vertex ? pair.vertex_request(is_double) : pair.edge_request(is_double);
      request.next = list;
      list = &request;
    });
  }
  lists[index] = list;
}

}  // namespace

void queue_pair_tables(const stage_launch& stage, item_kind kind, const table_source& source) {
  queue_kernel(stage.stream, request_tables, divide_up(stage.items(), request_threads),
               request_threads, 0, stage.arguments, kind, stage.is_double, stage.table_lists);
  const table_launch launch{stage.table_lists, stage.items(), max_table_threads, stage.stream};
  if (source.functor != nullptr) return source.functor->queue_tables(source.binding, launch);
  visit_evaluator(source.program, [&](const auto& evaluator) { launch_tables(evaluator, launch); });
}

}  // namespace sparsewalk::detail
