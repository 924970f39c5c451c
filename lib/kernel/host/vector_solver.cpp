// The sweeps of conjugate_gradient.hpp on the CPU. They are written once, with the compiler's
// vector types, and inlined into one entry point for each instruction set. No vector is passed by
// value, since its calling convention would depend on the instruction set.

#include <cstring>
#include <utility>

#include "kernel/host/pair_system.hpp"

namespace sparsewalk::detail {
namespace {

// Clang has no shuffle by run-time indices.
constexpr bool can_permute = __has_builtin(__builtin_shuffle);

/// `Slices` is the number of vectors in a row, or 0 for any number.
template <class T, std::size_t Bytes, std::size_t Slices>
class sweeps {
  static constexpr std::size_t lanes = Bytes / sizeof(T);
  // NOLINTNEXTLINE(modernize-use-using): GCC ignores these attributes on a dependent alias
  typedef T vector __attribute__((vector_size(Bytes), may_alias));

 public:
  sweeps(pair_system<T>& system, const pair_place& place)
      : system_(system),
        place_(place),

        rows_(system.walked.rows),
        eliminated_(system.walked.first_colour_rows),
        last_colour_(system.colour_offsets[system.walked.colours - 1]) {}

  [[gnu::always_inline]] pair_result solve(const pass_settings& settings) {
    if (settings.drops_first_term) take_one_step();
    double value = 0;
    const T eliminated_rz = start(0, eliminated_, settings, value);
    const T remaining_rz = start(eliminated_, rows_, settings, value);
    const auto longest_sum = static_cast<std::int32_t>(rows_per_sum + slices());
    conjugate_gradient<T> iteration(settings, system_.walked, system_.lane, longest_sum,
                                    eliminated_rz, remaining_rz);
    keep_solution(1, 0, false);
    while (iteration.is_running()) {
      double direction_value = 0;
      const T alpha = iteration.step_length(sweep_backward(iteration.beta(), direction_value));
      value += alpha * direction_value;
      keep_solution(-alpha, alpha, true);
      iteration.finish_step(sweep_forward(alpha));
    }
    return iteration.result(value);
  }

 private:
  /// The kernel value moves to double precision after this many rows.
  static constexpr std::int32_t rows_per_sum = 32;

  [[nodiscard]] [[gnu::always_inline]] std::size_t slices() const {
    return Slices > 0 ? Slices : system_.slices;
  }

  [[gnu::always_inline]] vector* row_of(T* base, std::size_t row) const {
    return reinterpret_cast<vector*>(base) + row * slices();
  }
  [[gnu::always_inline]] const vector* similarity(std::int32_t row) const {
    return row_of(system_.similarity, system_.rows[row].vertex_class);
  }

  [[gnu::always_inline]] static T total(const vector& parts) {
    T sum = 0;
    for (std::size_t lane = 0; lane < lanes; ++lane) sum += parts[lane];
    return sum;
  }

  template <std::size_t... Lane>
  [[gnu::always_inline]] static void add_gathered(vector& sum, const vector& factor, const T* from,
                                                  const std::int32_t* columns,
                                                  std::index_sequence<Lane...> /*lanes*/) {
    sum += factor * vector{from[columns[Lane]]...};
  }

  /// Where a row is only a few vectors, permuting them is faster than loading lane by lane.
  [[gnu::always_inline]] static void add_permuted(vector& sum, const vector& factor,
                                                  const vector* from, const std::int32_t* columns) {
    // NOLINTNEXTLINE(modernize-use-using): as above
    typedef std::int32_t indices __attribute__((vector_size(Bytes)));
    indices chosen;
    std::memcpy(&chosen, columns, sizeof chosen);
    vector gathered = __builtin_shuffle(from[0], from[Slices > 1 ? 1 : 0], chosen);
    if constexpr (Slices > 2) {
      const vector later = __builtin_shuffle(from[2], from[Slices - 1], chosen);
      gathered = chosen < static_cast<std::int32_t>(2 * lanes) ? gathered : later;
    }
    sum += factor * gathered;
  }

  /// The product of some runs of one row's couplings with t. It lasts until the next call.
  [[gnu::always_inline]] const vector* couple(std::int32_t first_run, std::int32_t last_run) {
    vector* product = row_of(system_.product, 0);
    vector* run_sum = row_of(system_.run_sum, 0);
    const vector* t = row_of(system_.t, 0);
    const std::size_t* slice_offsets = system_.slice_offsets.data();
    const std::int32_t* slot_columns = system_.slot_columns.data();
    if (first_run == last_run) {
      for (std::size_t slice = 0; slice < slices(); ++slice) product[slice] = vector{};
    }
    for (std::int32_t index = first_run; index < last_run; ++index) {
      const auto run = system_.runs[index];
      const auto* first_edge = system_.edges.data() + run.first_edge;
      const auto* last_edge = system_.edges.data() + run.last_edge;
      for (std::size_t slice = 0; slice < slices(); ++slice) {
        vector sum{};
        for (const auto* edge = first_edge; edge < last_edge; ++edge) {
          sum += edge->weight * t[edge->row * slices() + slice];
        }
        run_sum[slice] = sum;
      }
      const auto* factors = reinterpret_cast<const vector*>(system_.coefficients(run.edge_class));
      for (std::size_t slice = 0; slice < slices(); ++slice) {
        vector sum{};
        for (std::size_t slot = slice_offsets[slice]; slot < slice_offsets[slice + 1]; ++slot) {
          const std::int32_t* columns = slot_columns + slot * lanes;
          if constexpr (Slices > 0) {
            add_permuted(sum, factors[slot], run_sum, columns);
          } else {
            add_gathered(sum, factors[slot], reinterpret_cast<const T*>(run_sum), columns,
                         std::make_index_sequence<lanes>{});
          }
        }
        product[slice] = index == first_run ? sum : sum + product[slice];
      }
    }
    return product;
  }

  /// Sets t to V, in scaled form, and z to the product W t. `start` does the first colour's share.
  [[gnu::always_inline]] void take_one_step() {
    const vector* roots = row_of(system_.column_roots, 0);
    for (std::int32_t row = 0; row < rows_; ++row) {
      for (std::size_t slice = 0; slice < slices(); ++slice) {
        row_of(system_.t, row)[slice] =
            similarity(row)[slice] * roots[slice] * system_.rows[row].root_degree;
      }
    }
    for (std::int32_t row = eliminated_; row < rows_; ++row) {
      const vector* product = couple(system_.rows[row].first_run, system_.rows[row].last_run);
      vector* z = row_of(system_.z, row - eliminated_);
      for (std::size_t slice = 0; slice < slices(); ++slice) z[slice] = product[slice];
    }
  }

  [[nodiscard]] std::int64_t vector_index(std::int32_t row, std::int32_t column) const {
    return place_.vector_index(system_.walked, system_.rows[row].vertex, system_.lane,
                               system_.column_vertices[column]);
  }

  /// Writes one row of b.
  [[gnu::always_inline]] void set_right_side(std::int32_t row, vector* to) {
    const vector* roots = row_of(system_.column_roots, 0);
    for (std::size_t slice = 0; slice < slices(); ++slice) {
      to[slice] = roots[slice] * system_.rows[row].root_degree;
    }
    const double* sources = place_.output.vectors.sources;
    if (sources == nullptr) return;
    for (std::int32_t column = 0; column < system_.lane.vertices; ++column) {
      reinterpret_cast<T*>(to)[column] *= static_cast<T>(sources[vector_index(row, column)]);
    }
  }

  /// The first forward sweep, over the first colour or over the rest. Returns rz.
  [[gnu::always_inline]] T start(std::int32_t first_row, std::int32_t last_row,
                                 const pass_settings& settings, double& value) {
    const vector* shares = row_of(system_.column_shares, 0);
    vector rz{};
    for (std::int32_t row = first_row; row < last_row; ++row) {
      const auto& own = system_.rows[row];
      const bool is_kept = row >= eliminated_;
      vector* t = row_of(system_.t, row);
      vector* z = is_kept ? row_of(system_.z, row - eliminated_) : t;
      if (!settings.drops_first_term) {
        set_right_side(row, z);
      } else if (!is_kept) {
        for (std::size_t slice = 0; slice < slices(); ++slice) z[slice] = vector{};
      }
      const bool steps_here = settings.drops_first_term && !is_kept;
      const vector* product = couple(own.first_run, steps_here ? own.last_run : own.middle_run);
      vector row_value{};
      for (std::size_t slice = 0; slice < slices(); ++slice) {
        const vector residual = z[slice] + product[slice];
        z[slice] = residual;
        t[slice] = similarity(row)[slice] * residual;
        rz += t[slice] * residual;
        row_value += t[slice] * shares[slice];
        if (is_kept) row_of(system_.s, row - eliminated_)[slice] = vector{};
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
      const auto own = system_.rows[row];
      const vector* product = couple(own.middle_run, own.last_run);
      const vector* v = similarity(row);
      vector* t = row_of(system_.t, row);
      vector row_value{};
      if (row >= eliminated_) {
        const vector* z = row_of(system_.z, row - eliminated_);
        vector* s = row_of(system_.s, row - eliminated_);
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
      const vector* product = couple(system_.rows[row].first_run, system_.rows[row].middle_run);
      const vector* v = similarity(row);
      const vector* s = row_of(system_.s, row - eliminated_);
      vector* z = row_of(system_.z, row - eliminated_);
      vector* t = row_of(system_.t, row);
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

  /// Adds a multiple of t to the kept solution: one for the first colour, and one for the rest.
  void keep_solution(T eliminated_factor, T factor, bool adds) const {
    double* solution = place_.output.vectors.solutions;
    if (solution == nullptr) return;
    for (std::int32_t row = 0; row < rows_; ++row) {
      if (system_.rows[row].share == 0) continue;
      const T scale = (row < eliminated_ ? eliminated_factor : factor) * system_.rows[row].share;
      const T* t = system_.t + row * slices() * lanes;
      for (std::int32_t column = 0; column < system_.lane.vertices; ++column) {
        double& x = solution[vector_index(row, column)];
        x = (adds ? x : 0) + scale * system_.column_shares[column] * t[column];
      }
    }
  }

  pair_system<T>& system_;
  const pair_place& place_;

  std::int32_t rows_;
  std::int32_t eliminated_;
  /// The first row of the last colour.
  std::int32_t last_colour_;
};

template <class T, std::size_t Bytes>
[[gnu::always_inline]] inline pair_result solve_by_width(pair_system<T>& system,
                                                         const pass_settings& settings,
                                                         const pair_place& place) {
  if constexpr (can_permute && Bytes > 16 && std::is_same_v<T, float>) {
    if (system.slices == 1) return sweeps<T, Bytes, 1>(system, place).solve(settings);
    if (system.slices == 2) return sweeps<T, Bytes, 2>(system, place).solve(settings);
    if (system.slices == 3) return sweeps<T, Bytes, 3>(system, place).solve(settings);
    if (system.slices == 4) return sweeps<T, Bytes, 4>(system, place).solve(settings);
  }
  return sweeps<T, Bytes, 0>(system, place).solve(settings);
}

template <class T>
pair_result solve_portable(pair_system<T>& system, const pass_settings& settings,
                           const pair_place& place) {
  return solve_by_width<T, 16>(system, settings, place);
}

#ifdef __x86_64__
template <class T>
[[gnu::target("avx2,fma")]] pair_result solve_avx2(pair_system<T>& system,
                                                   const pass_settings& settings,
                                                   const pair_place& place) {
  return solve_by_width<T, 32>(system, settings, place);
}

template <class T>
[[gnu::target("avx2,fma,avx512f,avx512vl")]] pair_result solve_avx512(pair_system<T>& system,
                                                                      const pass_settings& settings,
                                                                      const pair_place& place) {
  return solve_by_width<T, 64>(system, settings, place);
}
#endif

}  // namespace

template <class T>
vector_solver<T> find_vector_solver([[maybe_unused]] instruction_set instructions) {
#ifdef __x86_64__
  if (instructions == instruction_set::avx512) return {64 / sizeof(T), &solve_avx512<T>};
  if (instructions == instruction_set::avx2) return {32 / sizeof(T), &solve_avx2<T>};
#endif
  return {16 / sizeof(T), &solve_portable<T>};
}

template vector_solver<float> find_vector_solver(instruction_set);
template vector_solver<double> find_vector_solver(instruction_set);

}  // namespace sparsewalk::detail
