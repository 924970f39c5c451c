// Naive Bayes. Fitting is one pass of the class statistics, and a model keeps only those totals, so
// batches simply add up. Parameters are worked out from them at each prediction, which is a matrix
// product for all models but the Gaussian. The multinomial and Bernoulli models are those of A.
// McCallum and K. Nigam, "A comparison of event models for naive Bayes text classification" (1998),
// and the complement model that of J. Rennie and others, "Tackling the poor assumptions of naive
// Bayes text classifiers" (2003).

#include "features/naive_bayes/scores.hpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {

/// `firsts`, with the room that the options ask for.
inline std::vector<std::int32_t> with_min_categories(const std::vector<std::int32_t>& firsts,
                                                     const naive_bayes_options& options) {
  return with_room(firsts,
                   [&](std::size_t feature) { return min_categories_of(options, feature); });
}

/// What a model tracks by class, and over all rows.
inline std::pair<tracked_statistics, tracked_statistics> tracked_by(
    const naive_bayes_options& options) {
  if (options.model != bayes_model::gaussian) return {tracking({statistic::sum}), {}};
  return {tracking({statistic::variance}), tracking({statistic::variance})};
}

template <class Space>
void check_bayes(const naive_bayes_state<Space>& state, std::size_t classes) {
  const auto& [options, totals, overall, firsts, features] = state;
  check_options(options, classes, features);
  check_length("first_category", firsts.size(),
               options.model == bayes_model::categorical ? features + 1 : 0);
  if (!firsts.empty() &&
      (firsts[0] != 0 || std::ranges::adjacent_find(firsts, std::greater_equal{}) != firsts.end()))
    throw invalid_input("the stored model's categories are damaged");
  check_totals(totals);
  check_totals(overall);
  if (totals.classes != classes || totals.features != (firsts.empty() ? features : firsts.back()) ||
      overall.classes != 1 || overall.features != features ||
      std::pair(totals.tracked, overall.tracked) != tracked_by(options))
    throw invalid_input("the stored model's totals do not fit its classes, features and options");
}

template <class Space>
naive_bayes_state<Space> start_bayes(const executor_for<Space>& exec, std::size_t classes,
                                     std::size_t features, const naive_bayes_options& options) {
  check_options(options, classes, features);
  std::vector<std::int32_t> firsts;
  if (options.model == bayes_model::categorical)
    firsts = with_min_categories(std::vector<std::int32_t>(features + 1), options);
  const auto [by_class, overall] = tracked_by(options);
  return {options,
          zero_totals<Space>(exec, classes, firsts.empty() ? features : firsts.back(), by_class),
          zero_totals<Space>(exec, 1, features, overall), firsts, features};
}

template <class Space>
void change_options(naive_bayes_state<Space>& state, const naive_bayes_options& options) {
  check_options(options, state.totals.classes, state.features);
  check_change(state.options, options, state.features);
  if (options.model == bayes_model::categorical)
    widen_model(state.totals.counts.executor(), state,
                with_min_categories(state.first_category, options));
  state.options = options;
}

template <class Real, class Space>
void fit_categories(const executor_for<Space>& exec, naive_bayes_state<Space>& state,
                    const feature_rows<Real>& x, span<const std::int32_t, Space> codes,
                    const row_options<Space>& rows) {
  std::vector<std::int32_t> firsts =
      widen_categories(exec, state.first_category, x, checked_mask(rows.mask, x.rows));
  const auto wide = copy_to(exec, firsts);
  const auto hot = one_hot<Space>::of(exec, x, wide.data(), firsts.back());
  const auto batch =
      reduce_batch(exec, hot.view(), codes, state.totals.classes, state.totals.tracked, rows);
  widen_model(exec, state, std::move(firsts));
  merge_totals(state.totals, batch);
}

template <class Real, class Space>
void fit_bayes(naive_bayes_state<Space>& state, const feature_rows<Real>& x,
               span<const std::int32_t, Space> codes, const row_options<Space>& rows) {
  const auto& exec = state.totals.counts.executor();
  check_length("a row", x.columns, state.features);
  if (state.options.model == bayes_model::categorical)
    return fit_categories(exec, state, x, codes, rows);
  if (takes_fractions(state.options))
    check_values(exec, x, fraction_check{}, checked_mask(rows.mask, x.rows));
  const auto batch = reduce_batch(exec, x, codes, state.totals.classes, state.totals.tracked, rows,
                                  rules_of(state.options));
  if (state.options.model == bayes_model::gaussian)
    merge_totals(state.overall, overall_totals(exec, x, rows.mask));
  merge_totals(state.totals, batch);
}

template <class Real, class Space>
matrix<double, Space> categorical_scores(const executor_for<Space>& exec,
                                         const naive_bayes_state<Space>& state, model_counts counts,
                                         array<double, Space> log_prior,
                                         const feature_rows<Real>& x) {
  const category_check check{counts.firsts};
  if (find_if(exec, x.entries, [=] SPARSEWALK_LAMBDA(std::size_t at) {
        return check(column_at(x, at), entry_at(x, at));
      }) < x.entries) {
    refuse_entry(exec, x, nullptr, check);
  }
  const auto hot = one_hot<Space>::of(exec, x, counts.firsts, counts.columns);
  return counting_scores(exec, state, counts, std::move(log_prior), hot.view());
}

template <class Real, class Space>
matrix<double, Space> scores_of(const executor_for<Space>& exec,
                                const naive_bayes_state<Space>& state,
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
matrix<double, Space> score_rows(const naive_bayes_state<Space>& state,
                                 const feature_rows<Real>& x) {
  const auto& exec = state.totals.counts.executor();
  check_length("a row", x.columns, state.features);
  auto scores = scores_of(exec, state, x);
  const matrix_view<const double, Space> view = scores.view();
  const std::size_t lost = find_if(exec, x.rows, [=] SPARSEWALK_LAMBDA(std::size_t row) {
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
void to_log_probabilities(matrix<double, Space>& table) {
  const auto& exec = table.executor();
  const auto scores = table.view();
  for_each(exec, scores.rows(), [=] SPARSEWALK_LAMBDA(std::size_t row) {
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
array<std::int32_t, Space> best_classes(const matrix<double, Space>& table) {
  const auto& exec = table.executor();
  const auto scores = table.view();
  return tabulate<std::int32_t>(exec, scores.rows(), [=] SPARSEWALK_LAMBDA(std::size_t row) {
    return static_cast<std::int32_t>(highest_of(scores.row(row).data(), scores.columns()));
  });
}

SPARSEWALK_INSTANTIATE(start_bayes)
SPARSEWALK_INSTANTIATE(check_bayes)
SPARSEWALK_INSTANTIATE(change_options)
SPARSEWALK_INSTANTIATE(fit_bayes, float)
SPARSEWALK_INSTANTIATE(fit_bayes, double)
SPARSEWALK_INSTANTIATE(score_rows, float)
SPARSEWALK_INSTANTIATE(score_rows, double)
SPARSEWALK_INSTANTIATE(priors_of)
SPARSEWALK_INSTANTIATE(variance_floor_of)
SPARSEWALK_INSTANTIATE(table_of)
SPARSEWALK_INSTANTIATE(to_log_probabilities)
SPARSEWALK_INSTANTIATE(best_classes)

}  // namespace sparsewalk::detail
