#include <limits>

#include "support/catch.hpp"
#include "support/counting_memory.hpp"
#include "support/graphs.hpp"

using namespace sw::test;

namespace {

std::vector<sw::labelled_graph> some_graphs() {
  graph_maker maker(1);
  return {maker.arbitrary(4, 5), {}, maker.arbitrary(7, 9), maker.decorate(2, {{0, 1}})};
}

sw::graph_batch<> two_graphs(const std::vector<std::int64_t>& edge_offsets,
                             const std::vector<std::int32_t>& targets,
                             const std::vector<double>& weights = {}) {
  return sw::make_batch(sw::batch_arrays{{0, 1, 4}, edge_offsets, targets, weights});
}

}  // namespace

TEST_CASE("a batch stores an edge twice and a loop once", "[graph]") {
  sw::labelled_graph graph = labelled({5, 6}, {{1, 0}, {1, 1}}, {2, 3});
  graph.edge_features = {sw::integer_feature("order", {7, 8})};
  const sw::batch_arrays arrays = sw::make_batch({labelled({4}, {}), graph}).arrays();
  CHECK(arrays.vertex_offsets == std::vector{0, 1, 3});
  CHECK(arrays.edge_offsets == std::vector<std::int64_t>{0, 0, 1, 3});
  CHECK(arrays.targets == std::vector{2, 1, 2});
  CHECK(arrays.weights == std::vector<double>{2, 2, 3});
  CHECK(arrays.vertex_features == std::vector{sw::integer_feature("label", {4, 5, 6})});
  CHECK(arrays.edge_features == std::vector{sw::integer_feature("order", {7, 7, 8})});
}

BACKEND_TEST("selections and concatenations equal batches made from scratch", "[graph]") {
  const auto graphs = some_graphs();
  const auto batch = batch_on(exec, graphs);
  const auto expected = sw::make_batch({graphs[2], graphs[0], graphs[2]});
  const auto chosen = batch.slice(0, 4, 2).select({1, 0, 1});
  CHECK(chosen.arrays() == expected.arrays());
  CHECK(chosen.num_vertices() == 18);
  CHECK(chosen.num_vertices(1) == 4);
  CHECK(batch.num_edges(3) == 2);
  CHECK(sw::copy_to(exec, chosen).arrays() == expected.arrays());
  CHECK(sw::concatenate(batch.slice(0, 1), batch.slice(1, 4)).arrays() == batch.arrays());
  CHECK(sw::concatenate(batch_on(exec, {}), batch).arrays() == batch.arrays());

  CHECK_REFUSED(invalid_input, "graph 3 is out of range", chosen.select({3}));
  CHECK_REFUSED(invalid_input, "slice", batch.slice(0, 5));
  CHECK_REFUSED(invalid_input, "second batch's vertex features are 'label'",
                sw::concatenate(batch, batch_on(exec, {labelled({1}, {})})));
}

BACKEND_TEST("a fingerprint follows the content alone", "[graph]") {
  auto graphs = some_graphs();
  const auto fingerprint = batch_on(exec, graphs).select({2, 3}).fingerprint();
  CHECK(sw::make_batch({graphs[2], graphs[3]}).fingerprint() == fingerprint);
  CHECK(sw::make_batch({graphs[3], graphs[2]}).fingerprint() != fingerprint);
  auto heavier = graphs[3];
  heavier.weights[0] *= 2;
  CHECK(sw::make_batch({graphs[2], heavier}).fingerprint() != fingerprint);
  graphs[3].edge_features[0] = sw::integer_feature("order", {99});
  CHECK(sw::make_batch({graphs[2], graphs[3]}).fingerprint() != fingerprint);
}

TEST_CASE("a selection on the GPU allocates nothing there", "[graph][gpu]") {
  const auto memory = std::make_shared<counting_memory>();
  const auto batch = batch_on(sw::cuda_executor({.memory = memory}), some_graphs());
  const std::size_t uploaded = memory->peak;
  CHECK(uploaded > 0);
  CHECK(batch.select({3, 0, 0}).size() == 3);
  CHECK(memory->peak == uploaded);
}

TEST_CASE("a batch refuses graphs that are not undirected", "[graph]") {
  CHECK_REFUSED(invalid_input, "graph 1: edge 0 -> 2 has no reverse",
                two_graphs({0, 0, 1, 1, 1}, {3}));
  CHECK_REFUSED(invalid_input, "graph 1: edge 2 -> 0 has no reverse",
                two_graphs({0, 0, 0, 1, 3}, {3, 1, 2}));
  CHECK_REFUSED(invalid_input, "edge 0 -> 1 has no reverse",
                two_graphs({0, 0, 2, 3, 3}, {2, 2, 1}));
  CHECK_REFUSED(invalid_input, "graph 1: edge 0 -> 1 has the weight 1, but its reverse has 2",
                two_graphs({0, 0, 1, 2, 2}, {2, 1}, {1, 2}));
  CHECK_REFUSED(invalid_input, "leads into another graph", two_graphs({0, 1, 2, 2, 2}, {1, 0}));
  CHECK(two_graphs({0, 0, 2, 4, 4}, {2, 2, 1, 1}, {1, 2, 2, 1}).num_edges() == 4);
}

TEST_CASE("a batch refuses bad weights, edges and features", "[graph]") {
  const auto after_a_good_one = [](const sw::labelled_graph& graph) {
    return sw::make_batch({labelled({1}, {}), graph});
  };
  for (const double weight : {-1.0, std::nan(""), std::numeric_limits<double>::infinity()}) {
    CHECK_REFUSED(invalid_input, "graph 1: edge 0 -> 1 has the weight",
                  after_a_good_one(labelled({1, 2}, {{0, 1}}, {weight})));
  }
  CHECK_REFUSED(invalid_input, "graph 1: edge 0 -> 2 is out of range",
                after_a_good_one(labelled({1, 2}, {{0, 2}})));
  CHECK_REFUSED(invalid_input, "1 edges but 2 weights",
                after_a_good_one(labelled({1}, {{0, 0}}, {1, 2})));
  CHECK_REFUSED(invalid_input, "graph 1: vertex feature 'label' has 1 values",
                after_a_good_one({2, {}, {}, {sw::integer_feature("label", {1})}}));
  CHECK_REFUSED(invalid_input, "holds lists of reals",
                after_a_good_one({1, {}, {}, {sw::real_list_feature("label", {{1}})}}));
  CHECK_REFUSED(invalid_input, "features are none", after_a_good_one({.num_vertices = 1}));
}

TEST_CASE("lists follow their vertices and edges, and are checked", "[graph]") {
  const auto with_lists = [](const std::vector<sw::feature::integers>& lists) {
    return sw::labelled_graph{2,
                              {{1, 0}, {1, 1}},
                              {},
                              {sw::integer_list_feature("near", lists)},
                              {sw::real_list_feature("at", {{1, 2, 3, 4}, {}}, 2)}};
  };
  const auto batch = sw::make_batch({with_lists({{7, 8}, {}}), with_lists({{7}, {8}})});
  const sw::batch_arrays turned = batch.select({1, 0}).arrays();
  CHECK(turned.vertex_features[0] == sw::integer_list_feature("near", {{7}, {8}, {7, 8}, {}}));
  CHECK(turned.edge_features[0].offsets == std::vector<std::int64_t>{0, 2, 4, 4, 6, 8, 8});
  CHECK(batch.select({0}).fingerprint() != batch.select({1}).fingerprint());

  CHECK_REFUSED(invalid_input, "has 1 lists, and needs 2", sw::make_batch({with_lists({{1}})}));
  CHECK_REFUSED(invalid_input, "list 0 has 3 values", sw::real_list_feature("at", {{1, 2, 3}}, 2));
  sw::labelled_graph broken = with_lists({{1}, {2}});
  broken.vertex_features[0].offsets = {0, 3, 2};
  CHECK_REFUSED(invalid_input, "never decrease", sw::make_batch({broken}));
  broken.vertex_features = {sw::integer_feature("near", {1, 2})};
  CHECK_REFUSED(invalid_input, "earlier graphs have lists of integers",
                sw::make_batch({with_lists({{1}, {2}}), broken}));
}

TEST_CASE("neighbourhoods list the labels at each distance", "[graph]") {
  const sw::labelled_graph kite{5,
                                {{0, 1}, {1, 2}, {2, 0}, {2, 3}, {2, 3}, {3, 3}},
                                {},
                                {sw::integer_feature("f", {9, 8, 7, 6, 5})}};
  const auto graphs = sw::make_batch(std::vector(300, kite));
  const sw::batch_arrays last = sw::with_neighbourhoods(graphs, "f", 2).select({299}).arrays();
  CHECK(last.vertex_features.at(1) ==
        sw::integer_list_feature("near1", {{7, 8}, {7, 9}, {6, 8, 9}, {7}, {0}}));
  CHECK(last.vertex_features.at(2) ==
        sw::integer_list_feature("near2", {{6}, {6}, {0}, {8, 9}, {0}}));
  CHECK_REFUSED(invalid_input, "'g' is none", sw::with_neighbourhoods(graphs, "g"));
}
