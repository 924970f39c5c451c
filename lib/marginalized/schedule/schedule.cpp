#include "marginalized/schedule/schedule.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "marginalized/solver/directed_iteration.hpp"
#include "sparsewalk/detail/host/tasks.hpp"

namespace sparsewalk::detail {
namespace {

using bucket_key = std::array<std::int64_t, 7>;

// Items with large records stay small, so that many of them fit in memory at once.
constexpr std::int64_t item_record_bytes = 1 << 17;

/// Rounds up to one of four sizes an octave, so a bucket wastes at most a quarter of its memory.
std::int64_t size_class(std::int64_t size) {
  const auto octave = std::bit_floor(static_cast<std::uint64_t>(size));
  const auto step = std::max<std::int64_t>(4, static_cast<std::int64_t>(octave / 4));
  return (size + step - 1) / step * step;
}

bucket_key key_of(const graph_extent& extent) {
  // A few dense graphs should not set the memory of many sparse ones.
  const std::int64_t density = extent.row_edges / std::max<std::int64_t>(16 * extent.rows, 1);
  return {size_class(extent.vertices),
          size_class(extent.rows),
          extent.lanes.solver,
          extent.lanes.split,
          extent.lanes.packs,
          static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(density + 1)),
          static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(extent.edge_classes / 64 + 1))};
}

struct bucket {
  graph_extent extent;
  std::vector<member> members;
  /// Where the members went in the schedule.
  std::int64_t first = 0;

  void add(std::span<const member> graphs, const graph_extent& own) {
    for (const auto field :
         {&graph_extent::vertices, &graph_extent::rows, &graph_extent::row_edges,
          &graph_extent::colours, &graph_extent::max_degree, &graph_extent::vector_rows,
          &graph_extent::vertex_classes, &graph_extent::edge_classes}) {
      extent.*field = std::max(extent.*field, own.*field);
    }
    extent.lanes = own.lanes;
    members.insert(members.end(), graphs.begin(), graphs.end());
  }
};

graph_extent measure(const batch_storage& storage, std::int32_t graph, const pass& work,
                     const schedule_policy& policy) {
  const graph_shape& shape = storage.shape(graph);
  const std::int64_t kept_rows = shape.rows - shape.first_colour_rows;
  const std::int64_t vector_rows =
      work.stages.is_directed ? std::int64_t{directed_vectors} * shape.rows
                              : shape.rows + (work.stages.keeps_sums() ? 3 : 2) * kept_rows;
  const record_extent own = work.kernel.extent(storage, graph);
  return {.vertices = shape.vertices,
          .rows = shape.rows,
          .row_edges = shape.row_edges,
          .colours = shape.colours,
          .max_degree = shape.max_degree,
          .vector_rows = vector_rows + own.vertex_classes,
          .vertex_classes = own.vertex_classes,
          .edge_classes = own.edge_classes,
          .lanes = policy.shape_lanes(storage, graph)};
}

/// Sorts the positions of one side, or those of both sides of a list, by their graphs' sizes.
template <std::size_t Sides>
auto sort_into_buckets(const std::array<const job_side*, Sides>& sides, const pass& work,
                       const schedule_policy& policy) {
  constexpr std::size_t positions_a_task = 4096;
  using groups = std::map<std::array<bucket_key, Sides>, std::array<bucket, Sides>>;
  const std::size_t count = sides[0]->graphs.size();
  std::vector<groups> parts(divide_up(count, positions_a_task));
  run_tasks(policy.threads, parts.size(), [&](std::size_t task) {
    for (std::size_t at = task * positions_a_task;
         at < std::min(count, (task + 1) * positions_a_task); ++at) {
      std::array<graph_extent, Sides> extents;
      std::array<bucket_key, Sides> keys{};
      for (std::size_t side = 0; side < Sides; ++side) {
        extents[side] = measure(sides[side]->batch.storage, sides[side]->graphs[at], work, policy);
        keys[side] = key_of(extents[side]);
      }
      auto& group = parts[task][keys];
      for (std::size_t side = 0; side < Sides; ++side) {
        const member own{static_cast<std::int64_t>(at), sides[side]->graphs[at]};
        group[side].add({&own, 1}, extents[side]);
      }
    }
  });
  groups all;
  for (groups& part : parts) {
    for (const auto& [keys, group] : std::exchange(part, {})) {
      for (std::size_t side = 0; side < Sides; ++side)
        all[keys][side].add(group[side].members, group[side].extent);
    }
  }
  return all;
}

class schedule_builder {
 public:
  schedule_builder(const pass& work, const schedule_policy& policy)
      : work_(work),
        policy_(policy),
        most_lanes_(std::max<std::int64_t>(
            1, static_cast<std::int64_t>(work.job.num_pairs()) / policy.min_items)) {}

  void add_triangle(const job_side& side) {
    const auto buckets = place_buckets(side);
    for (auto a = buckets.begin(); a != buckets.end(); ++a) {
      for (auto b = a; b != buckets.end(); ++b) {
        add_segment(a == b ? job_shape::triangle : job_shape::rectangle, *a, *b);
      }
    }
  }

  void add_rectangle(const job_side& first, const job_side& second) {
    const auto rows = place_buckets(first);
    const auto columns = place_buckets(second);
    for (const bucket& a : rows) {
      for (const bucket& b : columns) add_segment(job_shape::rectangle, a, b);
    }
  }

  void add_list(const job_side& first, const job_side& second) {
    for (auto& [keys, group] : sort_into_buckets<2>({&first, &second}, work_, policy_)) {
      for (bucket& side : group) place(side);
      add_segment(job_shape::list, group[0], group[1]);
    }
  }

  schedule finish() {
    std::ranges::stable_sort(plan_.segments, std::greater{}, [](const sized_segment& each) {
      return each.walked.rows * each.lane.vertices;
    });
    return std::move(plan_);
  }

 private:
  void place(bucket& group) {
    group.first = std::ssize(plan_.members);
    plan_.members.insert(plan_.members.end(), group.members.begin(), group.members.end());
  }

  std::vector<bucket> place_buckets(const job_side& side) {
    std::vector<bucket> buckets;
    plan_.members.reserve(plan_.members.size() + side.graphs.size());
    for (auto& [keys, group] : sort_into_buckets<1>({&side}, work_, policy_)) {
      bucket& own = buckets.emplace_back(std::move(group[0]));
      own.extent.graphs = std::ssize(own.members);
      place(own);
    }
    return buckets;
  }

  void add_segment(job_shape shape, const bucket& first, const bucket& second) {
    const bool walks_second =
        policy_.cost(second.extent, first.extent) < policy_.cost(first.extent, second.extent);
    const bucket& walked = walks_second ? second : first;
    const bucket& lane = walks_second ? first : second;
    const std::int64_t pair_size = (walked.extent.rows + 8) * (lane.extent.vertices + 8);
    const record_layout record(work_.stages, work_.problems[walks_second ? 1 : 0], work_.is_double,
                               walked.extent.of_record(), lane.extent.of_record());
    const std::int64_t lanes =
        std::min({policy_.item_size / pair_size, item_record_bytes / (record.bytes + 1),
                  most_lanes_, shape == job_shape::list ? 1 : std::ssize(lane.members)});
    const std::int64_t packs = std::min<std::int64_t>(lane.extent.lanes.packs, lane.extent.graphs);
    const segment work{.shape = shape,
                       .walks_second = walks_second,
                       .first_walked = walked.first,
                       .walked_count = std::ssize(walked.members),
                       .first_lane = lane.first,
                       .lane_count = std::ssize(lane.members),
                       .lanes_per_item = std::max<std::int64_t>(lanes / packs, 1) * packs,
                       .record = record};
    plan_.segments.push_back({work, walked.extent, lane.extent});
  }

  const pass& work_;
  const schedule_policy& policy_;
  std::int64_t most_lanes_;
  schedule plan_;
};

}  // namespace

schedule make_schedule(const pass& work, const schedule_policy& policy) {
  const pair_job& job = work.job;
  schedule_builder builder(work, policy);
  if (job.output.shape == job_shape::triangle) {
    builder.add_triangle(job.first);
  } else if (job.is_list()) {
    builder.add_list(job.first, job.second);
  } else {
    builder.add_rectangle(job.first, job.second);
  }
  return builder.finish();
}

}  // namespace sparsewalk::detail
