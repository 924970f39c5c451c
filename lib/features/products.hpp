#pragma once

// Products of matrices in double precision: by cuBLAS and cuSPARSE on the GPU, and Eigen on the
// CPU. All are row-major.

#include <cstdint>

#include "sparsewalk/primitives/select.hpp"

namespace sparsewalk::detail {

/// `out += left * right`, where `out` is `rows` by `columns`, and the sum has `inner` terms.
struct dense_product {
  std::size_t rows;
  std::size_t columns;
  std::size_t inner;
  const double* left;
  /// Whether `left` is stored with `inner` rows.
  bool is_left_transposed;
  const double* right;
  double* out;
};

/// The same, with `left` as CSR.
struct sparse_product {
  std::size_t rows;
  std::size_t columns;
  std::size_t inner;
  std::size_t entries;
  const std::int64_t* offsets;
  const std::int64_t* indices;
  const double* values;
  const double* right;
  double* out;
};

void add_product(const host_executor& exec, const dense_product& job);
void add_product(const host_executor& exec, const sparse_product& job);
void add_product(const cuda_executor& exec, const dense_product& job);
void add_product(const cuda_executor& exec, const sparse_product& job);

/// How many rows of so many columns are turned to dense doubles at a time.
inline std::size_t rows_per_block(std::size_t columns) {
  constexpr std::size_t block_elements = 1 << 24;
  return divide_up(block_elements, columns + 1);
}

}  // namespace sparsewalk::detail
