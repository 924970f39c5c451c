// What takes a functor of edges.

#include "support/catch.hpp"
#include "support/reference_products.hpp"

using namespace sw::test;

FUNCTOR_TEST("edges are reduced with their own rows, past empty ones and hubs", "[primitives]") {
  for (unsigned seed = 0; seed < 8; ++seed) {
    const edge_list list =
        by_source(random_edges(50000, 300, seed == 0 ? 0 : 3 << 2 * seed, seed, 1 + seed % 4));
    std::int64_t expected = 7;
    for (std::int64_t at = 0; const edge& each : list.edges)
      expected += each.source * (at++ % 11) + each.target;
    const auto term = [] SPARSEWALK_LAMBDA(std::int64_t source, int target, int edge) {
      return source * (edge % 11) + target;
    };
    CHECK(sw::transform_reduce_edges(exec, csr_of(exec, list), std::int64_t{7}, sw::plus{}, term) ==
          expected);
  }
}

FUNCTOR_TEST("a row's search finds any neighbour, however many threads join it", "[primitives]") {
  const edge_list list = random_edges(500, 4000, 30000, 1, 5);
  std::vector<int> expected(500);
  for (const edge& each : list.edges)
    expected[each.source] |= each.source % 3 != 0 && each.target % 400 == each.source % 400 ? 3 : 0;
  const auto sorted = sw::sort_rows(csr_of(exec, list));
  const auto graph = sorted.view();
  const auto found = sw::tabulate<int>(exec, 500, [=] SPARSEWALK_LAMBDA(int vertex) {
    if (vertex % 3 == 0) return 0;
    int flags = sw::any_neighbour(graph, vertex, [](sw::vertex_id own, sw::vertex_id other) {
      return other % 400 == own % 400;
    });
    for (int target = vertex % 400; target < 4000; target += 400)
      flags |= sw::has_edge(graph, vertex, target) ? 2 : 0;
    return flags;
  });
  CHECK(sw::to_vector(found) == expected);
}

FUNCTOR_TEST("functors filter and transform edges", "[primitives]") {
  edge_list list = by_source(random_edges(60, 50, 500, 1, 2));
  const auto graph = coo_of(exec, list);
  const auto is_kept = [] SPARSEWALK_LAMBDA(int source, int target, float weight) {
    return source < target && weight > 20;
  };
  const auto changed = [] SPARSEWALK_LAMBDA(int source, int target, float weight) {
    return 0.5 * weight + source - target;
  };
  const edge_list kept = edges_of(sw::filter_edges(graph, is_kept));
  const edge_list mapped = edges_of(sw::transform_edges(sw::to_padded(graph), changed));
  for (std::size_t at = 0; const edge& each : list.edges)
    CHECK(mapped.edges.at(at++) ==
          edge{each.source, each.target, 0.5 * each.weight + each.source - each.target});
  std::erase_if(list.edges,
                [](const edge& each) { return each.source >= each.target || each.weight <= 20; });
  CHECK(kept == list);

  const auto step = [] SPARSEWALK_LAMBDA(int source, int target, sw::no_payload /*none*/) {
    return target - source;
  };
  CHECK(sw::to_vector(sw::transform_edges(sw::gallery::grid(exec, {3}), step).payloads()) ==
        std::vector{1, -1, 1, -1});
}

FUNCTOR_TEST("products and sums take any operators", "[primitives]") {
  const edge_list a = random_edges(80, 70, 500, 1, 3);
  const edge_list b = random_edges(70, 90, 400, 2, 3);
  const auto left = csr_of<int, int, std::int64_t>(exec, a);
  const auto right = csr_of<int, int, int>(exec, b);
  const auto gap = [] SPARSEWALK_LAMBDA(std::int64_t x, int y) { return x - 2 * y; };
  CHECK(edges_of(sw::multiply(left, right, gap, sw::maximum{})) ==
        reference_product(a, b, [](double x, double y) { return x - 2 * y; }, sw::maximum{}));
  const sw::matrix<int, typename Executor::space> ones(sw::filled(exec, 70, 1), 70, 1);
  CHECK(sw::to_vector(sw::multiply(left, ones, 3, gap).elements()) ==
        sw::to_vector(sw::spmv(left, ones.elements(), 3, gap)));
  const auto digits = [] SPARSEWALK_LAMBDA(float earlier, float later) {
    return 10 * earlier + later;
  };
  CHECK(edges_of(sw::add(csr_of(exec, {1, 2, {{0, 1, 1}}}),
                         csr_of(exec, {1, 2, {{0, 0, 3}, {0, 1, 2}}}), digits)) ==
        edge_list{1, 2, {{0, 0, 3}, {0, 1, 12}}});
}
