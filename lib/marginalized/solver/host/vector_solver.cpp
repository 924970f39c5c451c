// The sweeps of conjugate_gradient.hpp on the CPU. They are written once, with the compiler's
// vector types, and inlined into one entry point for each instruction set. No vector is passed by
// value, since its calling convention would depend on the instruction set.

#include <cstring>
#include <utility>

#include "marginalized/solver/host/pair_system.hpp"

namespace sparsewalk::detail {
namespace {

// Clang has no shuffle by run-time indices.
constexpr bool can_permute = __has_builtin(__builtin_shuffle);

/// `Slices` is the number of vectors in a row, or 0 for any number.
template <class T, std::size_t Bytes, std::size_t Slices>
class sweeps {
  static constexpr std::size_t lanes = Bytes / sizeof(T);
  static constexpr std::size_t held_slices = Slices > 0 ? Slices : 1;
  // NOLINTNEXTLINE(modernize-use-using): GCC ignores these attributes on a dependent alias
  typedef T vector __attribute__((vector_size(Bytes), may_alias));

 public:
  sweeps(pair_system<T>& system, const solve_vectors<T>& vectors)
      : system_(system),
        vectors_(vectors),
        rows_(system.walked.rows),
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

  [[nodiscard]] [[gnu::always_inline]] std::size_t slices() const {
    return Slices > 0 ? Slices : system_.slices;
  }

  [[gnu::always_inline]] vector* row_of(T* base, std::size_t row) const {
    return reinterpret_cast<vector*>(base) + row * slices();
  }
  [[gnu::always_inline]] const vector* similarity(std::int32_t row) const {
    return row_of(similarity_, row_records_[row].vertex_class);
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
    vector* product = Slices > 0 ? narrow_product_ : row_of(system_.product, 0);
    for (std::size_t slice = 0; slice < slices(); ++slice) product[slice] = vector{};
    for (std::int32_t index = first_run; index < last_run; ++index) add_run(runs_[index], product);
    return product;
  }

  [[gnu::always_inline]] void add_run(typename pair_system<T>::run run, vector* product) {
    const auto* factors = reinterpret_cast<const vector*>(system_.coefficients(run.edge_class));
    vector narrow_sum[held_slices];
    vector* run_sum = Slices > 0 ? narrow_sum : row_of(system_.run_sum, 0);
    const auto* edge = edges_ + run.first_edge;
    for (std::size_t slice = 0; slice < slices(); ++slice) {
      run_sum[slice] = edge->weight * row_of(t_, edge->row)[slice];
    }
    while (++edge < edges_ + run.last_edge) {
      const auto [row, weight] = *edge;
      for (std::size_t slice = 0; slice < slices(); ++slice) {
        run_sum[slice] += weight * row_of(t_, row)[slice];
      }
    }
    const std::size_t count = slices();
#pragma GCC unroll 4
    for (std::size_t slice = 0; slice < count; ++slice) {
      vector sum = product[slice];
      for (std::size_t slot = slice_offsets_[slice]; slot < slice_offsets_[slice + 1]; ++slot) {
        const std::int32_t* columns = slot_columns_ + slot * lanes;
        if constexpr (Slices > 0) {
          add_permuted(sum, factors[slot], run_sum, columns);
        } else {
          add_gathered(sum, factors[slot], reinterpret_cast<const T*>(run_sum), columns,
                       std::make_index_sequence<lanes>{});
        }
      }
      product[slice] = sum;
    }
  }

  /// Sets t to the seed, and z to the product W t. `start` does the first colour's share.
  [[gnu::always_inline]] void take_one_step() {
    for (std::int32_t row = 0; row < rows_; ++row) set_source(row, row_of(t_, row));
    for (std::int32_t row = eliminated_; row < rows_; ++row) {
      const vector* product = couple(row_records_[row].first_run, row_records_[row].last_run);
      vector* z = row_of(z_, row - eliminated_);
      for (std::size_t slice = 0; slice < slices(); ++slice) z[slice] = product[slice];
    }
  }

  /// Where a row begins in a record's vectors, whose columns are in the lane graph's own order.
  [[nodiscard]] std::int64_t record_row(std::int32_t row) const {
    return std::int64_t{row_records_[row].vertex} * system_.lane.vertices;
  }

  /// Writes one row of b, or of the seed.
  [[gnu::always_inline]] void set_source(std::int32_t row, vector* to) {
    const source_kind source = vectors_.source;
    const bool is_adjoint = source == source_kind::start_weights;
    const vector* of_columns = row_of(is_adjoint ? system_.column_shares : system_.column_roots, 0);
    const T of_row = is_adjoint ? row_records_[row].vertex_share : row_records_[row].root_degree;
    for (std::size_t slice = 0; slice < slices(); ++slice) {
      to[slice] = of_columns[slice] * of_row;
      if (source == source_kind::degrees_as_seed) to[slice] *= similarity(row)[slice];
    }
    if (source != source_kind::given && source != source_kind::given_seed) return;
    const T* given = vectors_.given + record_row(row);
    for (std::int32_t column = 0; column < system_.lane.vertices; ++column) {
      reinterpret_cast<T*>(to)[column] = given[system_.columns->column_vertices[column]];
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
      T* neighbour_sum = vectors_.neighbour_sum + record_row(row);
      for (std::int32_t column = 0; !own.is_copy && column < system_.lane.vertices; ++column) {
        neighbour_sum[system_.columns->column_vertices[column]] =
            reinterpret_cast<const T*>(product)[column];
      }
      if (row >= eliminated_) continue;
      vector* t = row_of(t_, row);
      const vector* v = similarity(row);
      set_source(row, t);
      for (std::size_t slice = 0; slice < slices(); ++slice) {
        t[slice] = (has_stepped ? t[slice] : v[slice] * t[slice]) + v[slice] * product[slice];
      }
    }
  }

  pair_system<T>& system_;
  const solve_vectors<T>& vectors_;
  std::int32_t rows_;
  std::int32_t eliminated_;
  /// The first row of the last colour.
  std::int32_t last_colour_;

  // A store of a vector may alias anything in `system_`, so these would be loaded again and again.
  const typename pair_system<T>::row* row_records_ = system_.rows.data();
  const typename pair_system<T>::run* runs_ = system_.runs.data();
  const typename pair_system<T>::edge* edges_ = system_.edges.data();
  const std::size_t* slice_offsets_ = system_.columns->slice_offsets.data();
  const std::int32_t* slot_columns_ = system_.columns->slot_columns.data();
  T* similarity_ = system_.similarity;
  T* t_ = system_.t;
  T* z_ = system_.z;
  T* s_ = system_.s;
  /// A row of a few vectors stays in registers.
  vector narrow_product_[held_slices];
};

template <class T, std::size_t Bytes>
[[gnu::always_inline]] inline pair_result solve_by_width(pair_system<T>& system,
                                                         const pass_settings& settings,
                                                         const solve_vectors<T>& vectors) {
  if constexpr (can_permute && Bytes > 16 && std::is_same_v<T, float>) {
    if (system.slices == 1) return sweeps<T, Bytes, 1>(system, vectors).solve(settings);
    if (system.slices == 2) return sweeps<T, Bytes, 2>(system, vectors).solve(settings);
    if (system.slices == 3) return sweeps<T, Bytes, 3>(system, vectors).solve(settings);
    if (system.slices == 4) return sweeps<T, Bytes, 4>(system, vectors).solve(settings);
  }
  return sweeps<T, Bytes, 0>(system, vectors).solve(settings);
}

template <class T>
pair_result solve_portable(pair_system<T>& system, const pass_settings& settings,
                           const solve_vectors<T>& vectors) {
  return solve_by_width<T, 16>(system, settings, vectors);
}

#ifdef __x86_64__
template <class T>
[[gnu::target("avx2,fma")]] pair_result solve_avx2(pair_system<T>& system,
                                                   const pass_settings& settings,
                                                   const solve_vectors<T>& vectors) {
  return solve_by_width<T, 32>(system, settings, vectors);
}

template <class T>
[[gnu::target("avx2,fma,avx512f,avx512vl")]] pair_result solve_avx512(
    pair_system<T>& system, const pass_settings& settings, const solve_vectors<T>& vectors) {
  return solve_by_width<T, 64>(system, settings, vectors);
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
