#pragma once

// Categorical features as a one-hot matrix with the same entries. An absent entry is category 0,
// and is not written: its count is what the other categories leave.

#include <utility>
#include <vector>

#include "features/rows.hpp"
#include "sparsewalk/features/naive_bayes.hpp"
#include "sparsewalk/primitives/atomic.hpp"

namespace sparsewalk::detail {

struct category_check {
  /// Each feature's first category, or null to take any.
  const std::int32_t* firsts;

  template <class Real>
  SPARSEWALK_HOST_DEVICE bool operator()(std::size_t column, Real value) const {
    const double count = firsts != nullptr ? firsts[column + 1] - firsts[column] : INT32_MAX;
    return value_check{true}(column, value) || value != std::trunc(value) || value >= count;
  }

  static entry_fault fault_of(double value) {
    if (value_check{true}(0, value)) return value_check::fault_of(value);
    return category_check{nullptr}(0, value) ? entry_fault::not_a_category
                                             : entry_fault::unseen_category;
  }
};

/// `firsts`, with room for at least `wanted(column)` categories in each column.
template <class Wanted>
std::vector<std::int32_t> with_room(const std::vector<std::int32_t>& firsts, Wanted wanted) {
  std::vector<std::int32_t> wider{0};
  for (std::size_t column = 0; column + 1 < firsts.size(); ++column) {
    const auto count = max<std::size_t>(wanted(column), firsts[column + 1] - firsts[column]);
    if (std::cmp_greater(count, INT32_MAX - wider.back()))
      throw invalid_input("with ", count, " categories in column ", column,
                          ", the features have 2^31 categories or more");
    wider.push_back(wider.back() + static_cast<std::int32_t>(count));
  }
  return wider;
}

/// `firsts`, with room for the categories of the rows that the mask keeps.
template <class Executor, class Real>
std::vector<std::int32_t> widen_categories(const Executor& exec,
                                           const std::vector<std::int32_t>& firsts,
                                           const feature_rows<Real>& x, const std::uint8_t* mask) {
  auto highest = filled(exec, x.columns, std::int32_t{0});
  std::int32_t* cells = highest.data();
  const category_check check{nullptr};
  const std::size_t fault = find_if(exec, x.entries, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    if (mask != nullptr && mask[row_at(x, at)] == 0) return false;
    if (check(0, entry_at(x, at))) return true;
    atomic_ref(cells[column_at(x, at)]).fetch_max(static_cast<std::int32_t>(entry_at(x, at)));
    return false;
  });
  if (fault < x.entries) refuse_entry(exec, x, mask, check);
  const std::vector<std::int32_t> seen = to_vector(highest);
  return with_room(firsts, [&](std::size_t column) { return seen[column] + 1; });
}

template <class Space>
struct one_hot {
  /// A value that is no category becomes category 0. Validation leaves those only in masked rows.
  template <class Real>
  static one_hot of(const executor_for<Space>& exec, const feature_rows<Real>& x,
                    const std::int32_t* firsts, std::size_t categories) {
    const category_check check{firsts};
    return {categories,
            tabulate<std::int64_t>(exec, x.rows + 1,
                                   [=] SPARSEWALK_LAMBDA(std::size_t row) {
                                     return static_cast<std::int64_t>(
                                         x.is_sparse() ? x.offsets[row] : row * x.columns);
                                   }),
            tabulate<std::int64_t>(exec, x.entries,
                                   [=] SPARSEWALK_LAMBDA(std::size_t at) {
                                     const std::size_t column = column_at(x, at);
                                     return firsts[column] +
                                            (check(column, entry_at(x, at))
                                                 ? 0
                                                 : static_cast<std::int64_t>(entry_at(x, at)));
                                   }),
            filled(exec, x.entries, 1.0)};
  }

  [[nodiscard]] feature_rows<double> view() const {
    return {
        offsets.size() - 1,    categories, ones.size(), ones.data(), 0, 1, {offsets.data(), true},
        {indices.data(), true}};
  }

  std::size_t categories;
  array<std::int64_t, Space> offsets;
  array<std::int64_t, Space> indices;
  array<double, Space> ones;
};

/// Counts laid out by `narrow`, as they are laid out by `wide`.
template <class Space>
array<double, Space> spread_categories(const executor_for<Space>& exec,
                                       const class_totals<Space>& totals,
                                       const std::int32_t* narrow, const std::int32_t* wide,
                                       std::size_t features, std::size_t categories) {
  const double* counts = totals.sums.data();
  const std::size_t before = totals.features;
  return tabulate<double>(
      exec, checked_product(totals.classes, categories), [=] SPARSEWALK_LAMBDA(std::size_t cell) {
        const auto category = static_cast<std::int32_t>(cell % categories);
        const std::size_t feature = row_of_edge(wide, std::size_t{0}, features - 1, category);
        const std::int32_t old = narrow[feature] + (category - wide[feature]);
        return old < narrow[feature + 1] ? counts[cell / categories * before + old] : 0.0;
      });
}

/// Moves the model's counts to the columns that `firsts` gives them.
template <class Space>
void widen_model(const executor_for<Space>& exec, naive_bayes_state<Space>& state,
                 std::vector<std::int32_t> firsts) {
  if (firsts == state.first_category) return;
  const auto narrow = copy_to(exec, state.first_category);
  const auto wide = copy_to(exec, firsts);
  state.totals.sums = spread_categories(exec, state.totals, narrow.data(), wide.data(),
                                        state.features, firsts.back());
  state.totals.features = firsts.back();
  state.first_category = std::move(firsts);
  exec.wait();
}

/// By class and category, with the absent entries counted as category 0.
template <class Space>
array<double, Space> category_counts(const executor_for<Space>& exec,
                                     const naive_bayes_state<Space>& state,
                                     const std::int32_t* firsts) {
  const std::size_t features = state.features;
  const std::size_t categories = state.totals.features;
  const double* weights = state.totals.weights.data();
  auto counts = copy_to(exec, state.totals.sums);
  double* cells = counts.data();
  for_each(exec, state.totals.classes * features, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    double* of_class = cells + at / features * categories;
    const std::size_t feature = at % features;
    double left = weights[at / features];
    for (std::int32_t category = firsts[feature] + 1; category < firsts[feature + 1]; ++category)
      left -= of_class[category];
    of_class[firsts[feature]] = max(left, 0.0);
  });
  return counts;
}

}  // namespace sparsewalk::detail
