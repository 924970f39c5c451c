// Times one Gram matrix for run.py, which checks the result and runs the peers.
//
//   time_gram INPUT STEP START VERTEX_KERNEL EDGE_KERNEL Q gram|gradient|contraction BACKEND RUNS
//             FOLDER auto|double CANDIDATES raw|normalized
//
// It takes every STEP-th graph, prints "name: value" lines, and leaves the results and the graphs
// in FOLDER as .npy files. Unless CANDIDATES is 0, the matrix is one row: the first graph against
// that many, which repeat the collection.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <optional>
#include <sparsewalk/sparsewalk.hpp>

#include "neighbourhoods.hpp"
#include "support/counting_memory.hpp"
#include "timing.hpp"
#ifdef SPARSEWALK_BENCH_CUDA
#include "solver_floor.hpp"
#endif

namespace sw = sparsewalk;
namespace fs = std::filesystem;
using sw::bench::ms_since;

namespace {

template <class Number>
void save(const fs::path& path, const std::vector<Number>& values) {
  sw::write_dense(path, std::vector<double>(values.begin(), values.end()));
}

void save_graphs(const fs::path& folder, const sw::batch_arrays& graphs) {
  save(folder / "vertex_offsets.npy", graphs.vertex_offsets);
  save(folder / "edge_offsets.npy", graphs.edge_offsets);
  save(folder / "targets.npy", graphs.targets);
  save(folder / "weights.npy", graphs.weights);
  const auto save_features = [&](const std::string& kind, const auto& features) {
    for (const sw::feature& column : features) {
      std::visit([&](const auto& values) { save(folder / (kind + column.name + ".npy"), values); },
                 column.values);
      if (column.is_list()) save(folder / (kind + column.name + "_lists.npy"), column.offsets);
    }
  };
  save_features("vertex_", graphs.vertex_features);
  save_features("edge_", graphs.edge_features);
}

sw::graph_batch<> repeat(const sw::graph_batch<>& graphs, std::size_t count) {
  std::vector<std::size_t> indices(count);
  for (std::size_t index = 0; index < count; ++index) indices[index] = index % graphs.size();
  return sw::make_batch(graphs.select(indices).arrays());
}

struct job {
  sw::graph_batch<> graphs;
  std::optional<sw::graph_batch<>> query{};
  sw::marginalized_kernel kernel;
  sw::precision precision = sw::precision::automatic;
  std::string operation;
};

/// The median wall time of `runs` calls, each with a new `input()`.
template <class Input, class Call>
double median_of_fresh(int runs, Input input, Call call) {
  std::vector<double> times;
  for (int run = 0; run < runs; ++run) {
    auto given = input();
    const auto start = std::chrono::steady_clock::now();
    [[maybe_unused]] const auto result = call(std::move(given));
    times.push_back(ms_since(start));
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// No coefficient is 0, so every pair counts, but only 20 are large enough to need a reference.
template <class Executor>
void measure_contraction(const Executor& exec, const job& work, int runs, const fs::path& folder) {
  const sw::host_executor cpu;
  sw::matrix<double> on_host(cpu, work.graphs.size(), work.graphs.size());
  std::fill_n(on_host.view().data(), on_host.elements().size(), 1e-20);
  for (std::size_t row = 0; row < 20; ++row) on_host(row, row + 1) = 1;
  const auto coefficients = sw::copy_to(exec, on_host);
  const auto upload = [&] { return sw::copy_to(exec, work.graphs); };
  const auto gram = sw::copy_to(cpu, sw::gram_matrix(exec, upload(), work.kernel).values);
  sw::write_dense(folder / "gram.npy", gram.view());
  std::vector<double> gradient;
  const double ms = median_of_fresh(runs, upload, [&](const auto& graphs) {
    return gradient =
               sw::contract_gradient(exec, sw::all_pairs(graphs), work.kernel, coefficients.view())
                   .gradient;
  });
  save(folder / "gradient.npy", gradient);
  std::cout << "ms: " << ms << '\n';
}

template <class Executor>
void measure(const Executor& exec, const job& work, int runs, const fs::path& folder,
             const sw::test::counting_memory* memory = nullptr) {
  if (work.operation == "contraction") return measure_contraction(exec, work, runs, folder);
  const auto prepare = [&](sw::batch_arrays arrays) {
    return sw::copy_to(exec, sw::make_batch(std::move(arrays)));
  };
  if (!work.query)
    std::cout << "prepare ms: "
              << median_of_fresh(5, [&] { return work.graphs.arrays(); }, prepare) << '\n';
  const auto upload = [&] {
    const auto graphs = sw::copy_to(exec, work.graphs);
    return work.query ? sw::all_pairs(sw::copy_to(exec, *work.query), graphs)
                      : sw::all_pairs(graphs);
  };
  const auto solve = [&](const auto& pairs) -> sw::kernel_gradient<typename Executor::space> {
    if (work.operation == "gradient") {
      return sw::differentiate_kernel(exec, pairs, work.kernel, sw::kernel_level::graph,
                                      {work.precision});
    }
    auto [values, report] =
        sw::evaluate_kernel(exec, pairs, work.kernel, sw::kernel_level::graph, {work.precision});
    return {std::move(values), {exec, 0, 0}, report};
  };
  // The first call of a process loads the GPU's code.
  if (memory != nullptr) solve(upload());
  std::vector<double> times;
  for (int run = 1; run <= runs; ++run) {
    // A batch remembers its feature classes, so each run gets a new one and pays for them.
    const auto pairs = upload();
    const std::size_t input_bytes = memory != nullptr ? memory->in_use : 0;
    const auto start = std::chrono::steady_clock::now();
    const auto [values, gradient, report] = solve(pairs);
    times.push_back(ms_since(start));
    if (run < runs) continue;
    if (work.query)
      std::cout << "repeat ms: " << sw::bench::median_ms(5, [&] { solve(pairs); }) << '\n';

    for (const auto& [name, result] :
         {std::pair("gram.npy", &values), {"gradient.npy", &gradient}}) {
      const auto on_host = sw::copy_to(sw::host_executor{}, *result);
      sw::write_dense(folder / name, on_host.view());
    }
    const std::size_t output_bytes =
        (values.elements().size() + gradient.elements().size()) * sizeof(double);
    std::cout << "iterations: "
              << static_cast<double>(report.total_iterations) / static_cast<double>(report.pairs)
              << "\ndouble precision pairs: " << report.double_precision_pairs << '\n';
    if (memory != nullptr) {
      std::cout << "scratch bytes: " << memory->peak - input_bytes - output_bytes << '\n';
    }
#ifdef SPARSEWALK_BENCH_CUDA
    if constexpr (std::is_same_v<Executor, sw::cuda_executor>) {
      std::cout << "floor ms: "
                << sw::bench::solver_floor_ms(exec, work.query.value_or(work.graphs), work.graphs,
                                              static_cast<double>(report.total_iterations),
                                              work.precision == sw::precision::float64 ? 8 : 4)
                << '\n';
    }
#endif
  }
  std::ranges::sort(times);
  std::cout << "ms: " << times[times.size() / 2] << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto all = sw::read_graphs(arguments.at(0)).graphs;
  const sw::marginalized_kernel kernel{.vertex = sw::parse_microkernel(arguments.at(3)),
                                       .edge = sw::parse_microkernel(arguments.at(4)),
                                       .q = std::stod(arguments.at(5)),
                                       .normalize = arguments.at(12) == "normalized",
                                       .start = sw::parse_microkernel(arguments.at(2))};
  const std::string& backend = arguments.at(7);
  const int runs = std::stoi(arguments.at(8));
  const fs::path folder = arguments.at(9);

  sw::batch_arrays arrays = all.slice(0, all.size(), std::stoul(arguments.at(1))).arrays();
  if (std::ranges::count(kernel.vertex.features(), "degree") > 0) add_neighbourhoods(arrays);
  const auto graphs = sw::make_batch(std::move(arrays));
  save_graphs(folder, graphs.arrays());

  job work{.graphs = graphs, .kernel = kernel, .operation = arguments.at(6)};
  if (arguments.at(10) == "double") work.precision = sw::precision::float64;
  if (const std::size_t candidates = std::stoul(arguments.at(11)); candidates > 0) {
    work.query = repeat(graphs, 1);
    work.graphs = repeat(graphs, candidates);
  }
  if (backend == "cuda") {
    const auto memory = std::make_shared<sw::test::counting_memory>();
    const sw::cuda_executor gpu({.memory = memory});
    std::cout << "hardware: " << gpu.properties().name << '\n';
    measure(gpu, work, runs, folder, memory.get());
  } else {
    const sw::host_executor cpu({.threads = backend == "cpu-1" ? 1 : 0});
    std::cout << "hardware: " << cpu.threads() << " x " << to_string(cpu.instructions()) << '\n';
    measure(cpu, work, runs, folder);
  }
}
