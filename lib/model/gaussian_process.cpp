#include "model/conversion.hpp"
#include "model/model.hpp"
#include "sparsewalk/kernel/presets.hpp"

namespace sparsewalk {
namespace detail {
namespace {

item_sets items_of(const model_state& model, const std::vector<model_input>& inputs,
                   const row_list& rows) {
  item_sets items(inputs.size());
  for (std::size_t at = 0; at < inputs.size(); ++at)
    items[at] = input_items::of(model.backend, model.recipe.inputs[at], inputs[at], rows,
                                model.toolkit, {});
  return items;
}

std::string contents_text(bool has_graphs, std::size_t width) {
  return has_graphs ? "graphs" : message(width, width == 1 ? " number" : " numbers", " a row");
}

}  // namespace

std::vector<model_input> matched_inputs(const model_state& model,
                                        const std::vector<model_input>& given) {
  const model_recipe& recipe = model.recipe;
  std::vector<model_input> inputs;
  for (const input_recipe& wanted : recipe.inputs) {
    const bool is_only = recipe.inputs.size() == 1 && given.size() == 1;
    const auto found =
        is_only ? given.begin() : std::ranges::find(given, wanted.name, &model_input::name);
    if (found == given.end())
      throw invalid_input("the model needs the input ", excerpt(wanted.name), ", and was given ",
                          given.empty() ? "none" : joined(given, &model_input::name));
    const std::string has = contents_text(found->graphs.has_value(), found->width);
    if (const std::string needs = contents_text(wanted.has_graphs(), wanted.width); has != needs)
      throw invalid_input("the input ", excerpt(wanted.name), " has ", has,
                          ", but the model was fitted on ", needs);
    if (found->graphs)
      check_made_alike(wanted, model.reading,
                       model.items[inputs.size()].graphs_on(model.backend.cpu), *found->graphs);
    inputs.push_back(*found);
  }
  return inputs;
}

query_rows::query_rows(const model_state& model, const std::vector<model_input>& inputs,
                       const row_list& rows)
    : items(items_of(model, inputs, rows)),
      tables(model.backend, model.recipe, items, model.items, {}) {
  tables.set_scalings(model.scalings);
}

}  // namespace detail

gaussian_process::gaussian_process(const any_executor& exec, const std::vector<model_input>& inputs,
                                   const std::vector<model_target>& targets,
                                   const gaussian_process_options& options) {
  using namespace detail;
  const auto model = std::make_shared<model_state>(
      model_state{{exec, inputs, targets, options}, {}, {}, options.reading, options.descriptors});
  const row_list rows = all_rows(model->rows.size());
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    if (inputs[at].graphs)
      model->reading = reading_as_shown(model->reading, model->recipe.inputs[at].kind,
                                        model->items[at].graphs_on(model->backend.cpu));
  }
  if (options.fit_kernels) fit_kernels(*model, rows, options.progress);
  pair_tables tables(model->backend, model->recipe, model->items, model->items, options.progress);
  model->scalings = model->scalings_for(rows);
  tables.set_scalings(model->scalings);
  for (const model_target& target : model->targets)
    model->fitted.emplace_back(target, rows).fit(tables, options.progress);
  state_ = model;
}

std::vector<prediction> gaussian_process::predict(const std::vector<model_input>& inputs,
                                                  const model_progress& progress) const {
  using namespace detail;
  const std::vector<model_input> matched = matched_inputs(*state_, inputs);
  const row_list rows = all_rows(count_rows(matched));
  // Rows go in blocks, which bounds the tables' memory, and the time between two reports.
  const std::size_t block = divide_up(state_->backend.gpu ? 1 << 24 : 1 << 18, state_->rows.size());
  std::vector<prediction> found(state_->fitted.size());
  for (std::size_t first = 0; first < rows.size(); first += block) {
    if (progress) progress("rows", first, rows.size());
    const row_list part(rows.data() + first, rows.data() + std::min(first + block, rows.size()));
    const query_rows query(*state_, matched, part);
    for (std::size_t target = 0; target < found.size(); ++target)
      place_rows(found[target], rows.size(),
                 state_->fitted[target].predict(query.tables, all_rows(part.size())), part);
  }
  return found;
}

prediction gaussian_process::predict(const graph_batch<host_space>& graphs) const {
  if (state_->fitted.size() > 1)
    throw invalid_input(
        "the model has several targets, so it takes a list of inputs, and gives a prediction for "
        "each");
  return predict(std::vector<model_input>{{"graphs", graphs}})[0];
}

std::vector<prediction> gaussian_process::leave_one_out() const {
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

std::vector<model_target> gaussian_process::targets() const {
  std::vector<model_target> targets = state_->targets;
  for (model_target& target : targets) {
    const std::vector<double> kept =
        std::exchange(target.values, std::vector<double>(state_->given_rows, NAN));
    for (std::size_t row = 0; row < kept.size(); ++row)
      target.values[state_->rows[row]] = kept[row];
  }
  return targets;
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
      throw invalid_input("the model was not fitted on row ", row);
    chosen.push_back(items.item_of[place - state_->rows.begin()]);
  }
  return items.graphs_on(state_->backend.cpu).select(chosen);
}

const graph_read_options& gaussian_process::reading() const { return state_->reading; }

std::vector<std::string> gaussian_process::description() const {
  const detail::model_recipe& recipe = state_->recipe;
  std::vector<std::string> lines{"covariance: " + recipe.form.text};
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
