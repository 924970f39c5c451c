// Boost's algorithms on our views, against the same algorithms on Boost's own graphs.

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/bellman_ford_shortest_paths.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/graph_concepts.hpp>
#include <boost/graph/strong_components.hpp>

#include "sparsewalk/interop/boost_graph.hpp"
#include "support/catch.hpp"
#include "support/graphs.hpp"

namespace {

using weighted =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property,
                          boost::property<boost::edge_weight_t, double>>;

template <class Graph>
std::vector<std::vector<double>> run_algorithms(const Graph& graph) {
  const std::size_t size = boost::num_vertices(graph);
  const typename boost::graph_traits<Graph>::vertex_descriptor start = 0;
  std::vector<double> hops(size);
  boost::breadth_first_search(graph, start,
                              boost::visitor(boost::make_bfs_visitor(
                                  boost::record_distances(hops.data(), boost::on_tree_edge()))));
  std::vector<double> dijkstra(size);
  boost::dijkstra_shortest_paths(graph, start, boost::distance_map(dijkstra.data()));
  std::vector<double> bellman_ford(size);
  boost::bellman_ford_shortest_paths(graph,
                                     boost::root_vertex(start).distance_map(bellman_ford.data()));
  std::vector<int> components(size);
  boost::strong_components(graph, components.data());
  return {hops, dijkstra, bellman_ford, {components.begin(), components.end()}};
}

}  // namespace

TEST_CASE("Boost's algorithms run on a CSR view in place", "[interop]") {
  using view = sw::csr_view<std::int32_t, std::int64_t, double>;
  BOOST_CONCEPT_ASSERT((boost::VertexAndEdgeListGraphConcept<view>));
  BOOST_CONCEPT_ASSERT((boost::IncidenceGraphConcept<view>));
  BOOST_CONCEPT_ASSERT((boost::AdjacencyGraphConcept<view>));

  sw::test::graph_maker maker(21);
  for (int size = 1; size < 60; size += 4) {
    const sw::labelled_graph drawn = maker.arbitrary(size, 2 * size);
    const weighted graph(drawn.edges.begin(), drawn.edges.end(), drawn.weights.begin(), size);
    const auto expected = run_algorithms(graph);
    const auto narrow = sw::from_boost<std::int32_t, std::int64_t>(graph, boost::edge_weight);
    const auto wide = sw::from_boost<std::uint64_t>(graph, boost::edge_weight);
    CHECK(run_algorithms(narrow.view()) == expected);
    CHECK(run_algorithms(wide.view()) == expected);
  }
}

TEST_CASE("a wide view has vertices with no row", "[interop]") {
  const std::vector offsets{0, 0, 2};
  const std::vector targets{3, 0};
  const sw::csr_view<> wide{2, 4, offsets, targets};
  CHECK(boost::num_vertices(wide) == 4);
  CHECK(boost::out_degree(3, wide) == 0);
  CHECK(*boost::adjacent_vertices(1, wide).first == 3);
  const auto last_edge = *std::next(boost::edges(wide).first);
  CHECK(boost::source(last_edge, wide) == 1);
  CHECK(boost::target(last_edge, wide) == 0);
  CHECK(boost::get(boost::edge_index, wide, last_edge) == 1);
}
