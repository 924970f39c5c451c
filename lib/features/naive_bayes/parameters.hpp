#pragma once

// From a model's counts to its parameters. All models but the Gaussian are linear: a row's scores
// are the biases plus the product of its features, as the model reads them, with the coefficients.

#include <cmath>
#include <numeric>

#include "features/naive_bayes/categories.hpp"
#include "features/naive_bayes/options.hpp"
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
  const auto partial =
      tabulate<long_sum>(exec, rows * parts, [=] SPARSEWALK_LAMBDA(std::size_t at) {
        long_sum sum;
        for (std::size_t column = at % parts * part_size;
             column < min(columns, (at % parts + 1) * part_size); ++column)
          sum.add(term(at / parts, column));
        return sum;
      });
  const long_sum* part_sums = partial.data();
  return tabulate<long_sum>(exec, rows, [=] SPARSEWALK_LAMBDA(std::size_t row) {
    long_sum sum;
    for (std::size_t part = row * parts; part < (row + 1) * parts; ++part) {
      sum.add(part_sums[part].high);
      sum.low += part_sums[part].low;
    }
    return sum;
  });
}

inline void check_seen(double weight) {
  if (weight == 0) throw invalid_input("the model has seen no rows, or only rows of no weight");
}

template <class Space>
std::vector<double> priors_of(const naive_bayes_state<Space>& state) {
  std::vector<double> shares = to_vector(state.totals.weights);
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  check_seen(total);
  if (!state.options.priors.empty()) return state.options.priors;
  for (double& share : shares)
    share = state.options.fit_prior ? share / total : 1 / static_cast<double>(shares.size());
  return shares;
}

template <class Space>
array<double, Space> log_priors(const executor_for<Space>& exec,
                                const naive_bayes_state<Space>& state) {
  std::vector<double> logs = priors_of(state);
  for (double& each : logs) each = std::log(each);
  return copy_to(exec, logs);
}

/// The logarithm of a share. With an alpha of 0 a share can be 0, and a product would then turn
/// 0 log 0 into NaN. So scores are made in two parts: that of the positive shares, and the number
/// of factors that are 0.
struct log_share {
  enum part_type : std::uint8_t { whole, positive, zeros };
  part_type part;

  SPARSEWALK_HOST_DEVICE double operator()(double count, double total) const {
    if (count > 0) return part == zeros ? 0 : std::log(count / total);
    return part == whole ? -INFINITY : part == zeros ? 1 : 0;
  }
};

/// A counting model, as loops read it.
struct model_counts {
  std::size_t classes;
  std::size_t features;
  /// The tables' columns: the features, or all their categories.
  std::size_t columns;
  const double* counts;
  const double* weights;
  /// Null unless the model is categorical.
  const std::int32_t* firsts;
  /// Null if all features have `common_alpha`.
  const double* alphas;
  double common_alpha;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE double count(std::size_t code, std::size_t column) const {
    return counts[code * columns + column];
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double alpha(std::size_t feature) const {
    return alphas != nullptr ? alphas[feature] : common_alpha;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::size_t feature_of(std::size_t column) const {
    if (firsts == nullptr) return column;
    return row_of_edge(firsts, std::size_t{0}, features - 1, static_cast<std::int32_t>(column));
  }
  /// A class's weight, with alpha for each value that a Bernoulli or categorical feature can take.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double smoothed_weight(std::size_t code,
                                                              std::size_t feature) const {
    return weights[code] +
           alpha(feature) * (firsts != nullptr ? firsts[feature + 1] - firsts[feature] : 2);
  }
};

/// Holds what `model_counts` needs beyond the model's own arrays.
template <class Space>
class as_model_counts {
 public:
  as_model_counts(const executor_for<Space>& exec, const naive_bayes_state<Space>& state)
      : firsts_(copy_to(exec, state.first_category)),
        alphas_(copy_to(exec, state.options.alpha_by_feature)),
        completed_(firsts_.empty() ? array<double, Space>(exec, 0)
                                   : category_counts(exec, state, firsts_.data())),
        view_{state.totals.classes,
              state.features,
              state.totals.features,
              firsts_.empty() ? state.totals.sums.data() : completed_.data(),
              state.totals.weights.data(),
              firsts_.empty() ? nullptr : firsts_.data(),
              alphas_.empty() ? nullptr : alphas_.data(),
              state.options.alpha} {}

  [[nodiscard]] model_counts view() const& { return view_; }

 private:
  array<std::int32_t, Space> firsts_;
  array<double, Space> alphas_;
  array<double, Space> completed_;
  model_counts view_;
};

/// `value(class, column)`, by column and then by class.
template <class Executor, class Value>
array_on<Executor, double> by_column(const Executor& exec, std::size_t classes, std::size_t columns,
                                     Value value) {
  return tabulate<double>(exec, classes * columns, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    return value(at % classes, at / classes);
  });
}

/// The logarithms of each class's shares of `count(class, feature)`.
template <class Executor, class Count>
array_on<Executor, double> log_shares(const Executor& exec, model_counts model, log_share log_of,
                                      Count count) {
  const auto totals = sum_rows(exec, model.classes, model.features, count);
  const long_sum* total = totals.data();
  return by_column(exec, model.classes, model.features,
                   [=] SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
                     return log_of(count(code, feature), total[code].value());
                   });
}

template <class Executor>
array_on<Executor, double> complement_weights(const Executor& exec, model_counts model,
                                              bool normalize) {
  const std::size_t classes = model.classes;
  const auto of_all = sum_rows(exec, model.features, classes,
                               [=] SPARSEWALK_LAMBDA(std::size_t feature, std::size_t code) {
                                 return model.count(code, feature);
                               });
  const long_sum* all = of_all.data();
  auto weights = log_shares(exec, model, {log_share::whole},
                            [=] SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
                              return (all[feature].high - model.count(code, feature)) +
                                     all[feature].low + model.alpha(feature);
                            });

  double* logs = weights.data();
  const auto log_totals = sum_rows(exec, classes, model.features,
                                   [=] SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
                                     return logs[feature * classes + code];
                                   });
  const long_sum* total = log_totals.data();
  // A lone feature has the logarithm 0, which cannot be scaled.
  const bool scales = normalize && model.features > 1;
  for_each(exec, weights.size(), [=] SPARSEWALK_LAMBDA(std::size_t at) {
    logs[at] /= scales ? total[at % classes].value() : -1;
  });
  return weights;
}

/// The table of `feature_log_probabilities`, by column and then by class.
template <class Executor>
array_on<Executor, double> feature_logs(const Executor& exec, const naive_bayes_options& options,
                                        model_counts model, log_share log_of) {
  if (options.model == bayes_model::complement)
    return complement_weights(exec, model, options.normalize);
  if (options.model == bayes_model::multinomial) {
    return log_shares(exec, model, log_of,
                      [=] SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
                        return model.count(code, feature) + model.alpha(feature);
                      });
  }
  return by_column(exec, model.classes, model.columns,
                   [=] SPARSEWALK_LAMBDA(std::size_t code, std::size_t column) {
                     const std::size_t feature = model.feature_of(column);
                     return log_of(model.count(code, column) + model.alpha(feature),
                                   model.smoothed_weight(code, feature));
                   });
}

template <class Space>
struct linear_model {
  /// By feature, and then by class.
  array<double, Space> coefficients;
  array<double, Space> biases;
};

/// In the Bernoulli and categorical models an absent entry has a likelihood too. It goes into the
/// biases, and a coefficient becomes the gain over it.
template <class Space>
void move_zeros_to_biases(const executor_for<Space>& exec, model_counts model, log_share log_of,
                          linear_model<Space>& linear) {
  const std::size_t classes = model.classes;
  double* logs = linear.coefficients.data();
  const auto of_zeros = by_column(
      exec, classes, model.features, [=] SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
        if (model.firsts != nullptr) return logs[model.firsts[feature] * classes + code];
        const double absent = max(model.weights[code] - model.count(code, feature), 0.0);
        return log_of(absent + model.alpha(feature), model.smoothed_weight(code, feature));
      });
  const double* zeros = of_zeros.data();
  for_each(exec, linear.coefficients.size(), [=] SPARSEWALK_LAMBDA(std::size_t at) {
    logs[at] -= zeros[model.feature_of(at / classes) * classes + at % classes];
  });
  const auto totals = sum_rows(exec, classes, model.features,
                               [=] SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
                                 return zeros[feature * classes + code];
                               });
  const long_sum* total = totals.data();
  double* biases = linear.biases.data();
  for_each(exec, classes,
           [=] SPARSEWALK_LAMBDA(std::size_t code) { biases[code] += total[code].value(); });
}

template <class Space>
linear_model<Space> linear_model_of(const executor_for<Space>& exec,
                                    const naive_bayes_state<Space>& state, model_counts model,
                                    log_share log_of, array<double, Space> biases) {
  const bayes_model kind = state.options.model;
  if (kind == bayes_model::complement && model.classes > 1)
    biases = filled(exec, model.classes, 0.0);
  linear_model<Space> linear{feature_logs(exec, state.options, model, log_of), std::move(biases)};
  if (kind == bayes_model::bernoulli || kind == bayes_model::categorical)
    move_zeros_to_biases(exec, model, log_of, linear);
  return linear;
}

template <class Space>
double variance_floor_of(const naive_bayes_state<Space>& state) {
  const auto& exec = state.totals.counts.executor();
  if (state.options.model != bayes_model::gaussian)
    throw invalid_input("only the Gaussian model has means and variances");
  const double rows = fetch(exec, state.overall.weights.data());
  check_seen(rows);
  const double* spreads = state.overall.spreads.data();
  const double widest =
      transform_reduce(exec, state.features, 0.0, maximum{},
                       [=] SPARSEWALK_LAMBDA(std::size_t feature) { return spreads[feature]; });
  return state.options.variance_smoothing * widest / rows;
}

/// A Gaussian model, as loops read it.
struct model_moments {
  std::size_t features;
  const double* weights;
  const double* pivots;
  const double* offsets;
  const double* spreads;
  double floor;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE double mean(std::size_t code, std::size_t feature) const {
    const std::size_t cell = code * features + feature;
    return weights[code] > 0 ? pivots[cell] + offsets[cell] : 0;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double variance(std::size_t code,
                                                       std::size_t feature) const {
    return (weights[code] > 0 ? spreads[code * features + feature] / weights[code] : 0) + floor;
  }
};

template <class Space>
model_moments moments_of(const naive_bayes_state<Space>& state) {
  const class_totals<Space>& totals = state.totals;
  return {state.features,        totals.weights.data(), totals.pivots.data(),
          totals.offsets.data(), totals.spreads.data(), variance_floor_of(state)};
}

/// The matrix of `value(class, column)`. Waits.
template <class Space, class Value>
matrix<double, Space> class_table(const executor_for<Space>& exec, const class_totals<Space>& shape,
                                  Value value) {
  const std::size_t columns = shape.features;
  auto cells = tabulate<double>(
      exec, shape.classes * columns,
      [=] SPARSEWALK_LAMBDA(std::size_t at) { return value(at / columns, at % columns); });
  exec.wait();
  return {std::move(cells), shape.classes, columns};
}

template <class Space>
matrix<double, Space> table_of(const naive_bayes_state<Space>& state, bayes_table which) {
  const auto& exec = state.totals.counts.executor();
  if (which == bayes_table::means || which == bayes_table::variances) {
    const model_moments moments = moments_of(state);
    return class_table(exec, state.totals,
                       [=] SPARSEWALK_LAMBDA(std::size_t code, std::size_t feature) {
                         return which == bayes_table::means ? moments.mean(code, feature)
                                                            : moments.variance(code, feature);
                       });
  }
  if (state.options.model == bayes_model::gaussian)
    throw invalid_input("the Gaussian model has means and variances, and no counts");
  const as_model_counts<Space> held(exec, state);
  const model_counts model = held.view();
  if (which == bayes_table::counts)
    return class_table(exec, state.totals,
                       [=] SPARSEWALK_LAMBDA(std::size_t code, std::size_t column) {
                         return model.count(code, column);
                       });
  const auto all_logs = feature_logs(exec, state.options, model, {log_share::whole});
  const double* logs = all_logs.data();
  return class_table(exec, state.totals,
                     [=] SPARSEWALK_LAMBDA(std::size_t code, std::size_t column) {
                       return logs[column * model.classes + code];
                     });
}

}  // namespace sparsewalk::detail
