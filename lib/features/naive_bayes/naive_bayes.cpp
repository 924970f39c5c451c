#pragma once

#include "features/naive_bayes/scores.hpp"
#include "features/statistics/covariance.cpp"

namespace sparsewalk::detail {

/// `firsts`, with the room that the options ask for.
inline std::vector<std::int32_t> with_min_categories(const std::vector<std::int32_t>& firsts,
                                                     const naive_bayes_options& options) {
  return with_room(firsts,
                   [&](std::size_t feature) { return min_categories_of(options, feature); });
}

template <class Space>
bayes_state<Space> bayes_models<Space>::start(const executor_for<Space>& exec, std::size_t classes,
                                              std::size_t features,
                                              const naive_bayes_options& options) {
  check_options(options, classes, features);
  const bool is_gaussian = options.model == bayes_model::gaussian;
  std::vector<std::int32_t> firsts;
  if (options.model == bayes_model::categorical)
    firsts = with_min_categories(std::vector<std::int32_t>(features + 1), options);
  const tracked_statistics tracked = tracking({is_gaussian ? statistic::variance : statistic::sum});
  return {options,
          class_functions<Space>::zeros(exec, classes, firsts.empty() ? features : firsts.back(),
                                        tracked),
          class_functions<Space>::zeros(exec, 1, features,
                                        is_gaussian ? tracked : tracked_statistics{}),
          firsts, features};
}

template <class Space>
void bayes_models<Space>::set_options(const executor_for<Space>& exec, bayes_state<Space>& state,
                                      const naive_bayes_options& options) {
  check_options(options, state.totals.classes, state.features);
  check_change(state.options, options, state.features);
  if (options.model == bayes_model::categorical)
    widen_model(exec, state, with_min_categories(state.first_category, options));
  state.options = options;
}

template <class Real, class Space>
void fit_categories(const executor_for<Space>& exec, bayes_state<Space>& state,
                    const feature_rows<Real>& x, span<const std::int32_t, Space> codes,
                    const row_options<Space>& rows) {
  std::vector<std::int32_t> firsts =
      widen_categories(exec, state.first_category, x, checked_mask(rows.mask, x.rows));
  const auto wide = copy_to(exec, firsts);
  const auto hot = one_hot<Space>::of(exec, x, wide.data(), firsts.back());
  const auto batch = class_functions<Space>::reduce(exec, hot.view(), codes, state.totals.classes,
                                                    state.totals.tracked, rows, {});
  widen_model(exec, state, std::move(firsts));
  class_functions<Space>::merge(exec, state.totals, batch);
}

template <class Real, class Space>
void bayes_functions<Real, Space>::fit(const executor_for<Space>& exec, bayes_state<Space>& state,
                                       const feature_rows<Real>& x,
                                       span<const std::int32_t, Space> codes,
                                       const row_options<Space>& rows) {
  using reductions = class_functions<Space>;
  check_length("a row", x.columns, state.features);
  if (state.options.model == bayes_model::categorical)
    return fit_categories(exec, state, x, codes, rows);
  if (takes_fractions(state.options))
    check_values(exec, x, fraction_check{}, checked_mask(rows.mask, x.rows));
  const auto batch = reductions::reduce(exec, x, codes, state.totals.classes, state.totals.tracked,
                                        rows, rules_of(state.options));
  if (state.options.model == bayes_model::gaussian)
    reductions::merge(exec, state.overall, overall_totals(exec, x, rows.mask));
  reductions::merge(exec, state.totals, batch);
}

template <class Real, class Space>
matrix<double, Space> categorical_scores(const executor_for<Space>& exec,
                                         const bayes_state<Space>& state, model_counts counts,
                                         array<double, Space> log_prior,
                                         const feature_rows<Real>& x) {
  const category_check check{counts.firsts};
  if (find_index(
          exec, x.entries, SPARSEWALK_LAMBDA(std::size_t at) {
            return check(column_at(x, at), entry_at(x, at));
          }) < x.entries) {
    refuse_entry(exec, x, nullptr, check);
  }
  const auto hot = one_hot<Space>::of(exec, x, counts.firsts, counts.columns);
  return counting_scores(exec, state, counts, std::move(log_prior), hot.view());
}

template <class Real, class Space>
matrix<double, Space> scores_of(const executor_for<Space>& exec, const bayes_state<Space>& state,
                                const feature_rows<Real>& x) {
  const bayes_model kind = state.options.model;
  const value_rules rules = rules_of(state.options);
  if (rules.threshold) check_threshold(x, *rules.threshold);
  takes_fractions(state.options) ? check_values(exec, x, fraction_check{}) : check_values(exec, x);
  auto log_prior = log_priors(exec, state);
  if (kind == bayes_model::gaussian) return gaussian_scores(exec, state, log_prior, x);
  const as_model_counts<Space> counts(exec, state);
  if (kind == bayes_model::categorical)
    return categorical_scores(exec, state, counts.view(), std::move(log_prior), x);
  return counting_scores(exec, state, counts.view(), std::move(log_prior), x);
}

template <class Real, class Space>
matrix<double, Space> bayes_functions<Real, Space>::score(const executor_for<Space>& exec,
                                                          const bayes_state<Space>& state,
                                                          const feature_rows<Real>& x) {
  check_length("a row", x.columns, state.features);
  auto scores = scores_of(exec, state, x);
  const matrix_view<const double, Space> view = scores.view();
  const std::size_t lost = find_index(
      exec, x.rows, SPARSEWALK_LAMBDA(std::size_t row) {
        double best = -INFINITY;
        for (std::size_t code = 0; code < view.columns(); ++code)
          best = maximum{}(best, view.row(row).data()[code]);
        return !std::isfinite(best);
      });
  if (lost < x.rows)
    throw invalid_row(
        message("the likelihoods of row ", lost,
                " are beyond the range of a double, or an alpha of 0 rules out every class"),
        lost);
  return scores;
}

SPARSEWALK_HOST_DEVICE std::size_t highest_of(const double* scores, std::size_t count) {
  std::size_t best = 0;
  for (std::size_t code = 1; code < count; ++code) best = scores[code] > scores[best] ? code : best;
  return best;
}

template <class Space>
void bayes_models<Space>::to_log_probabilities(const executor_for<Space>& exec,
                                               matrix_view<double, Space> scores) {
  for_each_index(
      exec, scores.rows(), SPARSEWALK_LAMBDA(std::size_t row) {
        double* cells = scores.row(row).data();
        const std::size_t best = highest_of(cells, scores.columns());
        const double top = cells[best];
        double others = 0;
        for (std::size_t code = 0; code < scores.columns(); ++code)
          others += code != best ? std::exp(cells[code] - top) : 0;
        const double excess = std::log1p(others);
        for (std::size_t code = 0; code < scores.columns(); ++code)
          cells[code] = (cells[code] - top) - excess;
      });
  exec.wait();
}

template <class Space>
array<std::int32_t, Space> bayes_models<Space>::best_classes(
    const executor_for<Space>& exec, matrix_view<const double, Space> scores) {
  return tabulate<std::int32_t>(
      exec, scores.rows(), SPARSEWALK_LAMBDA(std::size_t row) {
        return static_cast<std::int32_t>(highest_of(scores.row(row).data(), scores.columns()));
      });
}

}  // namespace sparsewalk::detail
