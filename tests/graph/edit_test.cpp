#include "support/catch.hpp"
#include "support/executors.hpp"
#include "support/files.hpp"
#include "support/reference_searches.hpp"

using namespace sw::test;

BACKEND_TEST("a mask keeps edges in any format", "[graph]") {
  const edge_list list = random_edges(50, 40, 600, 1, 2);
  edge_list expected = by_source(list);
  std::erase_if(expected.edges, [](const edge& each) { return each.weight < 60; });
  const auto check = [&](const auto& graph) {
    std::vector<std::uint8_t> mask;
    for (const float weight : sw::to_vector(graph.payloads())) mask.push_back(weight >= 60 ? 2 : 0);
    CHECK(edges_of(sw::filter_edges(graph, sw::copy_to(exec, mask))) == expected);
    mask.pop_back();
    CHECK_REFUSED(invalid_input, "the mask must have",
                  sw::filter_edges(graph, sw::copy_to(exec, mask)));
  };
  check(csr_of(exec, list));
  check(coo_of(exec, list));
  check(sw::to_padded(coo_of(exec, list)));
}

BACKEND_TEST("subgraphs and permutations renumber every edge", "[graph]") {
  const auto executors = variants_of(exec);
  for (unsigned seed = 0; seed < 24; ++seed) {
    const edge_list list = random_graph(seed, seed < 20 ? 60 : 9000);
    CAPTURE(seed, list);
    const auto renumbered = [&](const std::vector<int>& vertices) {
      const int size = static_cast<int>(vertices.size());
      std::vector<int> numbers(list.rows, -1);
      for (int at = 0; at < size; ++at) numbers[vertices[at]] = at;
      edge_list kept{size, size};
      for (const edge& each : list.edges) {
        if (numbers[each.source] >= 0 && numbers[each.target] >= 0)
          kept.edges.push_back({numbers[each.source], numbers[each.target], each.weight});
      }
      return by_both_ends(kept);
    };
    const Executor& on = executors[seed % executors.size()];
    std::vector<int> order = numbers_below(list.rows);
    std::ranges::shuffle(order, std::mt19937(seed));
    CHECK(edges_of(sw::permute(csr_of(on, list), sw::copy_to(on, order))) == renumbered(order));
    order.resize(order.size() / 2);
    CHECK(edges_of(sw::induced_subgraph(coo_of<std::size_t, std::size_t, std::int16_t>(on, list),
                                        sw::copy_to(on, order))
                       .graph) == renumbered(order));
    std::ranges::sort(order);
    std::vector<std::uint8_t> mask(list.rows);
    for (const int vertex : order) mask[vertex] = 1;
    const auto [graph, vertices] =
        sw::induced_subgraph(csr_of<int, int, double>(on, list), sw::copy_to(on, mask));
    CHECK(edges_of(graph) == renumbered(order));
    CHECK(sw::to_vector(vertices) == order);
  }
  const auto path = csr_of(exec, path_edges(3));
  const auto permuted = [&](const std::vector<std::int64_t>& order) {
    return sw::permute(path, sw::copy_to(exec, order));
  };
  CHECK_REFUSED(invalid_input, "the order must have 3", permuted({0, 1}));
  CHECK_REFUSED(invalid_input, "vertex 1 is listed more than once", permuted({1, 0, 1}));
  CHECK_REFUSED(invalid_input, "vertex -1 is out of range", permuted({1, 0, -1}));
  CHECK_REFUSED(invalid_input, "a vertex is 4294967298", permuted({1, 0, (1L << 32) + 2}));
}

BACKEND_TEST("a diagonal sums the self loops", "[graph]") {
  CHECK(sw::to_vector(sw::diagonal(
            coo_of(exec, {4, 3, {{2, 2, 1}, {0, 1, 9}, {0, 0, 5}, {2, 2, 3}, {3, 2, 9}}}))) ==
        std::vector<float>{5, 0, 4});
  CHECK(sw::diagonal(csr_of(exec, {0, 3})).empty());
}

BACKEND_TEST("Poisson matrices are grids with a diagonal", "[graph]") {
  using enum sw::gallery::stencil;
  const std::tuple<std::vector<std::size_t>, sw::gallery::stencil, double> cases[]{
      {{5}, faces, 2},
      {{4, 3}, faces, 4},
      {{4, 3}, touching, 8},
      {{2, 3, 4}, faces, 6},
      {{3, 3, 4}, touching, 26}};
  for (const auto& [extents, stencil, centre] : cases) {
    edge_list expected = edges_of(sw::gallery::grid(exec, extents, stencil));
    for (edge& each : expected.edges) each.weight = -1;
    for (int row = 0; row < expected.rows; ++row) expected.edges.push_back({row, row, centre});
    CHECK(edges_of(sw::gallery::poisson(exec, extents, stencil)) == by_both_ends(expected));
    CHECK(edges_of(sw::gallery::poisson<float>(exec, extents, stencil)) == by_both_ends(expected));
  }
}

BACKEND_TEST("a graph converts to other types, formats and spaces, unless a number would change",
             "[graph]") {
  using space = Executor::space;
  const edge_list list = random_edges(50, 40, 300, 1);
  const auto graph = coo_of(exec, list);
  const auto wide =
      sw::convert<sw::padded_graph<std::size_t, std::size_t, std::int64_t, space>>(graph);
  CHECK(edges_of(wide) == by_source(list));
  const auto small = sw::convert<sw::csr_graph<int, int, std::int8_t>>(wide);
  CHECK(edges_of(sw::convert<sw::coo_graph<unsigned, std::int64_t, double, space>>(exec, small)) ==
        by_source(list));
  const auto bare = sw::convert<sw::csr_graph<int, int, sw::no_payload, space>>(graph);
  CHECK(sw::to_vector(sw::convert<sw::csr_graph<int, int, float, space>>(bare).payloads()) ==
        std::vector<float>(300, 1));

  const auto as = [&]<class Payload>(Payload /*type*/, auto value) {
    const auto one = sw::make_coo(exec, 1, 1, std::vector{0}, std::vector{0}, std::vector{value});
    return sw::to_vector(sw::convert<sw::csr_graph<int, int, Payload, space>>(one).payloads())[0];
  };
  CHECK(as(0.0F, 0.1) == 0.1F);
  CHECK(as(0.0F, -HUGE_VAL) == -INFINITY);
  CHECK(as(0UL, 0x1p63) == 1UL << 63);
  CHECK_REFUSED(invalid_input, "a payload is 2.5, which a 32-bit integer", as(0, 2.5));
  CHECK_REFUSED(invalid_input, "is nan", as(0, NAN));
  CHECK_REFUSED(invalid_input, "64-bit integer cannot", as(0L, 0x1p63));
  CHECK_REFUSED(invalid_input, "is 1e+300, which a 32-bit real", as(0.0F, 1e300));
  CHECK_REFUSED(invalid_input, "is -1, which an unsigned 32-bit", as(0U, -1L));
  CHECK_REFUSED(invalid_input, "is 300, which an 8-bit", as(std::int8_t{}, 300));
  const auto huge = sw::make_coo(exec, 1, 1L << 40, std::vector{0L}, std::vector{0L});
  CHECK_REFUSED(invalid_input, "number of columns is 1099511627776",
                sw::convert<sw::csr_graph<>>(huge));
}

BACKEND_TEST("any graph is written, and reads back", "[graph]") {
  const scratch_folder folder;
  const fs::path path = folder.path / "out.mtx";
  const edge_list list = by_source(random_edges(9, 7, 30, 1));
  sw::write_matrix(path, csr_of<std::size_t, std::size_t, std::uint8_t>(exec, list));
  CHECK(edges_of(sw::read_matrix(path).graph) == list);
  CHECK(sw::read_matrix(path).metadata.values == sw::value_kind::integer);
  sw::write_matrix(path, sw::to_padded(sw::gallery::grid(exec, {2})));
  CHECK(read_file(path) == "%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 2\n2 1\n");
  CHECK_REFUSED(
      invalid_input, "would be rounded",
      sw::write_matrix(path, csr_of<int, int, std::int64_t>(exec, {1, 1, {{0, 0, 0x1p60}}})));
}
