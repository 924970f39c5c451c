// Features that a kernel would ignore or misread.

#include "support/kernel_cases.hpp"

using namespace sw::test;

namespace {

/// Lone vertices, whose kernel is the vertex kernel itself.
sw::labelled_graph lone_vertex(sw::feature value) { return {1, {}, {}, {std::move(value)}}; }
sw::labelled_graph lone_integer(std::int64_t value) {
  return lone_vertex(sw::integer_feature("f", {value}));
}
sw::labelled_graph lone_real(double value) { return lone_vertex(sw::real_feature("f", {value})); }
sw::labelled_graph lone_text(const char* text) {
  return lone_vertex(
      {.name = "f", .values = sw::feature::integers{sw::text_code(text)}, .is_text = true});
}

const sw::marginalized_kernel by_equality{sw::kronecker_delta("f", 0.5)};

}  // namespace

BACKEND_TEST("graphs that have features need a microkernel", "[kernel]") {
  const auto plain = batch_on(exec, {{2, {{0, 1}}}});
  const auto on_vertices = batch_on(exec, {lone_integer(6)});
  const auto on_edges =
      batch_on(exec, {{2, {{0, 1}}, {}, {}, {sw::real_list_feature("a b", {{1}})}}});
  sw::marginalized_kernel none{.q = 0.5};
  none.set_free_values({0.5});
  CHECK_REFUSED(no_microkernel_error,
                "vertices have 'f' (integers), and their edges none. Give a vertex kernel such as "
                "'kronecker_delta(f, 0.5)'",
                sw::gram_matrix(on_vertices, none));
  CHECK_REFUSED(no_microkernel_error,
                R"(edge kernel such as 'convolution(square_exponential("a b", 1))')",
                sw::differentiate_kernel(sw::all_pairs(plain, on_edges), none));
  CHECK_REFUSED(no_microkernel_error, "'f'",
                sw::kernel_distance(sw::all_pairs(on_vertices, plain), none));

  const std::vector unlabelled{4 / 0.75};
  CHECK(worst_error(elements_of(sw::gram_matrix(plain, none).values), unlabelled) < 1e-6);
  CHECK(worst_error(elements_of(sw::gram_matrix(on_edges, {.edge = 1, .q = 0.5}).values),
                    unlabelled) < 1e-6);
  CHECK(elements_of(sw::gram_matrix(on_vertices, {.vertex = 1}).values) == std::vector{1.0});
}

BACKEND_TEST("integers compare exactly with reals", "[kernel]") {
  constexpr std::int64_t large = std::int64_t{1} << 60;
  const auto integers = batch_on(exec, {lone_integer(-1), lone_integer(large)});
  const auto reals = batch_on(
      exec, {lone_real(-1), lone_real(std::nextafter(-1, 0)), lone_real(0x1p60), lone_real(-0.5)});
  CHECK(elements_of(sw::cross_matrix(integers, reals, by_equality).values) ==
        std::vector{1.0, 0.5, 0.5, 0.5, 0.5, 0.5, 1.0, 0.5});
  const auto near = sw::cross_matrix(reals.select({0, 3}), integers.select({0}),
                                     {sw::square_exponential("f", 0.5)});
  CHECK(worst_error(elements_of(near.values), {1, std::exp(-0.5)}) < 1e-6);

  for (const auto& joined :
       {sw::concatenate(integers.select({0, 1}), reals.select({0})),
        sw::concatenate(reals.select({0}), integers.select({1, 0})),
        batch_on(exec, {lone_integer(-1), lone_real(1.5), lone_integer(-1)})}) {
    CHECK(elements_of(sw::cross_matrix(joined.select({0}), joined, by_equality).values) ==
          std::vector{1.0, 0.5, 1.0});
  }
  const char* const rounded = "1152921504606846977, which no real equals";
  const auto odd = batch_on(exec, {lone_integer(large), lone_integer(large + 1)});
  CHECK_REFUSED(invalid_input, rounded, sw::cross_matrix(odd, reals, by_equality));
  CHECK_REFUSED(invalid_input, rounded, sw::concatenate(odd, reals));
  CHECK_REFUSED(invalid_input, rounded, sw::concatenate(reals, odd));
  CHECK_REFUSED(invalid_input, rounded, sw::make_batch({lone_integer(large + 1), lone_real(0.5)}));
}

BACKEND_TEST("text is only equal or unequal, and only to text", "[kernel]") {
  const auto texts = batch_on(exec, {lone_text("C"), lone_text("O")});
  const auto codes = batch_on(exec, {lone_integer(sw::text_code("O"))});
  CHECK(elements_of(sw::cross_matrix(codes, texts, by_equality).values) == std::vector{0.5, 1.0});
  CHECK(sw::concatenate(codes, texts).arrays().vertex_features[0].is_text);

  for (const auto& number : {lone_integer(0), lone_integer(6), lone_real(6)}) {
    const auto numbers = batch_on(exec, {number});
    CHECK_REFUSED(invalid_input, "holds text in one batch",
                  sw::cross_matrix(texts, numbers, by_equality));
    CHECK_REFUSED(invalid_input, "holds text, but", sw::concatenate(numbers, texts));
  }
  for (const char* arithmetic :
       {"square_exponential(f, 1)", "rational_quadratic(f, 1, 1)", "normalize(product(f))",
        "dot_product(f)", "table(f, [[1]])", "exp(-abs(x.f - y.f))"}) {
    CHECK_REFUSED(invalid_input, "holds text, but",
                  sw::gram_matrix(texts, {sw::parse_microkernel(arithmetic)}));
  }
  CHECK_REFUSED(invalid_input, "holds text, but",
                sw::gram_matrix(texts, {.vertex = 1, .start = sw::x_feature("f")}));
  CHECK_REFUSED(invalid_input, "holds text, but",
                sw::gram_matrix(texts, {sw::host_microkernel<double>({"f"}, [](double x, double y) {
                                  return x == y ? 1.0 : 0.0;
                                })}));
}
