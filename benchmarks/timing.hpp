#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace sparsewalk::bench {

inline double ms_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// The median wall time of `run`, which waits for its work, in milliseconds.
template <class Run>
double median_ms(int runs, Run run) {
  std::vector<double> times;
  for (int done = 0; done < runs; ++done) {
    const auto start = std::chrono::steady_clock::now();
    run();
    times.push_back(ms_since(start));
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// A GPU's first run loads code and fills the memory pool.
template <class Run>
double warm_median_ms(Run run) {
  run();
  return median_ms(7, run);
}

/// A product is too short to wait for, so several are queued together.
template <class Executor, class Queue>
double queued_ms(const Executor& exec, Queue queue) {
  constexpr int batch = 10;
  return warm_median_ms([&] {
           for (int done = 0; done < batch; ++done) queue();
           exec.wait();
         }) /
         batch;
}

}  // namespace sparsewalk::bench
