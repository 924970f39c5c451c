#include <climits>
#include <complex>

#include "support/catch.hpp"
#include "support/edge_lists.hpp"
#include "support/executors.hpp"

using namespace sw::test;

namespace {

/// Small whole numbers, so that sums are exact in any order.
template <class Real>
std::vector<Real> some_values(int size, int period) {
  std::vector<Real> values(size);
  for (int at = 0; at < size; ++at) values[at] = at * 7 % period - 2;
  return values;
}

template <class Real, class Combine, class Reduce>
std::vector<Real> by_edges(const edge_list& list, const std::vector<Real>& x, std::vector<Real> y,
                           Combine combine, Reduce reduce) {
  for (const edge& each : list.edges)
    y[each.source] =
        reduce(y[each.source], combine(static_cast<Real>(each.weight), x[each.target]));
  return y;
}

template <class Real, class Executor, class Graph>
void check_semirings(const Executor& exec, const edge_list& list, const Graph& graph) {
  const auto values = some_values<Real>(list.columns, 5);
  const auto starts = some_values<Real>(list.rows, 101);
  const auto x = sw::copy_to(exec, values);
  const auto check = [&](auto combine, auto reduce, Real initial, auto plain_combine,
                         auto plain_reduce) {
    CHECK(sw::to_vector(sw::spmv(exec, graph, x, initial, combine, reduce)) ==
          by_edges(list, values, std::vector(list.rows, initial), plain_combine, plain_reduce));
    auto y = sw::copy_to(exec, starts);
    const auto expected = by_edges(list, values, starts, plain_combine, plain_reduce);
    CHECK(sw::to_vector(sw::spmv(exec, graph, x, y, combine, reduce)) == expected);
    sw::spmv_into(exec, graph, x, y, y, combine, reduce);
    CHECK(sw::to_vector(y) == expected);
  };
  check(sw::times{}, sw::plus{}, 0, std::multiplies{}, std::plus{});
  check(sw::plus{}, sw::minimum{}, INFINITY, std::plus{}, std::ranges::min);
  check(sw::times{}, sw::maximum{}, -3, std::multiplies{}, std::ranges::max);
  check(sw::minimum{}, sw::maximum{}, -INFINITY, std::ranges::min, std::ranges::max);
}

}  // namespace

BACKEND_TEST("products match a loop over the edges, with hubs and empty rows", "[algorithm]") {
  const int shapes[][3]{{0, 0, 0},     {5000, 3, 0},     {1, 1, 1},         {1, 50, 2047},
                        {1, 50, 2048}, {3, 9000, 70000}, {900, 700, 60000}, {100000, 300, 40000}};
  for (const auto& [rows, columns, count] : shapes) {
    for (const double skew : {1, 9}) {
      CAPTURE(rows, columns, count, skew);
      const edge_list list = random_edges(rows, columns, count, count, skew);
      for (const Executor& each : variants_of(exec))
        check_semirings<float>(each, list, csr_of(each, list));
    }
  }
}

BACKEND_TEST("products take every format and width", "[algorithm]") {
  edge_list list = random_edges(800, 600, 9000, 1, 2);
  check_semirings<float>(exec, list, coo_of(exec, list));
  check_semirings<float>(exec, list, coo_of(exec, by_both_ends(list)));
  check_semirings<float>(exec, list, sw::to_padded(csr_of(exec, list)));
  check_semirings<double>(exec, list, csr_of<int, std::int64_t, double>(exec, list));
  // On the GPU, cuSPARSE multiplies these two.
  const auto narrow = sw::merge_duplicates(csr_of(exec, list));
  const auto wide = sw::merge_duplicates(csr_of<std::size_t, std::size_t, double>(exec, list));
  check_semirings<float>(exec, edges_of(narrow), narrow);
  check_semirings<double>(exec, edges_of(wide), wide);
  for (edge& each : list.edges) each.weight = 1;
  check_semirings<double>(exec, list, csr_of<int, int, sw::no_payload>(exec, list));
}

BACKEND_TEST("a product overwrites NaN in its output, and passes on NaN in its input",
             "[algorithm]") {
  const auto graph = csr_of(exec, {3, 2, {{0, 0, 2}, {0, 1, 3}, {2, 0, 4}}});
  auto y = sw::copy_to(exec, std::vector<float>(4, NAN));
  const auto x = sw::copy_to(exec, std::vector<float>{0, 1, 10, NAN});
  sw::spmv_into(exec, graph, x.view().subspan(1, 2), 0, y.view().subspan(1, 3));
  CHECK(sw::to_vector(sw::copy_to(exec, y.view().subspan(1, 3))) == std::vector<float>{32, 0, 4});
  const auto least =
      sw::to_vector(sw::spmv(graph, x.view().subspan(2, 2), 99, sw::plus{}, sw::minimum{}));
  CHECK(std::isnan(least[0]));
  CHECK(least[2] == 14);
}

BACKEND_TEST("a product refuses vectors that do not fit", "[algorithm]") {
  const auto graph = csr_of(exec, path_edges(3));
  auto three = sw::copy_to(exec, std::vector<float>(3));
  auto four = sw::copy_to(exec, std::vector<float>(4));
  CHECK_REFUSED(invalid_input, "x must have 3 elements, not 4", sw::spmv(graph, four));
  CHECK_REFUSED(invalid_input, "y must have 3", sw::spmv_into(exec, graph, three, 0, four));
  CHECK_REFUSED(invalid_input, "initial must have 3", sw::spmv(graph, three, four));
  CHECK_REFUSED(invalid_input, "y overlaps x", sw::spmv_into(exec, graph, three, 0, three));
  CHECK_REFUSED(
      invalid_input, "a part of initial",
      sw::spmv_into(exec, graph, three, four.view().subspan(0, 3), four.view().subspan(1, 3)));
}

TEST_CASE("on the CPU, a product takes any types and callables", "[algorithm]") {
  const auto graph = csr_of<int, int, sw::no_payload>(sw::host_executor{}, path_edges(4));
  struct name {
    char letter;
  };
  const std::vector<name> names{{'a'}, {'b'}, {'c'}, {'d'}};
  const auto as_bit = [](sw::no_payload /*edge*/, name each) { return 1U << (each.letter - 'a'); };
  CHECK(sw::to_vector(sw::spmv(graph, names, 0, as_bit, std::bit_or{})) ==
        std::vector{2U, 5U, 10U, 4U});
  const auto refuse = [](sw::no_payload /*edge*/, name /*each*/) -> int {
    throw sw::invalid_input("from the callable");
  };
  CHECK_REFUSED(invalid_input, "from the callable", sw::spmv(graph, names, 0, refuse));
}

TEST_CASE("a product does not overwrite its graph", "[algorithm]") {
  std::vector offsets{0, 1, 2};
  std::vector targets{1, 0};
  const sw::csr_view<> graph{2, 2, offsets, targets};
  for (const sw::span<int> y : {sw::span<int>(offsets.data(), 2), sw::span<int>(targets)})
    CHECK_REFUSED(invalid_input, "overlaps", sw::spmv_into({}, graph, std::vector{7, 8}, 0, y));
}

TEST_CASE("a product takes complex numbers, and no initial value that it cannot hold",
          "[algorithm]") {
  const auto path = sw::gallery::grid(sw::host_executor{}, {3});
  using complex = std::complex<double>;
  CHECK(to_vector(sw::spmv(path, std::vector<complex>{{1, 2}, {3, 4}, {5, 6}})) ==
        std::vector<complex>{{3, 4}, {6, 8}, {3, 4}});

  const std::vector x{0, 100, 100};
  CHECK(to_vector(sw::spmv(path, x, std::int64_t{INT_MAX}, sw::plus{}, sw::minimum{})) ==
        std::vector{101, 1, 101});
  CHECK_REFUSED(invalid_input, "initial value is 9223372036854775807",
                sw::spmv(path, x, INT64_MAX, sw::plus{}, sw::minimum{}));
  CHECK_REFUSED(invalid_input, "is -1, which an unsigned",
                sw::spmv(path, std::vector<unsigned>(3), -1));
  CHECK_REFUSED(invalid_input, "32-bit real", sw::spmv(path, std::vector<float>(3), 1e300));
}
