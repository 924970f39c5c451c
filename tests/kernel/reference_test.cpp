// Seeded random graphs against the serial reference, through every solver and call shape.

#include <thread>

#include "marginalized/prepared_kernel.hpp"
#include "support/kernel_cases.hpp"

using namespace sw::test;
using sw::detail::batch_storage;
using sw::detail::job_shape;

namespace {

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
  return sw::detail::prepared_kernel(kernel, job, batch.executor(), 1 << 27).form();
}

}  // namespace

BACKEND_TEST("every edge form matches the reference", "[kernel][heavy]") {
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
  const kernel_case tried = kernel_cases(0.1, 1)[GENERATE(1, 3)];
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
    std::vector<double> expected;
    expected.reserve(pairs.size());
    for (const auto [first, second] : pairs)
      expected.push_back(reference(graphs[first], graphs[second]));
    // On a GPU each of a few pairs has all multiprocessors, and each of many has one.
    for (const std::size_t copies : {1, 8}) {
      std::vector<sw::graph_pair> repeated(copies * pairs.size());
      for (std::size_t k = 0; k < repeated.size(); ++k) repeated[k] = pairs[k % pairs.size()];
      const auto single = to_vector(sw::pair_values(batch, batch, repeated, kernel).values);
      const auto exact =
          to_vector(sw::pair_values(batch, batch, repeated, kernel, {.tolerance = 1e-9}).values);
      for (std::size_t k = 0; k < repeated.size(); ++k) {
        CHECK(relative_error(single[k], expected[k % pairs.size()]) < 2e-6);
        CHECK(relative_error(exact[k], expected[k % pairs.size()]) < 1e-8);
      }
    }
  }
}

BACKEND_TEST("small graphs that share a warp match the reference", "[kernel][heavy]") {
  graph_maker maker(7);
  std::vector graphs{maker.decorate(0, {})};
  for (int at = 0; at < 44; ++at)
    graphs.push_back(maker.arbitrary(1 + maker.below(16), maker.below(20), 4));
  // Only a large job is packed.
  const bool is_gpu = std::is_same_v<std::decay_t<decltype(exec)>, sw::cuda_executor>;
  std::vector<std::size_t> chosen(graphs.size() * (is_gpu ? 8 : 1));
  for (std::size_t k = 0; k < chosen.size(); ++k) chosen[k] = k % graphs.size();
  const auto batch = batch_on(exec, graphs).select(chosen);
  for (const int lmin : {0, 1}) {
    for (const auto& [form, kernel, reference] : kernel_cases(0.1, lmin)) {
      INFO(kernel.edge << ", lmin " << lmin);
      const auto distinct = reference_matrix(reference, graphs, graphs.size());
      std::vector<double> expected(chosen.size() * chosen.size());
      for (std::size_t k = 0; k < expected.size(); ++k)
        expected[k] =
            distinct[chosen[k / chosen.size()] * graphs.size() + chosen[k % chosen.size()]];
      CHECK(worst_error(elements_of(sw::gram_matrix(batch, kernel).values), expected) < 2e-6);
    }
    const sw::marginalized_kernel kernel = kernel_cases(0.1, lmin)[1].ours;
    check_gradient(all_pairs(batch), kernel);
    check_gradient(all_pairs(batch), kernel, sw::kernel_level::one_sided);
  }
  // A pair that fails must leave its neighbours alone.
  const sw::marginalized_kernel kernel = kernel_cases(0.1, 0)[1].ours;
  const auto whole = elements_of(sw::gram_matrix(batch, kernel).values);
  auto some = elements_of(
      sw::gram_matrix(batch, kernel, {.max_iterations = 4, .allow_unconverged = true}).values);
  const auto failed = std::ranges::count_if(some, [](double value) { return std::isnan(value); });
  CHECK((failed > 100 && failed < std::ssize(some) - 200));
  for (std::size_t k = 0; k < some.size(); ++k) some[k] = std::isnan(some[k]) ? whole[k] : some[k];
  CHECK(worst_error(some, whole) < 2e-6);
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
  const auto batch = batch_on(exec, {labelled({0}, {}), labelled({0, 1}, {})});
  auto memory = sw::copy_to(exec, std::vector<double>(6, -1));
  sw::gram_matrix_into(exec, batch, {.vertex = 1}, {memory.data() + 1, 2, 2, 3});
  CHECK(to_vector(memory) == std::vector<double>{-1, 1, 2, -1, 2, 4});
}

BACKEND_TEST("results repeat bit for bit, also from several threads", "[kernel][heavy]") {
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
