#include "support/catch.hpp"
#include "support/executors.hpp"
#include "support/reference_searches.hpp"

using namespace sw::test;

namespace {

template <class Executor>
void check_search(const Executor& exec, const edge_list& list, const std::vector<int>& sources) {
  const std::vector<int> levels = reference_levels(list, sources);
  std::vector<int> parents(list.rows, -1);
  for (const edge& each : list.edges) {
    int& parent = parents[each.target];
    if (levels[each.source] < 0 || levels[each.target] != levels[each.source] + 1) continue;
    if (parent < 0 || each.source < parent) parent = each.source;
  }
  const auto graph = coo_of(exec, list);
  const auto tree = sw::breadth_first_search(exec, graph, sources, {.parents = true});
  CHECK(sw::to_vector(tree.levels) == levels);
  CHECK(sw::to_vector(tree.parents) == parents);
  const auto quicker =
      sw::breadth_first_search(sw::with_reverse(graph), sw::copy_to(exec, sources));
  CHECK(sw::to_vector(quicker.levels) == levels);
  CHECK(quicker.parents.empty());
}

}  // namespace

BACKEND_TEST("a search gives each vertex its level and its lowest parent", "[algorithm][heavy]") {
  const auto executors = variants_of(exec);
  for (unsigned seed = 0; seed < 60; ++seed) {
    const edge_list list = random_graph(seed, seed < 45 ? 100 : 20000);
    CAPTURE(seed, list);
    std::vector<int> sources(1 + seed % 3, 5 % list.rows);
    sources.back() = static_cast<int>(seed) % list.rows;
    check_search(executors[seed % executors.size()], list, sources);
  }
}

BACKEND_TEST("a search looks back along the long rows of hubs", "[algorithm]") {
  // The last two vertices are hubs. Only the last edge to one comes from the frontier, and none to
  // the other.
  edge_list list{6000, 6000, {{3000, 5998}}};
  for (int vertex = 3001; vertex < 5998; ++vertex)
    list.edges.insert(list.edges.end(), {{0, vertex}, {vertex, 0}});
  for (int vertex = 1; vertex < 3000; ++vertex)
    list.edges.insert(list.edges.end(), {{vertex, 5998}, {vertex, 5999}});
  list.edges.push_back({0, 3000});
  check_search(exec, list, {0});
  check_search(exec, star_edges(5000, 77), {3});
}

BACKEND_TEST("shortest paths have the bits of Dijkstra's", "[algorithm][heavy]") {
  const auto executors = variants_of(exec);
  for (unsigned seed = 0; seed < 60; ++seed) {
    edge_list list = seed % 10 == 9 ? edges_of(sw::gallery::grid(exec, {90, 70}))
                                    : random_graph(seed, seed < 45 ? 100 : 20000);
    std::mt19937 random(seed);
    // Whole weights with zeros, then fractions, and then many orders of magnitude.
    for (edge& each : list.edges) {
      const double fraction = static_cast<double>(random()) * 0x1p-32;
      if (seed % 3 > 0) each.weight = seed % 3 == 1 ? fraction : std::pow(1e30, fraction - 0.5);
    }
    CAPTURE(seed, list);
    const std::vector<int> sources{5 % list.rows, static_cast<int>(seed) % list.rows};
    const Executor& on = executors[seed / 3 % executors.size()];
    CHECK(sw::to_vector(sw::shortest_paths(csr_of(on, list), sources).distances) ==
          reference_distances<float>(list, sources));
    CHECK(sw::to_vector(
              sw::shortest_paths(coo_of<int, std::int64_t, double>(on, list), sources).distances) ==
          reference_distances<double>(list, sources));
  }
}

BACKEND_TEST("the smallest searches", "[algorithm]") {
  const edge_list list{4, 4, {{0, 1, 7}, {0, 1, 2}, {1, 1, 0}, {1, 2, INFINITY}, {3, 0, 1}}};
  CHECK(sw::to_vector(sw::shortest_paths(sw::to_padded(csr_of(exec, list)), 0).distances) ==
        std::vector<float>{0, 2, INFINITY, INFINITY});
  CHECK(sw::to_vector(sw::breadth_first_search(csr_of<std::size_t>(exec, list), {1, 3}).levels) ==
        std::vector{1, 0, 1, 0});
  CHECK(sw::to_vector(sw::shortest_paths(sw::gallery::grid(exec, {3}), 2).distances) ==
        std::vector<double>{2, 1, 0});
  CHECK(
      sw::to_vector(sw::shortest_paths(
                        csr_of<int, int, std::uint8_t>(exec, {3, 3, {{0, 1, 200}, {1, 2, 200}}}), 0)
                        .distances) == std::vector<double>{0, 200, 400});
  CHECK(sw::to_vector(sw::breadth_first_search(csr_of(exec, list), {}).levels) ==
        std::vector(4, -1));
  CHECK(sw::breadth_first_search(csr_of(exec, {0, 0}), {}).levels.empty());
  CHECK(sw::shortest_paths(csr_of(exec, {0, 0}), {}).distances.empty());
}

BACKEND_TEST("searches refuse bad sources, shapes and weights", "[algorithm]") {
  const auto path = csr_of(exec, path_edges(3));
  CHECK_REFUSED(invalid_input, "source 3 is out of range: there are 3",
                sw::breadth_first_search(path, 3));
  CHECK_REFUSED(invalid_input, "source -1 is out of range", sw::shortest_paths(path, {0, -1}));
  CHECK_REFUSED(invalid_input, "source 4294967296 is out",
                sw::breadth_first_search(path, 1L << 32));
  CHECK_REFUSED(invalid_input, "must be square", sw::breadth_first_search(csr_of(exec, {2, 3}), 0));
  CHECK_REFUSED(weight_error, "edge 2 -> 1 is -4",
                sw::shortest_paths(csr_of(exec, {3, 3, {{0, 1}, {2, 1, -4}}}), 0));
  CHECK_REFUSED(weight_error, "edge 0 -> 1 is nan",
                sw::shortest_paths(csr_of(exec, {2, 2, {{0, 1, NAN}}}), 0));
  CHECK_REFUSED(invalid_input, "too large to hold",
                sw::shortest_paths(csr_of(exec, {3, 3, {{0, 1, 3e38}, {1, 2, 3e38}}}), 0));
  CHECK_REFUSED(
      invalid_input, "too large to hold",
      sw::shortest_paths(
          csr_of<int, int, std::int64_t>(exec, {3, 3, {{0, 1, 0x1p53 - 1}, {1, 2, 2}}}), 0));
}

BACKEND_TEST("every analysis takes a path of a million vertices", "[algorithm][repeats]") {
  constexpr int size = 1'000'000;
  const auto path = sw::gallery::grid(exec, {size});
  const std::vector<int> ascending = numbers_below(size);
  CHECK(sw::to_vector(sw::breadth_first_search(sw::with_reverse(path), 0).levels) == ascending);
  CHECK(std::ranges::equal(sw::to_vector(sw::shortest_paths(path, 0).distances), ascending));
  CHECK(sw::connected_components(path).count == 1);
  CHECK(bandwidth_of(path_edges(size), sw::to_vector(sw::reverse_cuthill_mckee(path))) == 1);
  CHECK(sw::page_rank(path).converged);
  CHECK(sw::greedy_coloring(path, 1, {.order = sw::vertex_order::index}).num_colors == 2);
}
