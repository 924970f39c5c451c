#include <map>

#include "support/catch.hpp"
#include "support/edge_lists.hpp"

using namespace sw::test;
using sw::merge_rule;

namespace {

edge_list merged(const edge_list& list, merge_rule rule) {
  std::map<std::pair<int, int>, double> weights;
  for (const edge& each : list.edges) {
    const auto [entry, is_new] = weights.emplace(std::pair(each.source, each.target), each.weight);
    double& weight = entry->second;
    if (is_new) continue;
    if (rule == merge_rule::sum) weight += each.weight;
    if (rule == merge_rule::minimum) weight = std::min(weight, each.weight);
    if (rule == merge_rule::maximum) weight = std::max(weight, each.weight);
    if (rule == merge_rule::last) weight = each.weight;
  }
  edge_list result{list.rows, list.columns};
  for (const auto& [ends, weight] : weights)
    result.edges.push_back({ends.first, ends.second, weight});
  return result;
}

edge_list without_loops(edge_list list) {
  std::erase_if(list.edges, [](const edge& each) { return each.source == each.target; });
  return list;
}

}  // namespace

BACKEND_TEST("transforms match plain loops", "[graph]") {
  // The last has runs of parallel edges that span several chunks.
  for (const edge_list& given :
       {edge_list{0, 0}, random_edges(70, 70, 900, 1, 2), random_edges(3000, 3000, 40000, 2, 12)}) {
    const edge_list list = by_source(given);
    edge_list mirrored = list;
    for (const edge& each : flipped(without_loops(list)).edges) mirrored.edges.push_back(each);
    const auto check = [&](const auto& graph) {
      CHECK(edges_of(sw::sort_rows(graph)) == by_both_ends(list));
      CHECK(edges_of(sw::remove_self_loops(graph)) == without_loops(list));
      for (const merge_rule rule : {merge_rule::sum, merge_rule::minimum, merge_rule::maximum,
                                    merge_rule::first, merge_rule::last}) {
        CAPTURE(list, rule);
        CHECK(edges_of(sw::merge_duplicates(graph, rule)) == merged(list, rule));
        CHECK(edges_of(sw::symmetrize(graph, rule)) == merged(mirrored, rule));
      }
    };
    check(csr_of<int, int, double>(exec, list));
    check(coo_of<int, std::int64_t, int>(exec, given));
    if (list.rows < 100) check(sw::to_padded(csr_of<std::int64_t>(exec, list)));
  }
}

BACKEND_TEST("degrees count stored edges", "[graph]") {
  const auto graph = coo_of(exec, {3, 4, {{2, 1}, {0, 1}, {2, 2}, {2, 1}}});
  CHECK(sw::to_vector(sw::out_degrees(graph)) == std::vector{1, 0, 3});
  CHECK(sw::to_vector(sw::in_degrees(graph)) == std::vector{0, 3, 1, 0});
}

BACKEND_TEST("sums are wide, and never wrap", "[graph]") {
  const auto sum = [&](const auto& weights) {
    const std::vector<int> ones(weights.size(), 1);
    return sw::to_vector(
               sw::merge_duplicates(sw::make_coo(exec, 2, 2, ones, ones, weights)).payloads())
        .at(0);
  };
  constexpr int most = std::numeric_limits<int>::max();
  CHECK(sum(std::vector<float>{1e8F, 1, -1e8F}) == 1);
  CHECK(sum(std::vector{most, most, -most}) == most);
  CHECK(sum(std::vector<std::uint64_t>{1ULL << 63, 1}) == (1ULL << 63) + 1);
  CHECK_REFUSED(invalid_input, "edge 1 -> 1 overflows", sum(std::vector{most, 1}));
  CHECK_REFUSED(invalid_input, "must be square", sw::symmetrize(csr_of(exec, {2, 3})));
}
