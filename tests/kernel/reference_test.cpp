// Seeded random graphs against the serial reference, through every solver and call shape.

#include <thread>

#include "kernel/prepared_kernel.hpp"
#include "kernel/solve.hpp"
#include "support/catch.hpp"
#include "support/graphs.hpp"
#include "support/reference_kernel.hpp"

using namespace sw::test;
using sw::detail::batch_storage;
using sw::detail::edge_form;
using sw::detail::job_shape;

namespace {

struct kernel_case {
  edge_form form;
  sw::marginalized_kernel ours;
  reference_kernel reference;
};

/// One kernel for each way in which solvers evaluate an edge kernel.
std::vector<kernel_case> kernel_cases(double q, int lmin) {
  const auto make = [&](edge_form form, const char* edge, auto edge_function) -> kernel_case {
    return {form,
            {sw::parse_microkernel("kronecker_delta(label, 0.4) * square_exponential(position, 3)"),
             sw::parse_microkernel(edge), q, lmin},
            {[](const item_pair& v) { return v.delta("label", 0.4) * v.gaussian("position", 3); },
             edge_function, q, lmin}};
  };
  return {
      make(edge_form::uniform, "constant(0.9)", [](const item_pair&) { return 0.9; }),
      make(edge_form::table, "kronecker_delta(order, 0.3)",
           [](const item_pair& e) { return e.delta("order", 0.3); }),
      make(edge_form::radial, "0.9 * square_exponential(length, 0.3)",
           [](const item_pair& e) { return 0.9 * e.gaussian("length", 0.3); }),
      make(edge_form::radial_table,
           "square_exponential(length, 0.3) * (0.5 + 0.5 * kronecker_delta(order, 0))",
           [](const item_pair& e) { return e.gaussian("length", 0.3) * e.delta("order", 0.5); }),
      make(edge_form::program,
           "0.5 * square_exponential(length, 0.3) + 0.5 * kronecker_delta(order, 0)",
           [](const item_pair& e) {
             return (e.gaussian("length", 0.3) + e.delta("order", 0)) / 2;
           })};
}

/// Sizes and degrees on both sides of each solver's limits. The last graph is never selected: it
/// gives the batch too many classes for tables.
std::vector<sw::labelled_graph> varied_graphs() {
  graph_maker maker(11);
  return {maker.decorate(1, {}),
          maker.arbitrary(5, 6),
          maker.decorate(32, cycle_edges(32)),
          maker.arbitrary(33, 60, 3),
          maker.arbitrary(70, 120, 4),
          maker.arbitrary(24, 70, 6),
          maker.arbitrary(20, 80, 8),
          maker.decorate(14, complete_edges(14)),
          maker.decorate(45, star_edges(45)),
          maker.arbitrary(2100, 2100)};
}

void check_matrix(const sw::matrix<double>& found, const std::vector<sw::labelled_graph>& graphs,
                  const std::vector<double>& expected, double bound) {
  for (std::size_t i = 0; i < found.rows(); ++i) {
    for (std::size_t j = 0; j < found.columns(); ++j) {
      CAPTURE(i, j, graphs[i].num_vertices, graphs[j].num_vertices);
      CHECK(relative_error(found(i, j), expected[i * found.columns() + j]) < bound);
    }
  }
}

std::vector<double> reference_matrix(const reference_kernel& reference,
                                     const std::vector<sw::labelled_graph>& graphs,
                                     std::size_t count) {
  std::vector<double> values(count * count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      values[i * count + j] = values[j * count + i] = reference(graphs[i], graphs[j]);
    }
  }
  return values;
}

template <class Space>
edge_form form_of(const sw::marginalized_kernel& kernel, const sw::graph_batch<Space>& batch) {
  const sw::detail::job_side side{batch_storage::selection_of(batch)};
  const sw::detail::pair_job job{side, side, {job_shape::triangle, nullptr}};
  return sw::detail::prepared_kernel(kernel, job, side.batch.storage.gpu()).form();
}

}  // namespace

BACKEND_TEST("every edge form matches the reference", "[kernel]") {
  const auto graphs = varied_graphs();
  const auto batch = batch_on(exec, graphs).slice(0, graphs.size() - 1);
  for (const int lmin : {0, 1}) {
    for (const auto& [form, kernel, reference] : kernel_cases(0.1, lmin)) {
      INFO(kernel.edge << ", lmin " << lmin);
      CHECK(form_of(kernel, batch) == form);
      const auto expected = reference_matrix(reference, graphs, batch.size());
      const auto single = sw::gram_matrix(batch, kernel, {sw::precision::float32});
      check_matrix(on_host(single), graphs, expected, 2e-6);
      CHECK(single.report.double_precision_pairs == 0);
      const auto exact = sw::gram_matrix(batch, kernel, {.tolerance = 1e-12});
      check_matrix(on_host(exact), graphs, expected, 1e-11);
      CHECK(exact.report.double_precision_pairs == exact.report.pairs);
    }
  }
}

TEST_CASE("every instruction set matches the reference", "[kernel]") {
  const auto graphs = varied_graphs();
  const auto batch = sw::make_batch(graphs).slice(0, graphs.size() - 1);
  const kernel_case tried = kernel_cases(0.1, 1)[1];
  const auto expected = reference_matrix(tried.reference, graphs, batch.size());
  using enum sw::instruction_set;
  for (const auto instructions : {portable, avx2, avx512}) {
    if (instructions > sw::best_instruction_set()) continue;
    for (const auto precision : {sw::precision::float32, sw::precision::float64}) {
      const sw::host_executor exec({.instructions = instructions});
      check_matrix(sw::gram_matrix(exec, batch, tried.ours, {precision}).values, graphs, expected,
                   2e-6);
    }
  }
}

BACKEND_TEST("pairs too large for shared memory match the reference", "[kernel]") {
  graph_maker maker(5);
  const std::vector graphs{maker.arbitrary(170, 200, 4), maker.arbitrary(190, 250),
                           maker.arbitrary(1100, 1100), maker.decorate(30, cycle_edges(30))};
  const auto batch = batch_on(exec, graphs);
  const std::vector<sw::graph_pair> pairs{{0, 1}, {2, 3}, {3, 1}};
  for (const auto& [form, kernel, reference] : kernel_cases(0.4, 1)) {
    INFO(kernel.edge);
    const auto single = to_vector(sw::pair_values(batch, batch, pairs, kernel).values);
    const auto exact =
        to_vector(sw::pair_values(batch, batch, pairs, kernel, {.tolerance = 1e-9}).values);
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      const double expected = reference(graphs[pairs[k].first], graphs[pairs[k].second]);
      CHECK(relative_error(single[k], expected) < 2e-6);
      CHECK(relative_error(exact[k], expected) < 1e-8);
    }
  }
}

BACKEND_TEST("every call shape gives the same values", "[kernel]") {
  auto graphs = varied_graphs();
  graphs.resize(7);
  const std::size_t n = graphs.size();
  // Two uploads in different orders share neither their classes nor their tables.
  std::vector<std::size_t> backwards(n);
  for (std::size_t i = 0; i < n; ++i) backwards[i] = n - 1 - i;
  const auto batch = batch_on(exec, graphs);
  const auto twin = batch_on(exec, {graphs.rbegin(), graphs.rend()}).select(backwards);

  for (const bool normalize : {false, true}) {
    auto [form, kernel, reference] = kernel_cases(0.1, 0)[3];
    kernel.normalize = normalize;
    const auto raw = reference_matrix(reference, graphs, n);
    std::vector<double> expected;
    std::vector<sw::graph_pair> pairs;
    for (std::size_t k = 0; k < n * n; ++k) {
      const auto [i, j] = pairs.emplace_back(sw::graph_pair{k / n, k % n});
      expected.push_back(normalize ? raw[k] / std::sqrt(raw[i * n + i] * raw[j * n + j]) : raw[k]);
    }
    const auto gram = on_host(sw::gram_matrix(batch, kernel));
    check_matrix(gram, graphs, expected, 2e-6);
    for (const auto& second : {batch, twin}) {
      check_matrix(on_host(sw::cross_matrix(batch.slice(0, 4), second, kernel)), graphs, expected,
                   2e-6);
      const auto listed = sw::pair_values(batch, second, pairs, kernel).values;
      check_matrix({sw::copy_to(sw::host_executor{}, listed), n, n}, graphs, expected, 2e-6);
    }
    const auto diagonal = to_vector(sw::gram_diagonal(twin, kernel).values);
    for (const auto& [i, j] : pairs) CHECK(gram(i, j) == gram(j, i));
    for (std::size_t i = 0; i < n; ++i) {
      CHECK(relative_error(diagonal[i], expected[i * n + i]) <= (normalize ? 0 : 2e-6));
      CHECK(relative_error(gram(i, i), expected[i * n + i]) <= (normalize ? 0 : 2e-6));
    }
  }
}

BACKEND_TEST("a strided output keeps what lies between its rows", "[kernel]") {
  const auto batch = batch_on(exec, {{.num_vertices = 1}, {.num_vertices = 2}});
  auto memory = sw::copy_to(exec, std::vector<double>(6, -1));
  sw::gram_matrix_into(exec, batch, {}, {memory.data() + 1, 2, 2, 3});
  CHECK(to_vector(memory) == std::vector<double>{-1, 1, 2, -1, 2, 4});
}

BACKEND_TEST("results repeat bit for bit, also from several threads", "[kernel]") {
  graph_maker maker(13);
  std::vector<sw::labelled_graph> graphs;
  graphs.reserve(20);
  for (int size = 2; size < 42; size += 2) graphs.push_back(maker.arbitrary(size, size + 3));
  const auto batch = batch_on(exec, graphs);
  const sw::marginalized_kernel kernel = kernel_cases(0.05, 0)[1].ours;
  const auto run = [&](const Executor& own) {
    return to_vector(sw::gram_matrix(own, batch, kernel).values.elements());
  };
  std::vector<double> elsewhere;
  std::jthread other([&] { elsewhere = run(Executor{}); });
  const auto first = run(exec);
  other.join();
  CHECK(elsewhere == first);
  CHECK(run(exec) == first);
  if constexpr (std::is_same_v<Executor, sw::host_executor>) {
    CHECK(run(Executor({.threads = 1})) == first);
    CHECK(run(Executor({.threads = 5})) == first);
  }
}

BACKEND_TEST("solvers take any right-hand side and keep their solution", "[kernel]") {
  graph_maker maker(17);
  const std::vector graphs{maker.decorate(3, {{0, 0}, {0, 1}}), maker.arbitrary(40, 70, 4),
                           maker.decorate(9, complete_edges(9)), maker.arbitrary(180, 200)};
  const auto batch = batch_on(exec, graphs);
  const sw::detail::job_side first{batch_storage::selection_of(batch), {0, 1, 2, 1, 3}};
  const sw::detail::job_side second{first.batch, {1, 0, 0, 2, 3}};
  const kernel_case tried = kernel_cases(0.3, 0)[1];

  std::vector<std::int64_t> offsets;
  std::vector<double> sources;
  std::vector<double> expected;
  for (std::size_t pair = 0; pair < first.graphs.size(); ++pair) {
    const auto& a = graphs[first.graphs[pair]];
    const auto& b = graphs[second.graphs[pair]];
    offsets.push_back(std::ssize(sources));
    for (int k = 0; k < a.num_vertices * b.num_vertices; ++k) sources.push_back(maker.real(-1, 1));
    const auto x =
        tried.reference.solution(a, b, {sources.begin() + offsets.back(), sources.end()});
    expected.insert(expected.end(), x.begin(), x.end());
  }

  const auto placed_offsets = sw::copy_to(exec, offsets);
  const auto placed_sources = sw::copy_to(exec, sources);
  for (const auto& [tolerance, bound] : {std::pair(1e-6, 1e-4), std::pair(1e-12, 1e-10)}) {
    auto values = sw::copy_to(exec, std::vector<double>(offsets.size()));
    auto solutions = sw::copy_to(exec, std::vector<double>(sources.size(), std::nan("")));
    const sw::detail::job_output output{
        job_shape::list,
        values.data(),
        1,
        {placed_offsets.data(), placed_sources.data(), solutions.data()}};
    sw::detail::solve(exec, {first, second, output}, tried.ours, {.tolerance = tolerance});
    const auto found = to_vector(solutions);
    int wrong = 0;
    for (std::size_t k = 0; k < found.size(); ++k) {
      wrong += std::abs(found[k] - expected[k]) < bound ? 0 : 1;
    }
    CHECK(wrong == 0);
  }
}
