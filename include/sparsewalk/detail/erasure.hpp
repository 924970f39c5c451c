#pragma once

// The compiled library knows three pairs of signed index and offset types, and of a payload only
// its size. Users' types are mapped to those here, so that g++ alone reaches the GPU with any. A
// *pattern* is a view in the compiled types, without its payloads.

#include <cstddef>
#include <cstdint>
#include <numeric>

#include "sparsewalk/graph/coo.hpp"
#include "sparsewalk/graph/csr.hpp"
#include "sparsewalk/graph/padded.hpp"

namespace sparsewalk::detail {

template <class Integer>
using erased_integer = std::conditional_t<sizeof(Integer) == 4, std::int32_t, std::int64_t>;

template <class Index, class Offset, class Space>
using csr_pattern = csr_view<Index, Offset, no_payload, Space>;
template <class Index, class Offset, class Space>
using coo_pattern = coo_view<Index, Offset, no_payload, Space>;
template <class Index, class Offset, class Space>
using padded_pattern = padded_view<Index, Offset, no_payload, Space>;

template <class Graph, class Index = index_of<Graph>, class Offset = offset_of<Graph>>
struct pattern_for {
  static_assert((sizeof(Index) == 4 || sizeof(Index) == 8) && sizeof(Offset) >= sizeof(Index) &&
                    sizeof(Offset) <= 8,
                "algorithms need indices of 32 or 64 bits, and offsets at least as wide");
  using type = view_like<Graph, no_payload, typename Graph::space, erased_integer<Index>,
                         erased_integer<Offset>>;
};

template <class Integer>
erased_integer<Integer> erased_count(std::size_t count) {
  if (!std::in_range<erased_integer<Integer>>(count)) {
    throw invalid_input("algorithms use ", 8 * sizeof(Integer) - 1,
                        " bits of an index or offset type, which cannot count to ", count);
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

/// The pattern of a view whose sizes have been checked.
template <class View>
typename pattern_for<View>::type pattern_of(const View& graph) {
  erased_count<index_of<View>>(std::max(graph.num_rows, graph.num_columns));
  if (View::format != graph_format::padded) erased_count<offset_of<View>>(graph.targets.size());
  return with_arrays<typename pattern_for<View>::type>(graph, erased(row_array(graph)),
                                                       erased(graph.targets),
                                                       span<no_payload, typename View::space>{});
}

enum class number_kind { none, signed_integer, unsigned_integer, real };

struct raw_payloads {
  const void* data = nullptr;
  /// Of one payload, and 0 if there is none.
  std::size_t size = 0;
  number_kind kind = number_kind::none;

  /// Payloads of the same kind, in another place.
  template <class Space>
  [[nodiscard]] raw_payloads in(const array<std::byte, Space>& bytes) const {
    return {bytes.data(), size, kind};
  }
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

/// Payloads as compiled code moves them. Those that cannot move as bytes, such as strings, are
/// stood in for by their numbers from 1, and are looked up afterwards.
template <class Payload, class Space>
class erased_payloads {
 public:
  explicit erased_payloads(span<const Payload, Space> given)
      : given_(given), numbers_(is_bytewise<Payload> ? 0 : given.size()) {
    std::iota(numbers_.begin(), numbers_.end(), 1);
  }

  [[nodiscard]] raw_payloads get() const {
    return is_bytewise<Payload> ? raw(given_) : raw_payloads{numbers_.data(), sizeof(std::size_t)};
  }

  /// Fills `out` by `move(memory)`, which is compiled code.
  template <class Move>
  void move_into(span<Payload, Space> out, Move move) const {
    if constexpr (is_bytewise<Payload>) {
      move(out.data());
    } else {
      std::vector<std::size_t> moved(out.size());
      move(moved.data());
      for (std::size_t at = 0; at < out.size(); ++at)
        out[at] = moved[at] > 0 ? given_[moved[at] - 1] : Payload{};
    }
  }

  [[nodiscard]] array<Payload, Space> restore(array<std::byte, Space>&& moved) const {
    if constexpr (is_bytewise<Payload>) {
      return retype<Payload>(std::move(moved));
    } else {
      array<Payload, Space> out(moved.executor(), moved.size() / sizeof(std::size_t));
      move_into(out.view(), [&](void* to) {
        std::copy_n(moved.data(), moved.size(), static_cast<std::byte*>(to));
      });
      return out;
    }
  }

 private:
  span<const Payload, Space> given_;
  std::vector<std::size_t> numbers_;
};

// What compiled code gives back.

template <class Index, class Offset, class Space>
struct raw_csr {
  static constexpr bool trusted = true;
  Index num_rows;
  Index num_columns;
  array<Offset, Space> offsets;
  array<Index, Space> targets;
  array<std::byte, Space> payloads;
  row_order order;

  [[nodiscard]] csr_pattern<Index, Offset, Space> pattern() const {
    return {num_rows, num_columns, offsets.view(), targets.view(), {}, order, trusted};
  }
};

template <class Index, class Space>
struct raw_padded {
  static constexpr bool trusted = true;
  Index num_rows;
  Index num_columns;
  std::size_t width;
  array<Index, Space> targets;
  array<std::byte, Space> payloads;
  Index hole;
};

template <class Graph>
using raw_csr_of = raw_csr<index_of<Graph>, offset_of<Graph>, typename Graph::space>;
template <class Graph>
using raw_padded_of = raw_padded<index_of<Graph>, typename Graph::space>;

}  // namespace sparsewalk::detail
