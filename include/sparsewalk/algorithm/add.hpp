#pragma once

#include "sparsewalk/graph/transform.hpp"

namespace sparsewalk {
namespace detail {

/// The edges of two graphs in sorted rows, with those of `a` before their parallels in `b`.
template <class Graph>
raw_csr_of<Graph> interleave_edges(const executor_of<Graph>& exec, const Graph& a,
                                   raw_payloads of_a, const Graph& b, raw_payloads of_b);

}  // namespace detail

/// The union of two graphs that have one shape and the same types, in the format of `a`, with
/// sorted rows and no parallel edges. Where edges meet, `merge` combines their payloads as in
/// `merge_duplicates`, those of `a` first. **An edge that meets none keeps its payload**, except
/// that `std::minus` gives the matrix A - B. Time and memory are linear. Waits.
template <sparse_graph A, sparse_graph B, class Merge = merge_rule>
auto add(const executor_of<A>& exec, const A& a, const B& b, Merge merge = merge_rule::sum) {
  using payload = payload_of<A>;
  using view = with_types_of<csr_view, A>;
  static_assert(std::is_same_v<view, with_types_of<csr_view, B>>,
                "both graphs need the same types and memory space: convert one");
  static_assert(detail::is_bytewise<payload>, "the payloads must be trivially copyable");
  constexpr bool is_number = merge_rule_for<payload>::takes_any;
  const detail::as_csr right(exec, b);
  if constexpr (detail::is_one_of<Merge, std::minus<>, std::minus<payload>>) {
    static_assert(detail::kind_of<payload> != detail::number_kind::none,
                  "only numbers of 32 or 64 bits are subtracted");
    const auto given = detail::raw(right.view.payloads);
    const auto negated = detail::retype<payload>(detail::convert_numbers<typename A::space>(
        exec, given, right.view.num_edges(), given, true, "a negated payload"));
    return add(exec, a, with_payloads(right.view, negated));
  } else {
    static_assert(is_number || merge_functor<Merge, A>,
                  "payloads that are no numbers need a functor");
    const auto both =
        detail::rebuilt(exec, detail::as_csr(exec, a).view, view{},
                        [&](const auto& pattern, detail::raw_payloads payloads) {
                          return detail::interleave_edges(exec, pattern, payloads, right.pattern(),
                                                          detail::raw(right.view.payloads));
                        });
    const auto by = [&](auto how) {
      return detail::in_format_of(a.view(), merge_duplicates(exec, both, how));
    };
    using known = decltype(detail::own_operator<payload>(merge));
    if constexpr (is_number && detail::is_one_of<known, plus, minimum, maximum>) {
      return by(std::is_same_v<known, plus>      ? merge_rule::sum
                : std::is_same_v<known, minimum> ? merge_rule::minimum
                                                 : merge_rule::maximum);
    } else {
      return by(merge);
    }
  }
}

/// The same, on the executor of `a`.
template <sparse_graph A, sparse_graph B, class Merge = merge_rule>
auto add(const A& a, const B& b, Merge merge = merge_rule::sum) {
  return add(detail::default_executor(a), a, b, merge);
}

}  // namespace sparsewalk
