#include "model/examples.hpp"

using namespace sw::test;

namespace {

/// Checks the matches against a whole matrix, which may be rounded in another way.
void check_matches(const sw::nearest_graphs& found, const sw::matrix<double>& all, std::size_t k) {
  REQUIRE((found.queries == all.rows() && found.k == k && found.matches.size() == all.rows() * k));
  double worst = 0;
  for (std::size_t query = 0; query < all.rows(); ++query) {
    std::vector<double> row(&all(query, 0), &all(query, 0) + all.columns());
    std::ranges::sort(row, std::greater{});
    for (std::size_t at = query * k; at < (query + 1) * k; ++at) {
      worst = std::max({worst, std::abs(found.similarities[at] - row[at % k]),
                        std::abs(found.similarities[at] - all(query, found.matches[at]))});
    }
  }
  CHECK(worst < 2e-6);
}

}  // namespace

BACKEND_TEST("a search finds the largest entries of the whole matrix", "[model]") {
  const auto on_cpu = sw::make_batch(measured_graphs(90).graphs);
  const auto library = copy_to(exec, on_cpu);
  const auto queries = batch_on(exec, measured_graphs(7, 2).graphs);
  const sw::marginalized_kernel kernel = search_kernel(on_cpu);
  const auto all = on_host(cross_matrix(queries, library, kernel));
  for (const std::size_t k : {1, 5, 90, 500}) {
    check_matches(nearest(queries, library, k, kernel), all, std::min<std::size_t>(k, 90));
    sw::nearest_graphs in_blocks;
    for (const auto& [first, last] : {std::pair(0, 3), {3, 3}, {3, 90}})
      in_blocks.add(nearest(queries, library.slice(first, last), k, kernel), first, k);
    check_matches(in_blocks, all, std::min<std::size_t>(k, 90));
  }
  CHECK(nearest(library.select({4}), library.select({9, 4, 4, 4}), 2, kernel).matches ==
        std::vector<std::size_t>{1, 2});
  CHECK(nearest(queries.slice(0, 0), library, 3, kernel).matches.empty());
  CHECK_REFUSED(invalid_input, "at least 1", nearest(queries, library, 0, kernel));
  CHECK_REFUSED(invalid_input, "no features",
                sw::search_kernel(sw::make_batch({{.num_vertices = 2, .edges = {{0, 1}}}})));
}

BACKEND_TEST("a search over several tiles keeps the best of each", "[model][repeats]") {
  const std::size_t size = std::is_same_v<Executor, sw::cuda_executor> ? 9000 : 300;
  graph_maker maker(6);
  std::vector<sw::labelled_graph> graphs(4200 + size);
  for (auto& graph : graphs) graph = maker.decorate(2, {{0, 1}});
  const auto batch = batch_on(exec, graphs);
  const auto queries = batch.slice(0, 4200);
  const auto library = batch.slice(4200, graphs.size());
  const sw::marginalized_kernel kernel{sw::square_exponential("position", 0.7), 1, 0.5};
  check_matches(nearest(queries, library, 4, kernel),
                on_host(cross_matrix(queries, library, kernel)), 4);
}
