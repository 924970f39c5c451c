#pragma once

#include <numbers>

#include "features/naive_bayes/parameters.hpp"
#include "features/products.hpp"

namespace sparsewalk::detail {

template <class Real, class Space>
matrix<double, Space> linear_scores(const executor_for<Space>& exec,
                                    const linear_model<Space>& model, const feature_rows<Real>& x,
                                    std::optional<double> threshold) {
  const std::size_t classes = model.biases.size();
  const double* biases = model.biases.data();
  auto scores =
      tabulate<double>(exec, checked_product(x.rows, classes),
                       [=] SPARSEWALK_LAMBDA(std::size_t at) { return biases[at % classes]; });
  const bool binarizes = threshold.has_value();
  const auto limit = static_cast<Real>(threshold.value_or(0));
  // Rows go a block at a time, since they are copied to doubles.
  const std::size_t block = rows_per_block(x.entries / max<std::size_t>(x.rows, 1));
  for (std::size_t first = 0; first < x.rows; first += block) {
    const std::size_t rows = min(block, x.rows - first);
    const auto starts = tabulate<std::size_t>(exec, 2, [=] SPARSEWALK_LAMBDA(std::size_t end) {
      return x.is_sparse() ? x.offsets[first + end * rows] : (first + end * rows) * x.columns;
    });
    const std::vector<std::size_t> bounds = to_vector(starts);
    const std::size_t begin = bounds[0];
    const auto values =
        tabulate<double>(exec, bounds[1] - begin, [=] SPARSEWALK_LAMBDA(std::size_t at) {
          const Real value = entry_at(x, begin + at);
          return binarizes ? (value > limit ? 1.0 : 0.0) : double{value};
        });
    double* out = scores.data() + first * classes;
    if (!x.is_sparse()) {
      add_product(backend_of(exec), dense_product{rows, classes, x.columns, values.data(), false,
                                                  model.coefficients.data(), out});
      continue;
    }
    const auto offsets =
        tabulate<std::int64_t>(exec, rows + 1, [=] SPARSEWALK_LAMBDA(std::size_t row) {
          return static_cast<std::int64_t>(x.offsets[first + row] - begin);
        });
    const auto indices =
        tabulate<std::int64_t>(exec, values.size(), [=] SPARSEWALK_LAMBDA(std::size_t at) {
          return static_cast<std::int64_t>(x.indices[begin + at]);
        });
    add_product(backend_of(exec),
                sparse_product{rows, classes, x.columns, values.size(), offsets.data(),
                               indices.data(), values.data(), model.coefficients.data(), out});
  }
  return {std::move(scores), x.rows, classes};
}

/// Refuses the complement model's infinite weights, which come from an alpha of 0.
template <class Space>
void check_weights(const executor_for<Space>& exec, const linear_model<Space>& model) {
  const double* weights = model.coefficients.data();
  const std::size_t count = model.coefficients.size();
  if (find_if(exec, count, [=] SPARSEWALK_LAMBDA(std::size_t at) {
        return !std::isfinite(weights[at]);
      }) < count)
    throw invalid_input(
        "alpha must be positive for a feature that no class has, or only one, or its weight in the "
        "complement model is infinite");
}

/// `x` is one-hot for the categorical model.
template <class Real, class Space>
matrix<double, Space> counting_scores(const executor_for<Space>& exec,
                                      const naive_bayes_state<Space>& state, model_counts counts,
                                      array<double, Space> log_prior, const feature_rows<Real>& x) {
  const std::optional<double> threshold = rules_of(state.options).threshold;
  const auto model =
      linear_model_of(exec, state, counts, {log_share::positive}, std::move(log_prior));
  auto scores = linear_scores(exec, model, x, threshold);
  if (std::ranges::min(alphas_of(state.options)) > 0) return scores;
  if (state.options.model == bayes_model::complement) {
    check_weights(exec, model);
    return scores;
  }
  // A negative count of what a class never has would be infinitely likely.
  if (!threshold) check_values(exec, x, value_check{true});
  const auto zero_factors = linear_scores(
      exec,
      linear_model_of(exec, state, counts, {log_share::zeros}, filled(exec, counts.classes, 0.0)),
      x, threshold);
  const double* zeros = zero_factors.view().data();
  double* cells = scores.view().data();
  for_each(exec, x.rows * counts.classes, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    if (zeros[at] > 0) cells[at] = -INFINITY;
  });
  return scores;
}

struct normal_density {
  double mean;
  /// -1 / (2 variance).
  double factor;
  /// The exponent at 0. It is stored so that the very same number is added and taken away.
  double at_zero;
};

// A product with x and its squares would cancel terms of 1 / variance, which is 1e9 for a feature
// that is constant in a class. So each row starts from the score of all zeros, in twice the digits,
// and exchanges the terms of its entries.
template <class Real, class Space>
matrix<double, Space> gaussian_scores(const executor_for<Space>& exec,
                                      const naive_bayes_state<Space>& state,
                                      const array<double, Space>& log_prior,
                                      const feature_rows<Real>& x) {
  const std::size_t classes = state.totals.classes;
  const std::size_t features = state.features;
  const model_moments moments = moments_of(state);
  const std::size_t flat =
      find_if(exec, classes * features, [=] SPARSEWALK_LAMBDA(std::size_t cell) {
        return !std::isfinite(1 / moments.variance(cell / features, cell % features));
      });
  if (flat < classes * features)
    throw invalid_input("feature ", flat % features,
                        " has no variance in a class, even after smoothing");

  const auto table =
      tabulate<normal_density>(exec, classes * features, [=] SPARSEWALK_LAMBDA(std::size_t at) {
        const double mean = moments.mean(at % classes, at / classes);
        const double factor = -0.5 / moments.variance(at % classes, at / classes);
        return normal_density{mean, factor, factor * mean * mean};
      });
  const normal_density* densities = table.data();
  const auto scales = sum_rows(
      exec, classes, features, [=] SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
        return -0.5 * std::log(2 * std::numbers::pi * moments.variance(code, feature));
      });
  const auto zero_rows = sum_rows(exec, classes, features,
                                  [=] SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
                                    return densities[feature * classes + code].at_zero;
                                  });
  const long_sum* scale = scales.data();
  const long_sum* zero_row = zero_rows.data();
  const double* prior = log_prior.data();
  auto scores = tabulate<double>(
      exec, checked_product(x.rows, classes), [=] SPARSEWALK_LAMBDA(std::size_t at) {
        const std::size_t code = at % classes;
        const stored_row<Real> entries = row_of(x, at / classes);
        long_sum exponent = x.is_sparse() ? zero_row[code] : long_sum{};
        for (std::size_t entry = 0; entry < entries.size; ++entry) {
          const normal_density density = densities[entries.column(entry) * classes + code];
          const double gap = entries[entry] - density.mean;
          if (x.is_sparse()) exponent.add(-density.at_zero);
          exponent.add(density.factor * gap * gap);
        }
        exponent.add(scale[code].high);
        exponent.low += scale[code].low;
        return exponent.high + (exponent.low + prior[code]);
      });
  return {std::move(scores), x.rows, classes};
}

}  // namespace sparsewalk::detail
