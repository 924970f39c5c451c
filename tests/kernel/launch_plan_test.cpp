// The GPU's launch plan is plain C++, so its promises are checked without a GPU.

#include "marginalized/schedule/launch_plan.hpp"

#include "support/catch.hpp"
#include "support/graphs.hpp"

using namespace sw::detail;

namespace {

void check_fit(const planned_launch& launch, const gpu_segment& owner, const graph_shape& walked,
               const graph_shape& lane, const stage_list& stages) {
  // The kernel reads no vertex feature, so V has one row.
  const std::size_t kept_rows = walked.rows - walked.first_colour_rows;
  const std::size_t vector_rows = walked.rows + (stages.keeps_sums() ? 3 : 2) * kept_rows + 1;
  const workspace_layout layout(launch.solver.sizes, walked.row_edges, walked.rows, walked.colours,
                                vector_rows * owner.pitch);
  REQUIRE(lane.vertices <= owner.pitch);
  REQUIRE(
      (!stages.keeps_sums() || 4L * walked.vertices * lane.vertices <= owner.record.vector_bytes));
  if (launch.solver.spills()) {
    REQUIRE(layout.bytes <= launch.scratch_per_team);
    return;
  }
  const std::size_t threads = std::size_t{launch.block_width} * launch.block_height;
  REQUIRE(launch.solver.overhead_bytes(threads) + layout.bytes <= launch.shared_bytes);
  REQUIRE(std::cmp_less_equal(lane.vertices * owner.split * launch.packs, launch.block_width));
  if (keeps_to_its_column(launch.solver.kind)) REQUIRE(launch.block_width == warp_size);
  if (launch.solver.kind == lane_kind::stars) {
    REQUIRE(lane.stars.links == launch.solver.slots);
  } else if (launch.solver.kind != lane_kind::split) {
    REQUIRE(lane.max_degree <= launch.solver.slots);
  }
}

void check_launch(const planned_launch& launch, const launch_plan& plan, std::size_t shared_bytes) {
  REQUIRE(launch.shared_bytes <= shared_bytes);
  REQUIRE(std::cmp_less_equal(launch.block_width * launch.block_height, launch.solver.max_threads));
  REQUIRE(launch.teams() * launch.scratch_per_team <= plan.scratch_bytes);
}

/// How often the plan solves each entry of the output.
std::vector<double> count_visits(const pair_job& job, int multiprocessors,
                                 std::size_t shared_bytes) {
  const scratch_budget budget{std::size_t{1} << 27};
  prepared_kernel kernel({}, job, {}, budget.tables());
  const pass work(job, kernel, false, {}, budget);
  const record_sizes sizes{4, 16, 8};
  const std::vector<compiled_solver> solvers{{lane_kind::spilled, 6, nullptr, 768, {4, 32, 16}},
                                             {lane_kind::exact, 3, nullptr, 1024, sizes},
                                             {lane_kind::exact, 4, nullptr, 1024, sizes},
                                             {lane_kind::kronecker, 6, nullptr, 1024, sizes},
                                             {lane_kind::stars, 3, nullptr, 512, sizes},
                                             {lane_kind::split, 8, nullptr, 640, sizes},
                                             {lane_kind::packed, 4, nullptr, 768, sizes}};
  const sw::device_properties device{"", multiprocessors, std::size_t{1} << 33, shared_bytes,
                                     shared_bytes + 1024};
  const launch_plan plan = plan_launches(work, device, solvers);

  std::vector<double> visits(job.second.graphs.size() *
                             (job.is_list() ? 1 : job.first.graphs.size()));
  const job_output output{job.output.shape, visits.data(),
                          job.is_list() ? 1 : job.second.graphs.size()};
  for (const planned_chunk& chunk : plan.chunks) {
    const planned_launch& launch = plan.launches[chunk.launch];
    check_launch(launch, plan, shared_bytes);
    REQUIRE((launch.scratch_per_team == 0 || chunk.stream == 0));
    std::int64_t free_byte = 0;
    for (std::int64_t number = chunk.first_item; number < chunk.last_item; ++number) {
      const auto& owner =
          find_segment(&plan.segments[launch.first_segment], launch.num_segments, number);
      const work_item item = owner.item(number);
      REQUIRE(owner.record_byte(number) - chunk.first_record_byte >= free_byte);
      free_byte = owner.record_byte(number) - chunk.first_record_byte;
      for (std::int64_t lane = item.first_lane; lane < item.last_lane; ++lane) {
        const solver_pair pair{
            work.problems[0],          work.stages,        owner.record,       output,
            plan.members[item.walked], plan.members[lane], owner.walks_second, nullptr};
        pair.store_value(output.value(pair.cell()) + 1);
        check_fit(launch, owner, pair.walked(), pair.lane(), work.stages);
        free_byte += owner.record.bytes;
      }
    }
    REQUIRE(std::cmp_less_equal(free_byte, plan.areas[chunk.stream].bytes));
  }
  std::size_t record_bytes = 0;
  for (const record_area& area : plan.areas) record_bytes += area.bytes;
  CHECK(record_bytes <= (work.stages.keeps_sums() ? budget.records() : 0));
  CHECK(plan.scratch_bytes <= budget.spilled());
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
  const std::vector chosen{0, 9, 9, 4, 17};
  const std::vector backwards(all.graphs.rbegin(), all.graphs.rend());
  const job_side some{all.batch, chosen};
  const job_side reversed{all.batch, backwards};
  // Few multiprocessors make this a job large enough for packs, and many share its largest pairs.
  const int multiprocessors = GENERATE(1, 64);
  for (const std::size_t shared_bytes : {48 * 1024, 227 * 1024}) {
    for (const pair_job& job : {pair_job{all, all, {job_shape::triangle, nullptr}},
                                pair_job{some, all, {job_shape::rectangle, nullptr}},
                                pair_job{all, all, {.shape = job_shape::triangle, .parameters = 1}},
                                pair_job{all, reversed, {job_shape::list, nullptr}}}) {
      const auto visits = count_visits(job, multiprocessors, shared_bytes);
      CHECK(std::ranges::count(visits, 1.0) == std::ssize(visits));
    }
  }
}
