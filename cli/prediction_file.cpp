#include "prediction_file.hpp"

#include "terminal.hpp"

namespace sparsewalk::cli {
namespace {

std::string number_cell(double value) { return std::isnan(value) ? "" : text::exact_text(value); }

/// Two classes need only the last one's probability.
std::size_t first_shown_class(const model_target& target) {
  return target.classes.size() == 2 ? 1 : 0;
}

}  // namespace

prediction_file::prediction_file(std::string path, const graph_table& input,
                                 std::vector<model_target> targets, bool has_numbers)
    : path_(std::move(path)),
      input_(input),
      targets_(std::move(targets)),
      has_numbers_(has_numbers),
      file_(path_) {
  std::vector<std::string> header = input.columns();
  const auto add_column = [&](const std::string& name) {
    // The input may be an earlier output, and a reader would take the first of two equal titles.
    if (const auto old = std::ranges::find(header, name); old != header.end()) {
      say(text::message("the input's column ", text::excerpt(name), " is written as ",
                        text::excerpt(name + "_input")));
      *old += "_input";
    }
    header.push_back(name);
  };
  if (has_numbers) add_column("row");
  for (const model_target& target : targets_) {
    const auto& [name, values, classes] = target;
    add_column(name + "_prediction");
    if (classes.empty()) add_column(name + "_deviation");
    for (std::size_t which = first_shown_class(target); which < classes.size(); ++which)
      add_column(name + "_probability" + (classes.size() == 2 ? "" : '_' + classes[which]));
  }
  width_ = header.size();
  file_.add_row(header);
}

void prediction_file::add(std::size_t record, const std::vector<prediction>& found,
                          std::optional<std::size_t> row) {
  std::vector<std::string> cells = input_.record(record).cells;
  if (has_numbers_) cells.push_back(std::to_string(record));
  for (std::size_t at = 0; row && at < targets_.size(); ++at) {
    const std::vector<std::string>& classes = targets_[at].classes;
    const double value = found[at].values[*row];
    cells.push_back(classes.empty() || std::isnan(value)
                        ? number_cell(value)
                        : classes[static_cast<std::size_t>(value)]);
    if (classes.empty()) cells.push_back(number_cell(found[at].deviations[*row]));
    for (std::size_t which = first_shown_class(targets_[at]); which < classes.size(); ++which)
      cells.push_back(number_cell(found[at].probabilities[*row * classes.size() + which]));
  }
  cells.resize(width_);
  file_.add_row(cells);
}

void prediction_file::commit() { say_all(path_, file_.commit()); }

}  // namespace sparsewalk::cli
