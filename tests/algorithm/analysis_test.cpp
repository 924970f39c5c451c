// Components, ranks and orderings.

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/connected_components.hpp>
#include <boost/graph/cuthill_mckee_ordering.hpp>
#include <set>

#include "support/catch.hpp"
#include "support/executors.hpp"
#include "support/files.hpp"
#include "support/reference_searches.hpp"

using namespace sw::test;

namespace {

/// It has no self loops or parallel edges.
auto simple_boost_graph(const edge_list& list) {
  boost::adjacency_list<boost::setS, boost::vecS, boost::undirectedS> graph(list.rows);
  for (const edge& each : list.edges) {
    if (each.source != each.target) add_edge(each.source, each.target, graph);
  }
  return graph;
}

std::vector<double> reference_ranks(const edge_list& list, double damping,
                                    const std::vector<double>& jumps,
                                    const std::vector<double>& exits) {
  std::vector<double> leaving(list.rows);
  for (const edge& each : list.edges) leaving[each.source] += each.weight;
  const double jump_sum = std::reduce(jumps.begin(), jumps.end());
  const double exit_sum = std::reduce(exits.begin(), exits.end());
  std::vector<double> ranks(list.rows, 1.0 / list.rows);
  for (int step = 0; step < 200; ++step) {
    double stranded = 0;
    for (int vertex = 0; vertex < list.rows; ++vertex)
      stranded += leaving[vertex] == 0 ? ranks[vertex] : 0;
    std::vector<double> next(list.rows);
    for (int vertex = 0; vertex < list.rows; ++vertex)
      next[vertex] =
          (1 - damping) * jumps[vertex] / jump_sum + damping * stranded * exits[vertex] / exit_sum;
    for (const edge& each : list.edges) {
      if (each.weight > 0)
        next[each.target] += damping * ranks[each.source] * each.weight / leaving[each.source];
    }
    ranks = next;
  }
  return ranks;
}

template <class Found>
double summed_gap(const Found& found, const std::vector<double>& expected) {
  double gap = 0;
  for (std::size_t at = 0; const double rank : sw::to_vector(found.ranks))
    gap += std::abs(rank - expected.at(at++));
  return gap;
}

}  // namespace

BACKEND_TEST("components are Boost's", "[algorithm][heavy]") {
  const auto executors = variants_of(exec);
  for (unsigned seed = 0; seed < 70; ++seed) {
    const edge_list list = random_graph(seed, seed < 60 ? 200 : 60000);
    CAPTURE(seed, list);
    std::vector<int> expected(list.rows);
    const std::size_t count =
        boost::connected_components(simple_boost_graph(list), expected.data());
    for (const Executor& each : executors) {
      const auto found = sw::connected_components(coo_of(each, list));
      CHECK(sw::to_vector(found.labels) == expected);
      CHECK(found.count == count);
    }
  }
}

BACKEND_TEST("the smallest analyses, and those of a hub", "[algorithm]") {
  const auto none = csr_of(exec, {0, 0});
  CHECK(sw::connected_components(none).count == 0);
  CHECK(sw::page_rank(none).ranks.empty());
  CHECK(sw::reverse_cuthill_mckee(none).empty());
  const auto loops = csr_of<std::size_t>(exec, {3, 3, {{1, 1}, {2, 0}}});
  CHECK(sw::to_vector(sw::connected_components(loops).labels) == std::vector<std::size_t>{0, 1, 0});
  CHECK(sw::to_vector(sw::reverse_cuthill_mckee(loops)) == std::vector<std::size_t>{1, 2, 0});
  const auto star = csr_of(exec, star_edges(5000, 4999));
  CHECK(sw::connected_components(star).count == 1);
  CHECK(sw::to_vector(sw::reverse_cuthill_mckee(star))[4998] == 4999);

  const auto wide = csr_of(exec, {2, 3});
  CHECK_REFUSED(invalid_input, "must be square", sw::connected_components(wide));
  CHECK_REFUSED(invalid_input, "must be square", sw::page_rank(wide));
  CHECK_REFUSED(invalid_input, "must be square", sw::reverse_cuthill_mckee(wide));
}

BACKEND_TEST("ranks follow their definition", "[algorithm][heavy]") {
  for (unsigned seed = 0; seed < 24; ++seed) {
    edge_list list = random_graph(seed, seed < 20 ? 100 : 5000);
    CAPTURE(seed, list);
    const std::vector<double> even(list.rows, 1);
    std::vector<double> jumps;
    std::vector<double> exits;
    for (int vertex = 0; vertex < list.rows; ++vertex) {
      jumps.push_back((vertex + 1) % 3);
      exits.push_back((vertex + 1) % 7);
    }
    const auto graph = coo_of<int, int, int>(exec, list);
    const auto personal = sw::copy_to(exec, jumps);
    const auto dangling = sw::copy_to(exec, exits);
    CHECK(summed_gap(sw::page_rank(graph), reference_ranks(list, 0.85, even, even)) < 1e-5);
    sw::page_rank_options<typename Executor::space> options{0.6, 1e-13};
    options.personalization = personal.view();
    CHECK(summed_gap(sw::page_rank(sw::with_reverse(sw::merge_duplicates(graph)), options),
                     reference_ranks(list, 0.6, jumps, jumps)) < 1e-12);
    options.dangling = dangling.view();
    CHECK(summed_gap(sw::page_rank(graph, options), reference_ranks(list, 0.6, jumps, exits)) <
          1e-12);
    for (edge& each : list.edges) each.weight = 1;
    CHECK(summed_gap(sw::page_rank<float>(graph, {.weighted = false}),
                     reference_ranks(list, 0.85, even, even)) < 1e-5);
  }
}

BACKEND_TEST("ranks report convergence, and refuse bad options", "[algorithm]") {
  const auto path = csr_of(exec, path_edges(3));
  CHECK_REFUSED(convergence_error, "after 2 iterations",
                sw::page_rank(path, {.max_iterations = 2}));
  const auto early = sw::page_rank(path, {.max_iterations = 1, .allow_unconverged = true});
  CHECK((!early.converged && early.iterations == 1));
  CHECK(relative_error(early.change, 0.85 * 2 / 3) < 1e-12);
  CHECK_REFUSED(invalid_input, "damping must be from 0 to 1", sw::page_rank(path, {.damping = 85}));
  CHECK_REFUSED(invalid_input, "tolerance must be", sw::page_rank(path, {.tolerance = NAN}));
  for (const std::vector<double>& bad :
       {std::vector<double>{0, 0, 0}, {1, -0.5, 1}, {1, INFINITY, 1}, {1}}) {
    const auto weights = sw::copy_to(exec, bad);
    CHECK_REFUSED(invalid_input, "personalization must",
                  sw::page_rank(path, {.personalization = weights.view()}));
  }
  CHECK_REFUSED(weight_error, "edge 0 -> 1 is -1",
                sw::page_rank(csr_of(exec, {2, 2, {{0, 1, -1}}})));
  CHECK_REFUSED(invalid_input, "one sum is inf",
                sw::page_rank(csr_of(exec, {2, 2, {{0, 1, INFINITY}}})));
}

BACKEND_TEST("an ordering is Cuthill and McKee's, from whichever vertex it starts",
             "[algorithm][heavy]") {
  for (unsigned seed = 0; seed < 42; ++seed) {
    // The last two have levels wide enough to be sorted in parallel.
    const edge_list list =
        seed < 40 ? random_graph(seed, 150) : random_edges(30000, 30000, 200000, seed, seed - 39);
    CAPTURE(seed, list);
    std::vector<int> order = sw::to_vector(sw::reverse_cuthill_mckee(
        sw::host_executor({.threads = 1}), csr_of(sw::host_executor{}, list)));
    for (const Executor& each : variants_of(exec))
      CHECK(sw::to_vector(sw::reverse_cuthill_mckee(coo_of(each, list))) == order);
    std::ranges::reverse(order);

    const auto graph = simple_boost_graph(list);
    std::vector<int> expected;
    std::vector<bool> is_placed(list.rows);
    for (std::size_t next = 0; next < order.size(); ++next) {
      if (next == expected.size()) {
        REQUIRE(!is_placed[order[next]]);
        is_placed[expected.emplace_back(order[next])] = true;
      }
      std::set<std::pair<std::size_t, int>> children;
      for (const auto other :
           boost::make_iterator_range(adjacent_vertices(expected[next], graph))) {
        if (!is_placed[other]) children.emplace(degree(other, graph), other);
      }
      for (const auto& child : children) is_placed[expected.emplace_back(child.second)] = true;
    }
    CHECK(order == expected);
  }
}

BACKEND_TEST("real matrices get a band about as narrow as Boost's", "[algorithm][data]") {
  for (const auto& entry : fs::recursive_directory_iterator(shared_folder() / "data/matrices")) {
    if (!entry.is_regular_file()) continue;
    const sw::matrix_file file = sw::read_matrix(entry.path(), {.structure_only = true});
    const edge_list list = edges_of(file.graph);
    if (list.rows != list.columns) continue;
    std::vector<std::size_t> theirs(list.rows);
    boost::cuthill_mckee_ordering(simple_boost_graph(list), theirs.rbegin());
    CAPTURE(entry.path());
    CHECK(bandwidth_of(list, sw::to_vector(sw::reverse_cuthill_mckee(sw::copy_to(
                                 exec, file.graph)))) <= 1.1 * bandwidth_of(list, theirs));
  }
}
