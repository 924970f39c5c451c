#pragma once

// What the model takes from other libraries: LAPACK on the CPU, cuSOLVER and cuBLAS on the GPU, and
// libLBFGS. Matrices are row-major, have fewer than 2^31 rows, and only their lower triangles
// count.

#include <functional>
#include <vector>

#include "sparsewalk/core/executor.hpp"

namespace sparsewalk::detail {

/// Replaces a symmetric matrix by its Cholesky factor L. Gives false if it is not positive
/// definite.
bool factorize(const host_executor& exec, double* square, std::size_t size);
bool factorize(const cuda_executor& exec, double* square, std::size_t size);

enum class solve_by { factor, transpose };

/// Replaces each of `count` rows b by the x for which L x = b, or L^T x = b.
void solve_rows(const host_executor& exec, const double* factor, std::size_t size, solve_by which,
                double* rows, std::size_t count);
void solve_rows(const cuda_executor& exec, const double* factor, std::size_t size, solve_by which,
                double* rows, std::size_t count);

/// Replaces L by the inverse of L L^T.
void invert_factored(const host_executor& exec, double* factor, std::size_t size);
void invert_factored(const cuda_executor& exec, double* factor, std::size_t size);

enum class products_of { rows, columns };

/// Adds `sign` times the dot products of all pairs of a matrix's rows, or columns, to `square`.
void add_products(const host_executor& exec, products_of which, const double* matrix,
                  std::size_t rows, std::size_t columns, double sign, double* square);
void add_products(const cuda_executor& exec, products_of which, const double* matrix,
                  std::size_t rows, std::size_t columns, double sign, double* square);

/// Gives the loss at a point, and sets its gradient. Where the loss is not finite, the search steps
/// back.
using objective =
    std::function<double(const std::vector<double>& point, std::vector<double>& gradient)>;

inline constexpr int most_search_steps = 60;

/// The best point that L-BFGS meets. It stops when two steps together gain less than `tolerance`,
/// and calls `on_step` with the steps done.
std::vector<double> minimize(const objective& loss, std::vector<double> start, double tolerance,
                             const std::function<void(int)>& on_step = {});

}  // namespace sparsewalk::detail
