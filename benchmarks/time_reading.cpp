// Times the reading of one file for run.py: time_reading FILE THREADS RUNS [FOLDER]
//
// It prints "name: value" lines, and leaves a matrix's entries in FOLDER as .npy files.

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <sparsewalk/sparsewalk.hpp>

namespace sw = sparsewalk;

namespace {

/// `getrusage` would count the memory of the process that started this one.
std::size_t peak_bytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) continue;
  std::size_t kilobytes = 0;
  status >> kilobytes;
  return kilobytes * 1024;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::filesystem::path path = arguments.at(0);
  const int threads = std::stoi(arguments.at(1));
  const auto read = [&]() -> sw::any_file {
    if (path.extension() == ".mtx") return sw::read_matrix(path, {.threads = threads});
    return sw::read_any_file(path, {.threads = threads});
  };
  std::vector<double> times(std::stoi(arguments.at(2)));
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    const sw::any_file file = read();
    time =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }

  std::ranges::sort(times);
  std::cout << "ms: " << times[times.size() / 2] << "\npeak bytes: " << peak_bytes() << '\n';

  const sw::any_file file = read();
  if (const auto* graphs = std::get_if<sw::graph_file>(&file))
    std::cout << "items: " << graphs->graphs.num_vertices() << '\n';
  if (const auto* rows = std::get_if<sw::feature_file>(&file))
    std::cout << "items: " << rows->features.num_edges() << '\n';
  if (const auto* matrix = std::get_if<sw::matrix_file>(&file)) {
    std::cout << "items: " << matrix->graph.num_edges() << '\n';
    if (arguments.size() < 4) return 0;
    const auto save = [&](const char* name, const auto& values) {
      sw::write_dense(std::filesystem::path(arguments[3]) / name,
                      std::vector<double>(values.begin(), values.end()));
    };
    save("rows.npy", matrix->graph.sources());
    save("columns.npy", matrix->graph.targets());
    save("values.npy", matrix->graph.payloads());
  }
}
