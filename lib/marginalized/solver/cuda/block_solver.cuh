#pragma once

// The sweeps of conjugate_gradient.hpp on the GPU, with one team for a pair. The threads of a
// group take the columns, and the groups share out the rows of a colour. Everything is gathered,
// with no atomics, and summed in a fixed order, so results repeat bit for bit.

#include "marginalized/solver/cuda/column_vertex.cuh"

namespace sparsewalk::detail {

/// With `Keeps` it takes any source, and stores the neighbour sum. That costs registers and shared
/// memory, which plain values do without.
template <class Column, bool Keeps>
class block_solver {
  using space = typename Column::space;
  using T = typename space::value;
  using team_type = team_for<Column::kind>;
  static constexpr bool on_chip = space::on_chip;
  static constexpr bool is_packed = Column::kind == lane_kind::packed;

 public:
  /// All threads of a workspace must construct it together, since it has a barrier. A pack whose
  /// pair is not `wanted` only keeps in step.
  __device__ __forceinline__ block_solver(const solver_pair& pair, const space& memory,
                                          const gpu_segment& owner, team_type& team, bool is_wanted)
      : pair_(pair),
        memory_(memory),
        team_(team),
        column_threads_(owner.column_threads),
        row_group_(is_packed ? 0 : (on_chip ? threadIdx.y : team.rank() / column_threads_)),
        row_groups_(is_packed ? 1 : (on_chip ? blockDim.y : team.size() / column_threads_)),
        own_(pair, memory, is_packed && !is_wanted ? warp_size : team.lane(), owner.split) {
    fill_similarity();
  }

  /// Ends with a barrier, after which the vectors are free.
  __device__ __forceinline__ pair_result solve(const pass_settings& settings, std::int32_t number) {
    number_ = number;
    const bool has_stepped = is_seeded(source());
    if (has_stepped) take_one_step();
    T eliminated_rz = 0;
    double value = start_first_colour(has_stepped, eliminated_rz);
    eliminated_rz = team_.sum(eliminated_rz);
    const T remaining_rz = team_.sum(start_other_colours(has_stepped));
    const std::int32_t longest_sum =
        memory_.has_joined_colours ? rows() : memory_.eliminated / row_groups_;
    conjugate_gradient<T> iteration(settings, walked(), lane(), longest_sum, eliminated_rz,
                                    remaining_rz);

    while (team_.any(iteration.is_running())) {
      is_waiting_ = is_packed && !iteration.is_running();
      T curvature = 0;
      const double direction_value = sweep_backward(iteration.beta(), curvature);
      const T alpha = iteration.step_length(team_.sum(curvature));
      if (!is_waiting_) value += alpha * direction_value;

      const T rz = team_.sum(sweep_forward(alpha));
      if (!is_waiting_) iteration.finish_step(rz);
    }
    is_waiting_ = false;
    if constexpr (Keeps) store_sums();
    return iteration.result(team_.sum(value));
  }

 private:
  using half_row = typename space::half_row;
  using kept_type = typename space::residual_and_search;

  [[nodiscard]] __device__ const graph_shape& walked() const { return pair_.walked(); }
  [[nodiscard]] __device__ const graph_shape& lane() const { return pair_.lane(); }
  [[nodiscard]] __device__ source_kind source() const {
    return pair_.stages.source(Keeps ? number_ : 0);
  }
  [[nodiscard]] __device__ int rows() const { return memory_.colour_offsets[memory_.colours]; }

  /// One unknown of the system. It moves down its column by additions, which cost less than
  /// finding each address anew. Steps use only some of the pointers, and pay for only those.
  struct entry {
    const Column& column;
    int row;
    const typename space::row* halves;
    T* t;
    /// z and s, and then y. Rows of the first colour have neither.
    kept_type* kept;
    T* solution;
  };

  __device__ T similarity(const half_row& half, const entry& at) const {
    if (!at.column.is_owner()) return 0;
    return *offset_by(memory_.similarity + at.column.index(), half.similarity_bytes);
  }
  /// Reads z and s ahead of the product, which hides their latency.
  __device__ static kept_type read_kept(const entry& at) {
    return at.column.is_owner() ? *at.kept : kept_type{};
  }
  __device__ T couple(const half_row& half, const entry& at) const {
    return at.column.couple(memory_, half.first_bytes, half.last_bytes);
  }
  __device__ T couple_whole_row(const entry& at) const {
    return at.column.couple(memory_, at.halves->lower.first_bytes, at.halves->upper.last_bytes);
  }

  /// Calls `step(entry)` for this thread's share of some rows. Where steps return entries of y,
  /// times their rows' shares, this returns what they add to the kernel value.
  template <bool Descends = false, class Step>
  __device__ __forceinline__ double visit(int first_row, int last_row, Step step) const {
    const auto visit_column = [&](const Column& column) -> double {
      const int row = Descends ? last_row - 1 - row_group_ : first_row + row_group_;
      const int row_step = Descends ? -row_groups_ : row_groups_;
      const auto place = row * memory_.pitch + column.index();
      const auto kept_place = place - memory_.eliminated * memory_.pitch;
      const auto stride = row_step * memory_.pitch;
      entry at{column,
               row,
               memory_.rows + row,
               memory_.t + place,
               memory_.kept + kept_place,
               memory_.solution + kept_place};
      T sum = 0;
#pragma unroll 1
      for (const auto* end = memory_.rows + last_row;
           Descends ? at.row >= first_row : at.halves < end;
           at.row += row_step, at.halves += row_step, at.t += stride, at.kept += stride,
                       at.solution += stride) {
        if constexpr (std::is_void_v<decltype(step(at))>) {
          step(at);
        } else {
          sum += step(at);
        }
      }
      return sum * column.share();
    };
    if constexpr (on_chip) {
      return own_.works() && !is_waiting_ ? visit_column(own_) : 0;
    } else {
      double value = 0;
      if (row_group_ >= row_groups_ || first_row + row_group_ >= last_row) return 0;
      for (int index = team_.rank() % column_threads_; index < lane().vertices;
           index += column_threads_) {
        value += visit_column(Column(pair_, memory_, index, 1));
      }
      return value;
    }
  }

  template <bool Descends = false, class Step>
  __device__ __forceinline__ double visit_colour(int colour, Step step) const {
    return visit<Descends>(memory_.colour_offsets[colour], memory_.colour_offsets[colour + 1],
                           step);
  }

  __device__ __forceinline__ void fill_similarity() const {
    const similarity_view& kernel = pair_.problem.vertex;
    visit(0, kernel.walked.local.counts[pair_.walked_member.graph], [&](const entry& at) {
      if (!at.column.is_owner()) return;
      memory_.similarity[at.row * memory_.pitch + at.column.index()] =
          pair_.vertex_row<T>(at.row)[kernel.lane.class_of[at.column.vertex()]];
    });
    team_.sync();
  }

  /// Sets t to the seed, and z to the product W t. The first colour does its share later.
  __device__ __forceinline__ void take_one_step() const {
    visit(0, rows(), [&](const entry& at) {
      if (at.column.is_owner()) *at.t = seed(at);
    });
    team_.sync();
    visit(memory_.eliminated, rows(), [&](const entry& at) {
      const T product = couple_whole_row(at);
      if (at.column.is_owner()) at.kept->z = product;
    });
    team_.sync();
  }

  __device__ __forceinline__ std::int32_t vertex_of(int row) const {
    return pair_.problem.walked.row_vertices[walked().first_row + row];
  }
  /// An entry's position in the vectors of the pair's record.
  __device__ __forceinline__ std::int64_t vector_index(const entry& at) const {
    return std::int64_t{vertex_of(at.row) - walked().first_vertex} * lane().vertices +
           at.column.index();
  }

  __device__ __forceinline__ T given(const entry& at) const {
    return pair_.source<T>(number_)[vector_index(at)];
  }

  __device__ __forceinline__ T right_side(const entry& at) const {
    if (source() == source_kind::given) return given(at);
    if (source() != source_kind::start_weights)
      return at.halves->lower.factor * at.column.root_degree();
    // The second row of a vertex counts for nothing, and yet has the same source as the first.
    T share = at.halves->upper.factor;
    const oriented_problem& problem = pair_.problem;
    if (share == 0)
      share = static_cast<T>(share_of(problem.walked, problem.walked_start, vertex_of(at.row)));
    return share * at.column.share();
  }

  __device__ __forceinline__ T seed(const entry& at) const {
    if (source() == source_kind::given_seed) return given(at);
    const half_row half = at.halves->lower;
    return similarity(half, at) * half.factor * at.column.root_degree();
  }

  __device__ __forceinline__ double start_first_colour(bool has_stepped, T& rz) const {
    return visit_colour(0, [&](const entry& at) -> T {
      const half_row half = at.halves->upper;
      const T product = has_stepped ? couple(half, at) : 0;
      if (!at.column.is_owner()) return 0;
      const T b = has_stepped ? product : right_side(at);
      const T y = *at.t = similarity(half, at) * b;
      rz += y * b;
      return y * half.factor;
    });
  }

  __device__ __forceinline__ T start_other_colours(bool has_stepped) const {
    T rz = 0;
    for (int colour = 1; colour < memory_.colours; ++colour) {
      if (colour > 1) team_.sync();
      visit_colour(colour, [&](const entry& at) {
        const half_row half = at.halves->lower;
        const T product = couple(half, at);
        if (!at.column.is_owner()) return;
        const T z = product + (has_stepped ? at.kept->z : right_side(at));
        const T y = *at.t = similarity(half, at) * z;
        *at.kept = {z, 0};
        if constexpr (Keeps) *at.solution = 0;
        rz += y * z;
      });
    }
    return rz;
  }

  /// Returns this thread's part of the direction's kernel value.
  __device__ __forceinline__ double sweep_backward(T beta, T& curvature) const {
    double value = 0;
    for (int colour = memory_.colours - 1; colour > 0; --colour) {
      value += visit_colour<keeps_to_its_column(Column::kind)>(colour, [&](const entry& at) -> T {
        const half_row half = at.halves->upper;
        const kept_type old = read_kept(at);
        const T v = similarity(half, at);
        const T product = couple(half, at);
        if (!at.column.is_owner()) return 0;
        const T search = at.kept->s = old.z + beta * old.s;
        const T direction = *at.t = v * (search + product);
        curvature += direction * (search - product);
        return direction * half.factor;
      });
      team_.sync();
    }
    return value + visit(0, memory_.eliminated, [&](const entry& at) -> T {
             const half_row half = at.halves->upper;
             const T v = similarity(half, at);
             const T product = couple(half, at);
             if (!at.column.is_owner()) return 0;
             const T direction = v * product;
             *at.t = -direction;
             curvature -= direction * product;
             return direction * half.factor;
           });
  }

  /// Returns this thread's part of rz.
  __device__ __forceinline__ T sweep_forward(T alpha) const {
    T rz = 0;
    for (int colour = 1; colour < memory_.colours; ++colour) {
      const bool is_read_later = colour + 1 < memory_.colours || memory_.has_joined_colours;
      visit_colour(colour, [&](const entry& at) {
        const half_row half = at.halves->lower;
        const kept_type old = read_kept(at);
        const T v = similarity(half, at);
        const T change = old.s + couple(half, at);
        if (!at.column.is_owner()) return;
        const T z = at.kept->z = old.z - alpha * change;
        rz += v * z * z;
        if constexpr (Keeps) *at.solution += alpha * *at.t;
        if (is_read_later) *at.t = v * change - *at.t;
      });
      if (is_read_later) team_.sync();
    }
    return rz;
  }

  /// Puts the whole solution in t. The first colour's follows from its neighbour sum.
  __device__ __forceinline__ void store_sums() const {
    const bool has_stepped = is_seeded(source());
    T* neighbour_sum = pair_.neighbour_sum<T>(number_);
    const bool has_copies = walked().rows > walked().vertices;
    const auto store = [&](const entry& at, T product) {
      if (has_copies && pair_.problem.walked.row_is_copy[walked().first_row + at.row] != 0) return;
      neighbour_sum[vector_index(at)] = product;
    };
    visit(memory_.eliminated, rows(), [&](const entry& at) {
      if (at.column.is_owner()) *at.t = *at.solution + (has_stepped ? seed(at) : 0);
    });
    team_.sync();
    visit_colour(0, [&](const entry& at) {
      const half_row half = at.halves->upper;
      const T product = couple(half, at);
      if (!at.column.is_owner()) return;
      const T v = similarity(half, at);
      *at.t = (has_stepped ? seed(at) : v * right_side(at)) + v * product;
      store(at, product);
    });
    team_.sync();
    visit(memory_.eliminated, rows(), [&](const entry& at) {
      const T product = couple_whole_row(at);
      if (at.column.is_owner()) store(at, product);
    });
  }

  const solver_pair& pair_;
  const space& memory_;
  team_type& team_;
  /// Set while a pack has finished, and others of its warp have not.
  bool is_waiting_ = false;
  std::int32_t number_ = 0;
  int column_threads_;
  int row_group_;
  int row_groups_;
  /// Used on chip only. A spilled block has more columns than threads, and loads them in turn.
  Column own_;
};

}  // namespace sparsewalk::detail
