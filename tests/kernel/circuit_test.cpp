// Microkernels that have too many classes for one table, though each of their terms has few.

#include "marginalized/prepared_kernel.hpp"
#include "support/kernel_cases.hpp"

using namespace sw::test;

namespace {

/// Vertices and edges have `a` to `e`, of four values each. The last graph has most combinations.
std::vector<sw::labelled_graph> graphs_of_many_labels(std::uint64_t seed) {
  graph_maker maker(seed);
  std::vector graphs{maker.arbitrary(13, 18),  maker.arbitrary(1, 1),   maker.decorate(0, {}),
                     maker.arbitrary(8, 9, 3), maker.arbitrary(35, 40), maker.arbitrary(600, 600)};
  const auto labels = [&](std::size_t items) {
    std::vector<sw::feature> features;
    for (const char* name : {"a", "b", "c", "d", "e"}) {
      sw::feature::integers values(items);
      for (auto& value : values) value = maker.below(4);
      features.push_back(sw::integer_feature(name, values));
    }
    return features;
  };
  for (sw::labelled_graph& graph : graphs) {
    graph.vertex_features = labels(graph.num_vertices);
    graph.edge_features = labels(graph.edges.size());
  }
  return graphs;
}

/// A microkernel as the library takes it, and as a plain function.
struct twin {
  sw::microkernel ours;
  std::function<double(const item_pair&)> plain;
};

twin random_term(graph_maker& maker, const std::string& name) {
  const double p = maker.real(0.2, 0.8);
  switch (maker.below(4)) {
    case 0:
      return {sw::kronecker_delta(name, p), [=](const item_pair& v) { return v.delta(name, p); }};
    case 1:
      return {sw::constant(p) * sw::square_exponential(name, 2), [=](const item_pair& v) {
                return p * std::exp(-std::pow(v.x(name)[0] - v.y(name)[0], 2) / 8);
              }};
    case 2:
      return {
          sw::parse_microkernel("exp(-constant(0.5) * abs(x." + name + " - y." + name + "))"),
          [=](const item_pair& v) { return std::exp(-std::abs(v.x(name)[0] - v.y(name)[0]) / 2); }};
    default:
      return {sw::host_microkernel<double>({name}, [](double x, double y) { return x * y / 9; }),
              [=](const item_pair& v) { return v.x(name)[0] * v.y(name)[0] / 9; }};
  }
}

twin normalized(const twin& inner) {
  return {normalize(inner.ours), [plain = inner.plain](const item_pair& v) {
            const double norms = plain({v.left_features, v.left, v.left_features, v.left}) *
                                 plain({v.right_features, v.right, v.right_features, v.right});
            return norms == 0 ? 0 : plain(v) / std::sqrt(norms);
          }};
}

/// It reads each of `names`, and lies in [0, 1].
twin random_circuit(graph_maker& maker, std::string_view names) {
  if (names.size() == 1) return random_term(maker, std::string(names));
  const std::size_t cut = 1 + maker.below(static_cast<int>(names.size()) - 1);
  const twin a = random_circuit(maker, names.substr(0, cut));
  const twin b = random_circuit(maker, names.substr(cut));
  switch (maker.below(3)) {
    case 0:
      return {a.ours * b.ours, [=](const item_pair& v) { return a.plain(v) * b.plain(v); }};
    case 1:
      return {(a.ours + b.ours) / sw::constant(2.5),
              [=](const item_pair& v) { return (a.plain(v) + b.plain(v)) / 2.5; }};
    default:
      return normalized({a.ours + sw::constant(3) * b.ours,
                         [=](const item_pair& v) { return a.plain(v) + 3 * b.plain(v); }});
  }
}

template <class Space>
bool has_circuit(const sw::graph_batch<Space>& batch, const sw::marginalized_kernel& kernel) {
  using namespace sw::detail;
  const job_side all{batch_storage::selection_of(batch)};
  const pair_job job{all, all, {job_shape::triangle}};
  return prepared_kernel(kernel, job, batch.executor(), 1 << 27)
      .problem(false, false)
      .vertex.circuit.exists();
}

}  // namespace

BACKEND_TEST("sums, products and normalisations of terms match the reference", "[kernel][heavy]") {
  const auto graphs = graphs_of_many_labels(1);
  const auto others = graphs_of_many_labels(2);
  const auto batch = batch_but_last(exec, graphs);
  const auto other = batch_but_last(exec, others).select({4, 3, 0});
  for (int seed = 0; seed < 8; ++seed) {
    graph_maker maker(seed);
    const twin vertex = random_circuit(maker, "abcdeab");
    const twin edge = random_circuit(maker, "abcde");
    const sw::marginalized_kernel kernel{vertex.ours, edge.ours, 0.3, seed % 2};
    const reference_kernel reference{vertex.plain, edge.plain, 0.3, seed % 2};
    INFO(kernel.vertex << "; " << kernel.edge);
    CHECK(has_circuit(batch, kernel));
    const auto within = on_host(gram_matrix(exec, batch, kernel));
    const auto across = on_host(cross_matrix(exec, batch, other, kernel));
    for (const std::size_t at : {0, 1, 2, 3}) {
      CHECK(relative_error(within(at, 0), reference(graphs[at], graphs[0])) < 2e-6);
      CHECK(relative_error(across(at, 1), reference(graphs[at], others[3])) < 2e-6);
    }
    CHECK(relative_error(across(4, 1), reference(graphs[4], others[3])) < 2e-6);

    const sw::marginalized_kernel by_vertices{vertex.ours, sw::kronecker_delta("a", 0.5), 0.3,
                                              seed % 2, seed % 3 == 0};
    check_gradient(all_pairs(batch), by_vertices);
    check_gradient(all_pairs(batch, other), by_vertices);
  }
}

BACKEND_TEST("a factor has a derivative where it is 0", "[kernel]") {
  const auto batch = batch_but_last(exec, graphs_of_many_labels(1));
  const sw::marginalized_kernel kernel{
      .vertex = sw::parse_microkernel(
          "(2 * kronecker_delta(a, 0.5) - 1) * kronecker_delta(b, 0.5) * kronecker_delta(c, 0.5) * "
          "kronecker_delta(d, 0.5) * kronecker_delta(e, 0.5)"),
      .q = 0.3};
  CHECK(has_circuit(batch, kernel));
  // Sums of nodal derivatives come from the interpreter, and from solves of their own.
  const auto pairing = all_pairs(batch.select({0}), batch);
  const auto found = differentiate_kernel(all_pairs(batch), kernel);
  const auto by_vertex =
      elements_of(differentiate_kernel(pairing, kernel, sw::kernel_level::one_sided).gradient);
  std::vector<double> expected(batch.size() * found.gradient.columns());
  for (std::size_t k = 0; k < by_vertex.size(); ++k) expected[k % expected.size()] += by_vertex[k];
  auto first_row = elements_of(found.gradient);
  first_row.resize(expected.size());
  CHECK(worst_error(first_row, expected, 1) < 1e-5);
}

BACKEND_TEST("a term need not be symmetric if the whole is", "[kernel]") {
  const auto graphs = graphs_of_many_labels(1);
  const auto batch = batch_but_last(exec, graphs);
  const auto kernel_of = [](const std::string& text) {
    return sw::marginalized_kernel{
        .vertex = sw::parse_microkernel(
            "kronecker_delta(c, 0.5) * kronecker_delta(d, 0.5) * kronecker_delta(e, 0.5) * " +
            text)};
  };
  const reference_kernel reference{
      [](const item_pair& v) {
        const double gaps = (v.x("a")[0] - v.y("a")[0]) * (v.x("b")[0] - v.y("b")[0]);
        return v.delta("c", 0.5) * v.delta("d", 0.5) * v.delta("e", 0.5) * (9 + gaps) / 18;
      },
      [](const item_pair&) { return 1; }, kernel_of("1").q};
  const auto found =
      on_host(gram_matrix(exec, batch, kernel_of("(9 + (x.a - y.a) * (x.b - y.b)) / 18")));
  CHECK(relative_error(found(0, 3), reference(graphs[0], graphs[3])) < 2e-6);
  CHECK_REFUSED(
      invalid_input, "must be symmetric",
      gram_matrix(exec, batch, kernel_of("(3 + x.a - y.a) * kronecker_delta(b, 0.5) / 6")));
  CHECK_REFUSED(
      invalid_input, "must lie in [0, 1]",
      gram_matrix(exec, batch, kernel_of("(kronecker_delta(a, 0.5) + kronecker_delta(b, 0.5))")));
  CHECK_REFUSED(invalid_input, "must have finite derivatives",
                differentiate_kernel(
                    all_pairs(batch),
                    kernel_of("kronecker_delta(a, 0.5) * sqrt(kronecker_delta(b, 0.5) - 0.5)")));
}
