#include "model/target.hpp"

#include "model/likelihood.hpp"
#include "model/matrices.hpp"

namespace sparsewalk::detail {
namespace {

/// Turns logits into probabilities, in place.
void softmax(std::span<double> logits) {
  const double top = std::ranges::max(logits);
  double total = 0;
  for (double& each : logits) total += each = std::exp(each - top);
  for (double& each : logits) each /= total;
}

double raw_output(const target_model& target, std::size_t output, double value) {
  if (target.classes.empty()) return value;
  return value == static_cast<double>(target.outputs() > 1 ? output : 1) ? 1 : 0;
}

}  // namespace

target_model::target_model(const model_target& target, const row_list& among)
    : name(target.name), classes(target.classes), offsets(outputs()) {
  for (const std::size_t row : among) {
    if (std::isnan(target.values[row])) continue;
    rows.push_back(row);
    values.push_back(target.values[row]);
  }
  if (rows.size() < 2)
    throw invalid_input("the target ", excerpt(name), " has ", rows.size(),
                        rows.size() == 1 ? " sample" : " samples",
                        " to learn from, and needs at least 2");
  const auto count = static_cast<double>(rows.size());
  // Scaled by the largest gap, so that the squares of tiny targets do not vanish.
  double largest = 0;
  double squares = 0;
  for (std::size_t output = 0; output < outputs(); ++output) {
    for (std::size_t row = 0; row < rows.size(); ++row)
      offsets[output] +=
          (raw_output(*this, output, values[row]) - offsets[output]) / static_cast<double>(row + 1);
    for (std::size_t row = 0; row < rows.size(); ++row)
      largest =
          std::max(largest, std::abs(raw_output(*this, output, values[row]) - offsets[output]));
  }
  if (largest == 0) return;
  spread = largest;
  for (const double value : standardized()) squares += value * value;
  spread *= std::sqrt(squares / count / static_cast<double>(outputs()));
}

double target_model::standardized(double value, std::size_t output) const {
  return (raw_output(*this, output, value) - offsets[output]) / spread;
}

std::vector<double> target_model::standardized() const {
  std::vector<double> all(outputs() * rows.size());
  for (std::size_t at = 0; at < all.size(); ++at)
    all[at] = standardized(values[at % rows.size()], at / rows.size());
  return all;
}

double target_model::score(const double* of_outputs, std::size_t which) const {
  const std::size_t output = outputs() > 1 ? which : 0;
  const double value = offsets[output] + spread * of_outputs[output];
  return classes.size() == 2 && which == 0 ? 1 - value : value;
}

void target_model::fit(const pair_tables& tables, const model_progress& progress) {
  target_loss loss(tables, *this);
  loss.settle(loss.search(progress), *this);
  if (!classes.empty()) calibrate(left_out_outputs(), values);
}

// Rasmussen and Williams (2006), equation 5.12.
std::vector<double> target_model::left_out_outputs() const {
  const std::vector<double> measured = standardized();
  std::vector<double> means(measured.size());
  for (std::size_t at = 0; at < means.size(); ++at) {
    const std::size_t row = at % rows.size();
    means[row * outputs() + at / rows.size()] = measured[at] - weights[at] / precisions[row];
  }
  return means;
}

// Platt's (1999) scaling, on the scores that rows get when they are left out. Weak priors keep it
// from certainty where those separate the classes.
void target_model::calibrate(const std::vector<double>& means, const std::vector<double>& truths) {
  const std::size_t count = classes.size();
  std::vector<double> centre(1 + count);
  centre[0] = 1;
  const auto loss = [&](const std::vector<double>& point, std::vector<double>& gradient) {
    double total = 0;
    for (std::size_t at = 0; at <= count; ++at)
      total += std::pow(gradient[at] = point[at] - centre[at], 2) / 2;
    const double slope = std::exp(point[0]);
    std::vector<double> chances(count);
    for (std::size_t row = 0; row < truths.size(); ++row) {
      const double* own = &means[row * outputs()];
      for (std::size_t which = 0; which < count; ++which)
        chances[which] = slope * score(own, which) + point[1 + which];
      softmax(chances);
      const auto truth = static_cast<std::size_t>(truths[row]);
      total -= std::log(chances[truth]--);
      for (std::size_t which = 0; which < count; ++which) {
        gradient[0] += chances[which] * slope * score(own, which);
        gradient[1 + which] += chances[which];
      }
    }
    return total;
  };
  calibration = minimize(loss, centre, 1e-8);
  calibration[0] = std::exp(calibration[0]);
}

prediction target_model::from_outputs(const std::vector<double>& means,
                                      const std::vector<double>& variances) const {
  prediction found;
  std::vector<double> chances(classes.size());
  for (std::size_t row = 0; row < variances.size(); ++row) {
    const double* own = &means[row * outputs()];
    if (classes.empty()) {
      found.values.push_back(score(own, 0));
      found.deviations.push_back(spread * std::sqrt(variance_scale * variances[row]));
      continue;
    }
    for (std::size_t which = 0; which < chances.size(); ++which)
      chances[which] = calibration[0] * score(own, which) + calibration[1 + which];
    softmax(chances);
    found.values.push_back(
        static_cast<double>(std::ranges::max_element(chances) - chances.begin()));
    found.probabilities.insert(found.probabilities.end(), chances.begin(), chances.end());
  }
  return found;
}

prediction target_model::leave_one_out() const {
  std::vector<double> variances = precisions;
  for (double& each : variances) each = 1 / each;
  return from_outputs(left_out_outputs(), variances);
}

prediction target_model::predict(const pair_tables& tables, const row_list& chosen) const {
  posterior found(*this, tables, chosen, classes.empty());
  for (double& each : found.variances) each += parameters.back();
  return from_outputs(found.means, found.variances);
}

posterior::posterior(const target_model& target, const pair_tables& tables, const row_list& chosen,
                     bool wants_variances)
    : scratch(tables.backend()), variances(chosen.size()) {
  const std::size_t size = target.rows.size();
  double* between = covariances_on(scratch, tables, target.parameters, chosen, target.rows);
  means = SPARSEWALK_ON(scratch, row_products, between, chosen.size(), size,
                        scratch.share(target.weights), target.outputs());
  if (!wants_variances) return;
  whitened = between;
  solve_rows_on(scratch, target.factor, size, solve_by::factor, whitened, chosen.size());
  const auto explained =
      SPARSEWALK_ON(scratch, row_products, whitened, chosen.size(), size, nullptr, 1);
  for (std::size_t at = 0; at < chosen.size(); ++at)
    variances[at] =
        std::max(tables.prior_variance(target.parameters, chosen[at]) - explained[at], 0.0);
}

double* covariances_on(arena& memory, const pair_tables& tables,
                       const std::vector<double>& parameters, const row_list& rows,
                       const row_list& columns, std::optional<double> noise) {
  covariance_view view = tables.view(memory, rows, columns);
  view.parameters = memory.share(parameters);
  auto* out = memory.allocate<double>(checked_product(rows.size(), columns.size()));
  SPARSEWALK_ON(memory, fill_covariance, {view, 0, view.terms, out, noise});
  return out;
}

void place_rows(prediction& whole, std::size_t count, const prediction& part, const row_list& at) {
  for (const auto member :
       {&prediction::values, &prediction::deviations, &prediction::probabilities}) {
    const std::size_t width = at.empty() ? 0 : (part.*member).size() / at.size();
    if (width == 0) continue;
    (whole.*member).resize(count * width, NAN);
    for (std::size_t row = 0; row < at.size(); ++row)
      std::copy_n(&(part.*member)[row * width], width, &(whole.*member)[at[row] * width]);
  }
}

}  // namespace sparsewalk::detail
