#include "marginalized/schedule/job.hpp"

namespace sparsewalk::detail {

output_layout layout_of(const pair_job& job) {
  const kernel_level level = job.output.level;
  const auto lines = [](const job_side& side, std::size_t position,
                        bool by_vertex) -> std::int64_t {
    return by_vertex ? side.batch.storage.shape(side.graphs[position]).vertices : 1;
  };
  const auto height = [&](std::size_t at) {
    return lines(job.first, at, level != kernel_level::graph);
  };
  const auto width = [&](std::size_t at) {
    return lines(job.second, at, level == kernel_level::nodal);
  };
  const auto offsets = [](std::size_t count, auto size_of) {
    std::vector<std::int64_t> sums(count + 1);
    for (std::size_t at = 0; at < count; ++at) {
      if (!__builtin_add_overflow(sums[at], size_of(at), &sums[at + 1])) continue;
      throw out_of_memory("the output would have more than 2^63 entries");
    }
    return sums;
  };
  const std::size_t rows = job.first.graphs.size();
  if (!job.is_list()) return {offsets(rows, height), offsets(job.second.graphs.size(), width)};
  return {offsets(rows, [&](std::size_t at) { return height(at) * width(at); }), {0, 1}};
}

}  // namespace sparsewalk::detail
