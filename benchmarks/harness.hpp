#pragma once

// The command line of the programs that run.py drives:
//
//   PROGRAM WORKLOAD BACKEND FOLDER OPERATION...
//
// It prints a JSON object for each operation. The operation "save" leaves the workload's arrays in
// FOLDER, for the peers that are Python packages.

#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <optional>
#include <sparsewalk/sparsewalk.hpp>

#include "support/counting_memory.hpp"
#include "timing.hpp"

namespace sparsewalk::bench {

using facts = std::map<std::string, double>;

template <class T>
void save(const std::filesystem::path& path, const array<T>& values) {
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(values.data()),
             static_cast<std::streamsize>(values.size() * sizeof(T)));
  if (!file.flush()) throw io_error("cannot write " + path.string());
}

template <class Executor>
struct stopwatch {
  static constexpr bool is_gpu = std::is_same_v<Executor, cuda_executor>;

  /// The last result of `call`. Scratch is the pool's peak beyond what is held after the call.
  template <class Call>
  auto time(facts& found, Call call) const {
    std::optional<decltype(call())> result;
    const auto run = [&] {
      result.reset();
      result.emplace(call());
    };
    if constexpr (is_gpu) {
      memory->peak = memory->in_use;
      found["ms"] = warm_median_ms(run);
      found["scratch_bytes"] = static_cast<double>(memory->peak - memory->in_use);
    } else {
      found["ms"] = median_ms(3, run);
    }
    if (!result) throw std::logic_error("nothing was run");
    return std::move(*result);
  }

  Executor exec;
  test::counting_memory* memory;
};

/// `start(stopwatch, workload, run)` makes the workload's benchmark, and passes it to `run`.
template <class Start>
void run_harness(int argc, char** argv, Start start) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  std::string hardware;
  const auto run = [&](const auto& benchmark) {
    for (const std::string& operation : arguments | std::views::drop(3)) {
      const facts found = benchmark.run(operation, arguments[2]);
      std::cout << R"({"operation": ")" << operation << R"(", "hardware": ")" << hardware << '"';
      for (const auto& [name, value] : found)
        std::cout << ", \"" << name << "\": " << text::exact_text(value);
      std::cout << "}\n" << std::flush;
    }
  };
  const std::string& backend = arguments.at(1);
  if (backend == "cuda") {
    const auto memory = std::make_shared<test::counting_memory>();
    const cuda_executor gpu({.memory = memory});
    hardware = gpu.properties().name;
    start(stopwatch<cuda_executor>{gpu, memory.get()}, arguments[0], run);
  } else {
    const host_executor cpu({.threads = backend == "cpu" ? 0 : std::stoi(backend.substr(4))});
    hardware = text::message(cpu.threads(), cpu.threads() == 1 ? " thread" : " threads");
    start(stopwatch<host_executor>{cpu, nullptr}, arguments[0], run);
  }
}

}  // namespace sparsewalk::bench
