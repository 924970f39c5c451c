#include "support/catch.hpp"
#include "support/graphs.hpp"

namespace {

sw::microkernel random_microkernel(sw::test::graph_maker& maker, int depth) {
  const std::vector<std::string> names{"label", "_x2", "bond order", "say \"hi\"", "1st", "größe"};
  const std::string& name = names[maker.below(static_cast<int>(names.size()))];
  const std::vector<sw::parameter_bounds> ranges{{}, sw::fixed_bounds, {1e-3, 1}, {-2, INFINITY}};
  const sw::parameter_bounds& bounds = ranges[maker.below(4)];
  if (depth == 0 || maker.below(4) == 0) {
    const std::vector<sw::microkernel> leaves{
        maker.real(-1, 1),
        sw::constant(maker.real(0, 1e-20), bounds),
        sw::kronecker_delta(name, maker.real(0, 1), bounds),
        sw::square_exponential(name, maker.real(1, 1e30), bounds),
        sw::rational_quadratic(name, 2, 0.5, bounds, ranges[maker.below(4)]),
        sw::product(name),
        sw::dot_product(name),
        sw::table(name, {{1, -0.25}, {-0.25, 1}}),
        sw::x_feature(name),
        sw::y_feature(name, 2),
        sw::graph_size(),
        sw::parameter(name, -0.5, {-1, 1})};
    return leaves[maker.below(static_cast<int>(leaves.size()))];
  }
  const sw::microkernel a = random_microkernel(maker, depth - 1);
  const sw::microkernel b = random_microkernel(maker, depth - 1);
  const std::vector joined{a + b,          a - b,
                           a * b,          a / b,
                           pow(a, b),      min(a, b),
                           max(a, b),      -a,
                           exp(a),         log(a),
                           sqrt(a),        abs(a),
                           convolution(a), convolution(a, {.mean = false}),
                           normalize(a)};
  return joined[maker.below(static_cast<int>(joined.size()))];
}

std::vector<std::string> names_of(const std::vector<sw::hyperparameter>& parameters) {
  std::vector<std::string> names;
  names.reserve(parameters.size());
  for (const sw::hyperparameter& each : parameters) names.push_back(each.name);
  return names;
}

}  // namespace

TEST_CASE("text and C++ build the same microkernels", "[kernel]") {
  const auto delta = sw::kronecker_delta("label", 0.5);
  const auto radial = sw::square_exponential("length", 0.05);
  CHECK(sw::parse_microkernel(" kronecker_delta( 'label' ,.5 )") == delta);
  CHECK(sw::parse_microkernel("0.25 + constant(0.75) * square_exponential(length, 5e-2)") ==
        0.25 + sw::constant(0.75) * radial);
  CHECK(to_string((delta + 1) * 0.5) == "(kronecker_delta(label, 0.5) + 1) * 0.5");
  CHECK((radial * delta + delta).features() == std::vector<std::string>{"label", "length"});
}

TEST_CASE("any microkernel prints as text that parses back to it", "[kernel]") {
  sw::test::graph_maker maker(7);
  for (int round = 0; round < 1000; ++round) {
    const sw::microkernel kernel = random_microkernel(maker, 4);
    CHECK(sw::parse_microkernel(to_string(kernel)) == kernel);
  }
}

TEST_CASE("a parse error gives its column and cause", "[kernel]") {
  const auto check = [](const std::string& text, int column, const std::string& cause) {
    CHECK_REFUSED(invalid_input, "column " + std::to_string(column) + " ",
                  sw::parse_microkernel(text));
    CHECK_REFUSED(invalid_input, cause, sw::parse_microkernel(text));
  };
  check("", 1, "expected a number, a microkernel");
  check("1 + delta(label, 0.5)", 5, "no microkernel 'delta'; did you mean 'kronecker_delta'?");
  check("SquareExponential(r, 1)", 1, "did you mean 'square_exponential'?");
  check("gaussian(r, 1)", 1, "there are constant, kronecker_delta");
  check("kronecker_delta(label)", 22, "expected ','");
  check("kronecker_delta(0.5)", 17, "name of a feature");
  check("kronecker_delta('label, 0.5)", 17, "never closed");
  check("(1 + 2", 7, "expected ')'");
  check("1 2", 3, "or the end");
  check("1e999", 1, "out of range");
  check("constant(nan)", 1, "finite");
  check("1 * square_exponential(x, 0)", 5, "positive length scale");
  check("x.", 3, "name of a feature");
  check("x.position[-1]", 12, "expected a number");
  check("1 + table(f, [[1, 0], [0]])", 5, "must be square");
  check("table(f, [[1, 0], [0.5, 1]])", 1, "must be symmetric");
  check("constant(1, bound=fixed)", 13, "expected bounds=");
  check("constant(1, bounds=(2, 1))", 1, "must be in order");
  check("convolution(1, mean=no)", 21, "true or false");
  check("rational_quadratic(f, 1, -1)", 1, "positive alpha");
  check("parameter(a, 1) * parameter(a, 2)", 19, "another value");
  for (const char* opening : {"(", "-"})
    check(std::string(100'000, *opening) + "1", 257, "nests too deeply");
}

TEST_CASE("expressions may be long, but not deep", "[kernel]") {
  std::string sum = "0";
  for (int term = 0; term < 10'000; ++term) sum += " + 1";
  CHECK(to_string(sw::parse_microkernel(sum)) == sum);
  sw::microkernel deep;
  for (int depth = 1; depth < 32; ++depth) deep = 1 * deep;
  CHECK_REFUSED(invalid_input, "at most 32 deep", 1 * deep);
}

TEST_CASE("operators have their usual precedence", "[kernel]") {
  const sw::microkernel a = sw::x_feature("a");
  CHECK(sw::parse_microkernel("-x.a ^ 2 ^ -x.a") == -pow(a, pow(2, -a)));
  CHECK(sw::parse_microkernel("x.a - 1 - 2 / x.a * 3") == (a - 1) - (2 / a) * 3);
  CHECK(sw::parse_microkernel("-2 ^ 2") == -pow(sw::microkernel(2), 2));
  CHECK(to_string(pow(-2, a)) == "(-2) ^ x.a");
}

TEST_CASE("hyperparameters have names and bounds, and are set as one vector", "[kernel]") {
  sw::marginalized_kernel kernel{
      .vertex = sw::parse_microkernel(
          "constant(0.5) * kronecker_delta(label, 0.3, bounds=fixed) + "
          "constant(0.25) * rational_quadratic(r, 2, 3, alpha_bounds=(1, 9))"),
      .edge = sw::parse_microkernel("parameter(s, 0.1) / (parameter(s, 0.1) + abs(x.r - y.r)) ^ 2"),
      .q = 0.05,
      .start = sw::constant(7)};
  CHECK(names_of(kernel.hyperparameters()) ==
        std::vector<std::string>{"start.constant", "q", "vertex.label.constant", "vertex.label.h",
                                 "vertex.r.constant", "vertex.r.length_scale", "vertex.r.alpha",
                                 "edge.s"});
  CHECK(kernel.free_values() == std::vector<double>{7, 0.05, 0.5, 0.25, 2, 3, 0.1});
  CHECK(kernel.free_hyperparameters()[1].bounds == sw::parameter_bounds{1e-4, 1 - 1e-4});
  CHECK(kernel.free_hyperparameters()[5].bounds == sw::parameter_bounds{1, 9});

  kernel.set_free_values({1, 0.2, 3, 4, 5, 6, 7});
  CHECK(kernel.q == 0.2);
  CHECK(to_string(kernel.edge) == "parameter(s, 7) / (parameter(s, 7) + abs(x.r - y.r)) ^ 2");
  kernel.set_hyperparameter({"q", 0.3, sw::fixed_bounds});
  kernel.set_hyperparameter({"vertex.label.h", 0.9, {0.1, 1}});
  CHECK(kernel.free_values() == std::vector<double>{1, 3, 0.9, 4, 5, 6, 7});

  const sw::marginalized_kernel before = kernel;
  CHECK_REFUSED(invalid_input, "7 free hyperparameters, not 1", kernel.set_free_values({1}));
  CHECK_REFUSED(invalid_input, "positive length scale",
                kernel.set_free_values({2, 2, 2, 2, -1, 2, 2}));
  CHECK_REFUSED(invalid_input, "no hyperparameter 'h'; there are start.constant, q,",
                kernel.set_hyperparameter({"h", 1}));
  CHECK(kernel == before);
}
