#include "marginalized/batch/local_classes.hpp"

#include <algorithm>
#include <span>

#include "marginalized/batch/graph_runs.hpp"

namespace sparsewalk::detail {
namespace {

/// A search has one thread for a graph, so it needs many graphs and few classes.
constexpr std::size_t least_searched_graphs = 2048;
constexpr std::int32_t most_searched_classes = 128;

/// On the host, with the place at which each of the batch's classes was last listed.
void look_up_classes(const batch_arrays& arrays, const host_executor& exec,
                     std::int32_t batch_classes, const class_search& job) {
  const graph_runs runs(arrays, exec, least_run_items + batch_classes);
  runs.for_each([&](std::size_t /*run*/, std::size_t first_graph, std::size_t last_graph) {
    std::vector<std::int64_t> last_place(batch_classes, -1);
    for (std::size_t graph = first_graph; graph < last_graph; ++graph) {
      const std::int64_t first = job.offsets[graph];
      std::int32_t met = 0;
      for (std::int64_t item = first; item < job.offsets[graph + 1]; ++item) {
        std::int64_t& place = last_place[job.batch_class_of[item]];
        if (place < first) {
          place = first + met++;
          job.classes[place] = job.batch_class_of[item];
        }
        job.class_of[item] = static_cast<std::int32_t>(place - first);
      }
      std::fill(job.classes + first + met, job.classes + job.offsets[graph + 1], 0);
      job.counts[graph] = met;
    }
  });
}

}  // namespace

local_classes::local_classes(const batch_arrays& arrays, item_kind kind,
                             const feature_classes& in_batch, arena& memory)
    : counts(arrays.num_graphs()) {
  const std::size_t graphs = counts.size();
  const std::size_t items = in_batch.class_of.size();
  std::vector<std::int64_t> offsets(graphs + 1);
  for (std::size_t graph = 0; graph < graphs; ++graph)
    offsets[graph + 1] = item_range(arrays, kind, graph).second;
  const auto job_in = [&](arena& where, const std::int32_t* batch_class_of) {
    return class_search{graphs,
                        where.share(offsets),
                        batch_class_of,
                        where.allocate<std::int32_t>(items),
                        where.allocate<std::int32_t>(items),
                        where.allocate<std::int32_t>(graphs)};
  };
  // Searching on the GPU spares two uploads, which take longer than a query of the whole batch.
  const bool searches =
      graphs >= least_searched_graphs && in_batch.count() <= most_searched_classes;
  if (searches) {
    const class_search job = job_in(memory, in_batch.view.class_of);
    memory.gpu ? search_classes<device_space>(*memory.gpu, job)
               : search_classes<host_space>(memory.cpu, job);
    memory.read(job.counts, graphs, counts.data());
    view = {job.class_of, job.classes, job.counts};
    return;
  }
  arena host(memory.cpu);
  const class_search job = job_in(host, in_batch.class_of.data());
  look_up_classes(arrays, memory.cpu, in_batch.count(), job);
  counts.assign(job.counts, job.counts + graphs);
  const auto kept = [&](const std::int32_t* values) {
    return memory.keep(std::span(values, items));
  };
  view = {kept(job.class_of), kept(job.classes), memory.keep(counts)};
}

}  // namespace sparsewalk::detail
