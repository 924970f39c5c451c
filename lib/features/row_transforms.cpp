#include <bit>

#include "features/rows.hpp"
#include "runtime/instantiate.hpp"
#include "sparsewalk/features/row_transforms.hpp"
#include "sparsewalk/primitives/atomic.hpp"
#ifdef __CUDACC__
#include "sparsewalk/detail/cuda/launch.cuh"
#endif

namespace sparsewalk::detail {

template <class Real, class Space>
void write_binarized(const executor_for<Space>& exec, const feature_rows<Real>& x, Real threshold,
                     span<Real, Space> out) {
  check_threshold(x, threshold);
  check_values(exec, x);
  tabulate_into(exec, out, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    return entry_at(x, at) > threshold ? Real{1} : Real{0};
  });
  exec.wait();
}

/// The threads that share a row: one on the CPU, and up to a warp on the GPU.
struct row_group {
  unsigned size;
  unsigned rank;

  /// Every thread gets the result.
  template <class Reduce>
  SPARSEWALK_HOST_DEVICE double reduce(double value, [[maybe_unused]] Reduce combine) const {
#ifdef __CUDA_ARCH__
    const unsigned lanes = all_lanes >> (warp_size - size) << (lane_id() - rank);
    for (unsigned distance = size / 2; distance > 0; distance /= 2)
      value = combine(value, __shfl_xor_sync(lanes, value, distance));
#endif
    return value;
  }
};

/// How many values a thread loads before it uses one.
inline constexpr unsigned row_batch = 4;

/// Calls `visit(position, value)` for this thread's share of a row.
template <class Real, class Visit>
SPARSEWALK_HOST_DEVICE void for_each_share(const stored_row<Real>& entries, row_group group,
                                           Visit visit) {
  const auto size = static_cast<unsigned>(entries.size);
  for (unsigned first = group.rank; first < size; first += row_batch * group.size) {
    Real values[row_batch];
    SPARSEWALK_UNROLL
    for (unsigned step = 0; step < row_batch; ++step)
      values[step] = first + step * group.size < size ? entries[first + step * group.size] : 0;
    SPARSEWALK_UNROLL
    for (unsigned step = 0; step < row_batch; ++step) {
      if (first + step * group.size < size) visit(first + step * group.size, values[step]);
    }
  }
}

/// The norm of a row's values after `scale`.
template <row_norm norm, class Real, class Scale>
SPARSEWALK_HOST_DEVICE double norm_of(const stored_row<Real>& entries, row_group group,
                                      Scale scale) {
  const std::conditional_t<norm == row_norm::max, maximum, plus> combine{};
  double total = 0;
  for_each_share(entries, group, [&](unsigned /*at*/, Real stored) {
    const double value = scale(stored);
    total = combine(total, norm == row_norm::l2 ? value * value : std::abs(value));
  });
  total = group.reduce(total, combine);
  return norm == row_norm::l2 ? std::sqrt(total) : total;
}

/// Gives false if a value is not finite.
template <row_norm norm, class Real>
SPARSEWALK_HOST_DEVICE bool normalize_row(const stored_row<Real>& entries, row_group group,
                                          Real* out) {
  const auto unscaled = [](double value) { return value; };
  const double length = norm_of<norm>(entries, group, unscaled);
  // Only zeros, doubles whose squares leave the range, and values that are not finite fail this.
  if (length > 1e-140 && length < 1e140) {
    const double factor = 1 / length;
    for_each_share(entries, group, [=](unsigned at, Real value) {
      out[at] = static_cast<Real>(sizeof(Real) == 4 ? value * factor : value / length);
    });
    return true;
  }
  const double largest = norm_of<row_norm::max>(entries, group, unscaled);
  const double rest = sizeof(Real) == 4 ? 1 : norm_of<norm>(entries, group, [=](double value) {
    return value / largest;
  });
  for (std::size_t at = group.rank; at < entries.size; at += group.size)
    out[at] = sizeof(Real) == 4 || largest == 0 ? entries[at]
                                                : static_cast<Real>(entries[at] / largest / rest);
  return std::isfinite(largest);
}

template <row_norm norm, bool is_contiguous, class Real>
SPARSEWALK_HOST_DEVICE void normalize_at(const feature_rows<Real>& x, std::size_t row,
                                         row_group group, Real* out, std::int32_t* fault) {
  stored_row<Real> entries = row_of(x, row);
  if (is_contiguous) entries.stride = 1;  // As a constant, it lets the loops be vectorised.
  if (!normalize_row<norm>(entries, group, out + entries.first)) atomic_ref(*fault).poke(1);
}

#ifdef __CUDACC__
/// It is no `for_each`, since the threads of a group must be neighbours in a warp.
template <row_norm norm, bool is_contiguous, class Real>
__global__ void normalize_groups(feature_rows<Real> x, int group_bits, Real* out,
                                 std::int32_t* fault) {
  const std::size_t row = grid_thread() >> group_bits;
  const unsigned size = 1U << group_bits;
  if (row < x.rows)
    normalize_at<norm, is_contiguous>(x, row, {size, threadIdx.x & (size - 1)}, out, fault);
}
#endif

template <row_norm norm, bool is_contiguous, class Executor, class Real>
void normalize_all(const Executor& exec, const feature_rows<Real>& x, Real* out,
                   std::int32_t* fault) {
#ifdef __CUDACC__
  constexpr unsigned threads = 256;
  const std::size_t wanted = std::bit_ceil(divide_up(x.entries + 1, (x.rows + 1) * row_batch));
  const int group_bits = std::countr_zero(min<std::size_t>(wanted, warp_size));
  launch_kernel(exec, normalize_groups<norm, is_contiguous, Real>,
                {divide_up(x.rows << group_bits, threads), threads}, x, group_bits, out, fault);
#else
  for_each(exec, x.rows,
           [=](std::size_t row) { normalize_at<norm, is_contiguous>(x, row, {1, 0}, out, fault); });
#endif
}

template <row_norm norm, class Executor, class Real>
void normalize_by(const Executor& exec, const feature_rows<Real>& x, Real* out,
                  std::int32_t* fault) {
  x.column_stride == 1 ? normalize_all<norm, true>(exec, x, out, fault)
                       : normalize_all<norm, false>(exec, x, out, fault);
}

template <class Real, class Space>
void write_normalized(const executor_for<Space>& exec, const feature_rows<Real>& x, row_norm norm,
                      span<Real, Space> out) {
  // In place, a refusal must come before any row has changed.
  if (out.data() == x.values) check_values(exec, x);
  auto has_fault = filled(exec, 1, std::int32_t{0});
  if (norm == row_norm::l1) normalize_by<row_norm::l1>(exec, x, out.data(), has_fault.data());
  if (norm == row_norm::l2) normalize_by<row_norm::l2>(exec, x, out.data(), has_fault.data());
  if (norm == row_norm::max) normalize_by<row_norm::max>(exec, x, out.data(), has_fault.data());
  if (fetch(exec, has_fault.data()) != 0) check_values(exec, x);
}

SPARSEWALK_INSTANTIATE(write_binarized, float)
SPARSEWALK_INSTANTIATE(write_binarized, double)
SPARSEWALK_INSTANTIATE(write_normalized, float)
SPARSEWALK_INSTANTIATE(write_normalized, double)

}  // namespace sparsewalk::detail
