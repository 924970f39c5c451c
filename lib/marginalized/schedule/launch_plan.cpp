#include "marginalized/schedule/launch_plan.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <optional>
#include <tuple>

#include "marginalized/solver/cuda/tuning.hpp"
#include "sparsewalk/detail/arithmetic.hpp"

namespace sparsewalk::detail {
namespace {

constexpr std::size_t reserved_shared_bytes = 1024;  // The driver's share of every block.
constexpr std::int64_t max_blocks = std::numeric_limits<std::int32_t>::max();

std::int64_t units_for(std::int64_t count, std::int64_t unit) {
  return static_cast<std::int64_t>(divide_up(count, unit));
}

std::int64_t whole_warps(std::int64_t threads) {
  return std::max<std::int64_t>(units_for(threads, warp_size), 1) * warp_size;
}

struct block_shape {
  compiled_solver solver;
  std::int64_t width;
  std::int64_t height;
  std::int64_t column_threads;
  std::int64_t pitch;
  std::int32_t split;
  std::size_t workspace_bytes;
  /// Segments share a launch only if this is equal too, so that none gets far more memory than it
  /// needs.
  std::int64_t memory_class;
  std::int32_t packs = 1;
};

/// Whether a solver that keeps all of a graph's edges in registers has room for this one's.
bool holds_whole(const compiled_solver& solver, const graph_shape& lane) {
  if (solver.kind == lane_kind::stars) return lane.stars.links == solver.slots;
  return lane.max_degree <= solver.slots &&
         (solver.kind == lane_kind::exact || std::cmp_less_equal(lane.vertices, warp_size));
}

class planner {
 public:
  planner(const device_properties& device, const std::vector<compiled_solver>& solvers,
          bool may_pack)
      : device_(device), solvers_(solvers), may_pack_(may_pack) {}

  /// The cheapest way to spread a graph's columns and their edges over threads.
  [[nodiscard]] lane_shape shape_lanes(const batch_storage& storage, std::int32_t graph) const {
    const graph_shape& shape = storage.shape(graph);
    const std::int64_t* offsets = storage.arrays().edge_offsets.data() + shape.first_vertex;
    lane_shape best;
    double least = std::numeric_limits<double>::infinity();
    for (std::int32_t number = 1; number < std::ssize(solvers_); ++number) {
      const compiled_solver& solver = solvers_[number];
      if (solver.kind == lane_kind::packed) continue;
      if (solver.kind != lane_kind::split) {
        if (holds_whole(solver, shape)) return {number, 1, packs_of(shape)};
        continue;
      }
      for (std::int32_t split = 1; split <= warp_size; split *= 2) {
        if (std::int64_t{shape.vertices} * split > solver.max_threads) break;
        const double cost = lane_cost(offsets, shape.vertices, solver.slots, split);
        if (cost < least) std::tie(least, best) = std::pair(cost, lane_shape{number, split});
      }
    }
    return best;
  }

  [[nodiscard]] block_shape shape_block(const graph_extent& walked,
                                        const graph_extent& lane) const {
    const compiled_solver& solver = solvers_[lane.lanes.solver];
    const std::int64_t max_threads = solver.max_threads;
    const std::int64_t threads = whole_warps(lane.vertices * lane.lanes.split);
    const std::size_t bytes = workspace_bytes(solver, walked, lane.vertices);
    const std::size_t group_bytes = solver.overhead_bytes(threads);
    if (solver.spills() || threads > max_threads ||
        bytes + group_bytes > device_.shared_bytes_per_block) {
      return shape_spilled_block(walked, lane, 1);
    }
    if (const auto packed = shape_packed_block(walked, lane)) return *packed;
    const std::int64_t fitting = blocks_that_fit(bytes + group_bytes);
    const auto affordable =
        static_cast<std::int64_t>((device_.shared_bytes_per_block - bytes) / group_bytes);
    const std::int64_t resident = std::clamp<std::int64_t>(fitting, 1, max_threads / threads);
    const std::int64_t wanted =
        units_for(std::int64_t{tuning::wanted_warps} * warp_size, resident * threads);
    const std::int64_t groups =
        std::min({wanted, affordable, max_threads / threads, useful_row_groups(walked)});
    return {solver, threads, groups, threads, lane.vertices, lane.lanes.split, bytes, resident};
  }

  [[nodiscard]] double cost(const graph_extent& walked, const graph_extent& lane) const {
    const block_shape block = shape_block(walked, lane);
    const std::int64_t column_edges =
        block.solver.kind == lane_kind::stars ? 0 : units_for(lane.max_degree, block.split);
    const auto slots =
        static_cast<double>(std::max<std::int64_t>(block.solver.slots, column_edges));
    const bool sums_first = block.solver.kind == lane_kind::kronecker;
    const double per_warp =
        static_cast<double>(walked.row_edges) * ((sums_first ? 1 : slots) + tuning::edge_cost) +
        static_cast<double>(walked.rows) * ((sums_first ? slots : 0) + tuning::row_cost);
    if (block.packs > 1) {
      return per_warp * warp_size * tuning::pack_penalty /
             static_cast<double>(std::min<std::int64_t>(block.packs, lane.graphs));
    }
    return per_warp * static_cast<double>(whole_warps(lane.vertices * block.split)) *
           (block.solver.spills() ? tuning::spill_penalty : 1);
  }

  /// For a team of so many blocks.
  [[nodiscard]] block_shape shape_spilled_block(const graph_extent& walked,
                                                const graph_extent& lane,
                                                std::int64_t blocks) const {
    const compiled_solver& solver = solvers_.front();
    const std::int64_t threads = solver.max_threads * blocks;
    const std::int64_t pitch = whole_warps(lane.vertices);
    // The width that gives the busiest thread the fewest entries of a colour. Loading a column
    // costs about as much as one entry.
    const std::int64_t rows = units_for(walked.rows, std::max<std::int64_t>(walked.colours, 1));
    const auto entries = [&](std::int64_t width) {
      return units_for(pitch, width) * (units_for(rows, threads / width) + 1);
    };
    std::int64_t best = warp_size;
    for (std::int64_t width = best;
         width <= std::min(threads, std::max<std::int64_t>(pitch, solver.max_threads));
         width += warp_size) {
      if (entries(width) <= entries(best)) best = width;
    }
    const std::size_t bytes = workspace_bytes(solver, walked, pitch);
    const auto memory_class = static_cast<std::int64_t>(std::bit_width(bytes >> 23));
    return {solver, solver.max_threads, 1, best, pitch, 1, bytes, memory_class};
  }

  /// Sets how many blocks a launch has. Blocks with scratch must be few, and loop over the items.
  void size_grid(planned_launch& launch, std::size_t budget) const {
    std::int64_t blocks = std::min(launch.num_items, max_blocks);
    if (launch.is_one_team) {
      blocks = device_.multiprocessors;
    } else if (launch.scratch_per_team > 0) {
      const auto affordable = static_cast<std::int64_t>(budget / launch.scratch_per_team);
      blocks =
          std::min({blocks, tuning::spilled_blocks_per_multiprocessor * device_.multiprocessors,
                    std::max<std::int64_t>(affordable, 1)});
    }
    launch.blocks = static_cast<unsigned>(blocks);
  }

 private:
  static double lane_cost(const std::int64_t* offsets, std::int32_t vertices, int slots,
                          std::int32_t split) {
    double cost = 0;
    const std::int32_t columns_per_warp = warp_size / split;
    for (std::int32_t first = 0; first < vertices; first += columns_per_warp) {
      std::int64_t degree = 0;
      for (auto vertex = first; vertex < std::min(first + columns_per_warp, vertices); ++vertex) {
        degree = std::max(degree, offsets[vertex + 1] - offsets[vertex]);
      }
      const auto overflow = std::max<std::int64_t>(units_for(degree, split) - slots, 0);
      cost += slots + 2 * tuning::edge_cost + tuning::overflow_cost * static_cast<double>(overflow);
    }
    return cost;
  }

  static std::size_t workspace_bytes(const compiled_solver& solver, const graph_extent& walked,
                                     std::int64_t pitch) {
    return workspace_layout(solver.sizes, walked.row_edges, walked.rows, walked.colours,
                            walked.vector_rows * pitch)
        .bytes;
  }

  static std::int64_t useful_row_groups(const graph_extent& walked) {
    const std::int64_t rows_per_colour = walked.rows / std::max<std::int64_t>(walked.colours, 1);
    return std::max<std::int64_t>(rows_per_colour / tuning::min_rows_per_warp, 1);
  }

  [[nodiscard]] std::int64_t blocks_that_fit(std::size_t bytes) const {
    return static_cast<std::int64_t>(device_.shared_bytes_per_multiprocessor /
                                     (bytes + reserved_shared_bytes));
  }

  /// The packed solver, if there is one, is the last.
  [[nodiscard]] std::int32_t packs_of(const graph_shape& lane) const {
    const compiled_solver& solver = solvers_.back();
    if (!may_pack_ || solver.kind != lane_kind::packed || lane.max_degree > solver.slots) return 1;
    return std::clamp<std::int32_t>(warp_size / std::max(lane.vertices, 1), 1, tuning::max_packs);
  }

  [[nodiscard]] std::optional<block_shape> shape_packed_block(const graph_extent& walked,
                                                              const graph_extent& lane) const {
    if (lane.lanes.packs == 1 || lane.graphs == 1) return std::nullopt;
    const compiled_solver& solver = solvers_.back();
    const std::size_t bytes = workspace_bytes(solver, walked, warp_size);
    const std::int64_t fitting = blocks_that_fit(bytes + solver.overhead_bytes(warp_size));
    if (fitting < tuning::min_packed_warps) return std::nullopt;
    const std::int64_t resident = std::min<std::int64_t>(fitting, solver.max_threads / warp_size);
    return {{solver, warp_size, 1, warp_size, warp_size, 1, bytes, resident, lane.lanes.packs}};
  }

  const device_properties& device_;
  const std::vector<compiled_solver>& solvers_;
  bool may_pack_;
};

/// Says of each spilled segment in turn, from the largest pairs down, whether its pairs get the
/// whole grid. They do while one of them in one block would end after all other work.
class grid_choice {
 public:
  grid_choice(const schedule& plan, int multiprocessors) : multiprocessors_(multiprocessors) {
    for (const sized_segment& each : plan.segments)
      other_work_ +=
          pairs_of(each.work) * entries_of(each) / multiprocessors_ / tuning::spilled_entry_cost;
  }

  bool operator()(const sized_segment& spilled) {
    const double entries = entries_of(spilled);
    const double spent = spent_ + pairs_of(spilled.work) *
                                      (entries / multiprocessors_ + tuning::grid_barrier_entries);
    if (entries < std::max(spent, other_work_)) return false;
    spent_ = spent;
    return true;
  }

 private:
  static double entries_of(const sized_segment& own) {
    return static_cast<double>(own.walked.rows * own.lane.vertices);
  }
  static double pairs_of(const segment& own) {
    const auto lanes = static_cast<double>(own.shape == job_shape::list ? 1 : own.lane_count);
    return static_cast<double>(own.walked_count) *
           (own.shape == job_shape::triangle ? (lanes + 1) / 2 : lanes);
  }

  double multiprocessors_;
  // Times, in entries of one spilled block.
  double other_work_ = 0;
  double spent_ = 0;
};

/// Launches that spill share their scratch, so they take turns on the first stream. It also takes
/// the largest records, and so has half of the memory for records.
void cut_into_chunks(launch_plan& plan, std::size_t budget) {
  const auto large_area = static_cast<std::int64_t>(budget / 2);
  const std::int64_t small_area = large_area / std::int64_t{tuning::streams - 1};
  std::size_t turn = 0;
  for (std::size_t number = 0; number < plan.launches.size(); ++number) {
    const planned_launch& launch = plan.launches[number];
    const auto byte_of = [&](std::int64_t item) {
      return find_segment(&plan.segments[launch.first_segment], launch.num_segments, item)
          .record_byte(item);
    };
    for (std::int64_t first = 0, last = 0; first < launch.num_items; first = last) {
      const std::int64_t first_byte = byte_of(first);
      const bool is_large =
          launch.scratch_per_team > 0 || byte_of(first + 1) - first_byte > small_area;
      last = partition_point(
          first + 1, std::min(launch.num_items, first + max_blocks), [&](std::int64_t item) {
            return byte_of(item + 1) - first_byte <= (is_large ? large_area : small_area);
          });
      const std::size_t stream = is_large ? 0 : 1 + turn++ % (tuning::streams - 1);
      plan.chunks.push_back({{first, last, first_byte}, number, stream});
      plan.areas.resize(std::max(plan.areas.size(), stream + 1));
      record_area& area = plan.areas[stream];
      area.bytes = std::max<std::size_t>(area.bytes, byte_of(last) - first_byte);
      area.items = std::max<std::size_t>(area.items, last - first);
    }
  }
}

}  // namespace

launch_plan plan_launches(const pass& work, const device_properties& device,
                          const std::vector<compiled_solver>& solvers) {
  const std::int64_t min_items = tuning::items_per_multiprocessor * device.multiprocessors;
  // Packs make more launches, which a small job does not repay.
  const planner shapes(device, solvers, std::cmp_greater_equal(work.job.num_pairs(), min_items));
  const std::int64_t item_size =
      work.stages.keeps_sums() ? tuning::item_size_with_sums : tuning::item_size;
  schedule plan = make_schedule(
      work, {std::bind_front(&planner::shape_lanes, &shapes),
             std::bind_front(&planner::cost, &shapes), item_size, min_items, host_executor{}});

  launch_plan result{std::move(plan.members), {}, {}};
  std::vector<std::vector<gpu_segment>> segments_of_launch;
  std::map<std::tuple<lane_kind, int, std::int64_t, std::int64_t, std::int64_t, int, bool>,
           std::size_t>
      launch_numbers;
  grid_choice takes_grid(plan, device.multiprocessors);
  for (const sized_segment& sized : plan.segments) {
    const auto& [work_segment, walked, lane] = sized;
    block_shape block = shapes.shape_block(walked, lane);
    const bool is_one_team = block.solver.spills() && takes_grid(sized);
    if (is_one_team) block = shapes.shape_spilled_block(walked, lane, device.multiprocessors);
    const auto [known, is_new] =
        launch_numbers.try_emplace({block.solver.kind, block.solver.slots, block.width,
                                    block.height, block.memory_class, block.packs, is_one_team},
                                   result.launches.size());
    if (is_new) {
      result.launches.push_back({block.solver, static_cast<unsigned>(block.width),
                                 static_cast<unsigned>(block.height), block.packs, is_one_team});
      segments_of_launch.emplace_back();
    }
    planned_launch& launch = result.launches[known->second];
    launch.stage_warps =
        std::clamp(static_cast<unsigned>(walked.vertices / tuning::stage_rows_per_warp),
                   launch.stage_warps, tuning::max_stage_warps);
    const std::size_t on_chip = block.solver.spills() ? 0 : block.workspace_bytes;
    launch.shared_bytes = std::max(
        launch.shared_bytes, block.solver.overhead_bytes(block.width * block.height) + on_chip);
    launch.scratch_per_team = std::max(launch.scratch_per_team, block.workspace_bytes - on_chip);

    gpu_segment added{work_segment, static_cast<std::int32_t>(block.pitch), block.split,
                      static_cast<std::int32_t>(block.column_threads)};
    added.first_item = std::exchange(launch.num_items, launch.num_items + added.num_items());
    std::vector<gpu_segment>& own = segments_of_launch[known->second];
    if (!own.empty()) added.first_record_byte = own.back().record_byte(added.first_item);
    own.push_back(added);
  }

  for (std::size_t number = 0; number < result.launches.size(); ++number) {
    planned_launch& launch = result.launches[number];
    const auto& own = segments_of_launch[number];
    launch.first_segment = std::ssize(result.segments);
    launch.num_segments = std::ssize(own);
    result.segments.insert(result.segments.end(), own.begin(), own.end());
    shapes.size_grid(launch, work.budget.spilled());
    result.scratch_bytes = std::max(result.scratch_bytes, launch.teams() * launch.scratch_per_team);
  }
  cut_into_chunks(result, work.budget.records());
  return result;
}

}  // namespace sparsewalk::detail
