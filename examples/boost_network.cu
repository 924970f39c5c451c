// Finds the components, ranks and triangles of a Boost graph, on the GPU if there is one, and
// writes them to its vertices.
//
//   boost_network EDGE_LIST

#include <boost/graph/adjacency_list.hpp>
#include <iostream>
#include <sparsewalk/interop/boost_graph.hpp>
#include <sparsewalk/sparsewalk.hpp>

namespace sw = sparsewalk;

struct member {
  std::string name;
  int component = 0;
  double rank = 0;
  long triangles = 0;
};
using network = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS, member>;

/// Each vertex's triangles, whatever the directions of their edges.
template <class Executor, class Graph>
sw::array_on<Executor, long> count_triangles(const Executor& exec, const Graph& directed) {
  const auto simple = sw::remove_self_loops(exec, sw::symmetrize(exec, directed));
  const auto graph = simple.view();
  auto counts = sw::filled(exec, graph.num_rows, 0L);
  long* count = counts.data();
  // An edge goes through the shorter of its two rows, and credits the vertices that face it.
  sw::for_each_edge(exec, graph, [=] SPARSEWALK_LAMBDA(int a, int b, int /*edge*/) {
    const int surplus =
        graph.offsets[a + 1] - graph.offsets[a] - (graph.offsets[b + 1] - graph.offsets[b]);
    if (surplus > 0 || (surplus == 0 && a > b)) return;
    for (int edge = graph.offsets[a]; edge < graph.offsets[a + 1]; ++edge) {
      if (sw::has_edge(graph, b, graph.targets[edge]))
        sw::atomic_ref(count[graph.targets[edge]]).fetch_add(1);
    }
  });
  return counts;
}

template <class Executor>
void analyse(const Executor& exec, network& people) {
  const auto graph = sw::from_boost(exec, people);
  const sw::boost_numbering numbering(people);
  numbering.write(sw::connected_components(graph).labels, get(&member::component, people));
  numbering.write(sw::page_rank(graph).ranks, get(&member::rank, people));
  numbering.write(count_triangles(exec, graph), get(&member::triangles, people));
}

/// This stands for however your program comes by its graph.
network read_network(const char* path) {
  const sw::matrix_file file = sw::read_matrix(path, {sw::file_format::automatic, true});
  auto people = sw::to_boost<network>(sw::convert<sw::csr_graph<>>(file.graph));
  for (std::size_t vertex = 0; vertex < num_vertices(people); ++vertex)
    people[vertex].name = file.metadata.name_of(vertex);
  return people;
}

int main(int argc, char** argv) try {
  if (argc != 2) throw sw::invalid_input("give the path of an edge list");
  network people = read_network(argv[1]);
  const auto gpu = sw::choose_gpu().gpu;
  gpu ? analyse(*gpu, people) : analyse(sw::host_executor{}, people);

  member top;
  int components = 0;
  long corners = 0;
  for (const auto vertex : boost::make_iterator_range(vertices(people))) {
    if (people[vertex].rank > top.rank) top = people[vertex];
    components = std::max(components, people[vertex].component + 1);
    corners += people[vertex].triangles;
  }
  std::cout << (gpu ? "GPU: " : "CPU: ") << components << " components, " << corners / 3
            << " triangles, and " << top.name << " ranks first\n";
} catch (const sw::error& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
