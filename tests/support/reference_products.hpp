#pragma once

#include "support/reference_searches.hpp"

namespace sparsewalk::test {

/// Sorted, with parallel edges combined in their order.
template <class Merge>
edge_list merged_edges(const edge_list& list, Merge merge) {
  edge_list merged{list.rows, list.columns};
  for (const edge& each : by_both_ends(list).edges) {
    edge* last = merged.edges.empty() ? nullptr : &merged.edges.back();
    if (last != nullptr && last->source == each.source && last->target == each.target) {
      last->weight = merge(last->weight, each.weight);
    } else {
      merged.edges.push_back(each);
    }
  }
  return merged;
}

template <class Combine = times, class Reduce = plus>
edge_list reference_product(const edge_list& a, const edge_list& b, Combine combine = {},
                            Reduce reduce = {}) {
  const auto rows = rows_of(b);
  edge_list terms{a.rows, b.columns};
  for (const edge& left : a.edges) {
    for (const edge& right : rows[left.target])
      terms.edges.push_back({left.source, right.target, combine(left.weight, right.weight)});
  }
  return merged_edges(terms, reduce);
}

}  // namespace sparsewalk::test
