#pragma once

// The sweeps of conjugate_gradient.hpp on the GPU, with one block for a pair. The threads of a
// group take the columns, and the groups share out the rows of a colour. Everything is gathered,
// with no atomics, and summed in a fixed order, so results repeat bit for bit.

#include "kernel/cuda/column.cuh"

namespace sparsewalk::detail {

template <class T, class Coupling, int Slots>
class block_solver {
  static constexpr bool on_chip = Slots != spilled_slots;

 public:
  using space = workspace<T, Coupling, on_chip>;

  __device__ __forceinline__ block_solver(const oriented_problem& problem, const space& memory,
                                          const pair_place& place, const gpu_segment& owner,
                                          block_sum& sum)
      : problem_(problem),
        memory_(memory),
        place_(place),
        sum_(sum),
        column_threads_(owner.column_threads),
        row_group_(on_chip ? threadIdx.y : threadIdx.x / column_threads_),
        row_groups_(on_chip ? blockDim.y : blockDim.x / column_threads_),
        own_(problem, lane(), memory, static_cast<int>(threadIdx.x), owner.split) {}

  /// Ends with a barrier, after which the workspace is free.
  __device__ __forceinline__ pair_result solve(const pass_settings& settings) {
    fill_similarity();
    if (settings.drops_first_term) take_one_step();
    T eliminated_rz = 0;
    double value = start_first_colour(settings.drops_first_term, eliminated_rz);
    eliminated_rz = sum_(eliminated_rz);
    const T remaining_rz = sum_(start_other_colours(settings.drops_first_term));
    const std::int32_t longest_sum = memory_.eliminated / row_groups_;
    conjugate_gradient<T> iteration(settings, walked(), lane(), longest_sum, eliminated_rz,
                                    remaining_rz);
    keep_solution(1, 0, false);
    while (iteration.is_running()) {
      T curvature = 0;
      const double direction_value = sweep_backward(iteration.beta(), curvature);
      const T alpha = iteration.step_length(sum_(curvature));
      value += alpha * direction_value;
      keep_solution(-alpha, alpha, true);
      iteration.finish_step(sum_(sweep_forward(alpha)));
    }
    return iteration.result(sum_(value));
  }

 private:
  using column_type = column<T, Coupling, Slots>;
  using half_row = typename space::half_row;
  using kept_type = typename space::residual_and_search;

  [[nodiscard]] __device__ const graph_shape& walked() const {
    return problem_.walked.shapes[place_.walked.graph];
  }
  [[nodiscard]] __device__ const graph_shape& lane() const {
    return problem_.lane.shapes[place_.lane.graph];
  }
  [[nodiscard]] __device__ int rows() const { return memory_.colour_offsets[memory_.colours]; }

  __device__ T& t(int row, const column_type& at) const {
    return memory_.t[row * memory_.pitch + at.index()];
  }
  __device__ kept_type& kept(int row, const column_type& at) const {
    return memory_.kept[(row - memory_.eliminated) * memory_.pitch + at.index()];
  }
  __device__ T similarity(const half_row& half, const column_type& at) const {
    return *advance(memory_.similarity + at.index(), half.similarity_bytes);
  }
  /// Reads z and s ahead of the product, which hides their latency.
  __device__ kept_type read_kept(int row, const column_type& at) const {
    return at.is_owner() ? kept(row, at) : kept_type{};
  }
  __device__ T couple(const half_row& half, const column_type& at) const {
    return at.couple(memory_, half.first_bytes, half.last_bytes);
  }

  /// Calls `step(row, column)` for this thread's share of some rows. Where steps return entries of
  /// y, times their rows' shares, this returns what they add to the kernel value.
  template <class Step>
  __device__ __forceinline__ double visit(int first_row, int last_row, Step step) const {
    const auto visit_column = [&](const column_type& at) -> double {
      T sum = 0;
#pragma unroll 1
      for (int row = first_row + row_group_; row < last_row; row += row_groups_) {
        if constexpr (std::is_void_v<decltype(step(row, at))>) {
          step(row, at);
        } else {
          sum += step(row, at);
        }
      }
      return sum * at.share();
    };
    if constexpr (on_chip) {
      return own_.exists() ? visit_column(own_) : 0;
    } else {
      double value = 0;
      if (row_group_ >= row_groups_ || first_row + row_group_ >= last_row) return 0;
      for (int index = threadIdx.x % column_threads_; index < lane().vertices;
           index += column_threads_) {
        value += visit_column(column_type(problem_, lane(), memory_, index, 1));
      }
      return value;
    }
  }

  template <class Step>
  __device__ __forceinline__ double visit_colour(int colour, Step step) const {
    return visit(memory_.colour_offsets[colour], memory_.colour_offsets[colour + 1], step);
  }

  __device__ __forceinline__ void fill_similarity() const {
    const similarity_view& kernel = problem_.vertex;
    const std::int32_t* classes = kernel.walked.local_classes + walked().first_vertex;
    visit(0, kernel.walked.local_counts[place_.walked.graph], [&](int local, const auto& at) {
      if (!at.is_owner()) return;
      memory_.similarity[local * memory_.pitch + at.index()] =
          kernel.at<T>(classes[local], kernel.lane.class_of[at.vertex()]);
    });
    __syncthreads();
  }

  /// Sets t to V, in scaled form, and z to the product W t. The first colour does its share later.
  __device__ __forceinline__ void take_one_step() const {
    visit(0, rows(), [&](int row, const auto& at) {
      const half_row half = memory_.lower[row];
      if (at.is_owner()) t(row, at) = similarity(half, at) * half.factor * at.root_degree();
    });
    __syncthreads();
    visit(memory_.eliminated, rows(), [&](int row, const auto& at) {
      const T product =
          at.couple(memory_, memory_.lower[row].first_bytes, memory_.upper[row].last_bytes);
      if (at.is_owner()) kept(row, at).z = product;
    });
    __syncthreads();
  }

  __device__ __forceinline__ std::int64_t vector_index(int row, const column_type& at) const {
    const std::int32_t vertex = problem_.walked.row_vertices[walked().first_row + row];
    return place_.vector_index(walked(), vertex - walked().first_vertex, lane(), at.index());
  }

  __device__ __forceinline__ T right_side(int row, const column_type& at) const {
    const T root = memory_.lower[row].factor * at.root_degree();
    const double* sources = place_.output.vectors.sources;
    return sources == nullptr ? root : root * static_cast<T>(sources[vector_index(row, at)]);
  }

  __device__ __forceinline__ double start_first_colour(bool has_stepped, T& rz) const {
    return visit_colour(0, [&](int row, const auto& at) -> T {
      const half_row half = memory_.upper[row];
      const T b = has_stepped ? couple(half, at) : right_side(row, at);
      if (!at.is_owner()) return 0;
      const T y = t(row, at) = similarity(half, at) * b;
      rz += y * b;
      return y * half.factor;
    });
  }

  __device__ __forceinline__ T start_other_colours(bool has_stepped) const {
    T rz = 0;
    for (int colour = 1; colour < memory_.colours; ++colour) {
      if (colour > 1) __syncthreads();
      visit_colour(colour, [&](int row, const auto& at) {
        const half_row half = memory_.lower[row];
        const T product = couple(half, at);
        if (!at.is_owner()) return;
        const T z = product + (has_stepped ? kept(row, at).z : right_side(row, at));
        const T y = t(row, at) = similarity(half, at) * z;
        kept(row, at) = {z, 0};
        rz += y * z;
      });
    }
    return rz;
  }

  /// Returns this thread's part of the direction's kernel value.
  __device__ __forceinline__ double sweep_backward(T beta, T& curvature) const {
    double value = 0;
    for (int colour = memory_.colours - 1; colour > 0; --colour) {
      value += visit_colour(colour, [&](int row, const auto& at) -> T {
        const half_row half = memory_.upper[row];
        const kept_type old = read_kept(row, at);
        const T v = similarity(half, at);
        const T product = couple(half, at);
        if (!at.is_owner()) return 0;
        const T search = kept(row, at).s = old.z + beta * old.s;
        const T direction = t(row, at) = v * (search + product);
        curvature += direction * (search - product);
        return direction * half.factor;
      });
      __syncthreads();
    }
    return value + visit(0, memory_.eliminated, [&](int row, const auto& at) -> T {
             const half_row half = memory_.upper[row];
             const T v = similarity(half, at);
             const T product = couple(half, at);
             if (!at.is_owner()) return 0;
             const T direction = v * product;
             t(row, at) = -direction;
             curvature -= direction * product;
             return direction * half.factor;
           });
  }

  /// Returns this thread's part of rz.
  __device__ __forceinline__ T sweep_forward(T alpha) const {
    T rz = 0;
    for (int colour = 1; colour < memory_.colours; ++colour) {
      const bool is_read_later = colour + 1 < memory_.colours;
      visit_colour(colour, [&](int row, const auto& at) {
        const half_row half = memory_.lower[row];
        const kept_type old = read_kept(row, at);
        const T v = similarity(half, at);
        const T change = old.s + couple(half, at);
        if (!at.is_owner()) return;
        const T z = kept(row, at).z = old.z - alpha * change;
        rz += v * z * z;
        if (is_read_later) t(row, at) = v * change - t(row, at);
      });
      if (is_read_later) __syncthreads();
    }
    return rz;
  }

  /// Adds a multiple of t to the kept solution: one for the first colour, and one for the rest.
  __device__ __forceinline__ void keep_solution(T eliminated_factor, T factor, bool adds) const {
    double* solution = place_.output.vectors.solutions;
    if (solution == nullptr) return;
    visit(0, rows(), [&](int row, const auto& at) {
      const T share = memory_.upper[row].factor;
      if (!at.is_owner() || share == 0) return;
      double& x = solution[vector_index(row, at)];
      const T scale = (row < memory_.eliminated ? eliminated_factor : factor) * share;
      x = (adds ? x : 0) + scale * at.share() * t(row, at);
    });
    __syncthreads();
  }

  const oriented_problem& problem_;
  const space& memory_;
  const pair_place& place_;
  block_sum& sum_;
  int column_threads_;
  int row_group_;
  int row_groups_;
  /// Used on chip only. A spilled block has more columns than threads, and loads them in turn.
  column_type own_;
};

}  // namespace sparsewalk::detail
