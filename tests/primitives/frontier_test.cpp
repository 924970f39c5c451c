#include <queue>
#include <set>

#include "support/catch.hpp"
#include "support/edge_lists.hpp"
#include "support/executors.hpp"

using namespace sw::test;

namespace {

std::vector<int> serial_depths(const edge_list& list, int start) {
  std::vector<std::vector<int>> targets(list.rows);
  for (const edge& each : list.edges) targets[each.source].push_back(each.target);
  std::vector<int> depths(list.rows, -1);
  depths[start] = 0;
  for (std::queue<int> waiting({start}); !waiting.empty(); waiting.pop()) {
    for (const int target : targets[waiting.front()]) {
      if (depths[target] >= 0) continue;
      depths[target] = depths[waiting.front()] + 1;
      waiting.push(target);
    }
  }
  return depths;
}

template <class Frontier>
std::vector<unsigned> sorted_vertices(const Frontier& frontier) {
  auto vertices = sw::to_vector(sw::copy_to(sw::host_executor{}, frontier.vertices()));
  std::sort(vertices.begin(), vertices.end());
  return vertices;
}

/// A path that leads to a hub, whose leaves all lead to another path.
edge_list broom() {
  edge_list list{60'000, 60'000};
  for (int vertex = 0; vertex < 59'999; ++vertex) {
    if (vertex < 2000 || vertex >= 58'000) {
      list.edges.push_back({vertex, vertex + 1});
    } else {
      list.edges.insert(list.edges.end(), {{2000, vertex}, {vertex, 58'000}});
    }
  }
  return list;
}

struct claim_depth {
  int* depth;

  SPARSEWALK_HOST_DEVICE bool operator()(std::int64_t source, std::int64_t target,
                                         std::int64_t /*edge*/) const {
    return sw::atomic_ref(depth[target]).compare_exchange(-1, depth[source] + 1);
  }
};

}  // namespace

FUNCTOR_TEST("a search by frontiers finds the serial one's depths", "[primitives][heavy]") {
  for (const edge_list& list :
       {edge_list{6, 6}, broom(), path_edges(30'000), random_edges(30'000, 30'000, 70'000, 1),
        random_edges(50'000, 50'000, 400'000, 2, 6)}) {
    const auto expected = serial_depths(list, 5);
    std::vector<int> unseen(list.rows, -1);
    unseen[5] = 0;
    for (const auto& each : variants_of(exec)) {
      const auto graph = csr_of(each, list);
      auto depths = sw::copy_to(each, unseen);
      sw::frontier frontier(each, graph, 5);
      frontier.advance(claim_depth{depths.data()}, 2);
      CHECK(std::cmp_equal(frontier.size(), std::count(expected.begin(), expected.end(), 2)));
      frontier.advance(claim_depth{depths.data()}, sw::until_empty);
      CHECK(frontier.empty());
      CHECK((sw::to_vector(depths) == expected));
    }
    const auto wide = csr_of<std::int64_t>(exec, list);
    auto depths = sw::copy_to(exec, unseen);
    sw::frontier(exec, wide, 5).advance(claim_depth{depths.data()}, sw::until_empty);
    CHECK((sw::to_vector(depths) == expected));
  }
}

FUNCTOR_TEST("a frontier holds each vertex once, and may come back to one", "[primitives]") {
  const edge_list list = random_edges(20'000, 20'000, 90'000, 3, 3);
  const auto graph = csr_of(exec, list);
  std::set<unsigned> expected{5, 8};
  sw::frontier frontier(exec, graph, sw::copy_to(exec, std::vector{8, 5, 8}));
  for (int level = 0; level < 4; ++level) {
    REQUIRE((sorted_vertices(frontier) == std::vector(expected.begin(), expected.end())));
    frontier.advance([] SPARSEWALK_LAMBDA(int source, int target, int /*edge*/) {
      return (source + target) % 3 != 0;
    });
    frontier.filter([] SPARSEWALK_LAMBDA(unsigned vertex) { return vertex % 7 != 0; });
    std::set<unsigned> next;
    for (const edge& each : list.edges) {
      if (expected.contains(each.source) && (each.source + each.target) % 3 != 0 &&
          each.target % 7 != 0)
        next.insert(each.target);
    }
    expected = next;
  }
  CHECK(frontier.size() == expected.size());
  CHECK(expected.size() > 1000);
}

FUNCTOR_TEST("a frontier refuses bad vertices and shapes", "[primitives]") {
  const auto square = csr_of(exec, {3, 3});
  const auto oblong = csr_of(exec, {3, 4});
  CHECK_REFUSED(invalid_input, "from 0 up to 3", sw::frontier(exec, square, 3));
  CHECK_REFUSED(invalid_input, "from 0 up to 3", sw::frontier(exec, square, -1));
  CHECK_REFUSED(invalid_input, "square", sw::frontier(exec, oblong, 0));
}

#ifndef __CUDACC__
TEST_CASE("a functor's exception reaches the caller", "[primitives]") {
  for (const auto& exec : variants_of(sw::host_executor{})) {
    const auto fails_at = [](int at) {
      return at == 40'000 ? throw sw::invalid_input("mine") : true;
    };
    CHECK_REFUSED(invalid_input, "mine", sw::for_each(exec, 100'000, fails_at));
    const auto graph = csr_of(exec, broom());
    sw::frontier frontier(exec, graph, 0);
    CHECK_REFUSED(
        invalid_input, "mine",
        frontier.advance([&](int source, int /*target*/, int /*edge*/) { return fails_at(source); },
                         sw::until_empty));
    CHECK(frontier.empty());
  }
}
#endif
