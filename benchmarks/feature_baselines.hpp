#pragma once

// The plain methods that class reductions and normalisation are measured against. Each queues its
// work.

#include <cstdint>
#include <sparsewalk/core/executor.hpp>
#include <sparsewalk/core/span.hpp>

namespace sparsewalk::bench {

/// One float atomic for each entry of a COO matrix. `sums` is by column, and then by class.
void sum_by_atomics(const cuda_executor& exec, std::size_t entries, const int* rows,
                    const int* columns, const float* values, const int* codes, int classes,
                    span<float, device_space> sums);

/// The same for a dense matrix, in blocks of 32 rows by 32 columns.
void sum_dense_by_atomics(const cuda_executor& exec, int rows, int columns, const float* values,
                          const int* codes, int classes, span<float, device_space> sums);

/// One thread for each row, in place.
void normalize_by_threads(const cuda_executor& exec, unsigned block_size, int rows,
                          const std::int64_t* offsets, float* values);

}  // namespace sparsewalk::bench
