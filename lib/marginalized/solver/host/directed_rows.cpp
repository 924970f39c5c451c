// The system of directed_iteration.hpp on the CPU.

#include "marginalized/solver/directed_iteration.hpp"
#include "marginalized/solver/host/vector_rows.hpp"

namespace sparsewalk::detail {
namespace {

template <class T, std::size_t Bytes, std::size_t Slices>
class directed_rows : vector_rows<T, Bytes, Slices> {
  using base = vector_rows<T, Bytes, Slices>;
  using base::couple, base::row_of, base::set_source, base::similarity, base::slices,
      base::store_sum, base::total;
  using base::row_records_, base::rows_, base::system_, base::t_, base::vectors_;
  // NOLINTNEXTLINE(modernize-use-using): GCC ignores the attribute on a dependent alias
  typedef T vector __attribute__((vector_size(Bytes)));

 public:
  directed_rows(pair_system<T>& system, const solve_vectors<T>& vectors) : base(system, vectors) {}

  pair_result solve(const pass_settings& settings) {
    for (std::int32_t row = 0; row < rows_; ++row) set_source(row, row_of(sources_, row));
    for (std::uint32_t column = 0; column < slices() * base::lanes; ++column)
      shadows_[column] = shadow_factor<T>(column);
    return directed_iteration<T, directed_rows>(*this, settings, system_.walked, system_.lane,
                                                vectors_.source)
        .solve();
  }

  static bool goes_on(bool is_wanted) { return is_wanted; }

  template <int Count, class Step>
  directed_sums<T, Count> each(Step step) {
    return over_rows<Count>([&](std::int32_t row, vector* sums) {
      over_slices(row, [&](const auto& at, std::size_t /*slice*/) { step(at, sums); });
    });
  }

  template <int Count, class Step>
  directed_sums<T, Count> sweep(Step step) {
    return over_rows<Count>([&](std::int32_t row, vector* sums) {
      const auto* product = couple(row_records_[row].first_run, row_records_[row].last_run);
      over_slices(row, [&](const auto& at, std::size_t slice) { step(at, sums, product[slice]); });
    });
  }

  double finish() {
    const T counts_source = is_seeded(vectors_.source) ? 0 : 1;
    double value = 0;
    for (std::int32_t row = 0; row < rows_; ++row) {
      if (vectors_.neighbour_sum != nullptr) store_sum(row, row_of(v_, row));
      over_slices(row, [&](const auto& at, std::size_t slice) {
        const vector parts = at.similarity * (counts_source * at.source + at.v) *
                             row_of(system_.column_shares, 0)[slice];
        value += total(parts) * row_records_[row].share;
      });
    }
    return value;
  }

 private:
  template <int Count, class Visit>
  directed_sums<T, Count> over_rows(Visit visit) {
    vector sums[Count + 1]{};
    for (std::int32_t at = 0; at < rows_; ++at) visit(is_reversed_ ? rows_ - 1 - at : at, sums);
    directed_sums<T, Count> totals;
    for (int at = 0; at < Count; ++at) totals.of[at] = total(sums[at]);
    return totals;
  }

  template <class Visit>
  void over_slices(std::int32_t row, Visit visit) {
    for (std::size_t slice = 0; slice < slices(); ++slice) {
      const vector roots = row_of(column_roots_, 0)[slice] * row_records_[row].root_degree;
      const vector shadow = row_of(shadows_, 0)[slice] * shadow_factor<T>(row);
      const auto own = [&](T* all) { return reinterpret_cast<vector*>(row_of(all, row)) + slice; };
      visit(directed_entry<std::remove_const_t<decltype(roots)>>{*own(t_), *own(y_), *own(r_),
                                                                 *own(p_), *own(v_),
                                                                 similarity(row)[slice],
                                                                 *own(sources_), roots, shadow},
            slice);
    }
  }

  T* y_ = system_.y;
  T* r_ = system_.z;
  T* p_ = system_.s;
  T* v_ = system_.more;
  T* sources_ = reinterpret_cast<T*>(row_of(v_, rows_));
  T* shadows_ = reinterpret_cast<T*>(row_of(sources_, rows_));
  T* column_roots_ = system_.column_roots;
  bool is_reversed_ = system_.is_reversed;
};

}  // namespace

template <class T>
vector_solver<T> find_directed_solver(instruction_set instructions) {
  return solver_for<directed_rows, T>(instructions);
}

template vector_solver<float> find_directed_solver(instruction_set);
template vector_solver<double> find_directed_solver(instruction_set);

}  // namespace sparsewalk::detail
