#pragma once

// Algorithms work on consecutive elements. Any other vector passes through a temporary array, so an
// iterator that computes its elements is read only once for each.

#include "sparsewalk/primitives/loops.hpp"

namespace sparsewalk::detail {

template <class Iterator, class T>
struct element_reader {
  Iterator values;

  SPARSEWALK_UNCHECKED_CALLS
  SPARSEWALK_HOST_DEVICE T operator()(std::size_t at) const { return values[at]; }
};

/// A vector argument as a `view`. `length` is that of an iterator alone.
template <class T, class Space>
class staged_input {
 public:
  template <class Values>
  staged_input(const executor_for<Space>& exec, const Values& values, std::size_t length = 0)
      : copy_(exec, 0) {
    const auto first = begin_on(exec, values);
    if constexpr (std::is_pointer_v<decltype(first)>) {
      view = {first, size_of(values, length)};
    } else {
      copy_ = tabulate<T>(exec, size_of(values, length),
                          element_reader<iterator_of<const Values>, T>{first});
      view = copy_.view();
    }
  }

  span<const T, Space> view;

 private:
  array<T, Space> copy_;
};

template <class Executor, class Values, class... Length>
staged_input(const Executor&, const Values&, Length...)
    -> staged_input<element_of<const Values>, typename Executor::space>;

/// Fills a vector of `length` elements by `write(span)`.
template <class T, class Executor, class Output, class Write>
void write_output(const Executor& exec, const char* name, Output& out, std::size_t length,
                  Write write) {
  const auto first = begin_on(exec, out);
  check_length(name, size_of(out, length), length);
  if constexpr (std::is_pointer_v<decltype(first)>) {
    write(span<T, typename Executor::space>(first, length));
  } else {
    array_on<Executor, T> staged(exec, length);
    write(staged.view());
    for_each(exec, length,
             store_made<iterator_of<Output>, element_reader<const T*, T>>{first, {staged.data()}});
  }
}

}  // namespace sparsewalk::detail
