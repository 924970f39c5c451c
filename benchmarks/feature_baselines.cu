#include "feature_baselines.hpp"

#include <sparsewalk/detail/arithmetic.hpp>
#include <sparsewalk/detail/cuda/launch.cuh>

namespace sparsewalk::bench {
namespace {

using detail::divide_up;
using detail::grid_thread;
using detail::launch_kernel;

constexpr unsigned threads = 256;
constexpr unsigned side = 32;

__global__ void add_entries(std::size_t entries, const int* rows, const int* columns,
                            const float* values, const int* codes, int classes, float* sums) {
  const std::size_t at = grid_thread();
  if (at < entries) atomicAdd(sums + columns[at] * classes + codes[rows[at]], values[at]);
}

__global__ void add_cells(int rows, int columns, const float* values, const int* codes, int classes,
                          float* sums) {
  const auto row_blocks = static_cast<unsigned>(divide_up(rows, side));
  const int row = static_cast<int>(blockIdx.x % row_blocks * side + threadIdx.x % side);
  const int column = static_cast<int>(blockIdx.x / row_blocks * side + threadIdx.x / side);
  if (row < rows && column < columns)
    atomicAdd(sums + column * classes + codes[row],
              values[std::size_t{1} * row * columns + column]);
}

__global__ void normalize_each(int rows, const std::int64_t* offsets, float* values) {
  const std::size_t row = grid_thread();
  if (row >= static_cast<std::size_t>(rows)) return;
  float* const end = values + offsets[row + 1];
  float squares = 0;
  for (const float* value = values + offsets[row]; value != end; ++value)
    squares += *value * *value;
  if (squares == 0) return;
  const float length = sqrtf(squares);
  for (float* value = values + offsets[row]; value != end; ++value) *value /= length;
}

void clear(const cuda_executor& exec, span<float, device_space> sums) {
  detail::check_cuda(cudaMemsetAsync(sums.data(), 0, sums.size() * sizeof(float), exec.stream()),
                     "clear memory");
}

}  // namespace

void sum_by_atomics(const cuda_executor& exec, std::size_t entries, const int* rows,
                    const int* columns, const float* values, const int* codes, int classes,
                    span<float, device_space> sums) {
  clear(exec, sums);
  launch_kernel(exec, add_entries, {divide_up(entries, threads), threads}, entries, rows, columns,
                values, codes, classes, sums.data());
}

void sum_dense_by_atomics(const cuda_executor& exec, int rows, int columns, const float* values,
                          const int* codes, int classes, span<float, device_space> sums) {
  clear(exec, sums);
  launch_kernel(exec, add_cells, {divide_up(rows, side) * divide_up(columns, side), side * side},
                rows, columns, values, codes, classes, sums.data());
}

void normalize_by_threads(const cuda_executor& exec, unsigned block_size, int rows,
                          const std::int64_t* offsets, float* values) {
  launch_kernel(exec, normalize_each, {divide_up(rows, block_size), block_size}, rows, offsets,
                values);
}

}  // namespace sparsewalk::bench
