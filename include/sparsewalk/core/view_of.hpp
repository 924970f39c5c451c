#pragma once

#include <ranges>
#include <type_traits>

#include "sparsewalk/core/array.hpp"

namespace sparsewalk {

namespace detail {
/// Specialised for each kind of container that is not a standard range.
template <class Container>
struct viewer {
  template <std::ranges::contiguous_range Values>
  static auto view(Values& values) {
    return span<std::remove_reference_t<decltype(*std::ranges::data(values))>>(values);
  }
};

template <class T, class Space>
struct viewer<span<T, Space>> {
  static span<T, Space> view(span<T, Space> values) { return values; }
};

template <class T, class Space>
struct viewer<array<T, Space>> {
  static auto view(auto& values) { return values.view(); }
};
}  // namespace detail

/// A vector that algorithms use in place: a `span`, an `array`, a contiguous standard container or,
/// with `interop/thrust.hpp`, a Thrust vector.
template <class Container>
concept viewable =
    requires(Container& values) { detail::viewer<std::remove_cvref_t<Container>>::view(values); };

/// A `span` of a container's elements, in the container's memory space.
template <viewable Container>
  requires not_a_temporary_owner<Container>
auto view_of(Container&& values) {
  return detail::viewer<std::remove_cvref_t<Container>>::view(values);
}

namespace detail {
inline void check_length(const char* name, std::size_t length, std::size_t expected) {
  if (length != expected) {
    throw invalid_input(name, " must have ", expected, " elements, not ", length);
  }
}

template <class A, class B, class Space>
bool overlap(span<A, Space> a, span<B, Space> b) {
  const auto address = [](const void* at) { return reinterpret_cast<std::size_t>(at); };
  return !a.empty() && !b.empty() && address(a.data()) < address(b.data() + b.size()) &&
         address(b.data()) < address(a.data() + a.size());
}
}  // namespace detail

}  // namespace sparsewalk
