#include "model/model.hpp"

namespace sparsewalk::detail {

void check_values(const model_target& target, std::size_t rows) {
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
}

namespace {

void check_variety(const model_target& target) {
  const std::vector<double> known = target_model(target, all_rows(target.values.size())).values;
  if (std::ranges::min(known) != std::ranges::max(known)) return;
  throw invalid_input(
      "the target ", excerpt(target.name),
      target.classes.empty()
          ? " has one value, " + exact_text(known[0])
          : " has one class, " + excerpt(target.classes[static_cast<std::size_t>(known[0])]),
      ", in all rows, so there is nothing to learn");
}

}  // namespace

void training_set::check_memory() const {
  const auto square = [](std::size_t size) {
    return static_cast<double>(size) * static_cast<double>(size) * sizeof(double);
  };
  double bytes = square(rows.size());
  for (const model_target& target : targets)
    bytes += square(
        std::ranges::count_if(target.values, [](double value) { return !std::isnan(value); }));
  for (std::size_t input = 0; input < items.size(); ++input)
    bytes += pair_tables::count_tables(recipe, input) * square(items[input].count);
  const double available = backend.visit([](const auto& exec) { return memory_bytes(exec); });
  if (bytes > available)
    throw out_of_memory("a model of ", rows.size(), " rows needs ", byte_size_text(bytes),
                        " for its matrices, and ", backend.gpu ? "the GPU" : "this computer",
                        " has ", byte_size_text(available), "; give it fewer landmarks");
}

void check_targets(const std::vector<model_target>& targets, std::size_t rows) {
  if (targets.empty()) throw invalid_input("a model needs a target");
  for (const model_target& target : targets) {
    if (std::ranges::count(targets, target.name, &model_target::name) > 1)
      throw invalid_input("two targets are named ", excerpt(target.name));
    check_values(target, rows);
    check_variety(target);
  }
}

training_set::training_set(const any_executor& exec, const row_source& source, row_list chosen,
                           const std::vector<model_target>& given,
                           const gaussian_process_options& options)
    : backend(any_backend::of(exec)),
      targets(targets_in(given, chosen)),
      rows(std::move(chosen)),
      given_rows(source.count) {
  check_memory();  // The rows alone may be too many, which shows before any is read.
  const std::vector<model_input> inputs = read_inputs(source, rows);
  recipe = {inputs, options};
  for (std::size_t at = 0; at < inputs.size(); ++at)
    items.push_back(input_items::of(backend, recipe.inputs[at], inputs[at], all_rows(rows.size()),
                                    options.descriptors, options.progress));
  check_memory();
}

std::vector<input_scaling> training_set::scalings_for(const row_list& chosen) const {
  std::vector<input_scaling> scalings(items.size());
  for (std::size_t at = 0; at < items.size(); ++at)
    scalings[at] = {items[at], recipe.inputs[at].width, chosen};
  return scalings;
}

}  // namespace sparsewalk::detail
