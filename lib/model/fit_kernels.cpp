// Fits the kernels' hyperparameters together with all targets' parameters. Each step solves the
// kernels again and contracts their gradients, so it uses a part of the rows.

#include "model/likelihood.hpp"
#include "model/model.hpp"
#include "model/numerics.hpp"
#include "sparsewalk/kernel/gradient.hpp"

namespace sparsewalk::detail {
namespace {

constexpr std::size_t most_kernel_rows = 1000;
/// Without priors, the fit overfits a few hundred rows.
constexpr double kernel_prior_deviation = 0.5;

/// A hyperparameter whose logarithm a logistic curve keeps within its bounds.
struct bounded_parameter {
  explicit bounded_parameter(const hyperparameter& given)
      : low(std::log(given.bounds.low)),
        range(std::log(given.bounds.high) - low),
        centre(std::log(given.value)) {
    if (!std::isfinite(range + centre) || given.value < given.bounds.low ||
        given.value > given.bounds.high)
      throw invalid_input("to be fitted, ", given.name,
                          " must lie within bounds that are positive and finite; or else fix it");
  }

  [[nodiscard]] double first_coordinate() const {
    const double share = range > 0 ? std::clamp((centre - low) / range, 0.005, 0.995) : 0.5;
    return std::log(share / (1 - share));
  }
  [[nodiscard]] double logarithm(double coordinate) const {
    return low + range / (1 + std::exp(-coordinate));
  }
  [[nodiscard]] double slope(double coordinate) const {
    return range / (2 + 2 * std::cosh(coordinate));
  }
  /// The prior is on the coordinate, where a bound is infinitely far. On the logarithm, a mismatch
  /// of 0.5 would reach 1, and so ignore its feature, at almost no cost. It is narrowed where the
  /// logarithm would vary by more.
  [[nodiscard]] double deviation() const {
    return kernel_prior_deviation / std::max(1.0, slope(first_coordinate()));
  }

  double low;
  double range;
  double centre;
};

/// A point has the kernels' coordinates, and then each target's.
class joint_loss {
 public:
  joint_loss(const training_set& data, const row_list& rows, const model_progress& progress)
      : progress_(progress) {
    part_.backend = data.backend;
    part_.recipe = data.recipe;
    for (std::size_t input = 0; input < data.items.size(); ++input) {
      part_.items.push_back(
          data.items[input].repeated(data.backend, data.recipe.inputs[input], rows));
      if (!data.recipe.solves_kernel(input)) continue;
      for (const hyperparameter& each : data.recipe.inputs[input].kernel.free_hyperparameters())
        start.push_back(bounded_.emplace_back(each).first_coordinate());
    }
    pair_tables tables(part_.backend, part_.recipe, part_.items, part_.items, progress);
    scalings_ = part_.scalings_for(all_rows(rows.size()));
    tables.set_scalings(scalings_);
    for (const model_target& whole : data.targets) {
      model_target target{whole.name, {}, whole.classes};
      for (const std::size_t row : rows) target.values.push_back(whole.values[row]);
      if (std::ranges::count_if(target.values, [](double value) { return !std::isnan(value); }) < 2)
        continue;
      const auto best = target_loss(tables, targets_.emplace_back(target, all_rows(rows.size())))
                            .search(progress);
      start.insert(start.end(), best.begin(), best.end());
    }
  }

  void set_kernels(const std::vector<double>& point, model_recipe& recipe) const {
    for (std::size_t input = 0, at = 0; input < recipe.inputs.size(); ++input) {
      if (!recipe.solves_kernel(input)) continue;
      std::vector<double> values = recipe.inputs[input].kernel.free_values();
      for (std::size_t own = 0; own < values.size(); ++own, ++at)
        values[own] = std::exp(bounded_[at].logarithm(point[at]));
      recipe.inputs[input].kernel.set_free_values(values);
    }
  }

  double operator()(const std::vector<double>& point, std::vector<double>& gradient) try {
    set_kernels(point, part_.recipe);
    pair_tables tables(part_.backend, part_.recipe, part_.items, part_.items, progress_);
    tables.set_scalings(scalings_);
    arena memory(part_.backend);
    const std::size_t size = part_.items[0].count;
    std::vector<double*> slopes(part_.items.size());
    for (std::size_t input = 0; input < slopes.size(); ++input) {
      if (part_.recipe.solves_kernel(input))
        slopes[input] = memory.keep(std::vector<double>(size * size));
    }
    double total = 0;
    const std::size_t each = part_.recipe.form.parameter_names.size();
    for (std::size_t target = 0, first = bounded_.size(); target < targets_.size();
         ++target, first += each) {
      target_loss loss(tables, targets_[target]);
      total +=
          loss(std::span(point).subspan(first, each), std::span(gradient).subspan(first, each));
      if (!std::isfinite(total)) return INFINITY;
      for (std::size_t input = 0; input < slopes.size(); ++input) {
        if (slopes[input] != nullptr) loss.add_kernel_slopes_to(input, slopes[input]);
      }
    }
    for (std::size_t input = 0, at = 0; input < slopes.size(); ++input) {
      if (slopes[input] == nullptr) continue;
      for (const double by_value : contracted(input, slopes[input], size)) {
        const bounded_parameter& own = bounded_[at];
        const double distance = (point[at] - own.first_coordinate()) / own.deviation();
        total += distance * distance / 2;
        gradient[at] = by_value * std::exp(own.logarithm(point[at])) * own.slope(point[at]) +
                       distance / own.deviation();
        ++at;
      }
    }
    return total;
  } catch (const invalid_input&) {
    return INFINITY;  // The step has left the values for which the microkernels are similarities.
  } catch (const convergence_error&) {
    return INFINITY;
  }

  std::vector<double> start;

 private:
  [[nodiscard]] std::vector<double> contracted(std::size_t input, const double* slopes,
                                               std::size_t size) const {
    solver_options options;
    if (progress_) options.progress = std::bind_front(progress_, "pairs");
    return part_.backend.visit([&](const auto& exec) {
      return contract_gradient(exec, all_pairs(part_.items[input].graphs_on(exec)),
                               part_.recipe.inputs[input].kernel, {slopes, size, size}, options)
          .gradient;
    });
  }

  const model_progress& progress_;
  training_set part_;
  std::vector<input_scaling> scalings_;
  std::vector<target_model> targets_;
  std::vector<bounded_parameter> bounded_;
};

}  // namespace

void fit_kernels(training_set& data, const row_list& rows, const model_progress& progress) {
  row_list part(std::min(rows.size(), most_kernel_rows));
  for (std::size_t at = 0; at < part.size(); ++at) part[at] = rows[at * rows.size() / part.size()];
  joint_loss loss(data, part, progress);
  loss.set_kernels(minimize(std::ref(loss), loss.start, 5e-4 * static_cast<double>(part.size())),
                   data.recipe);
}

}  // namespace sparsewalk::detail
