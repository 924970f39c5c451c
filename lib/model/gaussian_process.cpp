#include "model/model.hpp"
#include "sparsewalk/kernel/presets.hpp"
#include "sparsewalk/model/landmark_fit.hpp"

namespace sparsewalk {
namespace {

std::vector<model_input> only_input(const detail::model_state& model,
                                    const graph_batch<host_space>& graphs) {
  if (model.fitted.size() > 1)
    throw invalid_input("the model has several targets, so it takes a list of inputs");
  return {{"graphs", graphs}};
}

}  // namespace

gaussian_process::gaussian_process(const any_executor& exec, const std::vector<model_input>& inputs,
                                   const std::vector<model_target>& targets,
                                   const gaussian_process_options& options)
    : gaussian_process(exec, rows_of(inputs), targets, options) {}

gaussian_process::gaussian_process(const any_executor& exec, const row_source& rows,
                                   const std::vector<model_target>& targets,
                                   const gaussian_process_options& options) {
  using namespace detail;
  check_targets(targets, rows.count);
  if (landmarks_for(exec, targets, options) > 0) {
    const landmark_fit fit(exec, rows, targets, options);
    *this = fit.finish(rows, fit.sums_of(rows, 0, rows.count, options.progress), options.progress);
    return;
  }
  const auto model = std::make_shared<model_state>(
      training_set(exec, rows, measured_rows(targets, 0, rows.count), targets, options), options);
  model->fit_exactly(options.progress);
  state_ = model;
}

std::vector<prediction> gaussian_process::predict(const std::vector<model_input>& inputs,
                                                  const model_progress& progress) const {
  using namespace detail;
  const std::vector<model_input> matched = matched_inputs(*state_, inputs);
  const row_list rows = all_rows(count_rows(matched));
  std::vector<prediction> found(state_->fitted.size());
  for_each_block(rows, state_->block_rows(), progress, [&](const row_list& block) {
    const query_rows query(*state_, matched, block);
    for (std::size_t target = 0; target < found.size(); ++target)
      place_rows(found[target], rows.size(),
                 state_->fitted[target].predict(query.tables, query.places), block);
  });
  return found;
}

prediction gaussian_process::predict(const graph_batch<host_space>& graphs) const {
  return predict(only_input(*state_, graphs))[0];
}

std::vector<explanation> gaussian_process::explain(const graph_batch<host_space>& graphs) const {
  return explain(only_input(*state_, graphs));
}

std::vector<std::size_t> gaussian_process::suggest(const graph_batch<host_space>& pool,
                                                   std::size_t count,
                                                   const suggestion_options& options) const {
  return suggest(only_input(*state_, pool), count, options);
}

gaussian_process gaussian_process::updated(const graph_batch<host_space>& graphs,
                                           std::vector<double> values) const {
  const model_target& own = state_->targets[0];
  return updated(only_input(*state_, graphs), {{own.name, std::move(values), own.classes}});
}

std::vector<prediction> gaussian_process::leave_one_out() const {
  if (state_->streamed) return state_->streamed->left_out;
  std::vector<prediction> found;
  for (const detail::target_model& target : state_->fitted) {
    detail::row_list given = target.rows;
    for (std::size_t& row : given) row = state_->rows[row];
    detail::place_rows(found.emplace_back(), state_->given_rows, target.leave_one_out(), given);
  }
  return found;
}

std::vector<model_input> gaussian_process::inputs() const {
  std::vector<model_input> inputs;
  for (const detail::input_recipe& input : state_->recipe.inputs)
    inputs.push_back(input.has_graphs() ? model_input{input.name, make_batch(batch_arrays{})}
                                        : model_input{input.name, {}, {}, input.width});
  return inputs;
}

std::vector<model_target> gaussian_process::targets() const { return state_->given_targets(); }

std::size_t gaussian_process::landmarks() const {
  return state_->streamed ? state_->rows.size() : 0;
}

graph_batch<host_space> gaussian_process::training_graphs(
    const std::string& input, const std::vector<std::size_t>& rows) const {
  const auto& inputs = state_->recipe.inputs;
  const auto found = std::ranges::find(inputs, input, &detail::input_recipe::name);
  if (found == inputs.end() || !found->has_graphs())
    throw invalid_input("the model has no input of graphs named ", text::excerpt(input));
  const detail::input_items& items = state_->items[found - inputs.begin()];
  std::vector<std::size_t> chosen;
  for (const std::size_t row : rows) {
    const auto place = std::ranges::lower_bound(state_->rows, row);
    if (place == state_->rows.end() || *place != row)
      throw invalid_input("the model does not hold the graph of row ", row);
    chosen.push_back(items.item_of[place - state_->rows.begin()]);
  }
  return items.graphs_on(state_->backend.cpu).select(chosen);
}

const graph_read_options& gaussian_process::reading() const { return state_->reading; }

std::vector<std::string> gaussian_process::description() const {
  const detail::model_recipe& recipe = state_->recipe;
  std::vector<std::string> lines{"covariance: " + recipe.form.text};
  if (state_->streamed) {
    const auto measured = detail::measured_rows(state_->streamed->targets, 0, state_->given_rows);
    lines.push_back(
        text::message("landmarks: ", landmarks(), " of the ", measured.size(),
                      " rows; the model learns from all rows through these, and so is not exact"));
  }
  for (std::size_t at = 0; at < recipe.inputs.size(); ++at) {
    const detail::input_recipe& input = recipe.inputs[at];
    if (!input.has_graphs()) continue;
    std::string line = text::message(input.name, ": ", detail::to_string(input.kind), ", ",
                                     state_->items[at].count, " distinct");
    if (input.width > 0)
      line += input.needs_toolkit()
                  ? text::message(", with ", input.width, " descriptors from RDKit ",
                                  state_->toolkit.version)
                  : ", with their sizes as descriptors";
    lines.push_back(line);
    if (!recipe.solves_kernel(at)) continue;
    const marginalized_kernel& kernel = input.kernel;
    const marginalized_kernel preset = presets::molecules_2d();
    // The preset's text would fill a screen.
    const std::string parts =
        kernel.vertex == preset.vertex && kernel.edge == preset.edge
            ? "vertices and edges by the preset for molecules in 2D"
            : text::message("vertices by ", kernel.vertex, "; edges by ", kernel.edge);
    lines.push_back(
        text::message(input.name, ": ", parts, "; start ", kernel.start, "; q ", kernel.q));
  }
  return lines;
}

std::vector<hyperparameter> gaussian_process::hyperparameters(std::size_t target) const {
  const detail::model_recipe& recipe = state_->recipe;
  std::vector<hyperparameter> all;
  for (const double value : state_->target_at(target).parameters)
    all.push_back({recipe.form.parameter_names[all.size()], value, {0, INFINITY}});
  for (std::size_t at = 0; at < recipe.inputs.size(); ++at) {
    if (!recipe.solves_kernel(at)) continue;
    for (const hyperparameter& each : recipe.inputs[at].kernel.free_hyperparameters())
      all.push_back({recipe.inputs[at].name + '.' + each.name, each.value, each.bounds});
  }
  return all;
}

}  // namespace sparsewalk
