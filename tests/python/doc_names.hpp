#pragma once

// What the C++ blocks of each page of the docs take for granted. They are compiled, and not linked.

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <sparsewalk/interop/boost_graph.hpp>
#include <sparsewalk/sparsewalk.hpp>

namespace sw = sparsewalk;

extern sw::host_executor exec;
extern sw::cuda_executor gpu;
extern sw::marginalized_kernel kernel;
extern sw::csr_graph<int, int, float> graph;

namespace page_boost_graph {
struct atom {
  int element;
  double rank;
};
struct bond {
  int order;
  double strength;
};
using my_boost_graph =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, atom, bond>;
extern my_boost_graph graph;
extern std::vector<my_boost_graph> molecules;
extern sw::csr_graph<int, int, double> weighted;
}  // namespace page_boost_graph

namespace page_features {
extern sw::matrix<float> features, unseen, batch;
extern sw::array<std::int32_t> codes, labels, classes, batch_labels;
extern sw::array<double> weights;
extern sw::array<std::uint8_t> mask;
extern std::size_t num_classes, num_features;
extern sw::class_accumulator<> other;
extern std::vector<float> values;
}  // namespace page_features

namespace page_graphs {
extern int rows, columns, *offsets, *targets;
extern float* weights;
extern std::size_t edges;
}  // namespace page_graphs

namespace page_kernel {
extern sw::graph_batch<sw::device_space> graphs, molecule, training;
extern sw::matrix<double, sw::device_space> coefficients;
}  // namespace page_kernel

namespace page_microkernels {
int period(std::int64_t element);
struct atom;
extern std::vector<atom> atoms;
extern sw::labelled_graph graph;
}  // namespace page_microkernels

namespace page_products {
extern std::vector<float> x;
extern sw::matrix<float> dense;
extern sw::csr_graph<int, int, float> prolongator;
}  // namespace page_products

namespace page_primitives {
extern int start;
}  // namespace page_primitives

namespace page_screening {
extern sw::gaussian_process model;
extern std::vector<double> measurements;
extern sw::graph_batch<sw::host_space> pool, tested, queries, library;
}  // namespace page_screening

namespace page_reversal {
extern std::vector<int> offsets, targets;
extern std::vector<float> new_weights;
}  // namespace page_reversal
