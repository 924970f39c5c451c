#pragma once

// Cuts a job into work. Graphs of like size form a bucket; a pair of buckets is a *segment*, for
// which a backend picks once which side to walk and which solver to use; and a *work item* is one
// walked graph with a few lane graphs. Nothing is stored for each pair of a matrix.

#include <cstdint>
#include <functional>
#include <vector>

#include "marginalized/schedule/pass.hpp"

namespace sparsewalk::detail {

/// A walked member, and a range of lane members that may be empty.
struct work_item {
  std::int64_t walked;
  std::int64_t first_lane;
  std::int64_t last_lane;
};

struct segment {
  /// `triangle` means a bucket paired with itself.
  job_shape shape;
  bool walks_second;
  std::int64_t first_walked;
  std::int64_t walked_count;
  std::int64_t first_lane;
  std::int64_t lane_count;
  std::int64_t lanes_per_item = 1;
  /// The number of its first item among those of all segments that run together.
  std::int64_t first_item = 0;
  record_layout record{};

  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::int64_t items_per_walked() const {
    return shape == job_shape::list ? 1 : (lane_count + lanes_per_item - 1) / lanes_per_item;
  }
  [[nodiscard]] std::int64_t num_items() const { return walked_count * items_per_walked(); }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE work_item item(std::int64_t number) const {
    const std::int64_t walked = (number - first_item) % walked_count;
    if (shape == job_shape::list) {
      return {first_walked + walked, first_lane + walked, first_lane + walked + 1};
    }
    std::int64_t first = (number - first_item) / walked_count * lanes_per_item;
    if (shape == job_shape::triangle) first += walked;
    const std::int64_t last = first + lanes_per_item;
    return {first_walked + walked, first_lane + first,
            first_lane + (last < lane_count ? last : lane_count)};
  }
};

/// The segment that holds an item.
template <class Segment>
SPARSEWALK_HOST_DEVICE const Segment& find_segment(const Segment* segments, std::int64_t count,
                                                   std::int64_t item) {
  while (count > 1) {
    const std::int64_t half = count / 2;
    if (segments[half].first_item <= item) segments += half;
    count -= half;
  }
  return *segments;
}

/// How a GPU thread holds its column's edges. Graphs that differ in it never share a bucket.
struct lane_shape {
  /// The solver's position in the backend's list.
  std::int32_t solver = 0;
  /// Threads that share one column.
  std::int32_t split = 1;
  /// Graphs that fit side by side in a warp.
  std::int32_t packs = 1;

  bool operator==(const lane_shape&) const = default;
};

/// The sizes of a graph, or the largest of each over a bucket.
struct graph_extent {
  std::int64_t vertices = 0;
  std::int64_t rows = 0;
  std::int64_t row_edges = 0;
  std::int64_t colours = 0;
  std::int64_t max_degree = 0;
  /// Rows of all the solver's vectors together, when it is walked.
  std::int64_t vector_rows = 0;
  std::int64_t vertex_classes = 0;
  std::int64_t edge_classes = 0;
  lane_shape lanes{};
  /// The most of these graphs that can be the lane graphs of one work item.
  std::int64_t graphs = 1;

  [[nodiscard]] record_extent of_record() const { return {vertices, vertex_classes, edge_classes}; }
};

struct sized_segment {
  segment work;
  graph_extent walked;
  graph_extent lane;
};

struct schedule {
  std::vector<member> members;
  /// Those with the largest pairs first, so that small ones fill the end.
  std::vector<sized_segment> segments;
};

struct schedule_policy {
  std::function<lane_shape(const batch_storage&, std::int32_t graph)> shape_lanes;
  /// The time for one pair, in any unit.
  std::function<double(const graph_extent& walked, const graph_extent& lane)> cost;
  /// Items grow to about this many pairs of vertices, while there are at least `min_items`.
  std::int64_t item_size;
  std::int64_t min_items;
  host_executor threads;
};

schedule make_schedule(const pass& work, const schedule_policy& policy);

}  // namespace sparsewalk::detail
