#pragma once

#include <cstdlib>
#include <optional>
#include <vector>

#include "sparsewalk/detail/host/tasks.hpp"
#include "sparsewalk/detail/spmv_job.hpp"

namespace sparsewalk::detail {

template <class Job, class Combine, class Reduce>
void run_spmv(const host_executor& exec, const Job& job, Combine combine, Reduce reduce) {
  using value = Job::value_type;
  Job::template check_results<decltype(combine(job.weight(0), *job.x)),
                              decltype(reduce(*job.y, *job.y))>();
  // The size is fixed, since one that followed the thread count would change the rounding.
  constexpr std::size_t tile_steps = 1 << 15;
  const std::size_t tiles = divide_up(job.num_rows + job.num_edges, tile_steps);
  std::vector<std::optional<value>> carries(tiles);

  const auto term = [job, &combine](std::size_t edge) -> value {
    return combine(job.weight(edge), job.x[job.targets[edge]]);
  };
  run_tasks(exec, tiles, [&](std::size_t tile) {
    auto [row, edge] = job.corner(tile * tile_steps);
    const tile_corner end = job.corner((tile + 1) * tile_steps);
    // The processor does not look past the end of a row, which it cannot predict. Where the tile
    // reads all over `x`, prefetching does; on a mesh it would only cost.
    constexpr std::size_t lookahead = 48;
    constexpr std::int64_t cached_columns = 1 << 18;
    const bool is_scattered =
        edge < end.edge && end.edge + lookahead < job.num_edges &&
        std::abs(std::int64_t{job.targets[edge]} - job.targets[end.edge - 1]) > cached_columns;
    const auto fold = [job, term, is_scattered, &reduce](value total, std::size_t at,
                                                         std::size_t last) {
      for (; is_scattered && at < last; ++at) {
        __builtin_prefetch(job.x + job.targets[at + lookahead]);
        total = reduce(total, term(at));
      }
      for (; at < last; ++at) total = reduce(total, term(at));
      return total;
    };
    for (; row < end.row; edge = job.offsets[++row]) {
      job.y[row] = fold(job.initial(row), edge, job.offsets[row + 1]);
    }
    if (edge < end.edge) carries[tile] = fold(term(edge), edge + 1, end.edge);
  });
  for (std::size_t tile = 0; tile < tiles; ++tile) {
    if (const std::optional<value>& carry = carries[tile]) {
      value& total = job.y[job.corner((tile + 1) * tile_steps).row];
      total = reduce(total, *carry);
    }
  }
}

}  // namespace sparsewalk::detail
