#pragma once

// The compiled library knows three pairs of signed index and offset types, and of a payload only
// its size. Users' types are mapped to those here, so that g++ alone reaches the GPU with any.

#include <cstddef>
#include <cstdint>

#include "sparsewalk/graph/coo.hpp"
#include "sparsewalk/graph/csr.hpp"
#include "sparsewalk/graph/padded.hpp"

namespace sparsewalk::detail {

template <class Integer>
using erased_integer = std::conditional_t<sizeof(Integer) == 4, std::int32_t, std::int64_t>;

template <class Index, class Offset>
struct compiled_widths {
  static_assert((sizeof(Index) == 4 || sizeof(Index) == 8) && sizeof(Offset) >= sizeof(Index) &&
                    sizeof(Offset) <= 8,
                "algorithms need indices of 32 or 64 bits, and offsets at least as wide");
  template <template <class, class, class> class Functions, class Space>
  using functions = Functions<erased_integer<Index>, erased_integer<Offset>, Space>;
};

/// The compiled `Functions` that serve a graph type.
template <template <class, class, class> class Functions, class Graph>
using compiled_for =
    compiled_widths<typename Graph::index_type, typename Graph::offset_type>::template functions<
        Functions, typename Graph::space>;

/// The owner of a format, with the types of `Graph`.
template <template <class, class, class, class> class Container, class Graph,
          class Payload = typename Graph::payload_type>
using with_types_of = Container<typename Graph::index_type, typename Graph::offset_type, Payload,
                                typename Graph::space>;

enum class number_kind { none, signed_integer, unsigned_integer, real };

struct raw_payloads {
  const void* data = nullptr;
  /// Of one payload, and 0 if there is none.
  std::size_t size = 0;
  number_kind kind = number_kind::none;
};

template <class Payload>
inline constexpr number_kind kind_of =
    !std::is_arithmetic_v<Payload> || (sizeof(Payload) != 4 && sizeof(Payload) != 8)
        ? number_kind::none
    : std::is_floating_point_v<Payload> ? number_kind::real
    : std::is_signed_v<Payload>         ? number_kind::signed_integer
                                        : number_kind::unsigned_integer;

template <class Payload, class Space>
raw_payloads raw(span<const Payload, Space> payloads) {
  return {payloads.data(), has_payload<Payload> ? sizeof(Payload) : 0, kind_of<Payload>};
}

template <class Index, class Offset, class Space>
using csr_pattern = csr_view<Index, Offset, no_payload, Space>;
template <class Index, class Offset, class Space>
using coo_pattern = coo_view<Index, Offset, no_payload, Space>;
template <class Index, class Offset, class Space>
using padded_pattern = padded_view<Index, Offset, no_payload, Space>;

template <class Index, class Offset, class Space>
struct raw_csr {
  Index num_rows;
  Index num_columns;
  array<Offset, Space> offsets;
  array<Index, Space> targets;
  array<std::byte, Space> payloads;
  row_order order;

  [[nodiscard]] csr_pattern<Index, Offset, Space> pattern() const {
    return {num_rows, num_columns, offsets.view(), targets.view(), {}, order, true};
  }
};

template <class Index, class Space>
struct raw_padded {
  std::size_t width;
  array<Index, Space> targets;
  array<std::byte, Space> payloads;
};

template <class Integer>
erased_integer<Integer> erased_count(std::size_t count) {
  if (!std::in_range<erased_integer<Integer>>(count)) {
    throw invalid_input(message("algorithms use ", 8 * sizeof(Integer) - 1,
                                " bits of an index or offset type, which cannot count to ", count));
  }
  return static_cast<erased_integer<Integer>>(count);
}

template <class Integer, class Space>
span<const erased_integer<Integer>, Space> erased(span<const Integer, Space> values) {
  return {reinterpret_cast<const erased_integer<Integer>*>(values.data()), values.size()};
}

template <class Integer>
erased_integer<Integer>* erased(Integer* values) {
  return reinterpret_cast<erased_integer<Integer>*>(values);
}

/// A view's structure in the compiled types. Its sizes have been checked.
template <class View>
auto pattern_of(const View& graph) {
  using given_index = View::index_type;
  using index = erased_integer<given_index>;
  using offset = erased_integer<typename View::offset_type>;
  using space = View::space;
  const index rows = erased_count<given_index>(graph.num_rows);
  const index columns = erased_count<given_index>(graph.num_columns);
  if constexpr (View::format == graph_format::padded) {
    return padded_pattern<index, offset, space>{
        rows, columns, graph.width, erased(graph.targets), {}, static_cast<index>(graph.hole)};
  } else if constexpr (View::format == graph_format::coo) {
    erased_count<offset>(graph.num_edges());
    return coo_pattern<index, offset, space>{
        rows, columns, erased(graph.sources), erased(graph.targets), {}, graph.order};
  } else {
    erased_count<offset>(graph.num_edges());
    return csr_pattern<index, offset, space>{
        rows, columns, erased(graph.offsets), erased(graph.targets), {}, graph.order};
  }
}

template <class To, class From, class Space>
array<To, Space> retype(array<From, Space>&& from) {
  return array_access::retype<To>(std::move(from));
}

/// A compiled result as the `Owner` that the user expects.
template <class Owner, class Index, class Offset, class Space>
Owner restore(raw_csr<Index, Offset, Space>&& graph) {
  using index = Owner::index_type;
  return {static_cast<index>(graph.num_rows),
          static_cast<index>(graph.num_columns),
          retype<typename Owner::offset_type>(std::move(graph.offsets)),
          retype<index>(std::move(graph.targets)),
          retype<typename Owner::payload_type>(std::move(graph.payloads)),
          graph.order,
          true};
}

template <class Owner, class Index, class Space>
Owner restore(raw_padded<Index, Space>&& graph, typename Owner::index_type num_rows,
              typename Owner::index_type num_columns, typename Owner::index_type hole) {
  return {num_rows,
          num_columns,
          graph.width,
          retype<typename Owner::index_type>(std::move(graph.targets)),
          retype<typename Owner::payload_type>(std::move(graph.payloads)),
          hole,
          true};
}

}  // namespace sparsewalk::detail
