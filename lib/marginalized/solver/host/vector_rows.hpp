#pragma once

// What the CPU's solvers do with rows. They are written once, with the compiler's vector types, and
// inlined into one entry point for each instruction set. No vector is passed by value, since its
// calling convention would depend on the instruction set.

#include <cstring>
#include <utility>

#include "marginalized/solver/host/pair_system.hpp"

namespace sparsewalk::detail {

// Clang has no shuffle by run-time indices.
inline constexpr bool can_permute = __has_builtin(__builtin_shuffle);

/// `Slices` is the number of vectors in a row, or 0 for any number.
template <class T, std::size_t Bytes, std::size_t Slices>
class vector_rows {
 protected:
  static constexpr std::size_t lanes = Bytes / sizeof(T);
  static constexpr std::size_t held_slices = Slices > 0 ? Slices : 1;
  // NOLINTNEXTLINE(modernize-use-using): GCC ignores these attributes on a dependent alias
  typedef T vector __attribute__((vector_size(Bytes), may_alias));

  vector_rows(pair_system<T>& system, const solve_vectors<T>& vectors)
      : system_(system), vectors_(vectors), rows_(system.walked.rows) {}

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

  /// Writes one row of the neighbour sum to the record.
  [[gnu::always_inline]] void store_sum(std::int32_t row, const vector* sum) const {
    T* neighbour_sum = vectors_.neighbour_sum + record_row(row);
    for (std::int32_t column = 0; !row_records_[row].is_copy && column < system_.lane.vertices;
         ++column)
      neighbour_sum[system_.columns->column_vertices[column]] =
          reinterpret_cast<const T*>(sum)[column];
  }

  pair_system<T>& system_;
  const solve_vectors<T>& vectors_;
  std::int32_t rows_;

  // A store of a vector may alias anything in `system_`, so these would be loaded again and again.
  const typename pair_system<T>::row* row_records_ = system_.rows.data();
  const typename pair_system<T>::run* runs_ = system_.runs.data();
  const typename pair_system<T>::edge* edges_ = system_.edges.data();
  const std::size_t* slice_offsets_ = system_.columns->slice_offsets.data();
  const std::int32_t* slot_columns_ = system_.columns->slot_columns.data();
  T* similarity_ = system_.similarity;
  T* t_ = system_.t;
  /// A row of a few vectors stays in registers.
  vector narrow_product_[held_slices];
};

/// The entry points of one solver.
template <template <class, std::size_t, std::size_t> class Solver, class T>
struct entry_points {
  template <std::size_t Bytes>
  [[gnu::always_inline]] static pair_result by_width(pair_system<T>& system,
                                                     const pass_settings& settings,
                                                     const solve_vectors<T>& vectors) {
    if constexpr (can_permute && Bytes > 16 && std::is_same_v<T, float>) {
      if (system.slices == 1) return Solver<T, Bytes, 1>(system, vectors).solve(settings);
      if (system.slices == 2) return Solver<T, Bytes, 2>(system, vectors).solve(settings);
      if (system.slices == 3) return Solver<T, Bytes, 3>(system, vectors).solve(settings);
      if (system.slices == 4) return Solver<T, Bytes, 4>(system, vectors).solve(settings);
    }
    return Solver<T, Bytes, 0>(system, vectors).solve(settings);
  }

  [[gnu::flatten]] static pair_result portable(pair_system<T>& system,
                                               const pass_settings& settings,
                                               const solve_vectors<T>& vectors) {
    return by_width<16>(system, settings, vectors);
  }

#ifdef __x86_64__
  [[gnu::flatten, gnu::target("avx2,fma")]] static pair_result avx2(
      pair_system<T>& system, const pass_settings& settings, const solve_vectors<T>& vectors) {
    return by_width<32>(system, settings, vectors);
  }

  [[gnu::flatten, gnu::target("avx2,fma,avx512f,avx512vl")]] static pair_result avx512(
      pair_system<T>& system, const pass_settings& settings, const solve_vectors<T>& vectors) {
    return by_width<64>(system, settings, vectors);
  }
#endif
};

template <template <class, std::size_t, std::size_t> class Solver, class T>
vector_solver<T> solver_for([[maybe_unused]] instruction_set instructions) {
  using entries = entry_points<Solver, T>;
#ifdef __x86_64__
  if (instructions == instruction_set::avx512) return {64 / sizeof(T), &entries::avx512};
  if (instructions == instruction_set::avx2) return {32 / sizeof(T), &entries::avx2};
#endif
  return {16 / sizeof(T), &entries::portable};
}

}  // namespace sparsewalk::detail
