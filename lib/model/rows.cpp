#include "model/rows.hpp"

#include <cmath>
#include <numeric>

#include "sparsewalk/core/view_of.hpp"

namespace sparsewalk {
namespace detail {

row_list all_rows(std::size_t count) {
  row_list rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

row_list measured_rows(const std::vector<model_target>& targets, std::size_t first,
                       std::size_t last) {
  row_list rows;
  for (std::size_t row = first; row < last; ++row) {
    if (std::ranges::any_of(
            targets, [&](const model_target& each) { return !std::isnan(each.values[row]); }))
      rows.push_back(row);
  }
  return rows;
}

std::vector<model_target> targets_in(const std::vector<model_target>& targets,
                                     const row_list& rows) {
  std::vector<model_target> parts;
  for (const model_target& target : targets) {
    model_target& part = parts.emplace_back(model_target{target.name, {}, target.classes});
    for (const std::size_t row : rows) part.values.push_back(target.values[row]);
  }
  return parts;
}

std::size_t count_rows(const std::vector<model_input>& inputs) {
  if (inputs.empty()) throw invalid_input("a model needs an input");
  std::optional<std::size_t> rows;
  for (const model_input& input : inputs) {
    if (input.graphs ? !input.numbers.empty()
                     : input.width == 0 || input.numbers.size() % input.width != 0)
      throw invalid_input("the input ", excerpt(input.name),
                          " must have either graphs, or `width` numbers for each row");
    const std::size_t own =
        input.graphs ? input.graphs->size() : input.numbers.size() / input.width;
    if (own != rows.value_or(own))
      throw invalid_input("the input ", excerpt(input.name), " has ", own, " rows, but ",
                          excerpt(inputs[0].name), " has ", rows.value_or(0));
    rows = own;
  }
  return rows.value_or(0);
}

void check_numbers(const std::vector<model_input>& inputs, const row_list& rows) {
  for (const model_input& input : inputs) {
    for (std::size_t at = 0; at < input.numbers.size(); ++at) {
      if (std::abs(input.numbers[at]) < 1e150) continue;
      const std::size_t row = rows[at / input.width];
      throw invalid_row(message("row ", row, " has the value ", input.numbers[at], " for ",
                                excerpt(input.name), ", which must be finite and within 1e150"),
                        row);
    }
  }
}

std::vector<model_input> read_inputs(const row_source& source, const row_list& rows) {
  std::vector<model_input> inputs = source.read(rows);
  check_length("the rows that were read", count_rows(inputs), rows.size());
  check_numbers(inputs, rows);
  return inputs;
}

void for_each_block(const row_list& rows, std::size_t size, const model_progress& progress,
                    const std::function<void(const row_list&)>& take) {
  for (std::size_t first = 0; first < rows.size(); first += size) {
    if (progress) progress("rows", first, rows.size());
    take({rows.data() + first, rows.data() + std::min(first + size, rows.size())});
  }
}

}  // namespace detail

row_source rows_of(const std::vector<model_input>& inputs) {
  return {detail::count_rows(inputs), [inputs](const std::vector<std::size_t>& rows) {
            std::vector<model_input> parts;
            for (const model_input& input : inputs) {
              model_input& part = parts.emplace_back(model_input{input.name, {}, {}, input.width});
              if (input.graphs) part.graphs = input.graphs->select(rows);
              for (std::size_t at = 0; !input.graphs && at < rows.size() * input.width; ++at)
                part.numbers.push_back(
                    input.numbers.at(rows[at / input.width] * input.width + at % input.width));
            }
            return parts;
          }};
}

}  // namespace sparsewalk
