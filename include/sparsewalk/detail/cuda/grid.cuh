#pragma once

// A warp spreads the edges of up to 32 listed vertices over its lanes. A hub is set aside in
// pieces, which all warps share after a barrier.

#include <cooperative_groups.h>

#include "primitives/loops.hpp"
#include "primitives/team.hpp"
#include "sparsewalk/detail/cuda/launch.cuh"

namespace sparsewalk::detail {

namespace team_tuning {
inline constexpr unsigned threads = 640;
inline constexpr unsigned blocks_per_multiprocessor = resident_blocks(threads, 2);
/// A vertex with more edges is a hub, and this is the size of its pieces.
inline constexpr unsigned piece_size = 128;
/// How many vertices a warp lists with one atomic.
inline constexpr unsigned buffer_size = 256;
inline constexpr std::size_t least_work_per_block = 8192;
inline constexpr std::int64_t speedup = 32;
/// A barrier takes as long as this many edges.
inline constexpr std::int64_t barrier_cost = 200'000;
}  // namespace team_tuning

struct hub_piece {
  vertex_id hub;
  std::uint32_t number;
};

struct team_counters {
  /// Three of each, so that one can be cleared while another is still read.
  std::uint32_t sizes[3];
  std::uint32_t pieces[3];
  std::uint32_t is_done;
};

/// A warp's part of a list. All its lanes make each call.
struct warp_appender {
  __device__ void add(bool is_added, vertex_id vertex) {
    const unsigned lanes = __ballot_sync(all_lanes, is_added);
    if (is_added) waiting[size + lane_rank(lanes)] = vertex;
    size += __popc(lanes);
    if (size + warp_size > team_tuning::buffer_size) flush();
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
class device_team {
 public:
  device_team(const Offset* offsets, const Index* targets, effort budget, team_counters* counters,
              hub_piece* pieces)
      : offsets_(offsets),
        targets_(targets),
        budget_(budget),
        counters_(counters),
        pieces_(pieces) {}

  [[nodiscard]] __device__ bool is_spent() const { return budget_.left < 0; }

  template <class Body>
  __device__ void for_each(std::size_t count, Body body) {
    budget_.spend(count, 0);
    for (std::size_t index = grid_thread(); index < count; index += warps() * warp_size)
      body(index);
    barrier();
  }

  template <class Pick, class Take>
  __device__ worklist filter(std::size_t count, vertex_id* out, Pick pick, Take take) {
    constexpr unsigned depth = 4;
    budget_.spend(count, 0);
    warp_appender list = begin_phase(out);
    for (std::size_t first = warp() * warp_size * depth; first < count;
         first += warps() * warp_size * depth) {
      vertex_id picked[depth];
#pragma unroll
      for (unsigned step = 0; step < depth; ++step)
        picked[step] = pick(min(first + step * warp_size + lane_id(), count - 1));
#pragma unroll
      for (unsigned step = 0; step < depth; ++step) {
        const bool is_taken =
            picked[step] != no_vertex && first + step * warp_size + lane_id() < count;
        if (is_taken) take(picked[step]);
        list.add(is_taken, picked[step]);
      }
    }
    list.flush();
    barrier();
    return {out, *list.total};
  }

  template <class Prepare, class Visit>
  __device__ worklist expand(worklist from, vertex_id* out, Prepare prepare, Visit visit) {
    budget_.spend(0, from.size);
    warp_appender list = begin_phase(out);
    const unsigned share = min<unsigned>((from.size + warps() - 1) / warps(), warp_size);
    for (std::uint32_t first = warp() * share; first < from.size; first += warps() * share) {
      const bool has_vertex = lane_id() < share && first + lane_id() < from.size;
      const vertex_id vertex = from.items[has_vertex ? first + lane_id() : first];
      const Offset begin = offsets_[vertex];
      const Offset degree = has_vertex ? offsets_[vertex + 1] - begin : 0;
      const auto context = prepare(vertex);
      const bool is_hub = degree > static_cast<Offset>(team_tuning::piece_size);
      set_hubs_aside(is_hub, vertex, degree);
      visit_rows(begin, is_hub ? 0 : static_cast<unsigned>(degree), context, visit, list);
    }
    list.flush();
    barrier();
    if (const std::uint32_t pieces = counters_->pieces[turn_]; pieces > 0) {
      for (std::uint32_t piece = warp(); piece < pieces; piece += warps())
        visit_piece(pieces_[piece], prepare, visit, list);
      list.flush();
      barrier();
    }
    return {out, *list.total};
  }

 private:
  __device__ static unsigned warps() { return gridDim.x * (team_tuning::threads / warp_size); }
  /// Consecutive numbers are in different blocks, so that a short list uses every multiprocessor.
  __device__ static unsigned warp() { return threadIdx.x / warp_size * gridDim.x + blockIdx.x; }
  __device__ static void barrier() { cooperative_groups::this_grid().sync(); }

  __device__ warp_appender begin_phase(vertex_id* out) {
    __shared__ vertex_id buffers[team_tuning::threads / warp_size][team_tuning::buffer_size];
    turn_ = (turn_ + 1) % 3;
    if (grid_thread() == 0)
      counters_->sizes[(turn_ + 1) % 3] = counters_->pieces[(turn_ + 1) % 3] = 0;
    return {buffers[threadIdx.x / warp_size], out, &counters_->sizes[turn_]};
  }

  __device__ void set_hubs_aside(bool is_hub, vertex_id vertex, Offset degree) {
    unsigned hubs = __ballot_sync(all_lanes, is_hub);
    if (hubs == 0) return;
    const auto count =
        static_cast<unsigned>(is_hub ? divide_up(degree, team_tuning::piece_size) : 0);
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
    const auto target_at = [&](unsigned position) {
      owner = lane_holding(position, through);
      const Offset edge = shuffle(displacement, owner) + static_cast<Offset>(position);
      return position < total ? static_cast<vertex_id>(targets_[edge]) : no_vertex;
    };
    // The next target is on its way while this one is visited.
    vertex_id next = target_at(lane_id());
    for (unsigned done = 0; done < total; done += warp_size) {
      const vertex_id target = next;
      const Context own = shuffle(context, owner);
      if (done + warp_size < total) next = target_at(done + warp_size + lane_id());
      list.add(target != no_vertex && visit(own, target), target);
    }
  }

  template <class Prepare, class Visit>
  __device__ void visit_piece(hub_piece piece, Prepare prepare, Visit visit,
                              warp_appender& list) const {
    constexpr unsigned steps = team_tuning::piece_size / warp_size;
    const std::size_t first =
        offsets_[piece.hub] + std::size_t{piece.number} * team_tuning::piece_size + lane_id();
    const std::size_t end = offsets_[piece.hub + 1];
    const auto context = prepare(piece.hub);
    vertex_id targets[steps];
#pragma unroll
    for (unsigned step = 0; step < steps; ++step)
      targets[step] = first + step * warp_size < end
                          ? static_cast<vertex_id>(targets_[first + step * warp_size])
                          : no_vertex;
#pragma unroll
    for (const vertex_id target : targets)
      list.add(target != no_vertex && visit(context, target), target);
  }

  const Offset* offsets_;
  const Index* targets_;
  effort budget_;
  team_counters* counters_;
  hub_piece* pieces_;
  unsigned turn_ = 0;
};

template <class Team, class Job>
__global__ void __launch_bounds__(team_tuning::threads, team_tuning::blocks_per_multiprocessor)
    run_job(Team team, const Job job, team_counters* counters) {
  const bool is_done = job(team);
  if (grid_thread() == 0) counters->is_done = is_done ? 1 : 0;
}

inline std::int64_t team_speedup(const cuda_executor& /*exec*/) { return team_tuning::speedup; }

template <class Graph, class Job>
bool run_team(const cuda_executor& exec, const Graph& graph, Job job) {
  auto counters = filled(exec, 1, team_counters{});
  team_counters* shared = counters.data();
  array<hub_piece, device_space> pieces(exec, 2 * graph.num_edges() / team_tuning::piece_size);
  const effort budget(graph.num_rows, graph.num_edges(), team_tuning::speedup,
                      team_tuning::barrier_cost);
  device_team team(graph.offsets.data(), graph.targets.data(), budget, shared, pieces.data());

  const auto kernel = run_job<decltype(team), Job>;
  const device_scope scope(exec.device());
  int resident = 0;
  check_cuda(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, team_tuning::threads, 0),
      "size a kernel");
  const std::size_t wanted =
      (graph.num_rows + graph.num_edges()) / team_tuning::least_work_per_block + 1;
  const auto blocks =
      static_cast<unsigned>(min<std::size_t>(wanted, resident * exec.properties().multiprocessors));
  void* arguments[]{&team, &job, static_cast<void*>(&shared)};
  check_cuda(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(kernel), blocks,
                                         team_tuning::threads, arguments, 0, exec.stream()),
             "launch a kernel");
  return fetch(exec, &shared->is_done) != 0;
}

}  // namespace sparsewalk::detail
