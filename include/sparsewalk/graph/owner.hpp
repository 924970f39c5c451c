#pragma once

#include "sparsewalk/graph/traits.hpp"

namespace sparsewalk {

/// Owns the arrays of a `View`. Spell it `csr_graph`, `coo_graph` or `padded_graph`.
template <class View>
class graph_owner {
  static constexpr bool is_csr = View::format == graph_format::csr;
  static constexpr bool is_coo = View::format == graph_format::coo;
  static constexpr bool is_padded = View::format == graph_format::padded;

 public:
  static constexpr graph_format format = View::format;
  using index_type = index_of<View>;
  using offset_type = offset_of<View>;
  using payload_type = payload_of<View>;
  using space = View::space;
  using view_type = View;
  using index_array = array<index_type, space>;
  using payload_array = array<payload_type, space>;
  /// A CSR graph's offsets, or a COO graph's sources.
  using row_array = array<std::conditional_t<is_csr, offset_type, index_type>, space>;

  /// Takes over the arrays, and checks that their sizes agree. Unless they are `trusted`, every
  /// algorithm validates them.
  graph_owner(extent<index_type> num_rows, extent<index_type> num_columns, row_array rows,
              index_array targets, payload_array payloads, row_order order = row_order::unknown,
              bool trusted = false)
    requires(!is_padded)
      : shape_{num_rows, num_columns, {}, {}, {}, order, trusted},
        rows_(std::move(rows)),
        targets_(std::move(targets)),
        payloads_(std::move(payloads)) {
    detail::check_sizes(view());
  }

  /// The same for a padded graph.
  graph_owner(extent<index_type> num_rows, extent<index_type> num_columns, std::size_t width,
              index_array targets, payload_array payloads,
              index_type hole = std::numeric_limits<index_type>::max(), bool trusted = false)
    requires is_padded
      : shape_{num_rows, num_columns, width, {}, {}, hole, trusted},
        rows_(targets.executor(), 0),
        targets_(std::move(targets)),
        payloads_(std::move(payloads)) {
    detail::check_sizes(view());
  }

  /// Copies are explicit: `csr_graph<> b(a)`, or from a view or an owner in either space. Both
  /// wait.
  explicit graph_owner(const graph_owner& other) = default;
  template <graph_in_format<format> Graph>
  graph_owner(const executor_for<space>& exec, const Graph& from)
      : graph_owner(copy_to(exec, from)) {}
  graph_owner(graph_owner&&) noexcept = default;
  graph_owner& operator=(graph_owner&&) noexcept = default;
  ~graph_owner() = default;

  [[nodiscard]] const executor_for<space>& executor() const { return targets_.executor(); }
  [[nodiscard]] index_type num_rows() const { return shape_.num_rows; }
  [[nodiscard]] index_type num_columns() const { return shape_.num_columns; }

  // clang-format off
  [[nodiscard]] std::size_t num_edges() const requires(!is_padded) { return targets_.size(); }
  [[nodiscard]] row_order order() const requires(!is_padded) { return shape_.order; }
  [[nodiscard]] std::size_t width() const requires is_padded { return shape_.width; }
  [[nodiscard]] index_type hole() const requires is_padded { return shape_.hole; }

  // A temporary hands its arrays over, so that they outlive it.
  [[nodiscard]] const row_array& offsets() const& requires is_csr { return rows_; }
  [[nodiscard]] row_array offsets() && requires is_csr { return std::move(rows_); }
  [[nodiscard]] const row_array& sources() const& requires is_coo { return rows_; }
  [[nodiscard]] row_array sources() && requires is_coo { return std::move(rows_); }
  // clang-format on
  [[nodiscard]] const index_array& targets() const& { return targets_; }
  [[nodiscard]] index_array targets() && { return std::move(targets_); }
  [[nodiscard]] const payload_array& payloads() const& { return payloads_; }
  [[nodiscard]] payload_array payloads() && { return std::move(payloads_); }
  /// Payloads may be written. The structure may not, so a trusted graph stays sound.
  [[nodiscard]] payload_array& payloads() & { return payloads_; }

  [[nodiscard]] View view() const& {
    return detail::with_arrays<View>(shape_, rows_.view(), targets_.view(), payloads_.view());
  }
  void view() const&& = delete;  // It would dangle: name the graph first.

 private:
  /// All but the arrays.
  View shape_;
  row_array rows_;
  index_array targets_;
  payload_array payloads_;
};

namespace detail {
template <class Executor, class Copier, sparse_graph View>
auto copy_with(const Executor& exec, const Copier& copier, const View& from) {
  using owner = graph_owner<view_like<View, payload_of<View>, typename Executor::space>>;
  return with_arrays<owner>(from, copy_with(exec, copier, row_array(from)),
                            copy_with(exec, copier, from.targets),
                            copy_with(exec, copier, from.payloads));
}

/// Validates a host view, and copies it.
template <class Executor, class View>
auto checked_copy(const Executor& exec, View graph) {
  if constexpr (View::format == graph_format::padded) {
    validate(graph);
  } else {
    graph.order = validate(graph);
  }
  graph.trusted = true;
  return copy_with(exec, exec, graph);
}
}  // namespace detail

/// An owner in the executor's memory space, with a copy of an owner or a view. Waits.
template <executor Executor, sparse_graph Graph>
auto copy_to(const Executor& exec, const Graph& from) {
  return detail::copy_with(exec, detail::copier_for(exec, from), from.view());
}

}  // namespace sparsewalk
