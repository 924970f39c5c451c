#pragma once

#include "features/bayes_scores.hpp"
#include "features/covariances.hpp"

namespace sparsewalk::detail {

inline void check_options(const naive_bayes_options& options, std::size_t classes,
                          std::size_t features) {
  const value_check is_bad{true};
  if (classes == 0 || features == 0)
    throw invalid_input(
        message("a model needs classes and features, and has ", classes, " and ", features));
  if (is_bad(0, options.alpha) || options.alpha == 0)
    throw invalid_input(message("alpha must be positive, but is ", options.alpha));
  if (is_bad(0, options.variance_smoothing))
    throw invalid_input(message("variance_smoothing must be finite and not negative, but is ",
                                options.variance_smoothing));
  if (options.min_categories == 0 || options.min_categories > INT32_MAX / features)
    throw invalid_input(message("min_categories must be from 1 to ", INT32_MAX / features,
                                ", but is ", options.min_categories));
  if (options.priors.empty()) return;
  check_length("the priors", options.priors.size(), classes);
  const double total = std::accumulate(options.priors.begin(), options.priors.end(), 0.0);
  if (std::ranges::any_of(options.priors, [&](double prior) { return is_bad(0, prior); }) ||
      std::abs(total - 1) > 1e-5)
    throw invalid_input(
        message("the priors must sum to 1, not ", total, ", and none may be negative"));
}

inline value_rules rules_of(const naive_bayes_options& options) {
  if (options.model == bayes_model::bernoulli) return {.threshold = options.threshold};
  return {.refuses_negative = options.model != bayes_model::gaussian};
}

template <class Space>
bayes_state<Space> bayes_models<Space>::start(const executor_for<Space>& exec, std::size_t classes,
                                              std::size_t features,
                                              const naive_bayes_options& options) {
  check_options(options, classes, features);
  const bool is_gaussian = options.model == bayes_model::gaussian;
  std::vector<std::int32_t> firsts;
  for (std::size_t feature = 0; options.model == bayes_model::categorical && feature <= features;
       ++feature)
    firsts.push_back(static_cast<std::int32_t>(feature * options.min_categories));
  const tracked_statistics tracked{.sums = !is_gaussian, .variances = is_gaussian};
  return {options,
          class_functions<Space>::zeros(exec, classes, firsts.empty() ? features : firsts.back(),
                                        tracked),
          class_functions<Space>::zeros(exec, 1, features, {.variances = is_gaussian}), firsts,
          features};
}

template <class Real, class Space>
void fit_categories(const executor_for<Space>& exec, bayes_state<Space>& state,
                    const feature_rows<Real>& x, span<const std::int32_t, Space> codes,
                    const row_options<Space>& rows) {
  if (!rows.mask.empty()) check_length("the mask", rows.mask.size(), x.rows);
  std::vector<std::int32_t> firsts = widen_categories(
      exec, state.first_category, x, rows.mask.empty() ? nullptr : rows.mask.data());
  const std::size_t categories = firsts.back();
  const auto wide = copy_to(exec, firsts);
  const auto batch = class_functions<Space>::reduce(
      exec, one_hot<Space>::of(exec, x, wide.data(), categories).view(), codes,
      state.totals.classes, state.totals.tracked, rows, {});
  state.totals.sums =
      spread_categories(exec, state.totals, copy_to(exec, state.first_category).data(), wide.data(),
                        state.features, categories);
  state.totals.features = categories;
  state.first_category = std::move(firsts);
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
  const auto batch = reductions::reduce(exec, x, codes, state.totals.classes, state.totals.tracked,
                                        rows, rules_of(state.options));
  if (state.options.model == bayes_model::gaussian)
    reductions::merge(exec, state.overall, overall_totals(exec, x, rows.mask));
  reductions::merge(exec, state.totals, batch);
}

template <class Real, class Space>
matrix<double, Space> categorical_scores(const executor_for<Space>& exec,
                                         const bayes_state<Space>& state,
                                         linear_model<Space>& model, const feature_rows<Real>& x) {
  const auto firsts = copy_to(exec, state.first_category);
  const category_check check{firsts.data()};
  if (find_index(
          exec, x.entries, SPARSEWALK_LAMBDA(std::size_t at) {
            return check(column_at(x, at), entry_at(x, at));
          }) < x.entries) {
    throw entry_error(
        exec, x, nullptr,
        "the model has no such category; min_categories makes room for those that training lacks",
        check);
  }
  fit_categorical(exec, state, firsts.data(), model);
  return linear_scores(exec, model,
                       one_hot<Space>::of(exec, x, firsts.data(), state.totals.features).view(),
                       std::nullopt);
}

template <class Real, class Space>
matrix<double, Space> scores_of(const executor_for<Space>& exec, const bayes_state<Space>& state,
                                const feature_rows<Real>& x) {
  const bayes_model kind = state.options.model;
  const value_rules rules = rules_of(state.options);
  if (rules.threshold) check_threshold(x, *rules.threshold);
  check_values(exec, x);
  if (kind == bayes_model::gaussian)
    return gaussian_scores(exec, state, log_priors(exec, state), x);
  linear_model<Space> model{{exec, state.totals.sums.size()}, log_priors(exec, state)};
  if (kind == bayes_model::categorical) return categorical_scores(exec, state, model, x);
  if (kind == bayes_model::multinomial) fit_multinomial(exec, state, model);
  if (kind == bayes_model::complement) fit_complement(exec, state, model);
  if (kind == bayes_model::bernoulli) fit_bernoulli(exec, state, model);
  return linear_scores(exec, model, x, rules.threshold);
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
    throw invalid_input(
        message("the likelihoods of row ", lost, " are beyond the range of a double"));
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
