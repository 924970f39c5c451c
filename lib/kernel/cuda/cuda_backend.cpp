// Runs a launch plan on several streams, and watches its progress.

#include <algorithm>
#include <chrono>
#include <thread>

#include "kernel/cuda/launch_plan.hpp"
#include "kernel/cuda/tuning.hpp"
#include "sparsewalk/detail/cuda/runtime.hpp"

namespace sparsewalk::detail {
namespace {

constexpr std::chrono::microseconds polling_period{500};

/// Streams that are drained before they go, so that no kernel outlives the memory it uses.
class side_streams {
 public:
  explicit side_streams(std::size_t count) {
    for (std::size_t made = 0; made < count; ++made) streams_.push_back(make_stream());
  }
  side_streams(const side_streams&) = delete;
  side_streams& operator=(const side_streams&) = delete;
  ~side_streams() {
    for (const auto& stream : streams_) cudaStreamSynchronize(stream.get());
  }

  cudaStream_t operator[](std::size_t index) const {
    return streams_[index % streams_.size()].get();
  }

  [[nodiscard]] bool are_busy() const {
    return std::ranges::any_of(streams_, [](const auto& stream) {
      return cudaStreamQuery(stream.get()) == cudaErrorNotReady;
    });
  }

  void wait() const {
    for (const auto& stream : streams_) {
      check_cuda(cudaStreamSynchronize(stream.get()), "run the solver");
    }
  }

 private:
  std::vector<owned_stream> streams_;
};

// Every call sets the same values, so threads cannot undo each other's.
void allow_shared_memory(const compiled_solver& solver, const device_properties& device) {
  if (solver.slots == spilled_slots) return;
  check_cuda(cudaFuncSetAttribute(solver.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  static_cast<int>(device.shared_bytes_per_block)),
             "prepare the solver for this GPU");
}

void start(const planned_launch& launch, launch_arguments arguments, cudaStream_t stream) {
  arguments.segments += launch.first_segment;
  arguments.num_segments = launch.num_segments;
  arguments.num_items = launch.num_items;
  arguments.scratch_per_block = launch.scratch_per_block;
  void* pointer = &arguments;
  check_cuda(cudaLaunchKernel(launch.solver.kernel, dim3(launch.blocks),
                              dim3(launch.block_width, launch.block_height), &pointer,
                              launch.shared_bytes, stream),
             "start the solver");
}

void report_progress(const pass& work, const side_streams& streams, pass_state* state) {
  using clock = std::chrono::steady_clock;
  const owned_stream watcher = make_stream();
  const auto transfer = [&](void* to, const void* from, std::size_t bytes) {
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, watcher.get()), "copy memory");
    check_cuda(cudaStreamSynchronize(watcher.get()), "run the solver");
  };
  for (auto next_report = clock::now(); streams.are_busy();) {
    std::this_thread::sleep_for(polling_period);
    if (clock::now() < next_report) continue;
    next_report = clock::now() + progress_period;
    pass_totals::count done = 0;
    transfer(&done, &state->totals.pairs, sizeof done);
    try {
      work.progress(done);
    } catch (...) {
      const std::int32_t stop = 1;
      transfer(&state->stop, &stop, sizeof stop);
      throw;
    }
  }
}

}  // namespace

pass_totals run_pass(const cuda_executor& exec, const pass& work) {
  const device_scope scope(exec.device());
  const edge_form form = work.kernel.form();
  const auto solvers = work.is_double ? float64_solvers(form) : float32_solvers(form);
  const launch_plan plan = plan_launches(work, exec.properties(), solvers);
  for (const planned_launch& launch : plan.launches) {
    allow_shared_memory(launch.solver, exec.properties());
  }

  mirror place(exec);
  array<std::byte, device_space> scratch(exec, plan.scratch_bytes);
  launch_arguments arguments{{work.kernel.problem(false), work.kernel.problem(true)},
                             work.settings,
                             work.job.output,
                             place(plan.members),
                             place(plan.segments),
                             0,
                             0,
                             scratch.data(),
                             0,
                             nullptr};
  // This copy waits, and so orders the side streams after all that the executor's stream holds.
  auto state = copy_to(exec, std::vector<pass_state>(1));
  arguments.state = state.data();

  const side_streams streams(std::min(plan.launches.size(), tuning::streams));
  // Launches that spill share their scratch, so they take turns on a stream of their own.
  std::size_t turn = 0;
  for (const planned_launch& launch : plan.launches) {
    const bool spills = launch.scratch_per_block > 0;
    start(launch, arguments, streams[spills ? 0 : 1 + turn++ % (tuning::streams - 1)]);
  }
  if (work.progress) report_progress(work, streams, state.data());
  streams.wait();
  return to_vector(state).front().totals;
}

}  // namespace sparsewalk::detail
