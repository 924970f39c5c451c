#include "support/catch.hpp"
#include "support/graphs.hpp"

namespace {

sw::microkernel random_microkernel(sw::test::graph_maker& maker, int depth) {
  const std::vector<std::string> names{"label", "_x2", "bond order", "say \"hi\"", "1st", "größe"};
  const std::string& name = names[maker.below(static_cast<int>(names.size()))];
  const int kind = maker.below(depth == 0 ? 4 : 8);
  if (kind == 0) return maker.real(-1, 1);
  if (kind == 1) return sw::constant(maker.real(0, 1e-20));
  if (kind == 2) return sw::kronecker_delta(name, maker.real(0, 1));
  if (kind == 3) return sw::square_exponential(name, maker.real(1, 1e30));
  const sw::microkernel left = random_microkernel(maker, depth - 1);
  const sw::microkernel right = random_microkernel(maker, depth - 1);
  return kind % 2 == 0 ? left + right : left * right;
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
  for (int round = 0; round < 300; ++round) {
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
  check("1 + delta(label, 0.5)", 5, "no microkernel 'delta'; there are constant, kronecker_delta");
  check("kronecker_delta(label)", 22, "expected ','");
  check("kronecker_delta(0.5)", 17, "name of a feature");
  check("kronecker_delta('label, 0.5)", 17, "never closed");
  check("(1 + 2", 7, "expected ')'");
  check("1 2", 3, "or the end");
  check("1e999", 1, "out of range");
  check("constant(nan)", 1, "finite");
  check("1 * square_exponential(x, 0)", 5, "positive length scale");
  check(std::string(100'000, '(') + "1", 34, "nest too deeply");
}

TEST_CASE("expressions may be long, but not deep", "[kernel]") {
  std::string sum = "0";
  for (int term = 0; term < 10'000; ++term) sum += " + 1";
  CHECK(to_string(sw::parse_microkernel(sum)) == sum);
  sw::microkernel deep;
  for (int depth = 1; depth < 32; ++depth) deep = 1 * deep;
  CHECK_REFUSED(invalid_input, "at most 32 deep", 1 * deep);
}
