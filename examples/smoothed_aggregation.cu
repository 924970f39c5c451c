// The levels of smoothed-aggregation multigrid for a Poisson problem, on the CPU and the GPU.

#include <iostream>
#include <sparsewalk/sparsewalk.hpp>

namespace sw = sparsewalk;

/// The prolongator: 1 on each aggregate, after one damped Jacobi step.
template <class Executor, class Matrix>
Matrix prolongator_for(const Executor& exec, const Matrix& a) {
  const int size = a.num_rows();
  auto aggregates = sw::aggregate(exec, a, 2, {{sw::vertex_order::index}});
  const Matrix tentative(
      size, aggregates.size(),
      sw::tabulate<int>(exec, size + 1, [] SPARSEWALK_LAMBDA(int row) { return row; }),
      std::move(aggregates.aggregate_of), sw::filled(exec, size, 1.0));

  const auto diagonal = sw::diagonal(exec, a);
  const double* centre = diagonal.data();
  const auto jacobi =
      sw::transform_edges(exec, a, [=] SPARSEWALK_LAMBDA(int row, int column, double value) {
        return (row == column ? 1 : 0) - 2.0 / 3 * value / centre[row];
      });
  return sw::multiply(exec, jacobi, tentative);
}

template <class Executor>
void print_levels(const Executor& exec, const char* backend) {
  auto a = sw::gallery::poisson(exec, {256, 256});
  std::cout << backend << ": " << a.num_rows();
  while (a.num_rows() > 10) {
    a = sw::galerkin_product(exec, a, prolongator_for(exec, a));
    std::cout << ' ' << a.num_rows();
  }
  std::cout << '\n';
}

int main() {
  print_levels(sw::host_executor{}, "CPU");
  if (const auto gpu = sw::choose_gpu().gpu) print_levels(*gpu, "GPU");
}
