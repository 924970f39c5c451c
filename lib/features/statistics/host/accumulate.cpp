// Each thread takes a stretch of the rows in the order of their classes. A class that began in an
// earlier stretch is summed apart, and added at the end, so no two threads write one cell.

#include <algorithm>
#include <array>
#include <vector>

#include "features/statistics/accumulation.hpp"
#include "sparsewalk/primitives/atomic.hpp"

namespace sparsewalk::detail {
namespace {

using channel_rows = std::array<double*, num_channels>;

template <bool only_sums, class Real, class Column>
bool add_entries(const accumulation<Real> job, const stored_row<Real> entries, Column column_of,
                 double weight, std::size_t first_cell, const channel_rows out) {
  bool has_fault = false;
  for (std::size_t at = 0; at < entries.size; ++at) {
    const std::size_t column = column_of(at);
    has_fault |= job.check(column, entries[at]);
    job.template for_each_term<only_sums>(
        entries[at], weight, job.template pivot_of<only_sums>(first_cell + column),
        [&](channel which, double term) { out[which][column] += term; });
  }
  return has_fault;
}

template <bool only_sums, class Real>
bool add_row(const accumulation<Real>& job, std::size_t row, std::size_t first_cell,
             const channel_rows& out) {
  const stored_row<Real> entries = row_of(job.x, row);
  const auto add = [&](auto column_of) {
    return add_entries<only_sums>(job, entries, column_of, job.weight_of(row), first_cell, out);
  };
  const auto from = [&](const auto* indices) {
    return add([first = indices + entries.first](std::size_t at) { return first[at]; });
  };
  if (!job.x.is_sparse()) return add([](std::size_t at) { return at; });
  return entries.indices.is_wide ? from(static_cast<const std::int64_t*>(entries.indices.data))
                                 : from(static_cast<const std::int32_t*>(entries.indices.data));
}

template <bool only_sums, class Real>
void by_rows(const host_executor& exec, const accumulation<Real>& job) {
  constexpr std::size_t lookahead = 4;
  const std::size_t columns = job.x.columns;
  const std::size_t parts =
      std::clamp<std::size_t>(job.x.entries / std::max(chunk_size, 2 * columns), 1, exec.threads());
  const auto bound = [&](std::size_t part) { return job.kept_rows * part / parts; };
  std::vector<std::vector<double>> apart(parts * num_channels);
  run_tasks(exec, parts, [&](std::size_t part) {
    const std::size_t end = bound(part + 1);
    for (std::size_t at = bound(part); at < end;) {
      const std::size_t code = job.codes[job.order[at]];
      channel_rows out{};
      for (int which = 0; which < num_channels; ++which) {
        if (job.cells[which] == nullptr) continue;
        const bool is_shared = std::cmp_less(job.starts[code], at);
        if (is_shared) apart[part * num_channels + which].resize(columns);
        out[which] = is_shared ? apart[part * num_channels + which].data()
                               : job.cells[which] + code * columns;
      }
      for (const std::size_t last = std::min<std::size_t>(end, job.starts[code + 1]); at < last;
           ++at) {
        if (at + lookahead < end)
          __builtin_prefetch(row_of(job.x, job.order[at + lookahead]).values);
        if (add_row<only_sums>(job, job.order[at], code * columns, out))
          atomic_ref(*job.has_fault).poke(1);
      }
    }
  });
  for_each_chunk(exec, columns, [&](std::size_t first, std::size_t last) {
    for (std::size_t index = 0; index < apart.size(); ++index) {
      if (apart[index].empty()) continue;
      double* out = job.cells[index % num_channels] +
                    job.codes[job.order[bound(index / num_channels)]] * columns;
      for (std::size_t column = first; column < last; ++column) out[column] += apart[index][column];
    }
  });
}

/// For column-major input, where a thread has whole columns.
template <bool only_sums, class Real>
void by_columns(const host_executor& exec, const accumulation<Real>& job) {
  run_tasks(exec, job.x.columns, [&](std::size_t column) {
    const Real* values = job.x.values + column * job.x.column_stride;
    for (std::size_t code = 0; code < job.classes; ++code) {
      const std::size_t cell = code * job.x.columns + column;
      std::array<double, num_channels> totals{};
      for (std::int32_t at = job.starts[code]; at < job.starts[code + 1]; ++at) {
        const std::size_t row = job.order[at];
        if (job.check(column, values[row])) atomic_ref(*job.has_fault).poke(1);
        job.template for_each_term<only_sums>(
            values[row], job.weight_of(row), job.template pivot_of<only_sums>(cell),
            [&](channel which, double term) { totals[which] += term; });
      }
      for (int which = 0; which < num_channels; ++which) {
        if (job.cells[which] != nullptr) job.cells[which][cell] = totals[which];
      }
    }
  });
}

}  // namespace

template <class Real>
void accumulate(const host_executor& exec, const accumulation<Real>& job) {
  if (job.x.column_stride > 1)
    return job.is_plain_sum() ? by_columns<true>(exec, job) : by_columns<false>(exec, job);
  job.is_plain_sum() ? by_rows<true>(exec, job) : by_rows<false>(exec, job);
}

template void accumulate(const host_executor&, const accumulation<float>&);
template void accumulate(const host_executor&, const accumulation<double>&);

}  // namespace sparsewalk::detail
