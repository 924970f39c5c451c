// Products and sums of matrices. The weights are small whole numbers, so every sum is exact.

#include "support/catch.hpp"
#include "support/executors.hpp"
#include "support/reference_products.hpp"

using namespace sw::test;

BACKEND_TEST("sparse products follow their definition", "[algorithm][heavy]") {
  const auto executors = variants_of(exec);
  for (unsigned seed = 0; seed < 24; ++seed) {
    const int size = seed < 20 ? 3 + 4 * static_cast<int>(seed) : 3000;
    const edge_list a =
        random_edges(size, size + 7, size * static_cast<int>(1 + seed % 4), seed, 1 + seed % 3);
    const edge_list b = random_edges(size + 7, size - 2, 3 * size, seed + 100, 1 + seed % 2);
    CAPTURE(seed, a, b);
    const Executor& on = executors[seed % executors.size()];
    const auto left = csr_of<int, int, double>(on, a);
    const auto right = coo_of<int, int, double>(on, b);
    const edge_list product = reference_product(a, b);
    CHECK(edges_of(sw::multiply(left, right)) == product);
    // Without parallel edges the GPU takes cuSPARSE.
    CHECK(edges_of(sw::multiply(sw::merge_duplicates(left), sw::merge_duplicates(right))) ==
          product);
    CHECK(edges_of(sw::multiply(coo_of<std::size_t>(on, a), csr_of<std::size_t>(on, b),
                                std::plus<>{}, std::ranges::min)) ==
          reference_product(a, b, sw::plus{}, sw::minimum{}));
    CHECK(edges_of(sw::multiply(left, right, sw::times{}, sw::maximum{})) ==
          reference_product(a, b, sw::times{}, sw::maximum{}));
    CHECK(edges_of(sw::multiply(left, right, sw::minimum{}, sw::maximum{})) ==
          reference_product(a, b, sw::minimum{}, sw::maximum{}));
    const edge_list square = random_edges(size + 7, size + 7, 2 * size, seed);
    CHECK(edges_of(sw::galerkin_product(csr_of<int, int, double>(on, square), right)) ==
          reference_product(flipped(b), reference_product(square, b)));
  }
}

// Its 144 million terms are more than a GPU of 141 GB lists at once.
TEST_CASE("a product in several batches of rows is the CPU's", "[algorithm][gpu][heavy][repeats]") {
  const auto mesh = sw::transform_edges(sw::gallery::grid(sw::host_executor{}, {3000, 3000}),
                                        [](int source, int target, auto /*none*/) {
                                          return static_cast<float>(source % 7 + target % 5);
                                        });
  const auto expected = sw::multiply(mesh, mesh, sw::plus{}, sw::minimum{});
  const auto on_gpu = sw::copy_to(sw::cuda_executor{}, mesh);
  const auto found =
      sw::copy_to(sw::host_executor{}, sw::multiply(on_gpu, on_gpu, sw::plus{}, sw::minimum{}));
  CHECK(std::ranges::equal(found.offsets(), expected.offsets()));
  CHECK(std::ranges::equal(found.targets(), expected.targets()));
  CHECK(std::ranges::equal(found.payloads(), expected.payloads()));
}

BACKEND_TEST("a product with a dense matrix is one with each column", "[algorithm]") {
  for (const std::size_t width : {0, 1, 5, 64}) {
    const edge_list list = random_edges(300, 200, 2000, 1, 3);
    sw::matrix<float> values(sw::host_executor{}, 200, width);
    for (std::size_t at = 0; at < 200 * width; ++at)
      values.view().data()[at] = static_cast<float>(at % 13);
    std::vector<float> sums(300 * width);
    std::vector<float> least(300 * width, INFINITY);
    for (const edge& each : list.edges) {
      for (std::size_t column = 0; column < width; ++column) {
        const std::size_t at = each.source * width + column;
        sums[at] += static_cast<float>(each.weight) * values(each.target, column);
        least[at] =
            std::min(least[at], static_cast<float>(each.weight) + values(each.target, column));
      }
    }
    const auto x = sw::copy_to(exec, values);
    const auto graph = csr_of(exec, list);
    CHECK(sw::to_vector(sw::multiply(graph, x).elements()) == sums);
    CHECK(sw::to_vector(sw::multiply(sw::merge_duplicates(graph), x.view()).elements()) == sums);
    CHECK(sw::to_vector(
              sw::multiply(sw::to_coo(graph), x, INFINITY, sw::plus{}, sw::minimum{}).elements()) ==
          least);
    CHECK_REFUSED(invalid_input, "a 200 x 300 matrix by a 200 x",
                  sw::multiply(sw::reverse(graph), x));
  }
}

BACKEND_TEST("the smallest products", "[algorithm]") {
  const auto path = sw::gallery::grid(exec, {3});
  const edge_list walks{3, 3, {{0, 0, 1}, {0, 2, 1}, {1, 1, 2}, {2, 0, 1}, {2, 2, 1}}};
  CHECK(edges_of(sw::multiply(path, path)) == walks);
  CHECK(edges_of(sw::multiply(sw::to_padded(path, -1), csr_of(exec, path_edges(3)))) == walks);
  CHECK(edges_of(sw::multiply(csr_of(exec, {1, 2, {{0, 0, 1}, {0, 1, -1}}}),
                              csr_of(exec, {2, 1, {{0, 0}, {1, 0}}}))) ==
        edge_list{1, 1, {{0, 0, 0}}});
  CHECK(edges_of(sw::multiply(csr_of(exec, {2, 0}), csr_of(exec, {0, 3}))) == edge_list{2, 3});
  CHECK(edges_of(sw::multiply(csr_of(exec, {0, 3}), path)) == edge_list{0, 3});
  CHECK_REFUSED(invalid_input, "cannot multiply a 3 x 3 matrix by a 2 x 3 one",
                sw::multiply(path, csr_of(exec, {2, 3})));
}

BACKEND_TEST("a sum is the union of two graphs", "[algorithm]") {
  for (unsigned seed = 0; seed < 12; ++seed) {
    const edge_list a = random_edges(40, 30, 60 * static_cast<int>(seed), seed, 2);
    edge_list b = random_edges(40, 30, 300, seed + 50, 2);
    const auto both = [&] {
      edge_list all = a;
      all.edges.insert(all.edges.end(), b.edges.begin(), b.edges.end());
      return all;
    };
    const auto left = coo_of<int, int, int>(exec, a);
    const auto right = csr_of<int, int, int>(exec, b);
    CHECK(edges_of(sw::add(left, right)) == merged_edges(both(), sw::plus{}));
    CHECK(edges_of(sw::add(sw::sort_rows(left), right, sw::minimum{})) ==
          merged_edges(both(), sw::minimum{}));
    CHECK(edges_of(sw::add(left, right, sw::merge_rule::last)) ==
          merged_edges(both(), [](double /*earlier*/, double later) { return later; }));
    for (edge& each : b.edges) each.weight = -each.weight;
    CHECK(edges_of(sw::add(left, right, std::minus<>{})) == merged_edges(both(), sw::plus{}));
  }
  const auto path = sw::gallery::grid(exec, {3});
  CHECK(edges_of(sw::add(path, path)) == edges_of(path));
  CHECK_REFUSED(invalid_input, "a 3 x 3 matrix and a 4 x 4 one",
                sw::add(path, sw::gallery::grid(exec, {4})));
  const auto large = csr_of<int, int, int>(exec, {2, 2, {{0, 1, 2e9}}});
  CHECK_REFUSED(invalid_input, "edge 0 -> 1 overflows", sw::add(large, large));
}
