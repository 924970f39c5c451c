#pragma once

// The model's steps on symmetric and triangular matrices, on whichever backend.

#include "model/loops.hpp"
#include "model/numerics.hpp"

namespace sparsewalk::detail {

inline bool factorize_on(const any_backend& backend, double* square, std::size_t size) {
  return backend.visit([&](const auto& exec) { return factorize(backend_of(exec), square, size); });
}

inline void solve_rows_on(const any_backend& backend, const double* factor, std::size_t size,
                          solve_by which, double* rows, std::size_t count) {
  backend.visit(
      [&](const auto& exec) { solve_rows(backend_of(exec), factor, size, which, rows, count); });
}

/// Replaces each of `count` rows by the covariance's inverse times it.
inline void solve_factored(const any_backend& backend, const double* factor, std::size_t size,
                           double* rows, std::size_t count) {
  for (const solve_by which : {solve_by::factor, solve_by::transpose})
    solve_rows_on(backend, factor, size, which, rows, count);
}

inline void add_products_on(const any_backend& backend, products_of which, const double* matrix,
                            std::size_t rows, std::size_t columns, double sign, double* square) {
  backend.visit([&](const auto& exec) {
    add_products(backend_of(exec), which, matrix, rows, columns, sign, square);
  });
}

/// A matrix of zeros, but for its diagonal.
inline double* diagonal_on(arena& memory, std::size_t size, double value) {
  auto* square = memory.allocate<double>(checked_product(size, size));
  SPARSEWALK_ON(memory, fill_diagonal, square, size, value);
  return square;
}

/// From a packed triangle on the host. Waits.
inline double* square_on(arena& memory, std::span<const double> triangle, std::size_t size,
                         double ridge = 0) {
  auto* square = memory.allocate<double>(checked_product(size, size));
  arena scratch(static_cast<const any_backend&>(memory));
  SPARSEWALK_ON(memory, unpack_triangle, scratch.share(triangle), size, ridge, false, square);
  memory.wait();
  return square;
}

}  // namespace sparsewalk::detail
