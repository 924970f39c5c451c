#pragma once

#include <omp.h>

#include <algorithm>
#include <array>

#include "primitives/atomics.hpp"
#include "primitives/loops.hpp"
#include "primitives/team.hpp"

namespace sparsewalk::detail {

template <class Graph>
class host_team {
 public:
  using counters = std::array<std::uint32_t, 3>;

  host_team(const Graph& graph, effort budget, counters& sizes)
      : graph_(graph), budget_(budget), sizes_(sizes) {}

  [[nodiscard]] bool is_spent() const { return budget_.left < 0; }

  template <class Body>
  void for_each(std::size_t count, Body body) {
    budget_.spend(count, 0);
#pragma omp for schedule(static)
    for (std::size_t index = 0; index < count; ++index) body(index);
  }

  template <class Pick, class Take>
  worklist filter(std::size_t count, vertex_id* out, Pick pick, Take take) {
    budget_.spend(count, 0);
    return phase(count, batch_size, out, [&](std::size_t first, std::size_t last, appender& list) {
      // Picking has no branch, which would be as good as random.
      std::array<vertex_id, batch_size> picked;
      const Pick own_pick = pick;
      std::size_t size = 0;
      for (std::size_t index = first; index < last; ++index) {
        const vertex_id vertex = own_pick(index);
        picked[size] = vertex;
        size += vertex != no_vertex ? 1 : 0;
      }
      for (std::size_t at = 0; at < size; ++at) take(picked[at]);
      if (size > 0) std::copy_n(picked.data(), size, out + atomic_add(*list.total, size));
    });
  }

  template <class Prepare, class Visit>
  worklist expand(worklist from, vertex_id* out, Prepare prepare, Visit visit) {
    budget_.spend(0, from.size);
    const std::size_t share =
        std::clamp<std::size_t>(from.size / (32 * omp_get_num_threads()), 1, batch_size);
    return phase(from.size, share, out, [&](std::size_t first, std::size_t last, appender& list) {
      constexpr std::size_t lookahead = 8;
      const auto* offsets = graph_.offsets.data();
      const auto* targets = graph_.targets.data();
      const Visit own_visit = visit;
      for (std::size_t at = first; at < last; ++at) {
        if (at + 2 * lookahead < from.size) {
          __builtin_prefetch(offsets + from.items[at + 2 * lookahead]);
          __builtin_prefetch(targets + offsets[from.items[at + lookahead]]);
        }
        const vertex_id vertex = from.items[at];
        const auto context = prepare(vertex);
        for (auto edge = offsets[vertex], end = offsets[vertex + 1]; edge < end; ++edge) {
          const auto target = static_cast<vertex_id>(targets[edge]);
          if (own_visit(context, target)) list.add(target);
        }
      }
    });
  }

 private:
  static constexpr std::size_t batch_size = 2048;

  struct appender {
    void add(vertex_id vertex) {
      waiting[size++] = vertex;
      if (size == batch_size) flush();
    }
    void flush() {
      if (size > 0) std::copy_n(waiting.data(), size, out + atomic_add(*total, size));
      size = 0;
    }

    vertex_id* out;
    std::uint32_t* total;
    std::size_t size;
    std::array<vertex_id, batch_size> waiting;
  };

  /// Sizes rotate through three counters, so that one can be cleared while another is still read.
  template <class Body>
  worklist phase(std::size_t count, std::size_t share, vertex_id* out, Body body) {
    list_.out = out;
    list_.total = &sizes_[phases_++ % sizes_.size()];
    if (omp_get_thread_num() == 0) sizes_[phases_ % sizes_.size()] = 0;
#pragma omp for schedule(dynamic) nowait
    for (std::size_t first = 0; first < count; first += share)
      body(first, std::min(first + share, count), list_);
    list_.flush();
#pragma omp barrier
    return {out, *list_.total};
  }

  Graph graph_;
  effort budget_;
  counters& sizes_;
  std::size_t phases_ = 0;
  appender list_{};
};

inline std::int64_t team_speedup(const host_executor& exec) { return 4 + exec.threads(); }

template <class Graph, class Job>
bool run_team(const host_executor& exec, const Graph& graph, const Job& job) {
  constexpr std::size_t least_work_per_thread = 4096;
  const std::size_t work = graph.num_rows + graph.num_edges();
  const auto threads =
      static_cast<int>(std::clamp<std::size_t>(work / least_work_per_thread, 1, exec.threads()));
  const effort budget(graph.num_rows, graph.num_edges(), team_speedup(exec),
                      std::int64_t{500} * threads);
  typename host_team<Graph>::counters sizes{};
  bool is_done = false;
#pragma omp parallel num_threads(threads)
  {
    host_team team(graph, budget, sizes);
    const bool result = job(team);
    if (omp_get_thread_num() == 0) is_done = result;
  }
  return is_done;
}

#ifdef SPARSEWALK_WITHOUT_CUDA
inline std::int64_t team_speedup(const cuda_executor& /*exec*/) { refuse_cuda(); }
template <class Graph, class Job>
bool run_team(const cuda_executor& /*exec*/, const Graph& /*graph*/, const Job& /*job*/) {
  refuse_cuda();
}
#endif

}  // namespace sparsewalk::detail
