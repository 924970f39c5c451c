#pragma once

// Converts arrays of numbers where they lie, from any compiler.

#include <optional>

#include "sparsewalk/detail/erasure.hpp"
#include "sparsewalk/primitives/loops.hpp"

namespace sparsewalk::detail {

/// `count` numbers as those of `like`'s kind and size. Where there is no payload, each is 1.
template <class Space>
array<std::byte, Space> convert_numbers(const executor_for<Space>& exec, raw_payloads from,
                                        std::size_t count, raw_payloads like, bool negates,
                                        const char* what);

/// Each of `count` values as a `To`, under the rules of `narrowed`. `no_payload` becomes 1.
template <class To, class From, class Space>
array<To, Space> converted(const executor_for<Space>& exec, span<const From, Space> values,
                           std::size_t count, const char* what) {
  if constexpr (!has_payload<To>) {
    return {exec, 0};
  } else if constexpr (std::is_same_v<From, To>) {
    return copy_to(exec, values);
  } else if constexpr (kind_of<To> != number_kind::none &&
                       (kind_of<From> != number_kind::none || !has_payload<From>)) {
    return retype<To>(convert_numbers<Space>(exec, raw(values), count, raw(span<const To, Space>{}),
                                             false, what));
  } else {
    const auto given = copy_with(host_executor{}, exec, values);
    return copy_to(exec, tabulate<To>(host_executor{}, count, [&](std::size_t at) {
                     if constexpr (!has_payload<From>) {
                       return To(1);
                     } else if constexpr (std::is_arithmetic_v<From> && std::is_arithmetic_v<To>) {
                       return narrowed<To>(given[at], what);
                     } else {
                       return To(given[at]);
                     }
                   }));
  }
}

/// A CSR view whose payloads are `Weight`s. They are copied only if they were not.
template <class Weight, class View>
class with_weights {
 public:
  with_weights(const executor_of<View>& exec, const View& graph) {
    span<const Weight, typename View::space> weights;
    if constexpr (std::is_same_v<payload_of<View>, Weight>) {
      weights = graph.payloads;
    } else {
      weights =
          copy_.emplace(converted<Weight>(exec, graph.payloads, graph.num_edges(), "a weight"))
              .view();
    }
    view = with_arrays<decltype(view)>(graph, graph.offsets, graph.targets, weights);
  }

  view_like<View, Weight> view;

 private:
  std::optional<array_on<View, Weight>> copy_;
};

}  // namespace sparsewalk::detail
