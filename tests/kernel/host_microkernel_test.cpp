#include <stdexcept>

#include "support/kernel_cases.hpp"

using namespace sw::test;
using sw::hyperparameter;

namespace {

/// Checks a callable's values and gradient against an expression that means the same.
template <class Executor>
void check_equal(const Executor& exec, const std::vector<sw::labelled_graph>& graphs,
                 const sw::microkernel& callable, const char* text) {
  const sw::microkernel written = sw::parse_microkernel(text);
  const auto pairing =
      sw::all_pairs(batch_but_last(exec, graphs), batch_on(exec, {graphs[4], graphs[1]}));
  const auto solve = [&](const sw::microkernel& kernel) {
    return sw::differentiate_kernel(pairing, {kernel, kernel, 0.2, 0, true},
                                    sw::kernel_level::graph, {.tolerance = 1e-13});
  };
  INFO(text);
  CHECK(worst_error(elements_of(solve(callable).values), elements_of(solve(written).values)) <
        1e-10);
  CHECK(worst_error(elements_of(solve(callable).gradient), elements_of(solve(written).gradient),
                    1) < 1e-10);
}

sw::microkernel own_delta(double h) {
  return sw::host_microkernel<std::int64_t>(
      {"label"}, [](auto x, auto y, auto mismatch) { return x == y ? 1 : mismatch; },
      hyperparameter{"h", h});
}

}  // namespace

BACKEND_TEST("host callables match the expressions that they spell out", "[kernel]") {
  const auto graphs = rich_graphs();
  check_equal(exec, graphs, own_delta(0.4), "kronecker_delta(label, 0.4)");
  check_equal(exec, graphs, normalize(sw::constant(2) * own_delta(0.4) + sw::product("charge")),
              "normalize(constant(2) * kronecker_delta(label, 0.4) + product(charge))");

  const auto joint = [](auto x, auto y, auto h, auto rate, auto power) {
    return pow((get<0>(x) == get<0>(y) ? 1 : h) * exp(-rate * std::abs(get<1>(x) - get<1>(y))),
               power);
  };
  check_equal(exec, graphs,
              sw::host_microkernel<std::int64_t, double>(
                  {"label", "charge"}, joint, hyperparameter{"h", 0.5},
                  hyperparameter{"rate", 2, sw::fixed_bounds}, hyperparameter{"power", 1.5}),
              "(kronecker_delta(label, 0.5) * exp(-2 * abs(x.charge - y.charge))) ^ constant(1.5)");

  using list = std::span<const std::int64_t>;
  const auto matches = [](list x, list y) {
    double count = 0;
    for (const std::int64_t label : x) count += static_cast<double>(std::ranges::count(y, label));
    return count / 9;
  };
  check_equal(exec, graphs, sw::host_microkernel<list>({"near"}, matches),
              "convolution(kronecker_delta(near, 0, bounds=fixed), mean=false) / 9");
}

BACKEND_TEST("a host callable is asked anew in each call, and its faults are named", "[kernel]") {
  const auto batch = batch_on(exec, {labelled({0, 1}, {{0, 1}}), labelled({0}, {})});
  double mismatch = 0;
  const auto by = [](auto callable) {
    return sw::marginalized_kernel{sw::host_microkernel<double>({"label"}, callable), 1, 0.5, 0,
                                   true};
  };
  const auto kernel = by([&](double x, double y) { return x == y ? 1 : mismatch; });
  for (const double h : {0.0, 1.0}) {
    mismatch = h;
    const double expected = (1 + h) / std::sqrt((2 + 2 * h) / 0.75);
    CHECK(relative_error(on_host(sw::gram_matrix(batch, kernel))(0, 1), expected) < 2e-6);
  }
  mismatch = 2;
  CHECK_REFUSED(invalid_input, "but is 2 between graph 0, vertex 0",
                sw::gram_matrix(batch, kernel));
  CHECK_REFUSED(invalid_input, "must be symmetric",
                sw::gram_matrix(batch, by([](double x, double) { return x; })));
  CHECK_THROWS_AS(
      sw::gram_matrix(batch, by([](double, double) -> double { throw std::range_error("no"); })),
      std::range_error);

  const auto rich = batch_on(exec, rich_graphs());
  const auto one = [](auto, auto) { return 1; };
  CHECK_REFUSED(invalid_input, "holds reals, but a user's callable needs integers",
                sw::gram_matrix(rich, {sw::host_microkernel<std::int64_t>({"charge"}, one)}));
  CHECK_REFUSED(invalid_input, "takes lists whole",
                sw::gram_matrix(rich, {convolution(own_delta(0.5))}));
  graph_maker maker(1);
  CHECK_REFUSED(invalid_input, "has 9000 x 9000",
                sw::gram_matrix(batch_on(exec, {maker.arbitrary(50, 9000)}),
                                {.edge = sw::host_microkernel<double>({"length"}, one)}));
}

TEST_CASE("dual numbers match finite differences", "[kernel]") {
  const auto formula = [](auto x, auto y) {
    auto sum = sin(x) * cos(y) - tanh(x / y) + pow(x, y) + log1p(sqrt(x)) + fabs(x - y) * log(y);
    sum /= fmax(x, y) + exp(fmin(x, 2 * y));
    return sum;
  };
  using number = sw::dual<2>;
  const number found = formula(number::parameter(0.7, 0), number::parameter(1.9, 1));
  CHECK(relative_error(found.value, formula(0.7, 1.9)) < 1e-14);
  CHECK(relative_error(found.slopes[0], (formula(0.700001, 1.9) - formula(0.699999, 1.9)) / 2e-6) <
        1e-7);
  CHECK(relative_error(found.slopes[1], (formula(0.7, 1.900001) - formula(0.7, 1.899999)) / 2e-6) <
        1e-7);
}
