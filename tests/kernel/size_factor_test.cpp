#include "support/kernel_cases.hpp"

using namespace sw::test;

BACKEND_TEST("the factor for size follows its formula, and has gradients", "[kernel]") {
  const auto batch = batch_but_last(exec, rich_graphs()).select({0, 1, 3, 4});
  sw::marginalized_kernel kernel{sw::kronecker_delta("label", 0.4),
                                 sw::kronecker_delta("label", 0.6), 0.1};
  const auto raw = on_host(gram_matrix(batch, kernel));
  kernel.size_scale = 40;
  CHECK_REFUSED(invalid_input, "needs normalize", gram_matrix(batch, kernel));
  kernel.normalize = true;
  std::vector<double> expected;
  for (std::size_t i = 0; i < 4; ++i) {
    for (std::size_t j = 0; j < 4; ++j)
      expected.push_back(raw(i, j) / std::sqrt(raw(i, i) * raw(j, j)) *
                         std::exp(-std::pow((raw(i, i) - raw(j, j)) / 40, 2)));
  }
  CHECK(worst_error(elements_of(gram_matrix(batch, kernel).values), expected) < 1e-5);
  check_gradient(all_pairs(batch), kernel);
  check_gradient(all_pairs(batch), kernel, sw::kernel_level::one_sided);
  kernel.size_scale = 0;
  CHECK_REFUSED(invalid_input, "must be positive", gram_matrix(batch, kernel));
}
