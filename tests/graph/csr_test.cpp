#include <cstdint>

#include "support/catch.hpp"

namespace {

sw::row_order check(int rows, int columns, const std::vector<int>& offsets,
                    const std::vector<int>& targets, sw::row_order claim = sw::row_order::unknown) {
  return sw::validate(sw::csr_view<>{rows, columns, offsets, targets, {}, claim});
}

}  // namespace

static_assert(std::is_trivially_copyable_v<sw::csr_view<>>);

BACKEND_TEST("a CSR graph keeps its arrays, with offsets wider than its indices", "[graph]") {
  const std::vector<std::int64_t> offsets{0, 2, 3};
  const std::vector<std::int32_t> targets{0, 2, 1};
  const std::vector<float> weights{1, 2, 3};
  const auto graph =
      sw::copy_to(sw::host_executor{}, sw::make_csr(exec, 2, 3, offsets, targets, weights));
  CHECK(graph.num_columns() == 3);
  CHECK(graph.order() == sw::row_order::sorted_unique);
  CHECK(sw::to_vector(graph.offsets()) == offsets);
  CHECK(sw::to_vector(graph.targets()) == targets);
  CHECK(sw::to_vector(graph.payloads()) == weights);
  CHECK(sw::make_csr(exec, 0, 0, std::vector{0}, std::vector<int>{}).num_edges() == 0);
  CHECK_REFUSED(invalid_input, "payloads",
                sw::make_csr(exec, 2, 3, offsets, targets, std::vector{1.0}));
}

TEST_CASE("validation finds the order of rows", "[graph]") {
  CHECK(check(2, 3, {0, 2, 3}, {0, 2, 1}) == sw::row_order::sorted_unique);
  CHECK(check(2, 3, {0, 2, 3}, {2, 2, 1}) == sw::row_order::sorted);
  CHECK(check(2, 3, {0, 2, 4}, {2, 1, 1, 1}) == sw::row_order::unknown);
}

TEST_CASE("validation names the fault", "[graph]") {
  CHECK_REFUSED(invalid_input, "shape -1 x 2", check(-1, 2, {0}, {}));
  CHECK_REFUSED(invalid_input, "one offset more", check(2, 2, {0, 0}, {}));
  CHECK_REFUSED(invalid_input, "from 0 to the 1 edges", check(1, 2, {0, 2}, {0}));
  CHECK_REFUSED(invalid_input, "row 1 ends before", check(2, 2, {0, 9, 1}, {0}));
  CHECK_REFUSED(invalid_input, "edge 1 -> 2", check(2, 2, {0, 0, 1}, {2}));
  CHECK_REFUSED(invalid_input, "edge 0 -> -1", check(2, 2, {0, 1, 1}, {-1}));
  CHECK_REFUSED(invalid_input, "row 0 is not in the order",
                check(1, 2, {0, 2}, {1, 1}, sw::row_order::sorted_unique));
}
