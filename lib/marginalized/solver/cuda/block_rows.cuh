#pragma once

// What the GPU's solvers do with rows, with one team for a pair. The threads of a group take the
// columns, and the groups share out the rows of a colour. Everything is gathered, with no atomics,
// and summed in a fixed order, so results repeat bit for bit.

#include "marginalized/solver/cuda/column_vertex.cuh"

namespace sparsewalk::detail {

/// Without `HasLaterSolves`, the source is that of the first solve.
template <class Column, bool HasLaterSolves>
class block_rows {
  using space = typename Column::space;
  using T = typename space::value;
  using team_type = team_for<Column::kind>;
  static constexpr bool on_chip = space::on_chip;

 public:
  using column_type = Column;

  /// All threads of a workspace must construct it together, since it has a barrier. A pack whose
  /// pair is not `wanted` only keeps in step.
  __device__ __forceinline__ block_rows(const solver_pair& pair, const space& memory,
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

 protected:
  static constexpr bool is_packed = Column::kind == lane_kind::packed;
  using half_row = typename space::half_row;
  using kept_type = typename space::residual_and_search;

  [[nodiscard]] __device__ const graph_shape& walked() const { return pair_.walked(); }
  [[nodiscard]] __device__ const graph_shape& lane() const { return pair_.lane(); }
  [[nodiscard]] __device__ source_kind source() const {
    return pair_.stages.source(HasLaterSolves ? number_ : 0);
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

  /// Writes one entry of the neighbour sum to the record.
  __device__ __forceinline__ void store_sum(const entry& at, T sum) const {
    if (walked().rows > walked().vertices &&
        pair_.problem.walked.row_is_copy[walked().first_row + at.row] != 0)
      return;
    pair_.template neighbour_sum<T>(number_)[vector_index(at)] = sum;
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
