#include "support/catch.hpp"
#include "support/executors.hpp"
#include "support/reference_sets.hpp"

using namespace sw::test;

namespace {

template <class Executor>
void check_aggregates(const Executor& exec, const set_problem& problem, sw::join_rule join,
                      bool keep_isolated) {
  const loaded_problem loaded(exec, problem);
  const auto found =
      sw::aggregate(exec, loaded.graph, problem.k, {loaded.options, join, keep_isolated});
  std::vector<int> expected = reference_sets(problem).roots(join, keep_isolated);
  std::set<int> distinct(expected.begin(), expected.end());
  distinct.erase(-1);
  const std::vector<int> roots(distinct.begin(), distinct.end());
  for (int& each : expected)
    each = each < 0 ? -1 : static_cast<int>(std::ranges::lower_bound(roots, each) - roots.begin());
  CHECK(sw::to_vector(found.roots) == roots);
  CHECK(sw::to_vector(found.aggregate_of) == expected);

  for (const bool keep_self_loops : {true, false}) {
    std::map<std::pair<int, int>, double> sums;
    for (const edge& each : problem.graph.edges) {
      const int from = expected[each.source];
      const int to = expected[each.target];
      if (from >= 0 && to >= 0 && (keep_self_loops || from != to)) sums[{from, to}] += each.weight;
    }
    edge_list coarse{static_cast<int>(roots.size()), static_cast<int>(roots.size())};
    for (const auto& [ends, sum] : sums)
      coarse.edges.push_back({ends.first, ends.second, static_cast<float>(sum)});
    CHECK(edges_of(sw::coarsen(exec, loaded.graph, found, {keep_self_loops})) == coarse);
  }
}

}  // namespace

BACKEND_TEST("aggregates and the coarse graph follow their definitions", "[algorithm][heavy]") {
  const auto executors = variants_of(exec);
  for (unsigned seed = 0; seed < 100; ++seed) {
    const set_problem problem = random_problem(seed, seed < 84 ? 150 : 9000);
    CAPTURE(seed, problem.graph, problem.k);
    for (const sw::join_rule join : {sw::join_rule::nearest, sw::join_rule::highest_priority}) {
      check_aggregates(executors[seed / 4 % executors.size()], problem, join, seed % 5 < 3);
    }
  }
}

BACKEND_TEST("aggregates over more rings than a team goes through", "[algorithm][heavy]") {
  for (const sw::join_rule join : {sw::join_rule::nearest, sw::join_rule::highest_priority}) {
    check_aggregates(exec, {path_edges(9000), 1500}, join, true);
    check_aggregates(exec, {path_edges(9000), 1501, sw::vertex_order::index}, join, true);
  }
}

BACKEND_TEST("the smallest aggregations", "[algorithm]") {
  const auto halves =
      sw::aggregate(csr_of(exec, path_edges(4)), 2, {.set = {.order = sw::vertex_order::index}});
  CHECK(sw::to_vector(halves.aggregate_of) == std::vector{0, 0, 1, 1});
  const edge_list coarse{2, 2, {{0, 0, 2}, {0, 1, 1}, {1, 0, 1}, {1, 1, 2}}};
  CHECK(edges_of(sw::coarsen(coo_of(exec, path_edges(4)), halves)) == coarse);
  CHECK(sw::coarsen(sw::gallery::grid(exec, {4}), halves).num_edges() == 4);
  CHECK_REFUSED(invalid_input, "aggregate_of must have 5",
                sw::coarsen(csr_of(exec, path_edges(5)), halves));
  CHECK_REFUSED(invalid_input, "vertex 1 is in aggregate 1, but there are 1",
                sw::coarsen(csr_of(exec, path_edges(2)), {sw::copy_to(exec, std::vector{0, 1}),
                                                          sw::copy_to(exec, std::vector{0})}));

  CHECK_REFUSED(
      invalid_input, "edge 0 -> 1 overflows",
      sw::coarsen(csr_of<int, int, int>(exec, {4, 4, {{0, 2, 2e9}, {1, 3, 2e9}}}), halves));

  const auto identity = csr_of(exec, {4, 4, {{0, 0}, {1, 1}, {2, 2}, {3, 3}}});
  CHECK(sw::to_vector(sw::aggregate(identity).aggregate_of) == std::vector{0, 1, 2, 3});
  const auto none = sw::aggregate(identity, 2, {.keep_isolated = false});
  CHECK(sw::to_vector(none.aggregate_of) == std::vector{-1, -1, -1, -1});
  CHECK(sw::coarsen(identity, none).num_rows() == 0);
  CHECK(sw::aggregate(csr_of(exec, {0, 0})).size() == 0);
}
