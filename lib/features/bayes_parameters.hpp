#pragma once

// From a model's counts to its parameters. All models but the Gaussian are linear: a row's scores
// are the biases plus the product of its features, as the model reads them, with the coefficients.

#include <cmath>
#include <numeric>

#include "features/categories.hpp"
#include "sparsewalk/features/naive_bayes.hpp"

namespace sparsewalk::detail {

/// A sum with twice the digits of a double, by Knuth's exact addition.
struct long_sum {
  double high = 0;
  double low = 0;

  SPARSEWALK_HOST_DEVICE void add(double term) {
    const double sum = high + term;
    const double taken = sum - high;
    low += (high - (sum - taken)) + (term - taken);
    high = sum;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double value() const { return high + low; }
};

/// For each row, the sum of `term(row, column)`.
template <class Executor, class Term>
array_on<Executor, long_sum> sum_rows(const Executor& exec, std::size_t rows, std::size_t columns,
                                      Term term) {
  constexpr std::size_t part_size = 128;
  const std::size_t parts = divide_up(columns, part_size);
  const auto partial = tabulate<long_sum>(
      exec, rows * parts, SPARSEWALK_LAMBDA(std::size_t at) {
        long_sum sum;
        for (std::size_t column = at % parts * part_size;
             column < lesser(columns, (at % parts + 1) * part_size); ++column)
          sum.add(term(at / parts, column));
        return sum;
      });
  const long_sum* part_sums = partial.data();
  return tabulate<long_sum>(
      exec, rows, SPARSEWALK_LAMBDA(std::size_t row) {
        long_sum sum;
        for (std::size_t part = row * parts; part < (row + 1) * parts; ++part) {
          sum.add(part_sums[part].high);
          sum.low += part_sums[part].low;
        }
        return sum;
      });
}

template <class Space>
array<double, Space> log_priors(const executor_for<Space>& exec, const bayes_state<Space>& state) {
  const std::vector<double> weights = to_vector(state.totals.weights);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  if (total == 0) throw invalid_input("the model has seen no rows, or only rows of no weight");
  std::vector<double> logs(weights.size());
  for (std::size_t code = 0; code < logs.size(); ++code) {
    const double learnt =
        state.options.fit_prior ? weights[code] / total : 1 / static_cast<double>(logs.size());
    logs[code] = std::log(state.options.priors.empty() ? learnt : state.options.priors[code]);
  }
  return copy_to(exec, logs);
}

template <class Space>
struct linear_model {
  /// By feature, and then by class.
  array<double, Space> coefficients;
  array<double, Space> biases;
};

/// Sets the coefficients to `coefficient(class, feature)`.
template <class Space, class Coefficient>
void set_coefficients(const executor_for<Space>& exec, linear_model<Space>& model,
                      Coefficient coefficient) {
  const std::size_t classes = model.biases.size();
  generate(
      exec, model.coefficients.data(), model.coefficients.size(),
      SPARSEWALK_LAMBDA(std::size_t at) { return coefficient(at % classes, at / classes); });
}

/// Adds `term(class, feature)` of each feature to the biases.
template <class Space, class Term>
void add_to_biases(const executor_for<Space>& exec, linear_model<Space>& model,
                   std::size_t features, Term term) {
  const auto totals = sum_rows(exec, model.biases.size(), features, term);
  const long_sum* total = totals.data();
  double* biases = model.biases.data();
  for_each_index(
      exec, totals.size(),
      SPARSEWALK_LAMBDA(std::size_t code) { biases[code] += total[code].value(); });
}

/// Sets the coefficients to the logarithms of each class's shares of `count(class, feature)`.
template <class Space, class Count>
void set_log_shares(const executor_for<Space>& exec, linear_model<Space>& model,
                    std::size_t features, Count count) {
  const auto totals = sum_rows(exec, model.biases.size(), features, count);
  const long_sum* total = totals.data();
  set_coefficients(
      exec, model, SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
        return std::log(count(code, feature) / total[code].value());
      });
}

template <class Space>
void fit_multinomial(const executor_for<Space>& exec, const bayes_state<Space>& state,
                     linear_model<Space>& model) {
  const std::size_t features = state.features;
  const double* counts = state.totals.sums.data();
  const double alpha = state.options.alpha;
  set_log_shares(
      exec, model, features, SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
        return counts[code * features + feature] + alpha;
      });
}

template <class Space>
void fit_complement(const executor_for<Space>& exec, const bayes_state<Space>& state,
                    linear_model<Space>& model) {
  const std::size_t features = state.features;
  const std::size_t classes = state.totals.classes;
  const double* counts = state.totals.sums.data();
  const double alpha = state.options.alpha;
  const auto of_all = sum_rows(
      exec, features, classes, SPARSEWALK_LAMBDA(std::size_t feature, std::size_t code) {
        return counts[code * features + feature];
      });
  const long_sum* all = of_all.data();
  set_log_shares(
      exec, model, features, SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
        return (all[feature].high - counts[code * features + feature]) + all[feature].low + alpha;
      });

  const double* logs = model.coefficients.data();
  const auto log_totals = sum_rows(
      exec, classes, features, SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
        return logs[feature * classes + code];
      });
  const long_sum* total = log_totals.data();
  // A lone feature has the logarithm 0, which cannot be scaled.
  const bool scales = state.options.normalize && features > 1;
  set_coefficients(
      exec, model, SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
        return logs[feature * classes + code] / (scales ? total[code].value() : -1);
      });
  if (classes > 1) model.biases = filled(exec, classes, 0.0);
}

template <class Space>
void fit_bernoulli(const executor_for<Space>& exec, const bayes_state<Space>& state,
                   linear_model<Space>& model) {
  const std::size_t features = state.features;
  const double* counts = state.totals.sums.data();
  const double* weights = state.totals.weights.data();
  const double alpha = state.options.alpha;
  const auto absent = SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
    return greater(weights[code] - counts[code * features + feature], 0.0) + alpha;
  };
  set_coefficients(
      exec, model, SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
        return std::log((counts[code * features + feature] + alpha) / absent(code, feature));
      });
  add_to_biases(
      exec, model, features, SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
        return std::log(absent(code, feature) / (weights[code] + 2 * alpha));
      });
}

/// A category's coefficient is its gain over category 0, which is in the biases.
template <class Space>
void fit_categorical(const executor_for<Space>& exec, const bayes_state<Space>& state,
                     const std::int32_t* firsts, linear_model<Space>& model) {
  const std::size_t features = state.features;
  const std::size_t categories = state.totals.features;
  const double* counts = state.totals.sums.data();
  const double* weights = state.totals.weights.data();
  const double alpha = state.options.alpha;
  const auto of_zeros = tabulate<double>(
      exec, state.totals.classes * features, SPARSEWALK_LAMBDA(std::size_t cell) {
        double left = weights[cell / features];
        for (std::int32_t category = firsts[cell % features] + 1;
             category < firsts[cell % features + 1]; ++category)
          left -= counts[cell / features * categories + category];
        return greater(left, 0.0) + alpha;
      });
  const double* zeros = of_zeros.data();
  set_coefficients(
      exec, model, SPARSEWALK_LAMBDA(std::size_t code, std::size_t category) {
        const std::size_t feature =
            row_of_edge(firsts, std::size_t{0}, features - 1, static_cast<std::int32_t>(category));
        if (category == static_cast<std::size_t>(firsts[feature])) return 0.0;
        return std::log((counts[code * categories + category] + alpha) /
                        zeros[code * features + feature]);
      });
  add_to_biases(
      exec, model, features, SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
        return std::log(zeros[code * features + feature] /
                        (weights[code] + alpha * (firsts[feature + 1] - firsts[feature])));
      });
}

}  // namespace sparsewalk::detail
