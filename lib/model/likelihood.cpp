#include "model/likelihood.hpp"

#include <numbers>
#include <numeric>

#include "model/matrices.hpp"
#include "sparsewalk/model/likelihood.hpp"

namespace sparsewalk {
namespace detail {
namespace {

/// Of each parameter's logarithm. It is wide, and only keeps a fit on few rows from running off.
constexpr double prior_deviation = 2.5;
constexpr double first_noise = 0.05;
/// The search ends when two steps gain less than this for each row.
constexpr double gain_a_row = 1e-4;

/// Gives minus the log likelihood, or infinity. It leaves the covariance's inverse in its place.
double invert_covariance(const any_backend& backend, double* square, std::size_t size,
                         const std::vector<double>& outputs, std::vector<double>& weights) {
  if (!factorize_on(backend, square, size)) return INFINITY;
  double half_log_determinant = 0;
  for (const double entry : SPARSEWALK_ON(backend, diagonal_of, square, size))
    half_log_determinant += std::log(entry);
  if (!std::isfinite(half_log_determinant)) return INFINITY;
  arena scratch(backend);
  const std::size_t count = outputs.size() / size;
  double* solved = scratch.keep(outputs);
  solve_factored(backend, square, size, solved, count);
  weights = backend.read(solved, outputs.size());
  backend.visit([&](const auto& exec) { invert_factored(backend_of(exec), square, size); });
  return std::inner_product(outputs.begin(), outputs.end(), weights.begin(), 0.0) / 2 +
         static_cast<double>(count) * half_log_determinant +
         static_cast<double>(outputs.size()) * std::log(2 * std::numbers::pi) / 2;
}

void inverse_to_slopes(const any_backend& backend, double* inverse, std::size_t size,
                       const std::vector<double>& weights) {
  arena scratch(backend);
  SPARSEWALK_ON(backend, turn_to_slopes, inverse, size, scratch.share(weights),
                weights.size() / size);
}

}  // namespace

target_loss::target_loss(const pair_tables& tables, const target_model& target)
    : tables_(tables),
      size_(target.rows.size()),
      outputs_(target.standardized()),
      memory_(std::make_shared<arena>(tables.backend())),
      matrix_(memory_->allocate<double>(checked_product(size_, size_))),
      scratch_(tables.backend()),
      view_(tables.view(scratch_, target.rows, target.rows)),
      parameters_(scratch_.allocate<double>(tables.recipe().form.parameter_names.size())) {
  view_.parameters = parameters_;
}

std::vector<double> target_loss::first_point(const covariance_form& form) {
  std::vector<double> point(form.parameter_names.size());
  point.back() = std::log(first_noise);
  return point;
}

std::vector<double> target_loss::parameters_at(std::span<const double> point) const {
  std::vector<double> parameters(point.size());
  std::ranges::transform(point, parameters.begin(),
                         [](double logarithm) { return std::exp(logarithm); });
  parameters.back() += tables_.recipe().noise_floor();
  return parameters;
}

void target_loss::fill(std::span<const double> point) {
  const std::vector<double> parameters = parameters_at(point);
  scratch_.write(parameters, parameters_);
  SPARSEWALK_ON(scratch_, fill_covariance, {view_, 0, view_.terms, matrix_, parameters.back()});
}

double target_loss::operator()(std::span<const double> point, std::span<double> gradient) {
  fill(point);
  double loss = invert_covariance(scratch_, matrix_, size_, outputs_, weights_);
  if (!std::isfinite(loss)) return INFINITY;
  inverse_to_slopes(scratch_, matrix_, size_, weights_);
  const covariance_form& form = tables_.recipe().form;
  for (int term = 0; term < form.terms(); ++term) {
    gradient[term] = SPARSEWALK_ON(scratch_, parameter_slope, view_, matrix_, term, -1);
    for (int factor = form.term_starts[term]; factor < form.term_starts[term + 1]; ++factor) {
      if (const int parameter = form.factors[factor].parameter; parameter >= 0)
        gradient[parameter] =
            SPARSEWALK_ON(scratch_, parameter_slope, view_, matrix_, term, factor);
    }
  }
  const auto diagonal = SPARSEWALK_ON(scratch_, diagonal_of, matrix_, size_);
  gradient.back() = std::exp(point.back()) * std::reduce(diagonal.begin(), diagonal.end());
  const std::vector<double> centre = first_point(form);
  for (std::size_t at = 0; at < point.size(); ++at) {
    const double distance = (point[at] - centre[at]) / prior_deviation;
    loss += distance * distance / 2;
    gradient[at] += distance / prior_deviation;
  }
  return loss;
}

void target_loss::add_kernel_slopes_to(std::size_t input, double* out) const {
  SPARSEWALK_ON(scratch_, add_kernel_slopes, view_, matrix_, static_cast<int>(input),
                tables_.kernel_values(input), out);
}

std::vector<double> target_loss::search(const model_progress& progress) {
  std::vector<double> start = first_point(tables_.recipe().form);
  // A power of a similarity need not be positive definite, and more noise makes up for that.
  for (fill(start); !factorize_on(scratch_, matrix_, size_); fill(start)) {
    if (++start.back() > 10)
      throw invalid_input(
          "the covariance is not positive definite, even with much noise; is each microkernel?");
  }
  const auto on_step = [&](int steps) {
    if (progress) progress("steps", steps, most_search_steps);
  };
  return minimize(std::ref(*this), start, gain_a_row * static_cast<double>(size_), on_step);
}

void target_loss::settle(std::span<const double> point, target_model& target) {
  fill(point);
  const bool is_definite =
      std::isfinite(invert_covariance(scratch_, matrix_, size_, outputs_, target.weights));
  target.precisions = SPARSEWALK_ON(scratch_, diagonal_of, matrix_, size_);
  fill(point);
  if (!is_definite || !factorize_on(scratch_, matrix_, size_))
    throw convergence_error("the fitted covariance is not positive definite");
  target.parameters = parameters_at(point);
  target.factor = matrix_;
  target.memory = memory_;
}

}  // namespace detail

std::optional<gaussian_likelihood> likelihood_of(const any_executor& exec,
                                                 const matrix<double>& covariance,
                                                 const matrix<double>& targets) {
  const std::size_t size = covariance.rows();
  if (size == 0 || covariance.columns() != size || targets.columns() != size || targets.rows() == 0)
    throw invalid_input("a covariance of ", size, " x ", covariance.columns(),
                        " does not fit targets of ", targets.rows(), " x ", targets.columns());
  detail::arena memory(detail::any_backend::of(exec));
  auto* square = memory.allocate<double>(size * size);
  memory.write(covariance.elements(), square);
  std::vector<double> weights;
  const double loss =
      detail::invert_covariance(memory, square, size, to_vector(targets.elements()), weights);
  if (!std::isfinite(loss)) return std::nullopt;
  detail::inverse_to_slopes(memory, square, size, weights);
  matrix<double> slopes(memory.cpu, size, size);
  memory.read(square, size * size, slopes.view().data());
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t column = 0; column < row; ++column) slopes(column, row) = slopes(row, column);
  }
  return gaussian_likelihood{
      loss, std::move(slopes), {copy_to(memory.cpu, weights), targets.rows(), size}};
}

}  // namespace sparsewalk
