#pragma once

#include <cstdint>
#include <vector>

#include "sparsewalk/graph/traits.hpp"

namespace sparsewalk {

/// A view of a graph, or a rectangular matrix, as a list of edges. `Offset` is the type that
/// numbers them. Here `sorted` means by source, and then by target.
template <std::integral Index = std::int32_t, std::integral Offset = Index,
          class Payload = no_payload, memory_space Space = host_space>
struct coo_view {
  static constexpr graph_format format = graph_format::coo;
  using index_type = Index;
  using offset_type = Offset;
  using payload_type = Payload;
  using space = Space;

  Index num_rows = 0;
  Index num_columns = 0;
  span<const Index, Space> sources;
  span<const Index, Space> targets;
  span<const Payload, Space> payloads{};
  row_order order = row_order::unknown;
  /// As in `csr_view`.
  bool trusted = false;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::size_t num_edges() const { return targets.size(); }
  [[nodiscard]] coo_view view() const { return *this; }
};

namespace detail {
template <class Index, class Offset, class Payload, class Space>
void check_sizes(const coo_view<Index, Offset, Payload, Space>& graph) {
  check_shape_and_payloads(graph);
  if (graph.sources.size() != graph.targets.size()) {
    throw invalid_input(
        message(graph.sources.size(), " sources need as many targets, not ", graph.targets.size()));
  }
  check_edge_count<Offset>(graph.num_edges());
}
}  // namespace detail

/// Checks a host graph in one pass, and returns the order that its edges have. Throws
/// `invalid_input` naming the edge at fault, also when the view claims more order than that.
template <class Index, class Offset, class Payload>
row_order validate(const coo_view<Index, Offset, Payload, host_space>& graph) {
  using text::message;
  detail::check_sizes(graph);
  const auto ends = [&](std::size_t edge) {
    return std::pair(graph.sources[edge], graph.targets[edge]);
  };
  row_order found = row_order::sorted_unique;
  for (std::size_t edge = 0; edge < graph.num_edges(); ++edge) {
    const auto [source, target] = ends(edge);
    if (std::cmp_less(source, 0) || source >= graph.num_rows) {
      throw invalid_input(message("edge ", +source, " -> ", +target, " is out of range: there are ",
                                  +graph.num_rows, " rows"));
    }
    detail::check_target(source, target, graph.num_columns);
    if (edge == 0 || ends(edge) > ends(edge - 1)) continue;
    found = detail::weaker_order(found, ends(edge) == ends(edge - 1));
    if (found < graph.order) {
      throw invalid_input(
          message("edge ", +source, " -> ", +target, " is not in the order that the graph claims"));
    }
  }
  return found;
}

/// Owns a graph as a list of edges.
template <std::integral Index = std::int32_t, std::integral Offset = Index,
          class Payload = no_payload, memory_space Space = host_space>
class coo_graph : public detail::graph_types<graph_format::coo, Index, Offset, Payload, Space> {
 public:
  using view_type = coo_view<Index, Offset, Payload, Space>;

  /// Takes over the arrays, as `csr_graph` does.
  coo_graph(detail::extent<Index> num_rows, detail::extent<Index> num_columns,
            array<Index, Space> sources, array<Index, Space> targets,
            array<Payload, Space> payloads, row_order order = row_order::unknown,
            bool trusted = false)
      : sources_(std::move(sources)),
        targets_(std::move(targets)),
        payloads_(std::move(payloads)),
        view_{num_rows,         num_columns, sources_.view(), targets_.view(),
              payloads_.view(), order,       trusted} {
    detail::check_sizes(view_);
  }

  [[nodiscard]] const executor_for<Space>& executor() const { return targets_.executor(); }
  [[nodiscard]] Index num_rows() const { return view_.num_rows; }
  [[nodiscard]] Index num_columns() const { return view_.num_columns; }
  [[nodiscard]] std::size_t num_edges() const { return targets_.size(); }
  [[nodiscard]] row_order order() const { return view_.order; }

  [[nodiscard]] const array<Index, Space>& sources() const& { return sources_; }
  [[nodiscard]] const array<Index, Space>& targets() const& { return targets_; }
  [[nodiscard]] const array<Payload, Space>& payloads() const& { return payloads_; }
  // A temporary hands its arrays over, so that they outlive it.
  [[nodiscard]] array<Index, Space> sources() && { return std::move(sources_); }
  [[nodiscard]] array<Index, Space> targets() && { return std::move(targets_); }
  [[nodiscard]] array<Payload, Space> payloads() && { return std::move(payloads_); }

  [[nodiscard]] view_type view() const& { return view_; }
  void view() const&& = delete;  // It would dangle: name the graph first.

 private:
  array<Index, Space> sources_;
  array<Index, Space> targets_;
  array<Payload, Space> payloads_;
  view_type view_;
};

/// Validates host arrays, and copies them into a graph in the executor's memory space. `Offset` is
/// the index type unless it is given. Waits.
template <class Offset = void, executor Executor, class Index, class Payload = no_payload>
auto make_coo(const Executor& exec, detail::extent<Index> num_rows,
              detail::extent<Index> num_columns, const std::vector<Index>& sources,
              const std::vector<Index>& targets, const std::vector<Payload>& payloads = {}) {
  using offset_type = std::conditional_t<std::is_void_v<Offset>, Index, Offset>;
  const row_order order = validate(
      coo_view<Index, offset_type, Payload>{num_rows, num_columns, sources, targets, payloads});
  return coo_graph<Index, offset_type, Payload, typename Executor::space>(
      num_rows, num_columns, copy_to(exec, sources), copy_to(exec, targets),
      copy_to(exec, payloads), order, true);
}

/// A copy of a graph in the executor's memory space. Waits.
template <executor Executor, class Index, class Offset, class Payload, class Space>
coo_graph<Index, Offset, Payload, typename Executor::space> copy_to(
    const Executor& exec, const coo_graph<Index, Offset, Payload, Space>& from) {
  return {from.num_rows(),
          from.num_columns(),
          copy_to(exec, from.sources()),
          copy_to(exec, from.targets()),
          copy_to(exec, from.payloads()),
          from.order(),
          from.view().trusted};
}

}  // namespace sparsewalk
