#include "features/products.hpp"

// Our tasks share out the rows, so that a result does not depend on the number of threads.
#define EIGEN_DONT_PARALLELIZE
#include <Eigen/Core>

namespace sparsewalk::detail {
namespace {
using row_major = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
}

void add_product(const host_executor& exec, const dense_product& job) {
  constexpr std::size_t strip = 32;
  const Eigen::Map<const row_major> right(job.right, job.inner, job.columns);
  const Eigen::Map<const row_major> left(job.left, job.rows, job.inner);
  const Eigen::Map<const row_major> transposed_left(job.left, job.inner, job.rows);
  run_tasks(exec, divide_up(job.rows, strip), [&](std::size_t task) {
    const std::size_t first = task * strip;
    const std::size_t rows = min(strip, job.rows - first);
    Eigen::Map<row_major> out(job.out + first * job.columns, rows, job.columns);
    if (job.is_left_transposed) {
      out.noalias() += transposed_left.middleCols(first, rows).transpose() * right;
    } else {
      out.noalias() += left.middleRows(first, rows) * right;
    }
  });
}

void add_product(const host_executor& exec, const sparse_product& job) {
  constexpr std::size_t strip = 256;
  const Eigen::Map<const row_major> right(job.right, job.inner, job.columns);
  run_tasks(exec, divide_up(job.rows, strip), [&](std::size_t task) {
    for (std::size_t row = task * strip; row < min(job.rows, (task + 1) * strip); ++row) {
      Eigen::Map<Eigen::RowVectorXd> out(job.out + row * job.columns, job.columns);
      for (std::int64_t at = job.offsets[row]; at < job.offsets[row + 1]; ++at)
        out += job.values[at] * right.row(job.indices[at]);
    }
  });
}

}  // namespace sparsewalk::detail
