#include "support/counting_memory.hpp"
#include "support/executors.hpp"
#include "support/kernel_cases.hpp"

using namespace sw::test;

namespace {

sw::marginalized_kernel with_every_part(int lmin, bool normalize) {
  return {sw::parse_microkernel("kronecker_delta(label, 0.4) * square_exponential(position, 0.9)"),
          sw::parse_microkernel("kronecker_delta(label, 0.6) * square_exponential(charge, 0.7)"),
          0.15,
          lmin,
          normalize,
          sw::parse_microkernel("constant(3) * x.charge ^ parameter(power, 1.5) / n + 0.01")};
}

template <class Space>
std::vector<sw::graph_pairing<Space>> every_pairing(const sw::graph_batch<Space>& batch,
                                                    const sw::graph_batch<Space>& other) {
  return {sw::all_pairs(batch), sw::all_pairs(batch.select({4, 1}), batch),
          sw::all_pairs(batch, other), sw::self_pairs(batch),
          sw::listed_pairs(batch, other, {{4, 0}, {2, 1}, {0, 1}, {4, 0}})};
}

}  // namespace

BACKEND_TEST("gradients match finite differences of the reference", "[kernel]") {
  auto graphs = rich_graphs();
  const auto batch = batch_but_last(exec, graphs);
  for (const int lmin : {0, 1}) {
    const auto by_reference = [&](const sw::marginalized_kernel& kernel) {
      const std::vector<double> t = kernel.free_values();
      const reference_kernel reference{
          [&](const item_pair& v) { return v.delta("label", t[3]) * v.gaussian("position", t[4]); },
          [&](const item_pair& e) { return e.delta("label", t[5]) * e.gaussian("charge", t[6]); },
          t[2], lmin};
      for (sw::labelled_graph& graph : graphs) {
        graph.start_weights = std::get<sw::feature::reals>(graph.vertex_features[1].values);
        for (double& p : graph.start_weights)
          p = t[0] * std::pow(p, t[1]) / graph.num_vertices + 0.01;
      }
      std::vector<double> values(batch.size() * batch.size());
      for (std::size_t k = 0; k < values.size(); ++k) {
        values[k] = reference(graphs[k / batch.size()], graphs[k % batch.size()]);
      }
      return values;
    };
    const sw::marginalized_kernel kernel = with_every_part(lmin, false);
    const auto found = sw::differentiate_kernel(sw::all_pairs(batch), kernel);
    CHECK(worst_error(elements_of(found.values), by_reference(kernel)) < 2e-6);
    CHECK(gradient_error(elements_of(found.gradient), finite_differences(kernel, by_reference),
                         by_reference(kernel), kernel) < 1e-5);
  }
}

BACKEND_TEST("gradients hold for every pairing, level and option", "[kernel][heavy]") {
  const auto graphs = rich_graphs();
  const auto batch = batch_but_last(exec, graphs);
  const auto other =
      sw::with_start_weights(batch_on(exec, {graphs[3], graphs[0]}), {1, 2, 0, 4, 5, 6, 7});
  using enum sw::kernel_level;
  for (const int lmin : {0, 1}) {
    for (const bool normalize : {false, true}) {
      const sw::marginalized_kernel kernel = with_every_part(lmin, normalize);
      for (const auto& pairing : every_pairing(batch, other)) {
        for (const auto level : {graph, nodal, one_sided}) check_gradient(pairing, kernel, level);
      }
      check_gradient(sw::self_pairs(batch), kernel, nodal_diagonal);
    }
  }
}

BACKEND_TEST("gradients hold in every solver", "[kernel][heavy]") {
  graph_maker maker(5);
  const auto batch = batch_on(exec, varied_graphs());
  const auto large = batch_on(exec, {maker.arbitrary(170, 200, 4), maker.arbitrary(190, 250)});
  std::vector<sw::graph_pair> pairs;
  for (std::size_t k = 0; k + 1 < batch.size(); ++k)
    pairs.insert(pairs.end(), {{k, k}, {k, (k + 4) % 9}});
  for (auto [form, kernel, reference] : kernel_cases(0.3, 1)) {
    kernel.start = sw::parse_microkernel("x.position[0] + constant(0.5)");
    check_gradient(sw::listed_pairs(batch, batch, pairs), kernel);
    check_gradient(sw::listed_pairs(batch, batch, pairs), kernel, sw::kernel_level::one_sided);
    check_gradient(sw::listed_pairs(large, large, {{0, 1}}), kernel);
    check_gradient(sw::listed_pairs(large, large, {{0, 1}}), kernel, sw::kernel_level::one_sided);
  }
}

BACKEND_TEST("an edge kernel of one value has its gradient, however small it is", "[kernel]") {
  const auto pairing = sw::all_pairs(batch_but_last(exec, rich_graphs()));
  sw::marginalized_kernel kernel = with_every_part(1, false);
  for (const char* edge : {"constant(0.8) * constant(0.5)", "1e-8 * constant(0.5)"}) {
    kernel.edge = sw::parse_microkernel(edge);
    check_gradient(pairing, kernel);
  }
}

BACKEND_TEST("fixed hyperparameters get no column", "[kernel]") {
  const auto pairing = sw::all_pairs(batch_but_last(exec, rich_graphs()));
  sw::marginalized_kernel kernel = with_every_part(0, true);
  for (const char* name : {"q", "vertex.label.h", "edge.charge.length_scale", "start.constant",
                           "vertex.position.length_scale", "edge.label.h", "start.power"}) {
    const std::size_t before = kernel.free_values().size();
    kernel.set_hyperparameter({name, 0.5, sw::fixed_bounds});
    CHECK(sw::differentiate_kernel(pairing, kernel).gradient.columns() == before - 1);
    check_gradient(pairing, kernel);
    check_gradient(pairing, kernel, sw::kernel_level::nodal);
  }
}

BACKEND_TEST("a gradient is exactly symmetric, and repeats bit for bit", "[kernel]") {
  const auto pairing = sw::all_pairs(batch_but_last(exec, rich_graphs()));
  for (const auto level : {sw::kernel_level::graph, sw::kernel_level::nodal}) {
    const auto found = sw::differentiate_kernel(pairing, with_every_part(1, true), level);
    const auto gradient = elements_of(found.gradient);
    const std::size_t n = found.values.rows();
    const std::size_t p = found.gradient.columns();
    std::vector<double> transposed(gradient.size());
    for (std::size_t k = 0; k < gradient.size(); ++k) {
      transposed[k] = gradient[(k / p % n * n + k / p / n) * p + k % p];
    }
    CHECK(transposed == gradient);
    for (const Executor& variant : variants_of(exec)) {
      const auto again =
          sw::differentiate_kernel(variant, pairing, with_every_part(1, true), level);
      CHECK(elements_of(again.gradient) == gradient);
    }
  }
}

BACKEND_TEST("a contraction equals the sum over the stored gradient", "[kernel]") {
  const auto graphs = rich_graphs();
  const auto batch = batch_but_last(exec, graphs);
  const sw::marginalized_kernel kernel = with_every_part(0, true);
  graph_maker maker(2);
  for (const auto& pairing : every_pairing(batch, batch_on(exec, {graphs[3], graphs[0]}))) {
    const auto stored =
        sw::differentiate_kernel(pairing, kernel, sw::kernel_level::graph, {.tolerance = 1e-13});
    const auto gradient = elements_of(stored.gradient);
    std::vector<double> weights(stored.gradient.rows());
    for (double& weight : weights) weight = maker.real(-1, 1);
    std::vector<double> expected(stored.gradient.columns());
    for (std::size_t k = 0; k < gradient.size(); ++k) {
      expected[k % expected.size()] += weights[k / expected.size()] * gradient[k];
    }
    const auto contract = [&](std::size_t scratch_bytes) {
      const sw::matrix coefficients(sw::copy_to(exec, weights), stored.values.rows(),
                                    stored.values.columns());
      return sw::contract_gradient(pairing, kernel, coefficients.view(),
                                   {.tolerance = 1e-13, .scratch_bytes = scratch_bytes})
          .gradient;
    };
    for (const std::size_t bytes : {0, 2048, 1 << 30})
      CHECK(worst_error(contract(bytes), expected, 1) < 1e-10);
    weights[1] = NAN;
    CHECK_REFUSED(invalid_input, "coefficients must be finite", contract(1 << 30));
  }
  CHECK_REFUSED(invalid_input, "coefficients must be 5 x 5",
                sw::contract_gradient(sw::all_pairs(batch), kernel, {}));
}

TEST_CASE("a contraction's memory does not grow with the number of parameters",
          "[kernel][gpu][heavy]") {
  constexpr std::size_t budget = 1 << 23;
  const auto memory = std::make_shared<counting_memory>();
  const sw::cuda_executor gpu({.memory = memory});
  const auto batch = batch_on(gpu, rich_graphs()).select(std::vector<std::size_t>(400, 4));
  const sw::matrix ones(sw::copy_to(gpu, std::vector<double>(400UL * 400, 1)), 400, 400);
  const std::size_t inputs = memory->in_use;
  for (const int parameters : {4, 64}) {
    sw::microkernel vertex = 0;
    for (int k = 0; k < parameters; ++k)
      vertex = vertex + sw::kronecker_delta("label", 0.5) / parameters;
    const auto sums = sw::contract_gradient(sw::all_pairs(batch), {vertex}, ones.view(),
                                            {.scratch_bytes = budget})
                          .gradient;
    const auto one =
        elements_of(sw::differentiate_kernel(sw::self_pairs(batch.slice(0, 1)), {vertex}).gradient);
    CHECK(relative_error(sums.back(), 400 * 400 * one.back()) < 1e-5);
    // The stored gradient of the larger kernel would take ten times the budget.
    CHECK(memory->peak - inputs < budget);
  }
}
