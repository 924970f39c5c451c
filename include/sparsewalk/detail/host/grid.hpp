#pragma once

// The grid of primitives/cooperative_grid.hpp on CPU threads. Threads take a phase's work in small
// shares, and gather vertices in buffers of their own, so that they seldom touch a shared counter.

#include <algorithm>
#include <array>
#include <atomic>
#include <exception>

#include "sparsewalk/detail/host/tasks.hpp"
#include "sparsewalk/primitives/frontier_view.hpp"

namespace sparsewalk::detail {

/// Starts to load a row that a queue of `length` vertices will soon need. Unless it is inlined, GCC
/// may find that it has no effect and drop the call.
template <class Offset, class Index, class Vertex>
[[gnu::always_inline]] inline void prefetch_rows(const Offset* offsets, const Index* targets,
                                                 const Vertex* queue, std::size_t length) {
  constexpr std::size_t lookahead = 8;
  if (length <= 2 * lookahead) return;
  __builtin_prefetch(offsets + queue[2 * lookahead]);
  // Both ends, since even a short row may lie in two cache lines.
  __builtin_prefetch(targets + offsets[queue[lookahead]]);
  __builtin_prefetch(targets + offsets[queue[lookahead] + 1]);
}

struct host_grid_state {
  struct alignas(64) phase_counters {
    std::atomic<std::size_t> taken;
    std::atomic<std::uint32_t> listed;
    std::atomic<bool> has_failed;
    std::exception_ptr failure;
  };
  /// Phases use these in turn, so that one can be cleared while another is still being read.
  phase_counters phases[3];
  search_progress handed_over;
};

template <class Index, class Offset>
class host_grid {
 public:
  static constexpr std::uint32_t small_frontier = 256;

  host_grid(const Offset* offsets, const Index* targets, host_grid_state& state, int rank, int size)
      : offsets_(offsets), targets_(targets), state_(state), rank_(rank), size_(size) {}

  template <class Body>
  void for_each(std::size_t count, Body body) {
    phase(count, 8 * buffer_size, nullptr, [&](std::size_t first, std::size_t last) {
      for (Body own = body; first < last; ++first) own(first);
    });
  }

  template <unsigned = 0, class Pick, class Take = same_vertex>
  frontier_view filter(std::size_t count, vertex_id* out, Pick pick, Take take = {}) {
    return phase(count, buffer_size, out, [&](std::size_t first, std::size_t last) {
      // Every result is written, since a branch on it would often be mispredicted.
      std::size_t size = 0;
      for (Pick own = pick; first < last; ++first) {
        const vertex_id vertex = buffer_[size] = own(first);
        size += vertex != no_vertex ? 1 : 0;
      }
      for (std::size_t at = 0; at < size; ++at) take(buffer_[at]);
      buffered_ = size;
      flush();
    });
  }

  template <class Visit, class Prepare = same_vertex>
  frontier_view advance(frontier_view from, vertex_id* out, Visit visit, Prepare prepare = {}) {
    const auto share = std::clamp<std::size_t>(from.size / (32 * size_),
                                               size_ == 1 ? buffer_size : 1, buffer_size);
    return phase(from.size, share, out, [&](std::size_t first, std::size_t last) {
      const Offset* offsets = offsets_;
      const Index* targets = targets_;
      for (Visit own = visit; first < last; ++first) {
        prefetch_rows(offsets, targets, from.vertices + first, from.size - first);
        const vertex_id vertex = from.vertices[first];
        const auto context = prepare(vertex);
        for (Offset edge = offsets[vertex], end = offsets[vertex + 1]; edge < end; ++edge) {
          const auto target = static_cast<vertex_id>(targets[edge]);
          if (!own(context, target, edge)) continue;
          buffer_[buffered_++] = target;
          if (buffered_ == buffer_size) flush();
        }
      }
    });
  }

  /// Whether one thread can advance this frontier in less time than a barrier of all threads takes.
  [[nodiscard]] bool is_light(frontier_view frontier) const {
    constexpr std::size_t most_edges = 4096;
    std::size_t edges = 0;
    for (std::uint32_t at = 0; at < std::min(frontier.size, small_frontier); ++at)
      edges += offsets_[frontier.vertices[at] + 1] - offsets_[frontier.vertices[at]];
    return frontier.size <= small_frontier && edges <= most_edges;
  }

  /// One thread runs `work` on a grid of its own, and all get the result.
  template <class Work>
  search_progress alone(Work work) {
    for_each(1, [&](std::size_t /*only*/) {
      host_grid_state state{};
      host_grid few(offsets_, targets_, state, 0, 1);
      state_.handed_over = work(few);
    });
    const search_progress result = state_.handed_over;
    barrier();
    return result;
  }

 private:
  static constexpr std::size_t buffer_size = 2048;

  void barrier() const {
    if (size_ > 1) thread_barrier();
  }

  void flush() {
    if (buffered_ > 0)
      std::copy_n(buffer_.data(), buffered_,
                  out_ + state_.phases[turn_].listed.fetch_add(buffered_));
    buffered_ = 0;
  }

  /// An exception waits for the barrier, and then every thread throws it.
  template <class Work>
  frontier_view phase(std::size_t count, std::size_t share, vertex_id* out, Work work) {
    turn_ = (turn_ + 1) % 3;
    out_ = out;
    auto& own = state_.phases[turn_];
    if (auto& next = state_.phases[(turn_ + 1) % 3]; rank_ == 0) {
      next.taken.store(0, std::memory_order_relaxed);
      next.listed.store(0, std::memory_order_relaxed);
    }
    try {
      for (std::size_t first = rank_ * share; first < count;
           first = size_ * share + own.taken.fetch_add(share))
        work(first, std::min(first + share, count));
      flush();
    } catch (...) {
      if (!own.has_failed.exchange(true)) own.failure = std::current_exception();
    }
    barrier();
    if (own.has_failed) std::rethrow_exception(own.failure);
    return {out, own.listed};
  }

  const Offset* offsets_;
  const Index* targets_;
  host_grid_state& state_;
  int rank_;
  int size_;
  unsigned turn_ = 0;
  vertex_id* out_ = nullptr;
  std::size_t buffered_ = 0;
  std::array<vertex_id, buffer_size> buffer_;
};

template <class Result, class View, class Job>
Result run_grid(const host_executor& exec, const View& graph, const Job& job) {
  constexpr std::size_t least_work_per_thread = 4096;
  const std::size_t work = graph.num_rows + graph.num_edges();
  host_grid_state state{};
  Result result{};
  run_threads(
      static_cast<int>(std::clamp<std::size_t>(work / least_work_per_thread, 1, exec.threads())),
      [&]([[maybe_unused]] int rank, [[maybe_unused]] int size) {
#ifndef __CUDA_ARCH__  // Or nvcc would warn that the job, compiled for the GPU, calls host code.
        host_grid grid(graph.offsets.data(), graph.targets.data(), state, rank, size);
        const Result own = job(grid);
        if (rank == 0) result = own;
#endif
      });
  return result;
}

}  // namespace sparsewalk::detail
