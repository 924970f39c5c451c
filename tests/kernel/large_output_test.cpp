// Tiles, files, 64-bit indices, and what a batch keeps between calls.

#include "support/counting_memory.hpp"
#include "support/files.hpp"
#include "support/kernel_cases.hpp"

using namespace sw::test;
using enum sw::kernel_level;

namespace {

sw::marginalized_kernel normalized() {
  return {sw::kronecker_delta("label", 0.5), sw::square_exponential("charge", 0.5), 0.2, 0, true};
}

}  // namespace

BACKEND_TEST("tiles of any size give the whole output on the host", "[kernel][heavy]") {
  const auto batch = batch_but_last(exec, rich_graphs());
  for (const auto& pairing :
       {sw::all_pairs(batch), sw::all_pairs(batch.select({4, 2, 1}), batch), sw::self_pairs(batch),
        sw::all_pairs(batch.select({2, 2, 2, 2, 2, 2, 2, 2, 2, 0}))}) {
    for (const auto level : {graph, nodal, one_sided}) {
      const auto whole =
          sw::differentiate_kernel(pairing, normalized(), level, {.tolerance = 1e-13});
      for (const std::size_t bytes : {0, 1024, 8192, 20'000, 1 << 30}) {
        CAPTURE(pairing.kind, level, bytes);
        const sw::host_executor host;
        sw::matrix<double> values(host, whole.values.rows(), whole.values.columns());
        sw::matrix<double> gradient(host, whole.gradient.rows(), whole.gradient.columns());
        sw::differentiate_kernel_into(exec, pairing, normalized(), level, values.view(),
                                      gradient.view(),
                                      {.tolerance = 1e-13, .scratch_bytes = bytes});
        CHECK(worst_error(elements_of(values), elements_of(whole.values)) < 1e-10);
        CHECK(worst_error(elements_of(gradient), elements_of(whole.gradient), 1) < 1e-10);
      }
    }
  }
}

TEST_CASE("tiles of many megabytes reach the host whole", "[kernel][gpu][heavy]") {
  const sw::cuda_executor gpu;
  graph_maker maker(3);
  std::vector<sw::labelled_graph> graphs;
  graphs.reserve(1100);
  while (graphs.size() < 1100) graphs.push_back(maker.arbitrary(3, 3));
  const auto pairing = sw::all_pairs(batch_on(gpu, graphs));
  const sw::marginalized_kernel kernel{sw::kronecker_delta("label", 0.5),
                                       sw::kronecker_delta("order", 0.5)};
  const auto whole = sw::differentiate_kernel(pairing, kernel);
  for (const std::size_t bytes : {1 << 28, 1 << 30}) {
    const sw::host_executor host;
    sw::matrix<double> values(host, whole.values.rows(), whole.values.columns());
    sw::matrix<double> gradient(host, whole.gradient.rows(), whole.gradient.columns());
    sw::differentiate_kernel_into(gpu, pairing, kernel, graph, values.view(), gradient.view(),
                                  {.scratch_bytes = bytes});
    CHECK(worst_error(elements_of(values), elements_of(whole.values)) < 4e-6);
    CHECK(gradient_error(elements_of(gradient), elements_of(whole.gradient), elements_of(values),
                         kernel) < 1e-5);
  }
}

TEST_CASE("a matrix streams to a file in far less GPU memory than it takes",
          "[kernel][gpu][heavy]") {
  constexpr std::size_t size = 2000;
  const auto memory = std::make_shared<counting_memory>();
  const sw::cuda_executor gpu({.memory = memory});
  std::vector<std::size_t> chosen;
  chosen.reserve(size);
  for (std::size_t k = 0; k < size; ++k) chosen.push_back(k * k % 7 % 5);
  const auto few = batch_but_last(gpu, rich_graphs());
  const auto expected = on_host(sw::gram_matrix(few, normalized()));

  const scratch_folder folder;
  sw::dense_file file(folder.path / "K.npy", {size, size});
  std::uint64_t last_done = 0;
  const auto follow = [&](std::uint64_t done, std::uint64_t total) {
    CHECK((last_done <= done && done <= total && total >= size * (size + 1) / 2));
    last_done = done;
  };
  sw::gram_matrix_into(gpu, few.select(chosen), normalized(), file.view(),
                       {.progress = follow, .scratch_bytes = 1 << 23});
  file.commit();
  CHECK(memory->peak < size * size * sizeof(double) / 8);
  const auto found = read_npy<double>(folder.path / "K.npy");
  int wrong = 0;
  for (std::size_t k = 0; k < size * size; ++k) {
    const bool is_close =
        relative_error(found.at(k), expected(chosen[k / size], chosen[k % size])) < 2e-6;
    wrong += is_close && found[k] == found[k % size * size + k / size] ? 0 : 1;
  }
  CHECK(wrong == 0);
}

BACKEND_TEST("nodal output takes more than 65,536 vertices, or refuses with its size", "[kernel]") {
  const auto path = batch_on(exec, {labelled({0, 1, 2, 1, 0, 1, 2}, path_pairs(7))});
  const sw::marginalized_kernel kernel{sw::kronecker_delta("label", 0.5), 1, 0.3};
  const auto block = elements_of(sw::evaluate_kernel(sw::self_pairs(path), kernel, nodal).values);
  const auto many = path.select(std::vector<std::size_t>(10'000));
  const auto found =
      elements_of(sw::evaluate_kernel(sw::all_pairs(many, path), kernel, nodal).values);
  CHECK(worst_error({found.end() - 49, found.end()}, block) < 1e-6);

  const auto too_many = sw::all_pairs(path.select(std::vector<std::size_t>(1'000'000)));
  CHECK(layout_of(too_many, nodal).columns() == 7'000'000);
  CHECK_REFUSED(out_of_memory, "392 TB", sw::evaluate_kernel(too_many, kernel, nodal));
  const scratch_folder folder;
  CHECK_REFUSED(io_error, "cannot write 392 TB",
                sw::dense_file(folder.path / "K.npy", {7'000'000, 7'000'000}));
  CHECK(folder.count_files() == 0);
}

TEST_CASE("a nodal matrix may have more than 2^32 entries", "[kernel][gpu][heavy][huge]") {
  constexpr std::size_t side = 66'000;
  const sw::cuda_executor gpu;
  const auto ring =
      batch_on(gpu, {{60, cycle_edges(60)}}).select(std::vector<std::size_t>(side / 60));
  const auto found = sw::evaluate_kernel(sw::all_pairs(ring), {.q = 0.5}, nodal).values;
  for (const std::size_t row : {0UL, 33'000UL, side - 1}) {
    const auto values = to_vector(sw::copy_to(gpu, found.view().row(row)));
    CHECK(worst_error(values, std::vector(side, 1 / 0.75)) < 2e-6);
  }
}

BACKEND_TEST("a query does not solve a prepared batch's self-similarities again", "[kernel]") {
  const auto graphs = rich_graphs();
  const auto library = batch_on(exec, graphs);
  const auto query = [&](const sw::marginalized_kernel& kernel) {
    return sw::cross_matrix(batch_on(exec, {graphs[1]}), library, kernel);
  };
  const auto first = query(normalized());
  const auto second = query(normalized());
  CHECK(first.report.pairs == 1 + 2 * graphs.size());
  CHECK(second.report.pairs == 1 + graphs.size());
  CHECK(elements_of(second.values) == elements_of(first.values));

  // Nothing is taken from the calls before once any parameter differs.
  const std::vector<double> values = normalized().free_values();
  for (std::size_t changed = 0; changed < values.size() + 2; ++changed) {
    sw::marginalized_kernel kernel = normalized();
    std::vector<double> moved = values;
    if (changed < moved.size()) moved[changed] *= 1.1;
    kernel.set_free_values(moved);
    kernel.lmin = changed == moved.size() ? 1 : 0;
    if (changed > moved.size()) kernel.start = sw::x_feature("charge");
    CHECK(relative_error(elements_of(query(kernel).values)[1], 1) < 2e-6);
  }
}
