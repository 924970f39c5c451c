#include "model/model.hpp"

#include "model/conversion.hpp"

namespace sparsewalk::detail {
namespace {

std::string contents_text(bool has_graphs, std::size_t width) {
  return has_graphs ? "graphs" : message(width, width == 1 ? " number" : " numbers", " a row");
}

}  // namespace

model_state::model_state(training_set data, const gaussian_process_options& options)
    : training_set(std::move(data)), reading(options.reading), toolkit(options.descriptors) {
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (recipe.inputs[at].has_graphs())
      reading = reading_as_shown(reading, recipe.inputs[at].kind, items[at].graphs_on(backend.cpu));
  }
  if (options.fit_kernel) fit_kernels(*this, all_rows(rows.size()), options.progress);
}

void model_state::fit_exactly(const model_progress& progress) {
  pair_tables tables(backend, recipe, items, items, progress);
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (recipe.solves_kernel(at))
      items[at].solved_pairs =
          SPARSEWALK_ON(backend, packed_triangle, tables.kernel_values(at), items[at].count);
  }
  const row_list all = all_rows(rows.size());
  tables.set_scalings(scalings = scalings_for(all));
  fitted.clear();
  for (const model_target& target : targets) fitted.emplace_back(target, all).fit(tables, progress);
}

std::vector<model_target> model_state::given_targets() const {
  if (streamed) return streamed->targets;
  std::vector<model_target> given = targets;
  for (model_target& target : given) {
    const auto kept = std::exchange(target.values, std::vector<double>(given_rows, NAN));
    for (std::size_t row = 0; row < kept.size(); ++row) target.values[rows[row]] = kept[row];
  }
  return given;
}

item_sets items_of(const model_state& model, const std::vector<model_input>& inputs,
                   const row_list& rows) {
  item_sets items(inputs.size());
  for (std::size_t at = 0; at < inputs.size(); ++at)
    items[at] = input_items::of(model.backend, model.recipe.inputs[at], inputs[at], rows,
                                model.toolkit, {});
  return items;
}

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
  check_numbers(inputs, all_rows(count_rows(inputs)));
  return inputs;
}

query_rows::query_rows(const model_state& model, const std::vector<model_input>& inputs,
                       const row_list& rows)
    : items(items_of(model, inputs, rows)),
      tables(model.backend, model.recipe, items, model.items, {}),
      places(all_rows(rows.size())) {
  tables.set_scalings(model.scalings);
}

}  // namespace sparsewalk::detail
