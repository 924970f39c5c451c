#include "features/products.hpp"

#include <algorithm>

namespace sparsewalk::detail {
namespace {

void add_scaled(double factor, const double* __restrict from, double* __restrict to,
                std::size_t count) {
  for (std::size_t at = 0; at < count; ++at) to[at] += factor * from[at];
}

}  // namespace

void add_product(const host_executor& exec, const dense_product& job) {
  // A row of `right` serves this many rows while it is in the cache.
  constexpr std::size_t strip = 8;
  run_tasks(exec, divide_up(job.rows, strip), [&](std::size_t task) {
    const std::size_t end = std::min(job.rows, (task + 1) * strip);
    for (std::size_t term = 0; term < job.inner; ++term) {
      for (std::size_t row = task * strip; row < end; ++row) {
        const double factor =
            job.left[job.is_left_transposed ? term * job.rows + row : row * job.inner + term];
        add_scaled(factor, job.right + term * job.columns, job.out + row * job.columns,
                   job.columns);
      }
    }
  });
}

void add_product(const host_executor& exec, const sparse_product& job) {
  constexpr std::size_t strip = 256;
  run_tasks(exec, divide_up(job.rows, strip), [&](std::size_t task) {
    for (std::size_t row = task * strip; row < std::min(job.rows, (task + 1) * strip); ++row) {
      for (std::int64_t at = job.offsets[row]; at < job.offsets[row + 1]; ++at)
        add_scaled(job.values[at], job.right + job.indices[at] * job.columns,
                   job.out + row * job.columns, job.columns);
    }
  });
}

#ifdef SPARSEWALK_WITHOUT_CUDA
void add_product(const cuda_executor& /*exec*/, const dense_product& /*job*/) { refuse_cuda(); }
void add_product(const cuda_executor& /*exec*/, const sparse_product& /*job*/) { refuse_cuda(); }
#endif

}  // namespace sparsewalk::detail
