#include "support/catch.hpp"
#include "support/executors.hpp"
#include "support/reference_sets.hpp"

using namespace sw::test;
using sw::vertex_order;

namespace {

template <class Set>
std::vector<int> members_of(const Set& set) {
  const auto members = sw::to_vector(set.members);
  return {members.begin(), members.end()};
}

}  // namespace

TEST_CASE("random priorities are Philox4x32-10", "[algorithm]") {
  // The published answer for a counter and a key of zeros.
  CHECK(sw::detail::random_priority(0, 0) == 0x6627e8d5);
}

BACKEND_TEST("independent sets are the serial greedy ones", "[algorithm][heavy]") {
  const auto executors = variants_of(exec);
  for (unsigned seed = 0; seed < 168; ++seed) {
    const set_problem problem = random_problem(seed, seed < 140 ? 200 : 12000);
    CAPTURE(seed, problem.graph, problem.k);
    const std::vector<int> expected = reference_sets(problem).members();
    for (const Executor& each : executors) {
      const loaded_problem loaded(each, problem);
      const auto set = sw::maximal_independent_set(each, loaded.graph, problem.k, loaded.options);
      CHECK(members_of(set) == expected);
      CHECK(sw::verify_independent_set(each, loaded.graph, problem.k, set.members, loaded.options)
                .fault.empty());
      // Or the test would say nothing of the parallel code.
      if (problem.order == vertex_order::random) CHECK(!set.found_serially);
    }
  }
}

BACKEND_TEST("grids and graphs with hubs give the greedy set, in any format",
             "[algorithm][heavy]") {
  const edge_list graphs[]{edges_of(sw::gallery::grid(exec, {150, 120})),
                           edges_of(sw::gallery::rmat(exec, 13, 60000))};
  for (const edge_list& list : graphs) {
    for (const int k : {1, 2, 3, 4, 9}) {
      CAPTURE(list, k);
      const std::vector<int> expected = reference_sets({list, k}).members();
      for (const Executor& each : variants_of(exec)) {
        const auto set =
            sw::maximal_independent_set(coo_of<int, std::int64_t>(each, flipped(list)), k);
        CHECK(members_of(set) == expected);
        CHECK(!set.found_serially);
      }
      CHECK(members_of(sw::maximal_independent_set(csr_of<std::size_t>(exec, list), k)) ==
            expected);
      for (const vertex_order order : {vertex_order::degree, vertex_order::index}) {
        CHECK(members_of(sw::maximal_independent_set(csr_of(exec, list), k, {.order = order})) ==
              reference_sets({list, k, order}).members());
      }
    }
  }
  CHECK(members_of(sw::maximal_independent_set(sw::to_padded(csr_of(exec, graphs[0])), 2)) ==
        reference_sets({graphs[0], 2}).members());
}

BACKEND_TEST("long chains and huge distances take linear time", "[algorithm][heavy]") {
  constexpr int size = 1'000'000;
  const auto path = sw::gallery::grid(exec, {size});
  CHECK(sw::maximal_independent_set(path, size).size() == 1);
  CHECK(sw::maximal_independent_set(path, std::numeric_limits<std::uint64_t>::max()).size() == 1);
  CHECK(sw::aggregate(path, size, {.join = sw::join_rule::highest_priority}).size() == 1);

  std::vector<int> even(size / 2);
  for (int at = 0; at < size / 2; ++at) even[at] = 2 * at;
  const auto set = sw::maximal_independent_set(path, 1, {.order = vertex_order::index});
  CHECK(members_of(set) == even);
  CHECK(set.found_serially);
  // Both ends come first, and then ties go to the higher number.
  const std::vector<int> by_degree =
      members_of(sw::maximal_independent_set(path, 1, {.order = vertex_order::degree}));
  CHECK(by_degree == reference_sets({path_edges(size), 1, vertex_order::degree}).members());
}

TEST_CASE("a mesh in the order of its numbers or degrees stays on the GPU",
          "[algorithm][timed][gpu]") {
  const sw::cuda_executor gpu;
  const sw::host_executor cpu;
  using enum sw::gallery::stencil;
  for (const auto& mesh :
       {sw::gallery::poisson(gpu, {1500, 1200}), sw::gallery::poisson(gpu, {900, 1300}, touching),
        sw::gallery::poisson(gpu, {90, 100, 110}, touching)}) {
    for (const vertex_order order : {vertex_order::index, vertex_order::degree}) {
      for (const int k : {1, 2}) {
        CAPTURE(mesh.num_rows(), order, k);
        const auto set = sw::maximal_independent_set(mesh, k, {.order = order});
        CHECK(members_of(set) ==
              members_of(sw::maximal_independent_set(sw::copy_to(cpu, mesh), k, {.order = order})));
        CHECK(!set.found_serially);
      }
    }
  }
}

BACKEND_TEST("a masked mesh has the greedy set in the order of its numbers", "[algorithm][heavy]") {
  set_problem problem{edges_of(sw::gallery::grid(exec, {700, 300})), 1, vertex_order::index};
  for (int vertex = 0; vertex < problem.graph.rows; ++vertex)
    problem.mask.push_back(vertex % 9973 != 5 ? 1 : 0);
  const loaded_problem loaded(exec, problem);
  for (problem.k = 1; problem.k <= 2; ++problem.k)
    CHECK(members_of(sw::maximal_independent_set(loaded.graph, problem.k, loaded.options)) ==
          reference_sets(problem).members());
}

BACKEND_TEST("a dense graph with hubs takes more colours than one word has bits", "[algorithm]") {
  const edge_list list = both_ways(random_edges(300, 300, 90000, 1, 3));
  const auto found = sw::greedy_coloring(csr_of(exec, list));
  CHECK(found.num_colors > 64);
  CHECK(sw::to_vector(found.colors) == reference_sets({list}).colors());
}

BACKEND_TEST("a set on a graph with hubs, small enough for a race checker", "[algorithm]") {
  const edge_list list = both_ways(random_edges(3000, 3000, 3000, 1, 4));
  CHECK(members_of(sw::maximal_independent_set(csr_of(exec, list), 3)) ==
        reference_sets({list, 3}).members());
}

BACKEND_TEST("the smallest independent sets", "[algorithm]") {
  CHECK(sw::maximal_independent_set(csr_of(exec, {0, 0})).size() == 0);
  CHECK(members_of(sw::maximal_independent_set(
            csr_of(exec, path_edges(4)), 2, {.order = vertex_order::index})) == std::vector{0, 3});
  CHECK(
      sw::maximal_independent_set(csr_of(exec, {4, 4, {{0, 0}, {1, 1}, {2, 2}, {3, 3}}})).size() ==
      4);
  CHECK(sw::maximal_independent_set(csr_of(exec, {2, 2, {{0, 1, 0}, {1, 0, 0}}})).size() == 1);
  // The two zeros tie, so the higher number wins.
  const auto priorities =
      sw::copy_to(exec, std::vector<double>{0.0, -0.0, -INFINITY, -1e300, INFINITY, 1e300});
  const auto pairs = csr_of(exec, both_ways({6, 6, {{0, 1}, {2, 3}, {4, 5}}}));
  CHECK(members_of(sw::maximal_independent_set(
            pairs, 1, {.order = vertex_order::given, .priorities = priorities.view()})) ==
        std::vector{1, 3, 4});
}

BACKEND_TEST("a one-way edge is refused, or taken both ways on request", "[algorithm]") {
  edge_list list = path_edges(50);
  list.edges.push_back({30, 7});
  CHECK_REFUSED(one_way_edge_error, "the edge 30 -> 7, but not 7 -> 30",
                sw::maximal_independent_set(coo_of(exec, list)));
  // Each vertex of a cycle has as many edges in as out.
  CHECK_REFUSED(invalid_input, "the edge 0 -> 1",
                sw::aggregate(csr_of(exec, {3, 3, {{0, 1}, {1, 2}, {2, 0}}})));
  CHECK(sw::maximal_independent_set(csr_of(exec, {2, 2, {{0, 1}, {0, 1}, {1, 0}}})).size() == 1);
  const edge_list directed = random_edges(300, 300, 500, 1);
  CHECK(members_of(sw::maximal_independent_set(csr_of(exec, directed), 2,
                                               {.one_way = sw::one_way_edges::symmetrize})) ==
        reference_sets({both_ways(directed), 2}).members());
}

BACKEND_TEST("independent sets refuse bad arguments", "[algorithm]") {
  const auto path = csr_of(exec, path_edges(3));
  const auto priorities = sw::copy_to(exec, std::vector<double>{1, NAN, 2});
  const auto mask = sw::copy_to(exec, std::vector<std::uint8_t>{1, 1});
  CHECK_REFUSED(invalid_input, "k cannot be negative", sw::maximal_independent_set(path, -1));
  CHECK_REFUSED(invalid_input, "must be square, but is 2 x 3",
                sw::maximal_independent_set(csr_of(exec, {2, 3})));
  CHECK_REFUSED(invalid_input, "vertex 1 is NaN",
                sw::maximal_independent_set(
                    path, 1, {.order = vertex_order::given, .priorities = priorities.view()}));
  CHECK_REFUSED(invalid_input, "priorities must have 3",
                sw::maximal_independent_set(path, 1, {.order = vertex_order::given}));
  CHECK_REFUSED(invalid_input, "not vertex_order::given",
                sw::maximal_independent_set(path, 1, {.priorities = priorities.view()}));
  CHECK_REFUSED(invalid_input, "mask must have 3",
                sw::maximal_independent_set(path, 1, {.mask = mask.view()}));
}

BACKEND_TEST("the verifier names what is wrong with a set", "[algorithm]") {
  const auto path = csr_of(exec, path_edges(8));
  const auto verify = [&](const std::vector<int>& members) {
    return sw::verify_independent_set(path, 2, sw::copy_to(exec, members));
  };
  CHECK(static_cast<bool>(verify({5, 2})));
  CHECK(verify({1, 3, 6}).fault == "members 1 and 3 are within 2 edges of each other");
  CHECK(verify({0, 7}).fault == "vertex 3 has no member within 2 edges");
  CHECK_REFUSED(invalid_input, "member 8 is not a vertex", verify({8}));
  CHECK_REFUSED(invalid_input, "member 2 is listed more than once", verify({2, 5, 2}));
}

BACKEND_TEST("the verifier agrees with the definition on arbitrary sets", "[algorithm][heavy]") {
  int outcomes[2][2]{};
  for (unsigned seed = 0; seed < 200; ++seed) {
    const edge_list list = both_ways(random_edges(12, 12, 16, seed));
    const int k = static_cast<int>(seed % 5);
    const reference_sets reference({list, k});
    std::vector<int> members;
    std::set<int> covered;
    bool is_independent = true;
    std::mt19937 random(seed);
    for (int vertex = 0; vertex < list.rows; ++vertex) {
      if (random() % 5 != 0) continue;
      members.push_back(vertex);
      is_independent = is_independent && !covered.contains(vertex);
      for (const auto& near : reference.ball(vertex)) covered.insert(near.first);
    }
    const sw::set_verdict verdict =
        sw::verify_independent_set(csr_of(exec, list), k, sw::copy_to(exec, members));
    CAPTURE(seed);
    CHECK(verdict.is_independent == is_independent);
    CHECK(verdict.is_maximal == (covered.size() == 12));
    ++outcomes[verdict.is_independent ? 1 : 0][verdict.is_maximal ? 1 : 0];
  }
  CHECK(outcomes[0][0] * outcomes[0][1] * outcomes[1][0] * outcomes[1][1] > 0);
}

BACKEND_TEST("each vertex gets the smallest colour that is free within k edges",
             "[algorithm][heavy]") {
  for (unsigned seed = 0; seed < 90; ++seed) {
    set_problem problem = random_problem(seed, seed < 84 ? 80 : 6000);
    if (seed >= 84) problem.k = 1;
    CAPTURE(seed, problem.graph, problem.k);
    const loaded_problem loaded(exec, problem);
    const auto found = sw::greedy_coloring(exec, loaded.graph, problem.k, loaded.options);
    const std::vector<int> expected = reference_sets(problem).colors();
    CHECK(sw::to_vector(found.colors) == expected);
    CHECK(static_cast<int>(found.num_colors) == std::ranges::max(expected) + 1);
  }
  const edge_list grid = edges_of(sw::gallery::grid(exec, {90, 70}));
  CHECK(sw::to_vector(sw::greedy_coloring(csr_of(exec, grid), 2).colors) ==
        reference_sets({grid, 2}).colors());
  CHECK(sw::greedy_coloring(csr_of(exec, {0, 0})).num_colors == 0);
}
