#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/filtered_graph.hpp>
#include <boost/graph/grid_graph.hpp>
#include <boost/graph/reverse_graph.hpp>
#include <list>

#include "sparsewalk/interop/boost_graph.hpp"
#include "support/catch.hpp"
#include "support/graphs.hpp"

using namespace sw::test;
using boost::bidirectionalS;
using boost::directedS;
using boost::listS;
using boost::undirectedS;
using boost::vecS;

namespace {

enum class element { carbon = 6, oxygen = 8 };

struct atom {
  element kind = element::carbon;
  std::array<float, 2> position{};
};

struct bond {
  double strength = 0;
  int order = 0;
};

template <class Direction, class Storage = vecS, class Edges = Storage>
using bundled = boost::adjacency_list<Edges, Storage, Direction, atom, bond>;

using weighted = boost::adjacency_list<vecS, vecS, directedS, boost::no_property,
                                       boost::property<boost::edge_weight_t, double>>;
using compressed = boost::compressed_sparse_row_graph<directedS, boost::no_property, bond>;

/// Two parallel edges, a loop, an edge back and an isolated vertex, with strengths 1 to 4.
template <class Graph>
Graph untidy() {
  const end_pairs ends{{0, 2}, {0, 2}, {1, 1}, {2, 1}};
  const std::vector<bond> bonds{{1}, {2}, {3}, {4}};
  return Graph(ends.begin(), ends.end(), bonds.begin(), 4);
}

template <class Graph>
void check_csr(const Graph& graph, const std::vector<int>& offsets, const std::vector<int>& targets,
               const std::vector<double>& payloads) {
  CHECK(graph.num_rows() + 1 == std::ssize(offsets));
  CHECK(to_vector(graph.offsets()) == offsets);
  CHECK(to_vector(graph.targets()) == targets);
  CHECK(to_vector(graph.payloads()) == payloads);
}

template <class Graph>
void check_directed(const Graph& graph) {
  check_csr(graph, {0, 2, 3, 4, 4}, {2, 2, 1, 1}, {1, 2, 3, 4});
}

template <class Graph>
void check_undirected(const Graph& graph) {
  check_csr(graph, {0, 2, 4, 7, 7}, {2, 2, 1, 2, 0, 0, 1}, {1, 2, 3, 4, 1, 2, 4});
}

}  // namespace

BACKEND_TEST("every kind of adjacency list converts", "[interop]") {
  check_directed(sw::from_boost(exec, untidy<bundled<directedS>>(), &bond::strength));
  check_directed(sw::from_boost(exec, untidy<bundled<bidirectionalS, listS>>(), &bond::strength));
  check_undirected(sw::from_boost(exec, untidy<bundled<undirectedS>>(), &bond::strength));
  check_undirected(sw::from_boost(exec, untidy<bundled<undirectedS, listS>>(), &bond::strength));
  // A set lists a loop once, and has no parallel edges.
  check_csr(
      sw::from_boost(exec, untidy<bundled<undirectedS, vecS, boost::setS>>(), &bond::strength),
      {0, 1, 3, 5, 5}, {2, 1, 2, 0, 1}, {1, 3, 4, 1, 4});
  CHECK(sw::from_boost(exec, bundled<directedS>()).num_rows() == 0);
}

TEST_CASE("payloads come from maps, tags and functions", "[interop]") {
  const auto graph = untidy<bundled<directedS>>();
  check_directed(sw::from_boost(graph, get(&bond::strength, graph)));
  check_directed(sw::from_boost(graph, [](const bond& edge) { return edge.strength; }));
  check_directed(sw::from_boost(sw::to_boost<weighted>(sw::from_boost(graph, &bond::strength)),
                                boost::edge_weight));
  CHECK(sw::from_boost(graph, std::identity{}).payloads()[3].strength == 4);
  CHECK(sw::from_boost(graph, [](const bond& edge) { return edge.strength > 3; }).payloads()[3] ==
        1);
  CHECK(sw::from_boost(graph).payloads().empty());
  CHECK(sw::from_boost(graph).order() == sw::row_order::sorted);
}

TEST_CASE("adaptors convert as they appear", "[interop]") {
  const auto graph = untidy<bundled<bidirectionalS>>();
  const std::function<bool(std::size_t)> is_kept = [](std::size_t vertex) { return vertex != 0; };
  check_csr(
      sw::from_boost(boost::filtered_graph(graph, boost::keep_all{}, is_kept), &bond::strength),
      {0, 1, 2, 2}, {0, 0}, {3, 4});
  check_csr(sw::from_boost(boost::make_reverse_graph(graph), &bond::strength), {0, 0, 2, 4, 4},
            {1, 2, 0, 0}, {3, 4, 1, 2});
  const boost::grid_graph<2> grid(boost::array<std::size_t, 2>{{3, 2}});
  CHECK(sw::from_boost<std::int64_t>(grid).num_edges() == 14);
}

TEST_CASE("types that are too narrow are refused", "[interop]") {
  CHECK_REFUSED(invalid_input, "more vertices than its index type",
                sw::from_boost<std::int16_t>(bundled<directedS>(40'000)));
  const end_pairs ends = complete_edges(200);
  const bundled<undirectedS> dense(ends.begin(), ends.end(), 200);
  CHECK_REFUSED(invalid_input, "more edges than its offset type",
                sw::from_boost<std::int16_t>(dense));
  CHECK(sw::from_boost<std::int16_t, std::int64_t>(dense).num_edges() == 39'800);
}

BACKEND_TEST("graphs survive the trip to Boost and back", "[interop]") {
  const auto round_trip = [&]<class Graph>(std::type_identity<Graph>, const auto& graph) {
    return sw::from_boost(exec, sw::to_boost<Graph>(graph, &bond::strength), &bond::strength);
  };
  const auto directed = sw::from_boost(exec, untidy<bundled<directedS>>(), &bond::strength);
  check_directed(round_trip(std::type_identity<bundled<directedS, listS>>{}, directed));
  check_directed(round_trip(std::type_identity<compressed>{}, directed));
  const auto undirected = sw::from_boost(exec, untidy<bundled<undirectedS>>(), &bond::strength);
  check_undirected(round_trip(std::type_identity<bundled<undirectedS>>{}, undirected));
  const auto bare = sw::from_boost(exec, untidy<bundled<undirectedS>>());
  CHECK(num_edges(sw::to_boost<boost::adjacency_list<vecS, vecS, undirectedS>>(bare)) == 4);
  CHECK(num_edges(sw::to_boost<boost::compressed_sparse_row_graph<>>(bare)) == 7);
}

TEST_CASE("to_boost refuses to lose anything", "[interop]") {
  const auto csr = [](int columns, const std::vector<int>& offsets, const std::vector<int>& targets,
                      const std::vector<double>& payloads) {
    return sw::make_csr(sw::host_executor{}, 2, columns, offsets, targets, payloads);
  };
  const auto undirected = [](const auto& graph) {
    return sw::to_boost<bundled<undirectedS>>(graph, &bond::strength);
  };
  CHECK_REFUSED(invalid_input, "2 x 3", undirected(csr(3, {0, 0, 0}, {}, {})));
  CHECK_REFUSED(invalid_input, "edge 0 -> 1 has no equal reverse",
                undirected(csr(2, {0, 1, 1}, {1}, {1})));
  CHECK_REFUSED(invalid_input, "edge 1 -> 0 has no equal reverse",
                undirected(csr(2, {0, 1, 2}, {1, 0}, {1, 2})));
  const auto parallel = csr(2, {0, 2, 4}, {1, 1, 0, 0}, {1, 2, 2, 1});
  CHECK(num_edges(undirected(parallel)) == 2);
  CHECK_REFUSED(invalid_input, "cannot hold 2 parallel edges",
                sw::to_boost<bundled<directedS, vecS, boost::setS>>(parallel, &bond::strength));
}

BACKEND_TEST("a range of Boost graphs becomes a batch in one call", "[interop]") {
  std::list<bundled<undirectedS, listS>> molecules(3);
  auto& co = molecules.front();
  const auto carbon = add_vertex({element::carbon, {1, 2}}, co);
  add_edge(carbon, add_vertex({element::oxygen, {3, 4}}, co), {0.5, 3}, co);
  auto& looped = molecules.back();
  const auto lone = add_vertex({element::carbon, {5, 6}}, looped);
  add_edge(lone, lone, {2, 1}, looped);

  const auto batch = sw::batch_from_boost(
      exec, molecules, sw::vertex_feature("element", &atom::kind),
      sw::vertex_feature("position", &atom::position), sw::edge_weights(&bond::strength),
      sw::edge_feature("multiple", [](const bond& edge) { return edge.order > 1; }));
  const sw::batch_arrays expected{{0, 2, 2, 3},
                                  {0, 1, 2, 3},
                                  {1, 0, 2},
                                  {0.5, 0.5, 2},
                                  {sw::integer_feature("element", {6, 8, 6}),
                                   sw::real_feature("position", {1, 2, 3, 4, 5, 6}, 2)},
                                  {sw::integer_feature("multiple", {1, 1, 0})}};
  CHECK(batch.arrays() == expected);
  const auto gram = on_host(sw::gram_matrix(batch, {sw::kronecker_delta("element", 0.5), 1, 0.05}));
  CHECK(relative_error(gram(0, 0), 22.3351439752) < 2e-6);
  CHECK(relative_error(gram(2, 2), 10.2564102564) < 2e-6);
}

TEST_CASE("a directed graph gives a directed batch", "[interop]") {
  std::vector<weighted> graphs(2, weighted(2));
  add_edge(0, 1, 3.0, graphs[1]);
  CHECK(sw::batch_from_boost(graphs).is_directed());
  CHECK(sw::batch_from_boost(graphs).arrays().targets == std::vector{3});
  add_edge(1, 0, 3.0, graphs[1]);
  CHECK(sw::batch_from_boost(graphs, sw::edge_weights(boost::edge_weight)).arrays().weights ==
        std::vector<double>{3, 3});
}

TEST_CASE("a payload that a Boost property cannot hold is refused", "[interop]") {
  struct rank {
    int value;
  };
  using integer_weight = boost::property<boost::edge_weight_t, int>;
  using tagged = boost::adjacency_list<vecS, vecS, directedS, boost::no_property, integer_weight>;
  using ranked = boost::adjacency_list<vecS, vecS, directedS, boost::no_property, rank>;
  const auto loop = [](double weight) {
    return sw::make_csr(sw::host_executor{}, 1, 1, std::vector{0, 1}, std::vector{0},
                        std::vector{weight});
  };
  CHECK(sw::from_boost(sw::to_boost<tagged>(loop(-2)), boost::edge_weight).payloads()[0] == -2);
  CHECK(sw::from_boost(sw::to_boost<ranked>(loop(3)), &rank::value).payloads()[0] == 3);
  for (const double weight : {2.75, 0x1p31, double{NAN}}) {
    const char* const cause = "which a 32-bit integer cannot hold";
    CHECK_REFUSED(invalid_input, cause, sw::to_boost<tagged>(loop(weight)));
    CHECK_REFUSED(invalid_input, cause, sw::to_boost<ranked>(loop(weight)));
    CHECK_REFUSED(invalid_input, cause, sw::to_boost<ranked>(loop(weight), &rank::value));
  }
}

TEST_CASE("a Boost graph's own vertex index numbers its vertices", "[interop]") {
  using indexed = boost::adjacency_list<vecS, boost::setS, undirectedS,
                                        boost::property<boost::vertex_index_t, int, atom>>;
  std::vector<indexed> graphs(1);
  indexed& graph = graphs[0];
  for (int added = 0; added < 4; ++added) add_vertex(graph);
  const std::vector<indexed::vertex_descriptor> by_address(vertices(graph).first,
                                                           vertices(graph).second);
  add_edge(by_address[0], by_address[1], graph);
  graph[by_address[0]].kind = element::oxygen;
  CHECK(to_vector(sw::from_boost(graph).targets()) == std::vector{1, 0});

  for (int at = 0; at < 4; ++at) put(boost::vertex_index, graph, by_address[at], 3 - at);
  CHECK(to_vector(sw::from_boost(graph).targets()) == std::vector{3, 2});
  CHECK(to_vector(sw::from_boost(boost::make_filtered_graph(graph, boost::keep_all{})).targets()) ==
        std::vector{3, 2});
  const auto arrays =
      sw::batch_from_boost(graphs, sw::vertex_feature("element", &atom::kind)).arrays();
  CHECK(arrays.targets == std::vector{3, 2});
  CHECK(arrays.vertex_features[0] == sw::integer_feature("element", {6, 6, 6, 8}));

  put(boost::vertex_index, graph, by_address[0], 1);
  CHECK_REFUSED(invalid_input, "two vertices have the vertex_index 1", sw::from_boost(graph));
}
