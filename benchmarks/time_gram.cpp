// Times one Gram matrix for run.py, which checks the result and runs the peers.
//
//   time_gram INPUT STEP VERTEX_KERNEL EDGE_KERNEL Q BACKEND RUNS FOLDER
//
// It takes every STEP-th graph, prints "name: value" lines, and leaves the matrix and the graphs in
// FOLDER as .npy files.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <sparsewalk/sparsewalk.hpp>

#include "support/counting_memory.hpp"

namespace sw = sparsewalk;
namespace fs = std::filesystem;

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
    }
  };
  save_features("vertex_", graphs.vertex_features);
  save_features("edge_", graphs.edge_features);
}

template <class Executor>
void measure(const Executor& exec, const sw::graph_batch<>& graphs,
             const sw::marginalized_kernel& kernel, int runs, const fs::path& folder,
             const sw::test::counting_memory* memory = nullptr) {
  // The first call of a process loads the GPU's code.
  if (memory != nullptr) sw::gram_matrix(exec, sw::copy_to(exec, graphs), kernel);
  std::vector<double> times;
  for (int run = 1; run <= runs; ++run) {
    // A batch remembers its feature classes, so each run gets a new one and pays for them.
    const auto batch = sw::copy_to(exec, graphs);
    const std::size_t input_bytes = memory != nullptr ? memory->in_use : 0;
    const auto start = std::chrono::steady_clock::now();
    const auto [values, report] = sw::gram_matrix(exec, batch, kernel);
    const auto elapsed = std::chrono::steady_clock::now() - start;
    times.push_back(std::chrono::duration<double, std::milli>(elapsed).count());
    if (run < runs) continue;

    sw::write_dense(folder / "gram.npy", sw::copy_to(sw::host_executor{}, values).view());
    const std::size_t output_bytes = values.elements().size() * sizeof(double);
    std::cout << "iterations: "
              << static_cast<double>(report.total_iterations) / static_cast<double>(report.pairs)
              << "\ndouble precision pairs: " << report.double_precision_pairs << '\n';
    if (memory != nullptr) {
      std::cout << "scratch bytes: " << memory->peak - input_bytes - output_bytes << '\n';
    }
  }
  std::ranges::sort(times);
  std::cout << "ms: " << times[times.size() / 2] << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto all = sw::read_graphs(arguments.at(0)).graphs;
  const auto graphs =
      sw::make_batch(all.slice(0, all.size(), std::stoul(arguments.at(1))).arrays());
  const sw::marginalized_kernel kernel{.vertex = sw::parse_microkernel(arguments.at(2)),
                                       .edge = sw::parse_microkernel(arguments.at(3)),
                                       .q = std::stod(arguments.at(4))};
  const std::string& backend = arguments.at(5);
  const int runs = std::stoi(arguments.at(6));
  const fs::path folder = arguments.at(7);

  save_graphs(folder, graphs.arrays());
  if (backend == "cuda") {
    const auto memory = std::make_shared<sw::test::counting_memory>();
    const sw::cuda_executor gpu({.memory = memory});
    std::cout << "hardware: " << gpu.properties().name << '\n';
    measure(gpu, graphs, kernel, runs, folder, memory.get());
  } else {
    const sw::host_executor cpu({.threads = backend == "cpu-1" ? 1 : 0});
    std::cout << "hardware: " << cpu.threads() << " x " << to_string(cpu.instructions()) << '\n';
    measure(cpu, graphs, kernel, runs, folder);
  }
}
