#include "support/catch.hpp"
#include "support/edge_lists.hpp"

using namespace sw::test;

BACKEND_TEST("a batch of CSR, COO or block-diagonal graphs is the one written by hand", "[graph]") {
  const auto expected = sw::make_batch({{3,
                                         {{0, 1}, {1, 2}},
                                         {2, 3},
                                         {sw::integer_feature("label", {6, 7, 8})},
                                         {sw::real_feature("length", {0.5, 1.5})}},
                                        {},
                                        {1,
                                         {{0, 0}},
                                         {4},
                                         {sw::integer_feature("label", {9})},
                                         {sw::real_feature("length", {2.5})}}});
  const auto options_with = [&](const std::vector<float>& lengths, bool has_both_directions) {
    return sw::batch_options{
        {sw::make_feature("label", sw::copy_to(exec, std::vector<short>{6, 7, 8, 9}))},
        {sw::make_feature("length", sw::copy_to(exec, lengths))},
        {},
        {},
        has_both_directions};
  };
  std::vector<decltype(csr_of(exec, {}))> graphs;
  for (const edge_list& list : {edge_list{3, 3, {{0, 1, 2}, {1, 0, 2}, {1, 2, 3}, {2, 1, 3}}},
                                edge_list{}, edge_list{1, 1, {{0, 0, 4}}}})
    graphs.push_back(csr_of(exec, list));
  CHECK(sw::make_batch(exec, graphs, options_with({0.5, 0.5, 1.5, 1.5, 2.5}, true)).arrays() ==
        expected.arrays());

  const auto offsets = sw::copy_to(exec, std::vector{0, 3, 3, 4});
  const auto shuffled = coo_of<std::int64_t>(exec, {4, 4, {{3, 3, 4}, {2, 1, 3}, {1, 0, 2}}});
  const auto batch = sw::make_batch(shuffled, offsets, options_with({2.5, 1.5, 0.5}, false));
  static_assert(std::is_same_v<typename decltype(batch)::space, typename Executor::space>);
  CHECK(batch.arrays() == expected.arrays());
  CHECK(sw::make_batch(sw::host_executor{}, shuffled.view(), offsets,
                       options_with({2.5, 1.5, 0.5}, false))
            .arrays() == expected.arrays());
}

BACKEND_TEST("graphs that make no batch are refused", "[graph]") {
  const auto path = csr_of(exec, path_edges(3));
  CHECK_REFUSED(invalid_input, "must end with the number of vertices, 3",
                sw::make_batch(path, std::vector{0, 2}));
  CHECK_REFUSED(invalid_input, "never decrease", sw::make_batch(path, std::vector{0, 4, 3}));
  CHECK_REFUSED(invalid_input, "leads into another graph",
                sw::make_batch(path, std::vector{0, 2, 3}));
  CHECK_REFUSED(invalid_input, "must be square",
                sw::make_batch(csr_of(exec, {2, 3}), std::vector{0, 2}));
  CHECK_REFUSED(invalid_input, "has no reverse",
                sw::make_batch(coo_of(exec, {2, 2, {{0, 1}}}), std::vector{0, 2}));
  CHECK_REFUSED(invalid_input, "order",
                sw::make_batch(path, std::vector{0, 3}, {{}, {sw::integer_feature("order", {1})}}));
}
