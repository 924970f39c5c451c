#pragma once

#include <cstdint>
#include <vector>

#include "sparsewalk/graph/traits.hpp"

namespace sparsewalk {

/// A view of a graph with `width` slots for each row. `targets[slot * num_rows + v]` is a target of
/// vertex `v`, or `hole`; holes may be anywhere. Payloads have the same shape. The edges are in
/// order by vertex, and then by slot. `Offset` is the type that numbers them in other formats.
template <std::integral Index = std::int32_t, std::integral Offset = Index,
          class Payload = no_payload, memory_space Space = host_space>
struct padded_view {
  static constexpr graph_format format = graph_format::padded;
  using index_type = Index;
  using offset_type = Offset;
  using payload_type = Payload;
  using space = Space;

  Index num_rows = 0;
  Index num_columns = 0;
  std::size_t width = 0;
  span<const Index, Space> targets;
  span<const Payload, Space> payloads{};
  Index hole = std::numeric_limits<Index>::max();
  /// As in `csr_view`.
  bool trusted = false;

  [[nodiscard]] padded_view view() const { return *this; }
};

namespace detail {
template <class Index>
void check_hole(Index hole, Index num_columns) {
  if (std::cmp_greater_equal(hole, 0) && hole < num_columns) {
    throw invalid_input(message(+hole, " cannot mark holes: it is also a vertex"));
  }
}

template <class Index, class Offset, class Payload, class Space>
void check_sizes(const padded_view<Index, Offset, Payload, Space>& graph) {
  check_shape_and_payloads(graph);
  check_hole(graph.hole, graph.num_columns);
  if (graph.targets.size() != checked_product(graph.width, graph.num_rows)) {
    throw invalid_input(message(+graph.num_rows, " rows of ", graph.width, " slots cannot have ",
                                graph.targets.size(), " targets"));
  }
}
}  // namespace detail

/// Checks a host graph in one pass. Throws `invalid_input` naming the edge at fault.
template <class Index, class Offset, class Payload>
void validate(const padded_view<Index, Offset, Payload, host_space>& graph) {
  detail::check_sizes(graph);
  for (std::size_t at = 0; at < graph.targets.size(); ++at) {
    if (graph.targets[at] == graph.hole) continue;
    detail::check_target(at % graph.num_rows, graph.targets[at], graph.num_columns);
  }
}

/// Owns a graph with a fixed number of slots for each row.
template <std::integral Index = std::int32_t, std::integral Offset = Index,
          class Payload = no_payload, memory_space Space = host_space>
class padded_graph
    : public detail::graph_types<graph_format::padded, Index, Offset, Payload, Space> {
 public:
  using view_type = padded_view<Index, Offset, Payload, Space>;

  /// Takes over the arrays, as `csr_graph` does.
  padded_graph(detail::extent<Index> num_rows, detail::extent<Index> num_columns, std::size_t width,
               array<Index, Space> targets, array<Payload, Space> payloads,
               Index hole = std::numeric_limits<Index>::max(), bool trusted = false)
      : targets_(std::move(targets)),
        payloads_(std::move(payloads)),
        view_{num_rows, num_columns, width, targets_.view(), payloads_.view(), hole, trusted} {
    detail::check_sizes(view_);
  }

  [[nodiscard]] const executor_for<Space>& executor() const { return targets_.executor(); }
  [[nodiscard]] Index num_rows() const { return view_.num_rows; }
  [[nodiscard]] Index num_columns() const { return view_.num_columns; }
  [[nodiscard]] std::size_t width() const { return view_.width; }
  [[nodiscard]] Index hole() const { return view_.hole; }

  [[nodiscard]] const array<Index, Space>& targets() const& { return targets_; }
  [[nodiscard]] const array<Payload, Space>& payloads() const& { return payloads_; }
  // A temporary hands its arrays over, so that they outlive it.
  [[nodiscard]] array<Index, Space> targets() && { return std::move(targets_); }
  [[nodiscard]] array<Payload, Space> payloads() && { return std::move(payloads_); }

  [[nodiscard]] view_type view() const& { return view_; }
  void view() const&& = delete;  // It would dangle: name the graph first.

 private:
  array<Index, Space> targets_;
  array<Payload, Space> payloads_;
  view_type view_;
};

/// Validates host arrays, and copies them into a graph in the executor's memory space. `Offset` is
/// the index type unless it is given. Waits.
template <class Offset = void, executor Executor, class Index, class Payload = no_payload>
auto make_padded(const Executor& exec, detail::extent<Index> num_rows,
                 detail::extent<Index> num_columns, std::size_t width,
                 const std::vector<Index>& targets, const std::vector<Payload>& payloads = {},
                 std::type_identity_t<Index> hole = std::numeric_limits<Index>::max()) {
  using offset_type = std::conditional_t<std::is_void_v<Offset>, Index, Offset>;
  validate(padded_view<Index, offset_type, Payload>{num_rows, num_columns, width, targets, payloads,
                                                    hole});
  return padded_graph<Index, offset_type, Payload, typename Executor::space>(
      num_rows, num_columns, width, copy_to(exec, targets), copy_to(exec, payloads), hole, true);
}

/// A copy of a graph in the executor's memory space. Waits.
template <executor Executor, class Index, class Offset, class Payload, class Space>
padded_graph<Index, Offset, Payload, typename Executor::space> copy_to(
    const Executor& exec, const padded_graph<Index, Offset, Payload, Space>& from) {
  return {from.num_rows(),
          from.num_columns(),
          from.width(),
          copy_to(exec, from.targets()),
          copy_to(exec, from.payloads()),
          from.hole(),
          from.view().trusted};
}

}  // namespace sparsewalk
