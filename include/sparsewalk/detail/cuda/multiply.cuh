#pragma once

// Products of matrices on the GPU, for any operators. That of two sparse ones lists every term, and
// merges those that are parallel (Bell, Dalton and Olson, 2012), for as many rows at a time as
// bound the memory. Terms are reduced in the order that the CPU takes.

#include "sparsewalk/core/matrix.hpp"
#include "sparsewalk/graph/transform.hpp"
#include "sparsewalk/primitives/edges.hpp"
#include "sparsewalk/primitives/scan.hpp"

namespace sparsewalk::detail {

/// For each edge of `a`, the length of the row of `b` that it leads to, and then 0.
template <class Index, class Offset>
struct terms_of_edge {
  span<const Index, device_space> targets;
  const Offset* offsets;

  __device__ std::int64_t operator()(std::size_t at) const {
    return at < targets.size() ? offsets[targets[at] + 1] - offsets[targets[at]] : 0;
  }
};

/// The number of a row's first term, counted from `origin`.
template <class Offset>
struct first_term_of_row {
  const Offset* offsets;
  const std::int64_t* first_terms;
  std::int64_t origin;

  __device__ std::int64_t operator()(std::size_t row) const {
    return first_terms[offsets[row]] - origin;
  }
};

template <class Value, class A, class B, class Combine>
struct term_lister {
  A a;
  B b;
  const std::int64_t* first_terms;
  row_finder<std::int64_t, std::int64_t> edge_of;
  std::int64_t origin;
  index_of<A>* columns;
  Value* terms;
  Combine combine;

  __device__ void operator()(std::int64_t at) {
    const std::int64_t left = edge_of[origin + at];
    const std::int64_t right = b.offsets[a.targets[left]] + (origin + at - first_terms[left]);
    columns[at] = b.targets[right];
    terms[at] = static_cast<Value>(combine(a.payloads[left], b.payloads[right]));
  }
};

struct moved_offset {
  const std::int64_t* offsets;
  std::int64_t by;

  __device__ std::int64_t operator()(std::size_t row) const { return offsets[row] + by; }
};

/// Puts graphs below each other.
template <class Whole, class Part>
Whole stacked(const cuda_executor& exec, const std::vector<Part>& parts, index_of<Whole> num_rows,
              index_of<Whole> num_columns) {
  using offset = offset_of<Whole>;
  std::size_t edges = 0;
  for (const Part& part : parts) edges += part.num_edges();
  check_edge_count<offset>(edges);
  auto offsets = filled(exec, num_rows + std::size_t{1}, offset{0});
  array<index_of<Whole>, device_space> targets(exec, edges);
  array<payload_of<Whole>, device_space> values(exec, edges);
  std::size_t row = 0;
  std::int64_t edge = 0;
  for (const Part& part : parts) {
    tabulate_into(exec, offsets.view().subspan(row, part.offsets().size()),
                  moved_offset{part.offsets().data(), edge});
    copy(exec, part.targets().view(), targets.view().subspan(edge, part.num_edges()));
    copy(exec, part.payloads().view(), values.view().subspan(edge, part.num_edges()));
    row += part.num_rows();
    edge += part.num_edges();
  }
  return {num_rows,
          num_columns,
          std::move(offsets),
          std::move(targets),
          std::move(values),
          row_order::sorted_unique,
          true};
}

template <class Value, class A, class B, class Combine, class Reduce>
with_types_of<csr_graph, A, Value> multiply_sparse(const executor_of<A>& exec, const A& a,
                                                   const B& b, Combine combine, Reduce reduce)
  requires runs_on_gpu<executor_of<A>>
{
  using index = index_of<A>;
  using part = csr_graph<index, std::int64_t, Value, device_space>;
  using first_term = first_term_of_row<offset_of<A>>;
  auto starts = tabulate<std::int64_t>(
      exec, a.num_edges() + 1, terms_of_edge<index, offset_of<B>>{a.targets, b.offsets.data()});
  exclusive_scan(exec, starts, starts);
  const auto row_starts = to_vector(tabulate<std::int64_t>(
      exec, a.offsets.size(), first_term{a.offsets.data(), starts.data(), 0}));
  const auto most_terms =
      static_cast<std::int64_t>(memory_bytes(exec) / 32 / (32 + 3 * sizeof(Value)));
  const auto marks =
      mark_rows(exec, starts.data(), static_cast<std::int64_t>(a.num_edges()), row_starts.back());

  std::vector<part> parts;
  for (auto first = row_starts.begin(); first + 1 < row_starts.end();) {
    const auto last = std::upper_bound(first + 2, row_starts.end(), *first + most_terms) - 1;
    const std::int64_t count = *last - *first;
    array<index, device_space> columns(exec, count);
    array<Value, device_space> terms(exec, count);
    for_each(exec, count,
             term_lister<Value, A, B, Combine>{a,
                                               b,
                                               starts.data(),
                                               {starts.data(), marks.data()},
                                               *first,
                                               columns.data(),
                                               terms.data(),
                                               combine});
    const first_term offset_of_row{a.offsets.data() + (first - row_starts.begin()), starts.data(),
                                   *first};
    const part listed(last - first, b.num_columns,
                      tabulate<std::int64_t>(exec, last - first + 1, offset_of_row),
                      std::move(columns), std::move(terms), row_order::unknown, true);
    parts.push_back(merge_duplicates(exec, listed, reduce));
    first = last;
  }
  return stacked<with_types_of<csr_graph, A, Value>>(exec, parts, a.num_rows, b.num_columns);
}

template <class A, class X, class Value, class Combine, class Reduce>
struct dense_cell {
  A a;
  matrix_view<const X, device_space> x;
  Value initial;
  Combine combine;
  Reduce reduce;

  __device__ Value operator()(std::size_t cell) {
    const std::size_t row = cell / x.columns();
    const std::size_t column = cell % x.columns();
    Value total = initial;
    for (auto edge = a.offsets[row]; edge < a.offsets[row + 1]; ++edge) {
      const auto term = static_cast<Value>(combine(a.payloads[edge], x(a.targets[edge], column)));
      total = static_cast<Value>(reduce(total, term));
    }
    return total;
  }
};

/// `y` has no gaps.
template <class A, class X, class Value, class Space, class Combine, class Reduce>
void multiply_dense(const executor_of<A>& exec, const A& a, matrix_view<const X, Space> x,
                    Value initial, matrix_view<Value, Space> y, Combine combine, Reduce reduce)
  requires runs_on_gpu<executor_of<A>>
{
  tabulate_into(exec, span<Value, Space>(y.data(), y.rows() * y.columns()),
                dense_cell<A, X, Value, Combine, Reduce>{a, x, initial, combine, reduce});
}

}  // namespace sparsewalk::detail
