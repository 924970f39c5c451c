#pragma once

// The system of directed_iteration.hpp on the GPU.

#include "marginalized/solver/cuda/block_rows.cuh"
#include "marginalized/solver/directed_iteration.hpp"

namespace sparsewalk::detail {

template <class Column>
class directed_block : public block_rows<Column, true> {
  using base = block_rows<Column, true>;
  using T = typename Column::space::value;
  using entry = typename base::entry;
  using base::memory_, base::pair_, base::rows, base::source, base::team_, base::visit;

 public:
  using base::base;

  static constexpr bool is_directed = true;
  /// y and v.
  static constexpr int solution_vectors = 2;
  __device__ static bool keeps_sums(const stage_list& stages) { return stages.keeps_sums(); }

  /// Ends with a barrier, after which the vectors are free.
  __device__ __forceinline__ pair_result solve(const pass_settings& settings, std::int32_t number) {
    this->number_ = number;
    return directed_iteration<T, directed_block>(*this, settings, this->walked(), this->lane(),
                                                 source())
        .solve();
  }

  __device__ __forceinline__ bool goes_on(bool is_wanted) {
    this->is_waiting_ = base::is_packed && !is_wanted;
    return team_.any(is_wanted);
  }

  template <int Count, class Step>
  __device__ __forceinline__ directed_sums<T, Count> each(Step step) {
    directed_sums<T, Count> sums;
    visit(0, rows(), [&](const entry& at) {
      with_vectors(at, [&](const directed_entry<T>& own) { step(own, sums.of); });
    });
    return totals_of(sums);
  }

  template <int Count, class Step>
  __device__ __forceinline__ directed_sums<T, Count> sweep(Step step) {
    directed_sums<T, Count> sums;
    for (int done = 0; done < memory_.colours; ++done) {
      if (done > 0) team_.sync();
      const int colour = pair_.problem.is_reversed ? memory_.colours - 1 - done : done;
      this->visit_colour(colour, [&](const entry& at) {
        const T product = this->couple_whole_row(at);
        with_vectors(at, [&](const directed_entry<T>& own) { step(own, sums.of, product); });
      });
    }
    return totals_of(sums);
  }

  __device__ __forceinline__ double finish() {
    // The value moves to double precision after so many rows a thread.
    const int rows_per_sum = 32 * min(this->row_groups_, rows());
    double value = 0;
    for (int first = 0; first < rows(); first += rows_per_sum) {
      value += visit(first, min(first + rows_per_sum, rows()), [&](const entry& at) {
        T part = 0;
        with_vectors(at, [&](const directed_entry<T>& own) {
          if (pair_.stages.keeps_sums()) this->store_sum(at, own.v);
          part = own.similarity * (is_seeded(source()) ? own.v : own.source + own.v);
        });
        return part * at.halves->upper.factor;
      });
    }
    return team_.sum(value);
  }

 private:
  /// The compiler drops what `use` does not read.
  template <class Use>
  __device__ __forceinline__ void with_vectors(const entry& at, Use use) const {
    if (!at.column.is_owner()) return;
    use({*at.t, *at.solution, at.kept->z, at.kept->s, at.solution[rows() * memory_.pitch],
         this->similarity(at.halves->lower, at),
         is_seeded(source()) ? this->seed(at) : this->right_side(at),
         at.halves->lower.factor * at.column.root_degree(),
         shadow_factor<T>(at.row) * shadow_factor<T>(at.column.index())});
  }

  /// A barrier too.
  template <int Count>
  __device__ __forceinline__ directed_sums<T, Count> totals_of(directed_sums<T, Count> sums) const {
    if constexpr (Count == 0) {
      team_.sync();
    } else {
#pragma unroll
      for (T& sum : sums.of) sum = team_.sum(sum);
    }
    return sums;
  }
};

}  // namespace sparsewalk::detail
