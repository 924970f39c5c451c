// On the CPU, vectors may be any ranges and iterators, and payloads any type.

#include <deque>
#include <ranges>

#include "support/catch.hpp"
#include "support/edge_lists.hpp"

using namespace sw::test;

TEST_CASE("vectors may be ranges and iterators", "[interop]") {
  const sw::host_executor cpu;
  const auto graph = csr_of(cpu, {2, 3, {{0, 0, 2}, {0, 2, 3}, {1, 1, 4}}});
  std::deque<float> y(2);
  sw::spmv_into(cpu, graph, std::views::iota(1, 4), 0, y.rbegin(), std::multiplies<>{},
                std::plus<>{});
  CHECK(y == std::deque<float>{8, 11});
  const std::deque<float> x{1, 2, 3};
  CHECK(to_vector(sw::spmv(graph, x.rbegin(), y)) == std::vector<float>{17, 19});
  CHECK_REFUSED(invalid_input, "x", sw::spmv(graph, sw::iterator_range(x.begin(), x.end() - 1)));

  const auto labels =
      std::views::iota(0, 2) | std::views::transform([](int row) { return 9 - row; });
  CHECK(to_vector(sw::fit_naive_bayes(graph, labels).predict(graph)) == std::vector{9, 8});
  CHECK(to_vector(sw::class_sums(graph, std::deque{0, 0}, 1).elements()) ==
        std::vector<double>{2, 4, 3});
  std::deque<float> values(3);
  sw::binarize_into(cpu, sw::merge_duplicates(graph), 2, values.begin());
  CHECK(values == std::deque<float>{0, 1, 1});
}

TEST_CASE("payloads may own memory", "[interop]") {
  using texts = std::vector<std::string>;
  const std::string long_text(40, 'x');
  const auto graph = sw::make_coo(sw::host_executor{}, 2, 2, std::vector{1, 0, 1},
                                  std::vector{0, 1, 0}, texts{"a", long_text, "c"});
  CHECK(to_vector(sw::reverse(graph).payloads()) == texts{"a", "c", long_text});
  CHECK(to_vector(sw::to_padded(graph).payloads()) == texts{long_text, "a", "", "c"});
  CHECK(to_vector(sw::merge_duplicates(graph, std::plus<>{}).payloads()) == texts{long_text, "ac"});
  CHECK(to_vector(sw::merge_duplicates(graph, sw::merge_rule::last).payloads()) ==
        texts{long_text, "c"});
  const auto longest = [](const std::string& a, const std::string& b) {
    return a.size() < b.size() ? b : a;
  };
  CHECK(to_vector(sw::spmv(graph, texts{"!", "?"}, std::string("none"), std::plus<>{}, longest)) ==
        texts{long_text + "?", "none"});
}

BACKEND_TEST("owners are copied explicitly, and their payloads can be written", "[interop]") {
  const edge_list list{2, 2, {{0, 1, 2}, {1, 0, 3}}};
  const auto on_host = csr_of(sw::host_executor{}, list);
  using owner = sw::csr_graph<int, int, float, typename Executor::space>;
  static_assert(!std::is_convertible_v<const owner&, owner>);
  const owner first(exec, on_host.view());
  owner second(first);
  const std::vector<float> weights{5, 6};
  sw::copy(exec, sw::view_of(weights), second.payloads().view());
  CHECK(edges_of(first) == list);
  CHECK(edges_of(sw::csr_graph<int, int, float>(sw::host_executor{}, second.view())) ==
        edge_list{2, 2, {{0, 1, 5}, {1, 0, 6}}});
}
