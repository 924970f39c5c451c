#include "marginalized/gradient/tangent_sources.hpp"
#include "marginalized/solver/cuda/block_sum.cuh"
#include "marginalized/solver/cuda/item_pairs.cuh"
#include "marginalized/solver/cuda/stage_kernels.hpp"
#include "marginalized/solver/cuda/tuning.hpp"
#include "marginalized/solver/emit.hpp"
#include "sparsewalk/detail/cuda/launch.cuh"

namespace sparsewalk::detail {
namespace {

constexpr unsigned max_threads = tuning::max_stage_warps * warp_size;
/// Shared memory for each thread, to hold what belongs to one row.
constexpr unsigned row_bytes = 48;

/// The threads take the entries in turn, row after row, so that narrow rows leave none idle.
class block_group {
 public:
  __device__ explicit block_group(std::byte* buffers) : sum_(buffers) {}

  template <class Body>
  __device__ __forceinline__ static void for_each(std::int32_t rows, std::int32_t columns,
                                                  Body body) {
    if (columns == 0) return;
    const int row_step = block_threads() / columns;
    const int column_step = block_threads() % columns;
#pragma unroll 1
    for (int row = thread_rank() / columns, column = thread_rank() % columns; row < rows;) {
      body(row, column);
      const bool wraps = column >= columns - column_step;
      row += row_step + (wraps ? 1 : 0);
      column += column_step - (wraps ? columns : 0);
    }
  }

  template <class Term>
  __device__ __forceinline__ double sum(std::int32_t rows, std::int32_t columns, Term term) {
    double own = 0;
    for_each(rows, columns,
             [&](std::int32_t row, std::int32_t column) { own += term(row, column); });
    return sum_(own);
  }

  /// A warp looks up a strip of rows, one in each lane, and then all lanes read them in turn. Where
  /// few columns are left, several lanes have each, and share out the rows.
  template <class OfRow, class OfColumn, class Term>
  __device__ __forceinline__ auto sum(std::int32_t rows, std::int32_t columns, OfRow of_row,
                                      OfColumn of_column, Term term) {
    struct alignas(16) row : decltype(of_row(0)){};
    static_assert(sizeof(row) <= row_bytes);
    extern __shared__ __align__(16) std::byte looked_up[];
    row* const strip = reinterpret_cast<row*>(looked_up) + threadIdx.y * warp_size;
    const auto lane = static_cast<int>(threadIdx.x);
    decltype(term(of_row(0), of_column(0))) own{};
    for (int first = thread_rank() - lane; first < rows; first += block_threads()) {
      const int count = min(warp_size, rows - first);
      __syncwarp();
      if (lane < count) strip[lane] = {of_row(first + lane)};
      __syncwarp();
      for (int done = 0; done < columns; done += warp_size) {
        const int width = min(warp_size, columns - done);
        const int turns = small_quotient(warp_size, width);
        const int turn = small_quotient(lane, width);
        const auto across = of_column(done + lane - turn * width);
        constexpr int unrolled = sizeof(row) <= 16 ? 4 : 2;
#pragma unroll unrolled
        for (int index = turn < turns ? turn : count; index < count; index += turns)
          own += term(row{strip[index]}, across);
      }
    }
    return total(own);
  }

  __device__ static void sync() { __syncthreads(); }
  __device__ static bool leads() { return thread_rank() == 0; }

 private:
  /// Exact for numbers up to a warp's size, and far cheaper than a division of integers.
  __device__ static int small_quotient(int dividend, int divisor) {
    return static_cast<int>(
        __fdividef(static_cast<float>(dividend) + 0.5F, static_cast<float>(divisor)));
  }

  __device__ double total(double own) { return sum_(own); }
  __device__ slope_pair total(slope_pair own) { return {sum_(own.first), sum_(own.second)}; }

  block_sum sum_;
};

template <class Stage>
__device__ __forceinline__ void run_stage(const launch_arguments& launch, Stage stage) {
  __shared__ double buffers[2 * tuning::max_stage_warps];
  if (is_stopped(launch)) return;
  block_group group(reinterpret_cast<std::byte*>(buffers));
  item_pairs(launch, launch.chunk.first_item + blockIdx.x)
      .for_each_due([&](const solver_pair& pair) { stage(pair, group); });
}

__global__ void __launch_bounds__(max_threads, tuning::adjoint_blocks_per_multiprocessor)
    fill_by_circuits(const __grid_constant__ launch_arguments launch, bool is_double) {
  run_stage(launch, [&](const solver_pair& pair, block_group& group) {
    pair.fill_by_circuits(is_double, group);
  });
}

template <class T>
__global__ void __launch_bounds__(max_threads)
    make_sources(const __grid_constant__ launch_arguments launch) {
  run_stage(launch, [&](const solver_pair& pair, block_group& group) {
    if (pair.header().result.end == outcome::converged) make_tangent_sources<T>(pair, group);
  });
}

template <class T, stage_list::method Method>
constexpr int min_blocks = sizeof(T) == sizeof(float) && Method == stage_list::method::adjoint
                               ? tuning::adjoint_blocks_per_multiprocessor
                               : 1;

template <class T, stage_list::method Method>
__global__ void __launch_bounds__(max_threads, min_blocks<T, Method>)
    emit_pairs(const __grid_constant__ launch_arguments launch) {
  run_stage(launch, [&](const solver_pair& pair, block_group& group) {
    // All must have seen that the pair is due before one of them overwrites its NaN.
    if (launch.settings.only_unresolved) block_group::sync();
    const pair_result result = emit_pair<T, Method>(pair, launch.settings, group);
    if (block_group::leads()) count_pair(pair, result, launch);
  });
}

using stage_kernel = void (*)(launch_arguments);

void queue(const stage_launch& stage, stage_kernel in_single, stage_kernel in_double) {
  const stage_kernel kernel = stage.is_double ? in_double : in_single;
  queue_kernel(stage.stream, kernel, stage.items(), dim3(warp_size, stage.warps),
               stage.warps * warp_size * row_bytes, stage.arguments);
}

}  // namespace

void queue_circuits(const stage_launch& stage) {
  queue_kernel(stage.stream, fill_by_circuits, stage.items(), dim3(warp_size, stage.warps), 0,
               stage.arguments, stage.is_double);
}

void queue_tangent_sources(const stage_launch& stage) {
  queue(stage, make_sources<float>, make_sources<double>);
}

void queue_emission(const stage_launch& stage) {
  using method = stage_list::method;
  if (stage.arguments.stages.kind == method::adjoint) {
    queue(stage, emit_pairs<float, method::adjoint>, emit_pairs<double, method::adjoint>);
  } else {
    queue(stage, emit_pairs<float, method::nodal>, emit_pairs<double, method::nodal>);
  }
}

}  // namespace sparsewalk::detail
