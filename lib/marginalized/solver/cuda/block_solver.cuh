#pragma once

// The sweeps of conjugate_gradient.hpp on the GPU.

#include "marginalized/solver/cuda/block_rows.cuh"

namespace sparsewalk::detail {

/// With `Keeps` it takes any source, and stores the neighbour sum. That costs registers and shared
/// memory, which plain values do without.
template <class Column, bool Keeps>
class block_solver : public block_rows<Column, Keeps> {
  using base = block_rows<Column, Keeps>;
  using T = typename Column::space::value;
  using half_row = typename base::half_row;
  using kept_type = typename base::kept_type;
  using entry = typename base::entry;
  using base::couple, base::couple_whole_row, base::lane, base::read_kept, base::right_side,
      base::rows, base::seed, base::similarity, base::source, base::store_sum, base::visit,
      base::visit_colour, base::walked;
  using base::is_packed, base::is_waiting_, base::memory_, base::number_, base::row_groups_,
      base::team_;

 public:
  using base::base;

  static constexpr bool is_directed = false;
  static constexpr int solution_vectors = Keeps ? 1 : 0;
  __device__ static constexpr bool keeps_sums(const stage_list& /*stages*/) { return Keeps; }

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
      value += this->template visit_colour<keeps_to_its_column(Column::kind)>(
          colour, [&](const entry& at) -> T {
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
      store_sum(at, product);
    });
    team_.sync();
    visit(memory_.eliminated, rows(), [&](const entry& at) {
      const T product = couple_whole_row(at);
      if (at.column.is_owner()) store_sum(at, product);
    });
  }
};

}  // namespace sparsewalk::detail
