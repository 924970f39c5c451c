#pragma once

// The loops of primitives/loops.hpp, on CPU threads.

#include <algorithm>
#include <vector>

#include "primitives/scan.hpp"
#include "sparsewalk/core/array.hpp"
#include "sparsewalk/detail/arithmetic.hpp"
#include "sparsewalk/detail/host/tasks.hpp"

namespace sparsewalk::detail {

inline constexpr std::size_t chunk_size = 1 << 15;

template <class Body>
void for_each_chunk(const host_executor& exec, std::size_t count, Body body) {
  run_tasks(exec, divide_up(count, chunk_size), [&](std::size_t chunk) {
    body(chunk * chunk_size, std::min(count, (chunk + 1) * chunk_size));
  });
}

template <class Body>
void for_each_index(const host_executor& exec, std::size_t count, Body body) {
  for_each_chunk(exec, count, [&](std::size_t first, std::size_t last) {
    Body own = body;  // Or its captures would be read again after every store.
    for (std::size_t index = first; index < last; ++index) own(index);
  });
}

template <class Value, class Reduce, class Term>
Value reduce_over(const host_executor& exec, std::size_t count, Value identity, Reduce reduce,
                  Term term) {
  std::vector<Value> totals(divide_up(count, chunk_size), identity);
  for_each_chunk(exec, count, [&](std::size_t first, std::size_t last) {
    Value total = identity;
    for (std::size_t index = first; index < last; ++index) total = reduce(total, term(index));
    totals[first / chunk_size] = total;
  });
  for (const Value& total : totals) identity = reduce(identity, total);
  return identity;
}

/// Calls `body(row, edge)` for the edges from `first` up to `last`, in order.
template <class Offset, class Row, class Body>
void walk_edges(const Offset* offsets, Row num_rows, std::size_t first, std::size_t last,
                Body body) {
  if (first == last) return;
  Row row = row_of_edge(offsets, Row{0}, num_rows - 1, static_cast<Offset>(first));
  for (std::size_t edge = first; edge < last; ++row) {
    const std::size_t end = std::min<std::size_t>(offsets[row + 1], last);
    for (; edge < end; ++edge) body(row, edge);
  }
}

template <class Graph, class Body>
void for_each_edge(const host_executor& exec, const Graph& graph, Body body) {
  for_each_chunk(exec, graph.num_edges(), [&](std::size_t first, std::size_t last) {
    walk_edges(graph.offsets.data(), graph.num_rows, first, last, body);
  });
}

template <class Position, class Keep>
array<Position, host_space> select_indices(const host_executor& exec, std::size_t count,
                                           Keep keep) {
  std::vector<std::int64_t> starts(divide_up(count, chunk_size) + 1);
  for_each_chunk(exec, count, [&](std::size_t first, std::size_t last) {
    unsigned kept = 0;
    for (std::size_t index = first; index < last; ++index) kept += keep(index) ? 1 : 0;
    starts[first / chunk_size] = kept;
  });
  exclusive_scan(exec, starts.data(), starts.size());
  array<Position, host_space> selected(exec, starts.back());
  for_each_chunk(exec, count, [&](std::size_t index, std::size_t /*last*/) {
    const Keep own = keep;
    Position* next = selected.data() + starts[index / chunk_size];
    // With no branch on `keep`, which is often as good as random.
    for (const Position* end = selected.data() + starts[index / chunk_size + 1]; next != end;
         ++index) {
      *next = static_cast<Position>(index);
      next += own(index) ? 1 : 0;
    }
  });
  return selected;
}

}  // namespace sparsewalk::detail
