// The sweeps of conjugate_gradient.hpp on the CPU.

#include <cstring>

#include "marginalized/solver/host/vector_rows.hpp"

namespace sparsewalk::detail {
namespace {

template <class T, std::size_t Bytes, std::size_t Slices>
class sweeps : vector_rows<T, Bytes, Slices> {
  using base = vector_rows<T, Bytes, Slices>;
  using base::couple, base::row_of, base::set_source, base::similarity, base::slices,
      base::store_sum, base::total;
  using base::row_records_, base::rows_, base::system_, base::t_, base::vectors_;
  // NOLINTNEXTLINE(modernize-use-using): GCC ignores these attributes on a dependent alias
  typedef T vector __attribute__((vector_size(Bytes), may_alias));

 public:
  sweeps(pair_system<T>& system, const solve_vectors<T>& vectors)
      : base(system, vectors),
        eliminated_(system.walked.first_colour_rows),
        last_colour_(system.colour_offsets[system.walked.colours - 1]) {}

  [[gnu::always_inline]] pair_result solve(const pass_settings& settings) {
    if (is_seeded(vectors_.source)) take_one_step();
    double value = 0;
    const T eliminated_rz = start(0, eliminated_, value);
    const T remaining_rz = start(eliminated_, rows_, value);
    const auto longest_sum = static_cast<std::int32_t>(rows_per_sum + slices());
    conjugate_gradient<T> iteration(settings, system_.walked, system_.lane, longest_sum,
                                    eliminated_rz, remaining_rz);
    if (vectors_.neighbour_sum != nullptr) std::memset(system_.y, 0, kept_vectors() * Bytes);
    while (iteration.is_running()) {
      double direction_value = 0;
      const T alpha = iteration.step_length(sweep_backward(iteration.beta(), direction_value));
      value += alpha * direction_value;
      if (vectors_.neighbour_sum != nullptr) add_to_solution(alpha);
      iteration.finish_step(sweep_forward(alpha));
    }
    if (vectors_.neighbour_sum != nullptr) store_sums();
    return iteration.result(value);
  }

 private:
  /// The kernel value moves to double precision after this many rows.
  static constexpr std::int32_t rows_per_sum = 32;

  /// Sets t to the seed, and z to the product W t. `start` does the first colour's share.
  [[gnu::always_inline]] void take_one_step() {
    for (std::int32_t row = 0; row < rows_; ++row) set_source(row, row_of(t_, row));
    for (std::int32_t row = eliminated_; row < rows_; ++row) {
      const vector* product = couple(row_records_[row].first_run, row_records_[row].last_run);
      vector* z = row_of(z_, row - eliminated_);
      for (std::size_t slice = 0; slice < slices(); ++slice) z[slice] = product[slice];
    }
  }

  /// The first forward sweep, over the first colour or over the rest. Returns rz.
  [[gnu::always_inline]] T start(std::int32_t first_row, std::int32_t last_row, double& value) {
    const bool has_stepped = is_seeded(vectors_.source);
    const vector* shares = row_of(system_.column_shares, 0);
    vector rz{};
    for (std::int32_t row = first_row; row < last_row; ++row) {
      const auto& own = row_records_[row];
      const bool is_kept = row >= eliminated_;
      vector* t = row_of(t_, row);
      vector* z = is_kept ? row_of(z_, row - eliminated_) : t;
      if (!has_stepped) {
        set_source(row, z);
      } else if (!is_kept) {
        for (std::size_t slice = 0; slice < slices(); ++slice) z[slice] = vector{};
      }
      const bool steps_here = has_stepped && !is_kept;
      const vector* product = couple(own.first_run, steps_here ? own.last_run : own.middle_run);
      vector row_value{};
      for (std::size_t slice = 0; slice < slices(); ++slice) {
        const vector residual = z[slice] + product[slice];
        z[slice] = residual;
        t[slice] = similarity(row)[slice] * residual;
        rz += t[slice] * residual;
        row_value += t[slice] * shares[slice];
        if (is_kept) row_of(s_, row - eliminated_)[slice] = vector{};
      }
      if (!is_kept) value += total(row_value) * own.share;
    }
    return total(rz);
  }

  /// Returns the curvature, and adds the direction's kernel value to `value`.
  [[gnu::always_inline]] T sweep_backward(T beta, double& value) {
    const vector* shares = row_of(system_.column_shares, 0);
    vector curvature{};
    vector recent_value{};
    for (std::int32_t row = rows_ - 1; row >= 0; --row) {
      const auto own = row_records_[row];
      const vector* product = couple(own.middle_run, own.last_run);
      const vector* v = similarity(row);
      vector* t = row_of(t_, row);
      vector row_value{};
      if (row >= eliminated_) {
        const vector* z = row_of(z_, row - eliminated_);
        vector* s = row_of(s_, row - eliminated_);
        for (std::size_t slice = 0; slice < slices(); ++slice) {
          const vector search = z[slice] + beta * s[slice];
          const vector direction = v[slice] * (search + product[slice]);
          curvature += direction * (search - product[slice]);
          row_value += direction * shares[slice];
          s[slice] = search;
          t[slice] = direction;
        }
      } else {
        for (std::size_t slice = 0; slice < slices(); ++slice) {
          const vector direction = v[slice] * product[slice];
          curvature -= direction * product[slice];
          row_value += direction * shares[slice];
          t[slice] = -direction;
        }
      }
      recent_value += row_value * own.share;
      if (row % rows_per_sum == 0) {
        value += total(recent_value);
        recent_value = vector{};
      }
    }
    return total(curvature);
  }

  /// Returns rz.
  [[gnu::always_inline]] T sweep_forward(T alpha) {
    vector rz{};
    for (std::int32_t row = eliminated_; row < rows_; ++row) {
      const vector* product = couple(row_records_[row].first_run, row_records_[row].middle_run);
      const vector* v = similarity(row);
      const vector* s = row_of(s_, row - eliminated_);
      vector* z = row_of(z_, row - eliminated_);
      vector* t = row_of(t_, row);
      const bool is_read_later = row < last_colour_;
      for (std::size_t slice = 0; slice < slices(); ++slice) {
        const vector change = s[slice] + product[slice];
        const vector residual = z[slice] - alpha * change;
        rz += v[slice] * residual * residual;
        z[slice] = residual;
        if (is_read_later) t[slice] = v[slice] * change - t[slice];
      }
    }
    return total(rz);
  }

  [[nodiscard]] [[gnu::always_inline]] std::size_t kept_vectors() const {
    return (rows_ - eliminated_) * slices();
  }

  [[gnu::always_inline]] void add_to_solution(T alpha) {
    vector* y = row_of(system_.y, 0);
    const vector* t = row_of(t_, eliminated_);
    for (std::size_t index = 0; index < kept_vectors(); ++index) y[index] += alpha * t[index];
  }

  /// Puts the whole solution in t. The first colour's follows from its neighbour sum.
  [[gnu::always_inline]] void store_sums() {
    const bool has_stepped = is_seeded(vectors_.source);
    for (std::int32_t row = eliminated_; row < rows_; ++row) {
      vector* t = row_of(t_, row);
      const vector* y = row_of(system_.y, row - eliminated_);
      if (has_stepped) set_source(row, t);
      for (std::size_t slice = 0; slice < slices(); ++slice) {
        t[slice] = has_stepped ? t[slice] + y[slice] : y[slice];
      }
    }
    for (std::int32_t row = 0; row < rows_; ++row) {
      const auto& own = row_records_[row];
      const vector* product = couple(own.first_run, own.last_run);
      store_sum(row, product);
      if (row >= eliminated_) continue;
      vector* t = row_of(t_, row);
      const vector* v = similarity(row);
      set_source(row, t);
      for (std::size_t slice = 0; slice < slices(); ++slice) {
        t[slice] = (has_stepped ? t[slice] : v[slice] * t[slice]) + v[slice] * product[slice];
      }
    }
  }

  std::int32_t eliminated_;
  /// The first row of the last colour.
  std::int32_t last_colour_;

  T* z_ = system_.z;
  T* s_ = system_.s;
};

}  // namespace

template <class T>
vector_solver<T> find_vector_solver(instruction_set instructions) {
  return solver_for<sweeps, T>(instructions);
}

template vector_solver<float> find_vector_solver(instruction_set);
template vector_solver<double> find_vector_solver(instruction_set);

}  // namespace sparsewalk::detail
