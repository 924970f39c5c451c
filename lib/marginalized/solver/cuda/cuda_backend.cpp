// Runs a launch plan on several streams, and watches its progress.

#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

#include "marginalized/schedule/launch_plan.hpp"
#include "marginalized/solver/cuda/stage_kernels.hpp"

#include "sparsewalk/detail/cuda/runtime.hpp"

namespace sparsewalk::detail {
namespace {

constexpr std::chrono::microseconds polling_period{500};

/// Streams that are drained before they go, so that no kernel outlives the memory it uses.
class side_streams {
 public:
  explicit side_streams(int device) : device_(device) {}
  side_streams(const side_streams&) = delete;
  side_streams& operator=(const side_streams&) = delete;
  ~side_streams() {
    for (const auto& [number, stream] : streams_) cudaStreamSynchronize(stream.get());
  }

  /// Made on first use, since that is a good part of a small call's time.
  cudaStream_t operator[](std::size_t number) {
    if (!streams_.contains(number)) streams_.emplace(number, make_stream(device_));
    return streams_.at(number).get();
  }

  [[nodiscard]] bool are_busy() const {
    return std::ranges::any_of(streams_, [](const auto& entry) {
      return cudaStreamQuery(entry.second.get()) == cudaErrorNotReady;
    });
  }

  void wait() const {
    for (const auto& [number, stream] : streams_) {
      check_cuda(cudaStreamSynchronize(stream.get()), "run the solver");
    }
  }

 private:
  int device_;
  std::map<std::size_t, owned_stream> streams_;
};

std::vector<compiled_solver> solvers_for(const pass& work) {
  const edge_form form = work.kernel.form();
  if (work.stages.is_directed)
    return work.is_double ? compile_directed_solvers<double>(form)
                          : compile_directed_solvers<float>(form);
  if (work.stages.keeps_sums()) {
    return work.is_double ? compile_solvers<double, true>(form)
                          : compile_solvers<float, true>(form);
  }
  return work.is_double ? compile_solvers<double, false>(form)
                        : compile_solvers<float, false>(form);
}

/// Queues all the stages of stages.hpp for one chunk.
void queue_chunk(const pass& work, const planned_launch& launch, stage_launch stage) {
  launch_arguments& arguments = stage.arguments;
  const auto solve = [&](std::int32_t first, std::int32_t count) {
    arguments.first_solve = first;
    arguments.last_solve = first + count;
    void* pointer = &arguments;
    cudaLaunchAttribute cooperative{};
    cooperative.id = cudaLaunchAttributeCooperative;
    cooperative.val.cooperative = 1;
    const cudaLaunchConfig_t shape{
        launch.is_one_team ? launch.blocks : std::min(launch.blocks, stage.items()),
        dim3(launch.block_width, launch.block_height),
        launch.shared_bytes,
        stage.stream,
        &cooperative,
        launch.is_one_team ? 1U : 0U};
    check_cuda(cudaLaunchKernelExC(&shape, launch.solver.kernel, &pointer), "start the solver");
  };
  if (work.problems[0].vertex.circuit.exists() || work.problems[0].edge.circuit.exists())
    queue_circuits(stage);
  if (work.vertex_source != nullptr)
    queue_pair_tables(stage, item_kind::vertex, *work.vertex_source);
  if (work.edge_source != nullptr) queue_pair_tables(stage, item_kind::edge, *work.edge_source);
  if (work.stages.reverses_edges()) {
    solve(0, 1);
    std::ranges::copy(work.reversed_problems, arguments.problems);
    solve(1, 1);
    std::ranges::copy(work.problems, arguments.problems);
  } else {
    solve(0, work.stages.first_solves());
  }
  if (work.stages.tangent_solves() > 0) {
    queue_tangent_sources(stage);
    solve(1, work.stages.tangent_solves());
  }
  if (work.stages.keeps_sums()) queue_emission(stage);
}

/// Reports a pass's progress when that is due, and stops the pass if the report throws.
class progress_watcher {
 public:
  progress_watcher(int device, const pass& work, pass_state* state)
      : device_(device), work_(work), state_(state) {}

  void poll() {
    if (!work_.progress || clock::now() < next_report_) return;
    next_report_ = clock::now() + progress_period;
    pass_state seen;
    transfer(&seen, state_, sizeof seen);
    try {
      work_.progress(seen.totals().pairs);
    } catch (...) {
      const std::int32_t stop = 1;
      transfer(&state_->stop, &stop, sizeof stop);
      throw;
    }
  }

 private:
  using clock = std::chrono::steady_clock;

  void transfer(void* to, const void* from, std::size_t bytes) {
    if (!stream_) stream_ = make_stream(device_);
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()), "copy memory");
    check_cuda(cudaStreamSynchronize(stream_.get()), "run the solver");
  }

  int device_;
  const pass& work_;
  pass_state* state_;
  owned_stream stream_;
  clock::time_point next_report_ = clock::now();
};

}  // namespace

pass_totals run_pass(const cuda_executor& exec, const pass& work) {
  const device_scope scope(exec.device());
  const launch_plan plan = plan_launches(work, exec.properties(), solvers_for(work));
  for (const planned_launch& launch : plan.launches) {
    if (launch.solver.spills()) continue;
    // Every call sets the same value, so threads cannot undo each other's.
    allow_shared_bytes(exec.device(), launch.solver.kernel,
                       exec.properties().shared_bytes_per_block);
  }

  arena memory(exec);
  std::vector<std::byte*> records;
  std::vector<const table_request**> table_lists;
  for (const record_area& area : plan.areas) {
    records.push_back(memory.allocate<std::byte>(area.bytes));
    table_lists.push_back(
        memory.allocate<const table_request*>(work.stages.fills_tables() ? area.items : 0));
  }
  launch_arguments common{.problems = {work.problems[0], work.problems[1]},
                          .settings = work.settings,
                          .stages = work.stages,
                          .output = work.job.output,
                          .members = memory.keep(plan.members),
                          .segments = memory.keep(plan.segments),
                          .scratch = memory.allocate<std::byte>(plan.scratch_bytes)};
  auto* block_sums =
      memory.allocate<double>(plan.scratch_bytes > 0 ? 2 * exec.properties().multiprocessors : 0);
  // This copy waits, and so orders the side streams after all that the executor's stream holds.
  auto state = copy_to(exec, std::vector<pass_state>(1));
  common.state = state.data();

  side_streams streams(exec.device());
  progress_watcher watcher(exec.device(), work, state.data());
  for (const planned_chunk& chunk : plan.chunks) {
    const planned_launch& launch = plan.launches[chunk.launch];

    stage_launch stage{common, work.is_double, launch.stage_warps, table_lists[chunk.stream],
                       streams[chunk.stream]};
    stage.arguments.segments += launch.first_segment;
    stage.arguments.num_segments = launch.num_segments;
    stage.arguments.chunk = chunk;
    stage.arguments.records = records[chunk.stream];
    stage.arguments.scratch_per_team = launch.scratch_per_team;
    stage.arguments.packs = launch.packs;
    stage.arguments.block_sums = launch.is_one_team ? block_sums : nullptr;
    queue_chunk(work, launch, stage);
    watcher.poll();
  }
  while (work.progress && streams.are_busy()) {
    std::this_thread::sleep_for(polling_period);
    watcher.poll();
  }
  streams.wait();
  return to_vector(state).front().totals();
}

}  // namespace sparsewalk::detail
