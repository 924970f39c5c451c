#pragma once

// Products of matrices on CPU threads. That of two sparse ones is Gustavson's (1978): a first pass
// counts each row's entries, and a second sums them in a dense row that the thread keeps.

#include <algorithm>
#include <atomic>

#include "sparsewalk/core/matrix.hpp"
#include "sparsewalk/graph/csr.hpp"
#include "sparsewalk/primitives/scan.hpp"

namespace sparsewalk::detail {

/// Shares out the rows of `a`. Each thread calls `make_worker()` once, and what that gives for each
/// of its rows. `setup` is the cost of making a worker, in edges.
template <class A, class MakeWorker>
void share_rows(const host_executor& exec, const A& a, std::size_t setup, MakeWorker make_worker) {
  const std::size_t rows = a.num_rows;
  const std::size_t threads =
      std::clamp<std::size_t>(16 * a.num_edges() / (setup + chunk_size), 1, exec.threads());
  const std::size_t share = divide_up(rows + 1, 256 * threads);
  std::atomic<std::size_t> taken = 0;
  run_tasks(exec, threads, [&](std::size_t /*thread*/) {
    auto work = make_worker();
    for (std::size_t row = 0; (row = taken.fetch_add(share)) < rows;) {
      for (const std::size_t end = min(row + share, rows); row < end; ++row) work(row);
    }
  });
}

template <class Value, class A, class B, class Combine, class Reduce>
with_types_of<csr_graph, A, Value> multiply_sparse(const executor_of<A>& exec, const A& a,
                                                   const B& b, Combine combine, Reduce reduce)
  requires(!runs_on_gpu<executor_of<A>>)
{
  using index = index_of<A>;
  const host_executor& cpu = backend_of(exec);
  const auto for_each_term = [a, b](std::size_t row, auto use) {
    for (auto left = a.offsets[row], last = a.offsets[row + 1]; left < last; ++left) {
      const auto* through = b.offsets.data() + a.targets[left];
      for (auto right = through[0], end = through[1]; right < end; ++right)
        use(b.targets[right], left, right);
    }
  };
  // For each column, the last row that had it.
  const auto no_rows = [&] { return std::vector<index>(b.num_columns, a.num_rows); };
  auto offsets = filled(exec, a.offsets.size(), offset_of<A>{0});
  auto* starts = offsets.data();
  share_rows(cpu, a, b.num_columns, [&] {
    return [=, last_rows = no_rows()](index row) mutable {
      index count = 0;
      for_each_term(row, [&, seen = last_rows.data()](index column, auto /*left*/, auto /*right*/) {
        count += std::exchange(seen[column], row) != row ? 1 : 0;
      });
      starts[row] = count;
    };
  });
  const std::size_t edges =
      transform_reduce(exec, offsets, std::size_t{0}, plus{}, converted_to<std::size_t>{});
  check_edge_count<offset_of<A>>(edges);
  exclusive_scan(exec, offsets, offsets);

  array_on<A, index> targets(exec, edges);
  array_on<A, Value> values(exec, edges);
  share_rows(cpu, a, b.num_columns, [&] {
    return [=, last_rows = no_rows(), dense = array<Value>(cpu, b.num_columns),
            columns = targets.data(), out = values.data()](index row) mutable {
      index* next = columns + starts[row];
      Value* sums = dense.data();
      for_each_term(row, [&, seen = last_rows.data()](index column, auto left, auto right) {
        const auto term = static_cast<Value>(combine(a.payloads[left], b.payloads[right]));
        if (seen[column] == row) {
          sums[column] = static_cast<Value>(reduce(sums[column], term));
        } else {
          seen[column] = row;
          sums[column] = term;
          *next++ = column;
        }
      });
      std::sort(columns + starts[row], next);
      for (auto edge = starts[row]; edge < starts[row + 1]; ++edge) out[edge] = sums[columns[edge]];
    };
  });
  return {a.num_rows,
          b.num_columns,
          std::move(offsets),
          std::move(targets),
          std::move(values),
          row_order::sorted_unique,
          true};
}

template <class A, class X, class Value, class Space, class Combine, class Reduce>
void multiply_dense(const executor_of<A>& exec, const A& a, matrix_view<const X, Space> x,
                    Value initial, matrix_view<Value, Space> y, Combine combine, Reduce reduce)
  requires(!runs_on_gpu<executor_of<A>>)
{
  share_rows(backend_of(exec), a, 0, [&] {
    return [=](std::size_t row) mutable {
      Value* out = y.row(row).data();
      std::fill_n(out, y.columns(), initial);
      for (auto edge = a.offsets[row]; edge < a.offsets[row + 1]; ++edge) {
        const payload_of<A> weight = a.payloads[edge];
        const X* in = x.row(a.targets[edge]).data();
        for (std::size_t at = 0; at < y.columns(); ++at)
          out[at] =
              static_cast<Value>(reduce(out[at], static_cast<Value>(combine(weight, in[at]))));
      }
    };
  });
}

}  // namespace sparsewalk::detail
