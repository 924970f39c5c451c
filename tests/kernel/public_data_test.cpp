// Public data sets against results of GraphDot and of SciPy in float64.

#include "support/files.hpp"
#include "support/kernel_cases.hpp"

using namespace sw::test;

namespace {

sw::graph_batch<> load(const std::string& name) {
  return sw::read_graphs(shared_folder() / "data" / name).graphs;
}

template <class Executor>
void check_sampled_pairs(const Executor& exec, const std::string& workload,
                         const sw::graph_batch<>& graphs, const sw::marginalized_kernel& kernel) {
  std::vector<sw::graph_pair> pairs;
  std::vector<double> expected;
  std::istringstream table(read_file(shared_folder() / "expected/sampled_pairs.csv"));
  for (std::string line; std::getline(table, line);) {
    if (!line.starts_with(workload + ',')) continue;
    std::istringstream fields(line.substr(workload.size()));
    sw::graph_pair& pair = pairs.emplace_back();
    char comma = 0;
    fields >> comma >> pair.first >> comma >> pair.second >> comma >> expected.emplace_back();
  }
  REQUIRE(pairs.size() == 200);
  const auto batch = sw::copy_to(exec, graphs);
  const auto found = to_vector(sw::pair_values(batch, batch, pairs, kernel).values);
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    CAPTURE(workload, pairs[k].first, pairs[k].second);
    CHECK(relative_error(found[k], expected[k]) < 2e-6);
  }
}

}  // namespace

BACKEND_TEST("MUTAG's Gram matrix equals GraphDot's", "[kernel][data]") {
  const auto delta = sw::kronecker_delta("label", 0.5);
  const auto gram =
      on_host(sw::gram_matrix(sw::copy_to(exec, load("tu/MUTAG")), {delta, delta, 0.05}));
  const auto expected = read_npy<float>(shared_folder() / "expected/mutag_gram.npy");
  REQUIRE(expected.size() == gram.elements().size());
  int wrong = 0;
  for (std::size_t i = 0; i < gram.rows(); ++i) {
    for (std::size_t j = 0; j < gram.rows(); ++j) {
      const bool is_close = relative_error(gram(i, j), expected[i * gram.rows() + j]) < 2e-6;
      wrong += is_close && gram(i, j) == gram(j, i) ? 0 : 1;
    }
  }
  CHECK(wrong == 0);
}

BACKEND_TEST("MUTAG's gradients and nodal values equal GraphDot's", "[kernel][data]") {
  const auto expected = [](const char* name) {
    const auto values = read_npy<float>(shared_folder() / "expected" / name);
    return std::vector<double>(values.begin(), values.end());
  };
  const auto graphs = sw::copy_to(exec, load("tu/MUTAG"));
  const auto delta = sw::kronecker_delta("label", 0.5);
  sw::marginalized_kernel kernel{
      .vertex = delta, .edge = delta, .q = 0.05, .start = sw::constant(1)};
  const auto gradient =
      sw::differentiate_kernel(sw::all_pairs(graphs.slice(0, 6)), kernel).gradient;
  // The file is in Fortran's order, and symmetric in its first two axes.
  const std::vector<double> found = elements_of(gradient);
  std::vector<double> by_parameter(found.size());
  for (std::size_t k = 0; k < found.size(); ++k) by_parameter[k % 4 * 36 + k / 4] = found[k];
  CHECK(worst_error(by_parameter, expected("mutag_gradient.npy")) < 1e-5);
  const auto nodal =
      sw::evaluate_kernel(sw::all_pairs(graphs.slice(0, 3)), kernel, sw::kernel_level::nodal);
  CHECK(worst_error(elements_of(nodal.values), expected("mutag_nodal.npy")) < 1e-5);

  // By finite differences of SciPy's solution. GraphDot gives -6705.26 here.
  kernel.lmin = 1;
  const auto without_first =
      sw::differentiate_kernel(sw::listed_pairs(graphs, graphs, {{0, 1}}), kernel);
  CHECK(relative_error(elements_of(without_first.gradient)[1], -8111.93) < 1e-5);
}

BACKEND_TEST("sampled pairs of the large collections equal SciPy's", "[kernel][data]") {
  const auto delta = sw::kronecker_delta("label", 0.5);
  check_sampled_pairs(exec, "nci1", load("tu/NCI1"), {delta, 1, 0.05});
  check_sampled_pairs(exec, "lipo", load("tu/LIPO"), {delta, delta, 0.05});
  check_sampled_pairs(exec, "proteins", load("tu/PROTEINS"), {delta, 1, 0.05});
  const auto qm7 = load("molecules/qm7.xyz");
  check_sampled_pairs(
      exec, "qm7", qm7.slice(0, qm7.size(), 4),
      {sw::kronecker_delta("element", 0.2), sw::square_exponential("length", 0.05)});
}

TEST_CASE("untidy public files are read, with their notices", "[io][data]") {
  const auto notices = [](const char* name) {
    return sw::read_tu(shared_folder() / "data/tu" / name).notices;
  };
  CHECK(notices("Fingerprint") ==
        std::vector<std::string>{"kept 651 graphs that have no vertices"});
  check_contains(notices("IMDB-BINARY_cleaned").at(0), "exact repeats");
  CHECK(notices("AIDS").empty());
  CHECK(load("formats/xyz/acetate.xyz").num_vertices() == 7);
  CHECK(load("formats/xyz/ethane.xyz").num_vertices() == 8);
  CHECK(load("formats/xyz/qm7_0001.xyz").num_vertices() == 5);
  CHECK(load("formats/xyz/nonexistant.xyz").num_vertices(0) == 0);
  CHECK(load("formats/xyz/empty.xyz").empty());
}
