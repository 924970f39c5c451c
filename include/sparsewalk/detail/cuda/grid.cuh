#pragma once

// The grid of primitives/cooperative_grid.hpp as one cooperative kernel. A warp spreads the edges
// of up to 32 listed vertices over its lanes. A hub is set aside in pieces, which all warps share
// after a barrier. CUB has nothing that works across a grid from within a kernel.

#include <cooperative_groups.h>

#include "sparsewalk/detail/cuda/warp.cuh"
#include "sparsewalk/primitives/frontier_view.hpp"
#include "sparsewalk/primitives/loops.hpp"

namespace sparsewalk::detail {

namespace grid_tuning {
inline constexpr unsigned threads = 640;
inline constexpr unsigned blocks_per_multiprocessor = resident_blocks(threads, 2);
/// A vertex with more edges is a hub, and this is the size of its pieces.
inline constexpr unsigned piece_size = 128;
/// How many vertices a warp lists with one atomic.
inline constexpr unsigned buffer_size = 256;
inline constexpr std::size_t least_work_per_block = 8192;
}  // namespace grid_tuning

struct hub_piece {
  vertex_id hub;
  std::uint32_t number;
};

struct grid_counters {
  /// Phases use these in turn, so that one can be cleared while another is still being read.
  std::uint32_t sizes[3];
  std::uint32_t pieces[3];
  search_progress handed_over;
};

/// Gathers a warp's vertices in shared memory, on their way to a list. All its lanes make each
/// call.
struct warp_appender {
  __device__ void add(bool is_added, vertex_id vertex) {
    const unsigned lanes = __ballot_sync(all_lanes, is_added);
    if (is_added) waiting[size + lane_rank(lanes)] = vertex;
    size += __popc(lanes);
    if (size + warp_size > grid_tuning::buffer_size) flush();
  }

  __device__ void flush() {
    if (size == 0) return;
    const std::uint32_t first = shuffle(lane_id() == 0 ? atomicAdd(total, size) : 0, 0);
    __syncwarp();
    for (unsigned at = lane_id(); at < size; at += warp_size) out[first + at] = waiting[at];
    __syncwarp();
    size = 0;
  }

  vertex_id* waiting;
  vertex_id* out;
  std::uint32_t* total;
  unsigned size = 0;
};

template <class Index, class Offset>
class device_grid {
 public:
  static constexpr std::uint32_t small_frontier = grid_tuning::threads;

  __device__ device_grid(const Offset* offsets, const Index* targets, grid_counters* counters,
                         hub_piece* pieces, unsigned least_share)
      : offsets_(offsets),
        targets_(targets),
        counters_(counters),
        pieces_(pieces),
        least_share_(least_share) {}

  template <class Body>
  __device__ void for_each(std::size_t count, Body body) {
    for (std::size_t index = grid_thread(); index < count; index += warps() * warp_size)
      body(index);
    barrier();
  }

  template <unsigned Depth = 4, class Pick, class Take = same_vertex>
  __device__ frontier_view filter(std::size_t count, vertex_id* out, Pick pick, Take take = {}) {
    warp_appender list = begin_phase(out);
    // A short list is spread over all warps, since its time is that of one warp's picks.
    const bool is_short = count < std::size_t{warps()} * warp_size * Depth;
    const std::size_t stride = is_short ? warps() * warp_size : warp_size;
    for (std::size_t first = warp() * warp_size * (is_short ? 1 : Depth); first < count;
         first += warps() * warp_size * Depth) {
      vertex_id picked[Depth];
#pragma unroll
      for (unsigned step = 0; step < Depth; ++step) {
        const std::size_t at = first + step * stride;
        picked[step] = is_short && at >= count ? no_vertex : pick(min(at + lane_id(), count - 1));
      }
#pragma unroll
      for (unsigned step = 0; step < Depth; ++step) {
        const bool is_taken =
            picked[step] != no_vertex && first + step * stride + lane_id() < count;
        if (is_taken) take(picked[step]);
        list.add(is_taken, picked[step]);
      }
    }
    list.flush();
    barrier();
    return {out, *list.total};
  }

  template <class Visit, class Prepare = same_vertex>
  __device__ frontier_view advance(frontier_view from, vertex_id* out, Visit visit,
                                   Prepare prepare = {}) {
    warp_appender list = begin_phase(out);
    const unsigned share =
        min<unsigned>(max((from.size + warps() - 1) / warps(), least_share_), warp_size);
    // While warps are idle, none should go through a row in several steps.
    const unsigned longest_row = from.size <= warps() ? warp_size : grid_tuning::piece_size;
    for (std::uint32_t first = warp() * share; first < from.size; first += warps() * share) {
      const bool has_vertex = lane_id() < share && first + lane_id() < from.size;
      const vertex_id vertex = from.vertices[has_vertex ? first + lane_id() : first];
      const Offset begin = offsets_[vertex];
      const Offset degree = has_vertex ? offsets_[vertex + 1] - begin : 0;
      const auto context = prepare(vertex);
      const bool is_hub = degree > static_cast<Offset>(longest_row);
      set_hubs_aside(is_hub, vertex, degree);
      visit_rows(begin, is_hub ? 0 : static_cast<unsigned>(degree), context, visit, list);
    }
    list.flush();
    barrier();
    if (const std::uint32_t pieces = counters_->pieces[turn_]; pieces > 0) {
      constexpr unsigned steps = grid_tuning::piece_size / warp_size;
      if (pieces > warps() / 2) {
        for (std::uint32_t piece = warp(); piece < pieces; piece += warps())
          visit_piece<steps>(pieces_[piece], 0, prepare, visit, list);
      } else {
        for (std::uint32_t part = warp(); part < pieces * steps; part += warps())
          visit_piece<1>(pieces_[part / steps], part % steps, prepare, visit, list);
      }
      list.flush();
      barrier();
    }
    return {out, *list.total};
  }

  /// Whether one block can advance this frontier in less time than a grid-wide barrier takes. It
  /// has a block-wide barrier.
  [[nodiscard]] __device__ bool is_light(frontier_view frontier) const {
    if (frontier.size > small_frontier) return false;
    const vertex_id vertex = frontier.vertices[min(threadIdx.x, frontier.size - 1)];
    return __syncthreads_and(offsets_[vertex + 1] - offsets_[vertex] <=
                             Offset{grid_tuning::piece_size}) != 0;
  }

  /// One block runs `work` on a grid of its own, and all get the result.
  template <class Work>
  __device__ search_progress alone(Work work) {
    if (blockIdx.x == 0) {
      __shared__ alignas(grid_counters) std::byte memory[sizeof(grid_counters)];
      device_grid few = *this;
      few.is_alone_ = true;
      few.counters_ = reinterpret_cast<grid_counters*>(memory);
      if (threadIdx.x == 0) *few.counters_ = {};
      __syncthreads();
      const search_progress result = work(few);
      if (threadIdx.x == 0) counters_->handed_over = result;
    }
    barrier();
    const search_progress result = counters_->handed_over;
    barrier();
    return result;
  }

 private:
  [[nodiscard]] __device__ unsigned blocks() const { return is_alone_ ? 1 : gridDim.x; }
  [[nodiscard]] __device__ unsigned warps() const {
    return blocks() * (grid_tuning::threads / warp_size);
  }
  /// Consecutive numbers are in different blocks, so that a short list uses every multiprocessor.
  [[nodiscard]] __device__ unsigned warp() const {
    return threadIdx.x / warp_size * blocks() + blockIdx.x;
  }
  __device__ void barrier() const {
    is_alone_ ? __syncthreads() : cooperative_groups::this_grid().sync();
  }

  __device__ warp_appender begin_phase(vertex_id* out) {
    __shared__ vertex_id buffers[grid_tuning::threads / warp_size][grid_tuning::buffer_size];
    turn_ = (turn_ + 1) % 3;
    if (grid_thread() == 0)
      counters_->sizes[(turn_ + 1) % 3] = counters_->pieces[(turn_ + 1) % 3] = 0;
    return {buffers[threadIdx.x / warp_size], out, &counters_->sizes[turn_]};
  }

  __device__ void set_hubs_aside(bool is_hub, vertex_id vertex, Offset degree) {
    unsigned hubs = __ballot_sync(all_lanes, is_hub);
    if (hubs == 0) return;
    const auto count =
        static_cast<unsigned>(is_hub ? divide_up(degree, grid_tuning::piece_size) : 0);
    const unsigned through = warp_inclusive_sum(count);
    constexpr unsigned last_lane = warp_size - 1;
    const unsigned first =
        shuffle(lane_id() == last_lane ? atomicAdd(&counters_->pieces[turn_], through) : 0,
                last_lane) +
        through - count;
    for (; hubs != 0; hubs &= hubs - 1) {
      const unsigned owner = __ffs(hubs) - 1;
      const vertex_id hub = shuffle(vertex, owner);
      const unsigned pieces = shuffle(count, owner);
      hub_piece* out = pieces_ + shuffle(first, owner);
      for (unsigned number = lane_id(); number < pieces; number += warp_size)
        out[number] = {hub, number};
    }
  }

  template <class Context, class Visit>
  __device__ void visit_rows(Offset begin, unsigned degree, Context context, Visit visit,
                             warp_appender& list) const {
    const unsigned through = warp_inclusive_sum(degree);
    const unsigned total = shuffle(through, warp_size - 1);
    const Offset displacement = begin - static_cast<Offset>(through - degree);
    unsigned owner = 0;
    Offset edge = 0;
    const auto target_at = [&](unsigned position) {
      owner = lane_holding(position, through);
      edge = shuffle(displacement, owner) + static_cast<Offset>(position);
      return position < total ? static_cast<vertex_id>(targets_[edge]) : no_vertex;
    };
    // The next target is loaded ahead, while this one is visited.
    vertex_id next = target_at(lane_id());
    for (unsigned done = 0; done < total; done += warp_size) {
      const vertex_id target = next;
      const Offset own_edge = edge;
      const Context own = shuffle(context, owner);
      if (done + warp_size < total) next = target_at(done + warp_size + lane_id());
      list.add(target != no_vertex && visit(own, target, own_edge), target);
    }
  }

  template <unsigned steps, class Prepare, class Visit>
  __device__ void visit_piece(hub_piece piece, unsigned first_step, Prepare prepare, Visit visit,
                              warp_appender& list) const {
    const std::size_t first = offsets_[piece.hub] +
                              std::size_t{piece.number} * grid_tuning::piece_size +
                              first_step * warp_size + lane_id();
    const std::size_t end = offsets_[piece.hub + 1];
    const auto context = prepare(piece.hub);
    vertex_id targets[steps];
#pragma unroll
    for (unsigned step = 0; step < steps; ++step)
      targets[step] = first + step * warp_size < end
                          ? static_cast<vertex_id>(targets_[first + step * warp_size])
                          : no_vertex;
#pragma unroll
    for (unsigned step = 0; step < steps; ++step) {
      const auto edge = static_cast<Offset>(first + step * warp_size);
      list.add(targets[step] != no_vertex && visit(context, targets[step], edge), targets[step]);
    }
  }

  const Offset* offsets_;
  const Index* targets_;
  grid_counters* counters_;
  hub_piece* pieces_;
  /// So many typical rows fill a warp. With fewer, more warps would queue at the list's counter.
  unsigned least_share_;
  unsigned turn_ = 0;
  bool is_alone_ = false;
};

template <class Result>
struct grid_state {
  grid_counters counters;
  Result result;
};

template <class Result, class Index, class Offset, class Job>
__global__ void __launch_bounds__(grid_tuning::threads, grid_tuning::blocks_per_multiprocessor)
    run_job(const Offset* offsets, const Index* targets, grid_state<Result>* state,
            hub_piece* pieces, unsigned least_share, const Job job) {
  device_grid<Index, Offset> grid(offsets, targets, &state->counters, pieces, least_share);
  const Result result = job(grid);
  if (grid_thread() == 0) state->result = result;
}

template <class Result, class View, class Job>
Result run_grid(const cuda_executor& exec, const View& graph, const Job& job) {
  auto state = filled(exec, 1, grid_state<Result>{});
  const auto kernel = run_job<Result, typename View::index_type, typename View::offset_type, Job>;
  const device_scope scope(exec.device());
  int resident = 0;
  check_cuda(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, grid_tuning::threads, 0),
      "size a kernel");
  const std::size_t wanted =
      (graph.num_rows + graph.num_edges()) / grid_tuning::least_work_per_block + 1;
  const auto blocks =
      static_cast<unsigned>(min<std::size_t>(wanted, resident * exec.properties().multiprocessors));
  array<hub_piece, device_space> pieces(exec, 2 * graph.num_edges() / grid_tuning::piece_size +
                                                  blocks * grid_tuning::threads / warp_size);
  const auto least_share = static_cast<unsigned>(
      warp_size / (graph.num_edges() / (graph.num_rows + std::size_t{1}) + 1));
  cudaLaunchAttribute cooperative{};
  cooperative.id = cudaLaunchAttributeCooperative;
  cooperative.val.cooperative = 1;
  const cudaLaunchConfig_t shape{blocks, grid_tuning::threads, 0, exec.stream(), &cooperative, 1};
  check_cuda(cudaLaunchKernelEx(&shape, kernel, graph.offsets.data(), graph.targets.data(),
                                state.data(), pieces.data(), least_share, job),
             "launch a kernel");
  return fetch(exec, &state.data()->result);
}

}  // namespace sparsewalk::detail
