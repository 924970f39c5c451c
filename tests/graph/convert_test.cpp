#include <set>

#include "support/catch.hpp"
#include "support/edge_lists.hpp"

using namespace sw::test;
using sw::row_order;

static_assert(std::is_trivially_copyable_v<sw::coo_view<>>);
static_assert(std::is_trivially_copyable_v<sw::padded_view<>>);

template <class Executor, class Graph>
concept converts = requires(Executor exec, Graph graph) { sw::to_csr(exec, graph); };
static_assert(converts<sw::host_executor, sw::coo_view<>> &&
              !converts<sw::cuda_executor, sw::coo_view<>>);

BACKEND_TEST("every conversion keeps each row's edges in their order", "[graph]") {
  const edge_list lists[]{{0, 0},
                          {3, 2},
                          random_edges(90, 40, 700, 1, 3),
                          by_both_ends(random_edges(2000, 5000, 40000, 2))};
  for (const edge_list& list : lists) {
    const edge_list expected = by_source(list);
    const auto check = [&](const auto& graph) {
      CHECK(edges_of(sw::to_csr(exec, graph.view())) == expected);
      CHECK(edges_of(sw::to_coo(graph)) == expected);
      CHECK(edges_of(sw::to_padded(graph)) == expected);
    };
    check(csr_of(exec, list));
    check(coo_of<int, std::int64_t, double>(exec, list));
    check(sw::to_padded(coo_of<std::int64_t>(exec, list), -1));
  }
}

BACKEND_TEST("padding is the hole and zero", "[graph]") {
  const auto gapped = sw::make_padded(exec, 2, 4, 3, std::vector{9, 9, 3, 9, 1, 2},
                                      std::vector<float>{1, 2, 3, 4, 5, 6}, 9);
  const auto packed = sw::to_padded(gapped, -1);
  CHECK(sw::to_vector(packed.targets()) == std::vector{3, 2, 1, -1});
  CHECK(sw::to_vector(packed.payloads()) == std::vector<float>{3, 6, 5, 0});
  CHECK_REFUSED(invalid_input, "3 cannot mark holes", sw::to_padded(gapped, 3));
  CHECK_REFUSED(invalid_input, "2 rows of 2 slots cannot have 3",
                sw::make_padded(exec, 2, 2, 2, std::vector{0, 0, 0}));
}

BACKEND_TEST("parallel validation agrees with the serial one on damaged graphs", "[graph]") {
  using space = Executor::space;
  std::set<std::string> outcomes;
  const auto outcome = [](auto check) {
    std::string order;
    const std::string fault =
        error_of<sw::invalid_input>([&] { order = std::to_string(static_cast<int>(check())); });
    return order.empty() ? fault : order;
  };
  for (unsigned seed = 0; seed < 300; ++seed) {
    const edge_list list = by_both_ends(random_edges(6, 7, static_cast<int>(1 + seed % 9), seed));
    const auto rows = csr_of(sw::host_executor{}, list);
    auto offsets = sw::to_vector(rows.offsets());
    auto targets = sw::to_vector(rows.targets());
    auto sources = sw::to_vector(coo_of(sw::host_executor{}, list).sources());
    std::mt19937 random(seed);
    std::vector<int>& damaged = seed % 4 == 0 ? offsets : seed % 4 == 1 ? sources : targets;
    damaged[random() % damaged.size()] = static_cast<int>(random() % 10) - 1;
    const auto claim = static_cast<row_order>(random() % 3);
    const auto offsets_here = sw::copy_to(exec, offsets);
    const auto sources_here = sw::copy_to(exec, sources);
    const auto targets_here = sw::copy_to(exec, targets);

    CAPTURE(seed);
    const std::string expected =
        outcome([&] { return sw::validate(sw::csr_view<>{6, 7, offsets, targets, {}, claim}); });
    CHECK(outcome([&] {
            return sw::validated(exec,
                                 sw::csr_view<int, int, sw::no_payload, space>{
                                     6, 7, offsets_here.view(), targets_here.view(), {}, claim})
                .order;
          }) == expected);
    CHECK(outcome([&] {
            return sw::validated(exec,
                                 sw::coo_view<int, int, sw::no_payload, space>{
                                     6, 7, sources_here.view(), targets_here.view(), {}, claim})
                .order;
          }) ==
          outcome([&] { return sw::validate(sw::coo_view<>{6, 7, sources, targets, {}, claim}); }));
    outcomes.insert(expected.substr(0, 3));
  }
  CHECK(outcomes == std::set<std::string>{"0", "1", "2", "edg", "off", "row"});
}

TEST_CASE("COO validation names the fault", "[graph]") {
  const sw::host_executor exec;
  CHECK_REFUSED(invalid_input, "edge 2 -> 0 is out of range: there are 2 rows",
                sw::make_coo(exec, 2, 3, std::vector{2}, std::vector{0}));
  CHECK_REFUSED(invalid_input, "edge 1 -> 3 is out of range: there are 3 columns",
                sw::make_coo(exec, 2, 3, std::vector{1}, std::vector{3}));
  CHECK_REFUSED(invalid_input, "2 sources need as many targets",
                sw::make_coo(exec, 2, 3, std::vector{1, 1}, std::vector{0}));
  CHECK_REFUSED(
      invalid_input, "use 31 bits",
      sw::to_csr(sw::make_coo(exec, 1, 3'000'000'000U, std::vector{0U}, std::vector{0U})));
}
