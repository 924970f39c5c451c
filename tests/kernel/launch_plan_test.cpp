// The GPU's launch plan is plain C++, so its promises are checked without a GPU.

#include "kernel/cuda/launch_plan.hpp"

#include "support/catch.hpp"
#include "support/graphs.hpp"

using namespace sw::detail;

namespace {

void check_fit(const planned_launch& launch, const gpu_segment& owner, const graph_shape& walked,
               const graph_shape& lane) {
  // These graphs have no features, so V has one row.
  const std::size_t vector_rows = 3 * walked.rows - 2 * walked.first_colour_rows + 1;
  const workspace_layout layout(launch.solver.sizes, walked.row_edges, walked.rows, walked.colours,
                                vector_rows * owner.pitch);
  REQUIRE(lane.vertices <= owner.pitch);
  if (launch.solver.slots == spilled_slots) {
    REQUIRE(layout.bytes <= launch.scratch_per_block);
    return;
  }
  const std::size_t threads = std::size_t{launch.block_width} * launch.block_height;
  REQUIRE(reduction_bytes(threads) + layout.bytes <= launch.shared_bytes);
  REQUIRE(std::cmp_less_equal(lane.vertices * owner.split, launch.block_width));
  REQUIRE((launch.solver.slots > max_exact_slots || lane.max_degree <= launch.solver.slots));
}

/// How often the plan solves each entry of the output.
std::vector<double> count_visits(const pair_job& job, std::size_t shared_bytes) {
  const prepared_kernel kernel({}, job, std::nullopt);
  const record_sizes sizes{4, 16, 8};
  const std::vector<compiled_solver> solvers{{spilled_slots, nullptr, 768, {4, 32, 16}},
                                             {3, nullptr, 1024, sizes},
                                             {4, nullptr, 1024, sizes},
                                             {8, nullptr, 640, sizes}};
  const sw::device_properties device{"", 1, std::size_t{1} << 33, shared_bytes,
                                     shared_bytes + 1024};
  const launch_plan plan = plan_launches({job, kernel, false, {}, {}}, device, solvers);

  std::vector<double> visits(job.second.graphs.size() *
                             (job.is_list() ? 1 : job.first.graphs.size()));
  const job_output output{job.output.shape, visits.data(), job.second.graphs.size()};
  for (const planned_launch& launch : plan.launches) {
    REQUIRE(launch.shared_bytes <= shared_bytes);
    REQUIRE(
        std::cmp_less_equal(launch.block_width * launch.block_height, launch.solver.max_threads));
    REQUIRE(launch.blocks * launch.scratch_per_block <= plan.scratch_bytes);
    for (std::int64_t number = 0; number < launch.num_items; ++number) {
      const auto& owner =
          find_segment(&plan.segments[launch.first_segment], launch.num_segments, number);
      const work_item item = owner.item(number);
      for (std::int64_t lane = item.first_lane; lane < item.last_lane; ++lane) {
        const pair_place place{output, plan.members[item.walked], plan.members[lane],
                               owner.walks_second};
        place.store({place.value() + 1, outcome::converged, 0});
        const batch_storage& storage = job.first.batch.storage;
        check_fit(launch, owner, storage.shape(place.walked.graph),
                  storage.shape(place.lane.graph));
      }
    }
  }
  CHECK(plan.scratch_bytes <= std::size_t{1} << 30);
  return visits;
}

}  // namespace

TEST_CASE("a launch plan solves each pair once, within the device's limits", "[kernel]") {
  sw::test::graph_maker maker(12);
  std::vector<sw::labelled_graph> graphs;
  for (int index = 0; index < 90; ++index) {
    const int vertices = 1 + maker.below(index % 9 == 0 ? 1500 : 40);
    graphs.push_back(
        maker.arbitrary(vertices, vertices * (1 + maker.below(4)), 3 + maker.below(12)));
  }
  const auto batch = sw::make_batch(graphs);
  const job_side all{batch_storage::selection_of(batch)};
  const job_side some{all.batch, {0, 9, 9, 4, 17}};
  const job_side reversed{all.batch, {all.graphs.rbegin(), all.graphs.rend()}};
  for (const std::size_t shared_bytes : {48 * 1024, 227 * 1024}) {
    for (const pair_job& job : {pair_job{all, all, {job_shape::triangle, nullptr}},
                                pair_job{some, all, {job_shape::rectangle, nullptr}},
                                pair_job{all, reversed, {job_shape::list, nullptr}}}) {
      const auto visits = count_visits(job, shared_bytes);
      CHECK(std::ranges::count(visits, 1.0) == std::ssize(visits));
    }
  }
}
