#pragma once

// What functions take as a vector: anything `viewable`, a random-access range, or an iterator alone
// where the call knows the length. On the GPU, all but the first need nvcc.

#include <cstdint>
#include <iterator>

#include "sparsewalk/core/view_of.hpp"
#ifdef __CUDACC__
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/iterator_traits.h>
#endif

namespace sparsewalk {

/// Two iterators as one vector.
template <class Iterator>
struct iterator_range {
  iterator_range(const Iterator& from, const Iterator& to) : first(from), last(to) {}

  [[nodiscard]] Iterator begin() const { return first; }
  [[nodiscard]] Iterator end() const { return last; }

  Iterator first;
  Iterator last;
};

/// A vector that knows its length.
template <class Values>
concept sized_vector = viewable<Values> || requires(Values& values) {
  values.begin()[0];
  values.end() - values.begin();
};

/// That, or an iterator to its first element.
template <class Values>
concept any_vector = sized_vector<Values> || requires(Values iterator) {
  *iterator;
  iterator[iterator - iterator];
};

/// What a primitive goes through: a vector, or a count, which stands for the integers from 0 up to
/// it.
template <class Values>
concept sequence = std::integral<std::remove_cvref_t<Values>> || sized_vector<Values>;

namespace detail {
#ifdef __CUDACC__
using thrust::counting_iterator;
#else
template <class Integer>
struct counting_iterator {
  using value_type = Integer;
  Integer operator[](std::size_t at) const { return static_cast<Integer>(at); }
};
#endif

template <class Values>
auto begin_of(Values& values) {
  if constexpr (std::integral<Values>) {
    return counting_iterator<std::remove_const_t<Values>>{};
  } else if constexpr (viewable<Values>) {
    return view_of(values).data();
  } else if constexpr (sized_vector<Values>) {
    return values.begin();
  } else {
    return values;
  }
}

/// An iterator alone is taken to have `expected` elements.
template <class Values>
std::size_t size_of(Values& values, [[maybe_unused]] std::size_t expected = 0) {
  if constexpr (std::integral<Values>) {
    if (std::is_signed_v<Values> && static_cast<std::int64_t>(values) < 0)
      throw invalid_input("a count cannot be ", +values);
    return values;
  } else if constexpr (viewable<Values>) {
    return view_of(values).size();
  } else if constexpr (sized_vector<Values>) {
    return values.end() - values.begin();
  } else {
    return expected;
  }
}

template <class Values>
using iterator_of = decltype(begin_of(std::declval<Values&>()));

/// Gives `void` for what either backend can read. A plain pointer is taken on trust.
template <class Values>
auto find_space() {
  if constexpr (viewable<Values>) {
    return typename decltype(view_of(std::declval<Values&>()))::space{};
  } else if constexpr (!std::integral<Values> && !std::is_pointer_v<Values>) {
#ifdef __CUDACC__
    using system = typename thrust::iterator_system<iterator_of<Values>>::type;
    if constexpr (!std::is_same_v<system, thrust::any_system_tag>)
      return std::conditional_t<std::is_convertible_v<system, thrust::device_system_tag>,
                                device_space, host_space>{};
#else
    return host_space{};
#endif
  }
}
}  // namespace detail

/// The type of a vector's elements.
template <class Values>
using element_of = std::iter_value_t<detail::iterator_of<Values>>;

/// Whether code in that memory space can read the vector.
template <class Values, class Space>
concept readable_in =
    std::is_void_v<decltype(detail::find_space<std::remove_reference_t<Values>>())> ||
    std::same_as<decltype(detail::find_space<std::remove_reference_t<Values>>()), Space>;

/// Where a vector lies: on the host, unless only the GPU can read it.
template <class Values>
using space_of = std::conditional_t<readable_in<Values, host_space>, host_space, device_space>;

namespace detail {
template <class Output, class Fallback>
auto find_stored() {
  if constexpr (viewable<Output> ||
                requires { requires std::is_arithmetic_v<element_of<Output>>; }) {
    return std::type_identity<element_of<Output>>{};
  } else {
    return std::type_identity<Fallback>{};
  }
}

template <class Values>
auto default_executor_of_vector(const Values& values) {
  if constexpr (requires { values.executor(); }) {
    return values.executor();
  } else if constexpr (viewable<Values>) {
    return default_executor(view_of(values));
  } else {
    return default_executor(span<int, space_of<const Values>>{});
  }
}
}  // namespace detail

/// The type in which results are worked out for an output: that of its elements, if they are
/// numbers or lie in memory, and else `Fallback`, as for Thrust's output iterators.
template <class Output, class Fallback>
using stored_as = typename decltype(detail::find_stored<Output, Fallback>())::type;

}  // namespace sparsewalk
