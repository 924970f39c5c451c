#include "support/catch.hpp"
#include "support/edge_lists.hpp"

using namespace sw::test;
namespace gallery = sw::gallery;

BACKEND_TEST("grids join the cells that share a face, or that touch", "[graph]") {
  for (const gallery::stencil stencil : {gallery::stencil::faces, gallery::stencil::touching}) {
    edge_list expected{60, 60};
    for (int a = 0; a < 60; ++a) {
      for (int b = 0; b < 60; ++b) {
        const int gaps[]{std::abs(a % 5 - b % 5), std::abs(a / 5 % 4 - b / 5 % 4),
                         std::abs(a / 20 - b / 20)};
        const int distance = stencil == gallery::stencil::faces ? gaps[0] + gaps[1] + gaps[2]
                                                                : std::ranges::max(gaps);
        if (distance == 1) expected.edges.push_back({a, b});
      }
    }
    CHECK(edges_of(gallery::grid(exec, {5, 4, 3}, stencil)) == expected);
  }
  CHECK(edges_of(gallery::grid<std::int64_t>(exec, {9})) == by_both_ends(path_edges(9)));
  CHECK(gallery::grid(exec, {4, 0}).num_rows() == 0);
  CHECK_REFUSED(invalid_input, "1 to 3 extents", gallery::grid(exec, {}));
  CHECK_REFUSED(invalid_input, "cannot count to 4294967296", gallery::grid(exec, {65536, 65536}));
}

BACKEND_TEST("random graphs are simple, symmetric and the same on both backends", "[graph]") {
  const sw::host_executor cpu({.threads = 1});
  const edge_list even = edges_of(gallery::uniform(exec, 4096, 30000, 3));
  const edge_list skewed = edges_of(gallery::rmat(exec, 12, 30000, 3));
  CHECK(even == edges_of(gallery::uniform(cpu, 4096, 30000, 3)));
  CHECK(skewed == edges_of(gallery::rmat(cpu, 12, 30000, 3)));
  CHECK(even != edges_of(gallery::uniform(exec, 4096, 30000, 4)));
  for (const edge_list& list : {even, skewed}) {
    CHECK(by_both_ends(flipped(list)) == list);
    CHECK(std::ranges::none_of(list.edges,
                               [](const edge& each) { return each.source == each.target; }));
  }
  const auto widest = [&](const edge_list& list) {
    return std::ranges::max(sw::to_vector(sw::out_degrees(csr_of(cpu, list))));
  };
  CHECK(even.edges.size() > 59000);
  CHECK(widest(even) < 40);
  CHECK(widest(skewed) > 500);
  CHECK_REFUSED(invalid_input, "more than the offset type holds",
                gallery::uniform(exec, 9, 1 << 30));
  CHECK_REFUSED(invalid_input, "scale must be", gallery::rmat(exec, -1, 9));
}
