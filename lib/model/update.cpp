// Adds rows to a model. An exact one has kept its kernel's values, and is fitted again from those.
// One with landmarks no longer has its rows, so its factor gets more rows, as in a blocked Cholesky
// factorisation.

#include "model/matrices.hpp"
#include "model/model.hpp"
#include "sparsewalk/core/view_of.hpp"

namespace sparsewalk {
namespace detail {
namespace {

/// The position of a class among the model's. A number may be spelt in another way.
double class_position(const model_target& known, const std::string& name) {
  const auto number = parse_real(name);
  auto found = std::ranges::find(known.classes, name);
  if (found == known.classes.end() && number)
    found = std::ranges::find(known.classes, number, parse_real);
  if (found == known.classes.end())
    throw invalid_input("the model's target ", excerpt(known.name), " has no class ", excerpt(name),
                        "; a new class needs a new fit");
  return static_cast<double>(found - known.classes.begin());
}

/// The model's targets over its own rows and then `count` new ones.
std::vector<model_target> joined_targets(const model_state& model,
                                         const std::vector<model_target>& added,
                                         std::size_t count) {
  std::vector<model_target> all = model.given_targets();
  for (model_target& target : all) target.values.resize(model.given_rows + count, NAN);
  if (added.empty()) throw invalid_input("an update needs a target");
  for (const model_target& target : added) {
    const auto own = all.size() + added.size() == 2
                         ? all.begin()
                         : std::ranges::find(all, target.name, &model_target::name);
    if (own == all.end())
      throw invalid_input("the model has no target ", excerpt(target.name), "; it has ",
                          joined(all, &model_target::name));
    check_values(target, count);
    for (std::size_t row = 0; row < count; ++row) {
      const double value = target.values[row];
      if (std::isnan(value)) continue;
      if (own->classes.empty() != target.classes.empty())
        throw invalid_input("the model's target ", excerpt(own->name), " has ",
                            own->classes.empty() ? "no " : "", "classes");
      own->values[model.given_rows + row] =
          target.classes.empty()
              ? value
              : class_position(*own, target.classes[static_cast<std::size_t>(value)]);
    }
  }
  return all;
}

/// Conditions a target on those of the new rows that have it.
void extend(target_model& target, const pair_tables& across, const pair_tables& among,
            const model_target& measured, std::size_t first_row) {
  const row_list places = measured_rows({measured}, 0, measured.values.size());
  if (places.empty()) return;
  const std::size_t size = target.rows.size();
  const std::size_t count = places.size();
  const std::size_t outputs = target.outputs();
  posterior before(target, across, places);
  arena& scratch = before.scratch;
  double* corner =
      covariances_on(scratch, among, target.parameters, places, places, target.parameters.back());
  add_products_on(scratch, products_of::rows, before.whitened, count, size, -1, corner);
  if (!factorize_on(scratch, corner, count))
    throw convergence_error("the new rows' covariance is not positive definite");

  std::vector<double> triangle = SPARSEWALK_ON(scratch, packed_triangle, target.factor, size);
  std::vector<double> errors(outputs * (size + count));
  triangle.resize(triangle_size(size + count));
  for (std::size_t at = 0; at < count; ++at) {
    double* row = &triangle[triangle_size(size + at)];
    scratch.read(before.whitened + at * size, size, row);
    scratch.read(corner + at * count, at + 1, row + size);
    target.rows.push_back(first_row + places[at]);
    target.values.push_back(measured.values[places[at]]);
    for (std::size_t output = 0; output < outputs; ++output)
      errors[output * (size + count) + size + at] =
          target.standardized(target.values.back(), output) - before.means[at * outputs + output];
  }
  target.memory = std::make_shared<arena>(across.backend());
  target.factor = square_on(*target.memory, triangle, size + count);
  target.precisions.resize(size + count);

  // The old weights already explain all but the new rows' errors.
  double* changes = scratch.keep(errors);
  solve_factored(scratch, target.factor, size + count, changes, outputs);
  const std::vector<double> old =
      std::exchange(target.weights, scratch.read(changes, errors.size()));
  for (std::size_t at = 0; at < old.size(); ++at)
    target.weights[at / size * (size + count) + at % size] += old[at];
}

}  // namespace
}  // namespace detail

gaussian_process gaussian_process::updated(const std::vector<model_input>& inputs,
                                           const std::vector<model_target>& targets,
                                           const model_progress& progress) const {
  using namespace detail;
  const model_state& old = *state_;
  const std::vector<model_input> matched = matched_inputs(old, inputs);
  const auto model = std::make_shared<model_state>(old);
  model->given_rows += count_rows(matched);
  const std::vector<model_target> all = joined_targets(old, targets, count_rows(matched));
  const row_list added = measured_rows(all, old.given_rows, model->given_rows);
  if (added.empty()) throw invalid_input("none of the new rows has a measurement");
  model->rows.insert(model->rows.end(), added.begin(), added.end());
  model->targets = targets_in(all, model->rows);
  model->check_memory();

  row_list places = added;
  for (std::size_t& row : places) row -= old.given_rows;
  item_sets items = items_of(old, matched, places);
  if (model->streamed) {
    pair_tables across(old.backend, old.recipe, items, old.items, progress);
    pair_tables among(old.backend, old.recipe, items, items, progress);
    for (pair_tables* tables : {&across, &among}) tables->set_scalings(old.scalings);
    const std::vector<model_target> measured = targets_in(all, added);
    for (std::size_t at = 0; at < all.size(); ++at) {
      extend(model->fitted[at], across, among, measured[at], old.rows.size());
      prediction& left_out = model->streamed->left_out[at];
      for (auto* part : {&left_out.values, &left_out.deviations, &left_out.probabilities})
        part->resize(part->size() / old.given_rows * model->given_rows, NAN);
    }
    model->streamed->targets = all;
    model->streamed->keys.resize(model->given_rows);
    for (std::size_t at = 0; const std::uint64_t key : row_keys(old.backend.cpu, old.recipe, items))
      model->streamed->keys[added[at++]] = key;
  }
  for (std::size_t at = 0; at < items.size(); ++at)
    model->items[at] = old.items[at].followed_by(old.backend, old.recipe.inputs[at], items[at]);
  if (!model->streamed) {
    model->check_memory();
    model->fit_exactly(progress);
  }
  return gaussian_process(model);
}

}  // namespace sparsewalk
