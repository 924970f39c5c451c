#include <numeric>

#include "model/model.hpp"
#include "sparsewalk/features/errors.hpp"

namespace sparsewalk::detail {
namespace {

void check_target(const model_target& target, std::size_t rows) {
  const std::string name = "the target " + excerpt(target.name);
  if (target.values.size() != rows)
    throw invalid_input(name, " has ", target.values.size(), " values, but the inputs have ", rows,
                        " rows");
  for (std::size_t row = 0; row < rows; ++row) {
    const double value = target.values[row];
    const bool is_class = value >= 0 && value < static_cast<double>(target.classes.size()) &&
                          value == std::trunc(value);
    if (std::isnan(value) || (target.classes.empty() ? std::abs(value) < 1e150 : is_class))
      continue;
    throw invalid_row(message(name, " is ", value, " in row ", row,
                              target.classes.empty() ? ", but must be finite and within 1e150"
                                                     : ", which is no class's position"),
                      row);
  }
  const std::vector<double> known = target_model(target, all_rows(rows)).values;
  if (std::ranges::min(known) != std::ranges::max(known)) return;
  throw invalid_input(
      name,
      target.classes.empty()
          ? " has one value, " + exact_text(known[0])
          : " has one class, " + excerpt(target.classes[static_cast<std::size_t>(known[0])]),
      ", in all rows, so there is nothing to learn");
}

void check_memory(const training_set& data) {
  const auto square = [](std::size_t size) {
    return static_cast<double>(size) * static_cast<double>(size) * sizeof(double);
  };
  double bytes = square(data.rows.size());
  for (const model_target& target : data.targets)
    bytes += square(
        std::ranges::count_if(target.values, [](double value) { return !std::isnan(value); }));
  for (std::size_t input = 0; input < data.items.size(); ++input)
    bytes += pair_tables::count_tables(data.recipe, input) * square(data.items[input].count);
  const double available = data.backend.visit([](const auto& exec) { return memory_bytes(exec); });
  if (bytes > available)
    throw out_of_memory("a model of ", data.rows.size(), " rows needs ", byte_size_text(bytes),
                        " for its matrices, and ", data.backend.gpu ? "the GPU" : "this computer",
                        " has ", byte_size_text(available), "; fit it on fewer rows");
}

}  // namespace

row_list all_rows(std::size_t count) {
  row_list rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

training_set::training_set(const any_executor& exec, const std::vector<model_input>& inputs,
                           const std::vector<model_target>& given,
                           const gaussian_process_options& options)
    : backend(any_backend::of(exec)), targets(given), given_rows(count_rows(inputs)) {
  if (given.empty()) throw invalid_input("a model needs a target");
  for (const model_target& target : given) {
    if (std::ranges::count(given, target.name, &model_target::name) > 1)
      throw invalid_input("two targets are named ", excerpt(target.name));
    check_target(target, given_rows);
  }
  for (std::size_t row = 0; row < given_rows; ++row) {
    if (std::ranges::all_of(
            given, [&](const model_target& target) { return std::isnan(target.values[row]); }))
      continue;
    for (model_target& target : targets) target.values[rows.size()] = target.values[row];
    rows.push_back(row);
  }
  for (model_target& target : targets) target.values.resize(rows.size());
  std::vector<model_input> used = inputs;
  for (model_input& input : used) {
    if (input.graphs) input.graphs = input.graphs->select(rows);
  }
  recipe = {used, options};
  check_memory(*this);  // The rows alone may be too many, which shows before any is described.
  for (std::size_t at = 0; at < inputs.size(); ++at)
    items.push_back(input_items::of(backend, recipe.inputs[at], inputs[at], rows,
                                    options.descriptors, options.progress));
  check_memory(*this);
}

std::vector<input_scaling> training_set::scalings_for(const row_list& chosen) const {
  std::vector<input_scaling> scalings(items.size());
  for (std::size_t at = 0; at < items.size(); ++at)
    scalings[at] = {items[at], recipe.inputs[at].width, chosen};
  return scalings;
}

}  // namespace sparsewalk::detail
