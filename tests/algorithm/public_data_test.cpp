#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/reference_sets.hpp"

using namespace sw::test;

BACKEND_TEST("real graphs are reversed, and have the greedy sets", "[algorithm][data]") {
  int graphs = 0;
  for (const auto& entry : fs::recursive_directory_iterator(shared_folder() / "data/matrices")) {
    if (!entry.is_regular_file()) continue;
    CAPTURE(entry.path());
    const sw::matrix_file file =
        sw::read_matrix(entry.path(), {.structure_only = entry.path().stem() == "young1c"});
    const edge_list list = edges_of(file.graph);
    const auto graph = sw::copy_to(exec, file.graph);
    CHECK(edges_of(sw::reverse(graph)) == by_source(flipped(list)));
    CHECK(edges_of(sw::reverse(sw::to_csr(graph))) == by_both_ends(flipped(list)));
    ++graphs;
    if (list.rows != list.columns) continue;
    for (const sw::vertex_order order :
         {sw::vertex_order::random, sw::vertex_order::degree, sw::vertex_order::index}) {
      for (const int k : {1, 2, 3}) {
        CAPTURE(order, k);
        const auto set = sw::maximal_independent_set(
            graph, k, {.order = order, .one_way = sw::one_way_edges::symmetrize});
        CHECK(sw::to_vector(set.members) == reference_sets({both_ways(list), k, order}).members());
      }
    }
  }
  CHECK(graphs == 15);
  const auto west =
      sw::copy_to(exec, sw::read_matrix(shared_folder() / "data/matrices/west0067.mtx").graph);
  CHECK_REFUSED(one_way_edge_error, "it has the edge 0 -> 12", sw::maximal_independent_set(west));
}
