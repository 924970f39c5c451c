#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/filtered_graph.hpp>

#include "sparsewalk/interop/boost_graph.hpp"
#include "support/catch.hpp"

using namespace sw::test;

namespace {

struct town {
  int hops = -7;
  double distance = 0;
};
struct road {
  double length = 0;
};
template <class Vertices>
using road_map = boost::adjacency_list<boost::vecS, Vertices, boost::directedS, town, road>;

struct is_not_first {
  bool operator()(std::size_t vertex) const { return vertex != 0; }
};

}  // namespace

BACKEND_TEST("results go back to Boost's own descriptors", "[interop]") {
  road_map<boost::listS> map;
  const auto far = add_vertex(map);
  const auto home = add_vertex(map);
  const auto near = add_vertex(map);
  add_edge(home, near, {2}, map);
  add_edge(near, far, {0.5}, map);
  const auto graph = sw::from_boost(exec, map, &road::length);
  const sw::boost_numbering numbering(map);
  const auto distances =
      sw::boost_numbering(map).property_map(sw::shortest_paths(graph, numbering[home]).distances);
  CHECK(get(distances, far) == 2.5);
  CHECK(distances[near] == 2);
  CHECK_REFUSED(
      invalid_input, "a vertex's value is 2.5",
      numbering.write(sw::shortest_paths(graph, numbering[home]).distances, get(&town::hops, map)));
  CHECK(map[home].hops == -7);
  numbering.write(sw::breadth_first_search(graph, numbering[home]).levels, get(&town::hops, map));
  CHECK((map[home].hops == 0 && map[near].hops == 1 && map[far].hops == 2));
  CHECK_REFUSED(invalid_input, "the values must have 3", numbering.property_map(std::vector{1, 2}));
}

BACKEND_TEST("a Boost copy carries vertex values, and a filter leaves no gaps", "[interop]") {
  const auto path = sw::gallery::grid(exec, {3});
  auto map = sw::to_boost<road_map<boost::vecS>>(
      path, nullptr, sw::vertex_values(sw::breadth_first_search(path, 2).levels, &town::hops),
      sw::vertex_values(std::vector{0.5, 1.5, 2.5}, &town::distance));
  CHECK((map[0].hops == 2 && map[2].distance == 2.5));
  const boost::filtered_graph rest(map, boost::keep_all{}, is_not_first{});
  const sw::boost_numbering numbering(rest);
  numbering.write(std::vector{10, 20}, get(&town::hops, map));
  CHECK((map[0].hops == 2 && map[1].hops == 10 && map[2].hops == 20));
  CHECK_REFUSED(invalid_input, "not one of the graph's", numbering[0]);
}
