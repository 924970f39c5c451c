#include "model_table.hpp"

#include <map>
#include <set>

#include "cells.hpp"
#include "terminal.hpp"

namespace sparsewalk::cli {
namespace {

using text::excerpt;
using text::message;

bool is_gap(std::string_view cell) {
  static const std::set<std::string> gaps{"", "na", "n/a", "#n/a", "nan", "null", "-", "?"};
  return gaps.contains(text::lower_case(text::trimmed(cell)));
}

/// The records that gave a file's graphs.
std::vector<std::size_t> records_read(const graph_file& file) {
  std::vector<std::size_t> records;
  for (std::size_t record = 0; records.size() < file.graphs.size(); ++record) {
    if (!std::ranges::binary_search(file.skipped, record)) records.push_back(record);
  }
  return records;
}

/// Classes ascend as numbers if all are numbers, and otherwise by their bytes. Each keeps its first
/// spelling.
model_target classes_of(const std::string& name, const std::vector<std::string>& cells,
                        bool are_numbers) {
  const auto key_of = [&](const std::string& cell) {
    return are_numbers ? std::pair(finite_number(cell).value_or(0), std::string())
                       : std::pair(0.0, cell);
  };
  std::map<std::pair<double, std::string>, std::string> spellings;
  for (const std::string& cell : cells) {
    if (!is_gap(cell)) spellings.emplace(key_of(cell), cell);
  }
  model_target target{name, {}};
  std::map<std::pair<double, std::string>, double> positions;
  for (const auto& [key, spelling] : spellings) {
    positions.emplace(key, target.classes.size());
    target.classes.push_back(spelling);
  }
  for (const std::string& cell : cells)
    target.values.push_back(is_gap(cell) ? NAN : positions.at(key_of(cell)));
  return target;
}

std::string number_cell(double value) { return std::isnan(value) ? "" : text::exact_text(value); }

}  // namespace

model_table::model_table(const table_request& request) : path_(shown_name(request.input)) {
  if (request.input == "-" && request.smiles.size() > 1)
    throw invalid_input("standard input can have only one column of SMILES");
  std::vector<graph_file> files;
  for (const std::string& column :
       request.smiles.empty() ? std::vector<std::string>{"smiles"} : request.smiles) {
    graph_read_options reading = request.reading;
    reading.smiles_column = column;
    const graph_file& file = files.emplace_back(read_graphs(request.input, reading));
    say_all(request.input, file.notices);
    if (files.size() > 1 && file.columns.empty())
      throw invalid_input(path_, " is no table, so it has only one graph a row");
  }
  take_cells(files[0]);
  if (cells_.empty()) throw io_error(path_ + " has no graphs");
  usable_ = records_read(files[0]);
  for (const graph_file& file : files)
    std::erase_if(usable_, [&](std::size_t record) {
      return std::ranges::binary_search(file.skipped, record);
    });
  for (const std::string& name : request.conditions)
    drop_rows_without(find_column(name, "--condition"), request.reading.skip_bad_records);

  for (const graph_file& file : files) {
    std::vector<std::size_t> graphs = usable_;
    for (std::size_t& record : graphs)
      record -= std::ranges::lower_bound(file.skipped, record) - file.skipped.begin();
    inputs.push_back(
        {file.columns.empty() ? "graphs" : file.smiles_column, file.graphs.select(graphs)});
  }
  for (const std::string& name : request.conditions) {
    const std::size_t column = find_column(name, "--condition");
    model_input& input = inputs.emplace_back(model_input{header_[column]});
    for (const std::size_t record : usable_)
      input.numbers.push_back(finite_number(cells_[record][column]).value_or(NAN));
  }
}

void model_table::take_cells(const graph_file& file) {
  const std::vector<std::size_t> records = records_read(file);
  cells_.resize(records.size() + file.skipped.size());
  titles_.resize(cells_.size());
  header_ = file.columns;
  std::map<std::string, std::size_t> columns;
  for (const std::string& name : header_) columns.emplace(name, columns.size());
  const auto set_cell = [&](std::size_t record, const std::string& name, const std::string& cell) {
    const auto [found, is_new] = columns.emplace(name, header_.size());
    if (is_new) header_.push_back(name);
    cells_[record].resize(header_.size());
    cells_[record][found->second] = cell;
  };
  for (std::size_t record = 0; record < file.smiles.size(); ++record)
    set_cell(record, file.columns.empty() ? "smiles" : file.smiles_column, file.smiles[record]);
  const auto describe = [&](std::size_t record, const graph_description& each) {
    titles_[record] = each.title;
    if (file.smiles.empty() || (file.columns.empty() && each.title != file.smiles[record]))
      set_cell(record, "title", each.title);
    for (const auto& [name, cell] : each.properties) set_cell(record, name, cell);
  };
  for (std::size_t at = 0; at < file.descriptions.size(); ++at)
    describe(records[at], file.descriptions[at]);
  for (std::size_t at = 0; at < file.skipped.size(); ++at)
    describe(file.skipped[at], file.skipped_descriptions[at]);
  if (file.descriptions.empty()) {
    for (const std::size_t record : records) set_cell(record, "graph", std::to_string(record));
  }
  const batch_arrays arrays = file.graphs.arrays();
  for (const feature& column : arrays.graph_features) {
    for (std::size_t at = 0;
         !column.is_list() && !column.is_text && at < records.size() * column.width; ++at) {
      const auto cell = column.is_integer()
                            ? std::to_string(std::get<feature::integers>(column.values)[at])
                            : number_cell(std::get<feature::reals>(column.values)[at]);
      set_cell(records[at / column.width],
               column.width == 1 ? column.name : message(column.name, at % column.width), cell);
    }
  }
  for (std::vector<std::string>& row : cells_) row.resize(header_.size());
}

std::size_t model_table::find_column(const std::string& name, const char* flag) const {
  const auto found = std::ranges::find(header_, spelled_as(name, header_));
  if (found != header_.end()) return found - header_.begin();
  throw invalid_input(path_, " has no column ", excerpt(name), " for ", flag, "; it has ",
                      text::joined(header_ | std::views::take(30), excerpt),
                      header_.size() > 30 ? ", ..." : "", text::suggestion(name, header_));
}

void model_table::drop_rows_without(std::size_t column, bool may_skip) {
  std::vector<std::size_t> kept;
  for (std::size_t row = 0; row < usable_.size(); ++row) {
    const std::string& cell = cells_[usable_[row]][column];
    if (finite_number(cell)) {
      kept.push_back(usable_[row]);
      continue;
    }
    check_commas(cell, "condition");
    const std::string cause =
        message(row_text(row), ": its ", excerpt(header_[column]), " is ",
                is_gap(cell) ? "missing" : excerpt(cell) + ", which is no number");
    if (!may_skip) throw invalid_input(path_, ": ", cause);
    say(path_ + ": skipped " + cause);
  }
  usable_ = kept;
}

std::string model_table::row_text(std::size_t row) const {
  const std::string& title = titles_[usable_[row]];
  return message("record ", usable_[row] + 1, title.empty() ? "" : ", " + excerpt(title));
}

model_target model_table::target(const std::string& name, const std::string& task) const {
  const std::size_t column = find_column(name, "--target");
  if (std::ranges::count(inputs, header_[column], &model_input::name) > 0)
    throw invalid_input(excerpt(header_[column]), " cannot be both an input and a target");
  model_target numbers{header_[column], {}};
  std::vector<std::string> cells;
  std::optional<std::size_t> first_word;
  for (const std::size_t record : usable_) {
    const std::string& cell = cells.emplace_back(text::trimmed(cells_[record][column]));
    if (!first_word && !finite_number(cell) && !is_gap(cell)) first_word = numbers.values.size();
    numbers.values.push_back(finite_number(cell).value_or(NAN));
  }
  model_target classes = classes_of(numbers.name, cells, !first_word);
  if (task == "classification") return classes;
  if (!first_word) return task.empty() && classes.classes.size() == 2 ? classes : numbers;
  check_commas(cells[*first_word], "target");
  // Neither a measurement such as "<0.1" nor a column of names may pass for classes.
  const bool has_numbers =
      !std::ranges::all_of(numbers.values, [](double value) { return std::isnan(value); });
  if (task.empty() && !has_numbers &&
      classes.classes.size() <= std::max<std::size_t>(20, cells.size() / 2))
    return classes;
  throw invalid_input(path_, ": ", row_text(*first_word), ": its ", excerpt(numbers.name), " is ",
                      excerpt(cells[*first_word]),
                      ", which is no number; correct it, or give --task classification to take "
                      "each value as a class");
}

void model_table::write(const std::string& path, const std::vector<model_target>& targets,
                        const std::vector<prediction>& found) const {
  std::vector<std::vector<std::string>> rows{header_};
  rows.insert(rows.end(), cells_.begin(), cells_.end());
  const auto add_column = [&](std::string name, auto cell_of) {
    // The input may be an earlier output, and a reader would take the first of two equal titles.
    if (const auto old = std::ranges::find(rows[0], name); old != rows[0].end()) {
      say(message("the input's column ", excerpt(name), " is written as ",
                  excerpt(name + "_input")));
      *old += "_input";
    }
    for (std::vector<std::string>& row : rows) row.emplace_back();
    rows[0].back() = std::move(name);
    for (std::size_t row = 0; row < usable_.size(); ++row)
      rows[usable_[row] + 1].back() = cell_of(row);
  };
  for (std::size_t at = 0; at < targets.size(); ++at) {
    const std::string& name = targets[at].name;
    const std::vector<std::string>& classes = targets[at].classes;
    const prediction& own = found[at];
    add_column(name + "_prediction", [&](std::size_t row) {
      return classes.empty() || std::isnan(own.values[row])
                 ? number_cell(own.values[row])
                 : classes[static_cast<std::size_t>(own.values[row])];
    });
    if (classes.empty())
      add_column(name + "_deviation",
                 [&](std::size_t row) { return number_cell(own.deviations[row]); });
    for (std::size_t which = classes.size() == 2 ? 1 : 0; which < classes.size(); ++which) {
      add_column(name + "_probability" + (classes.size() == 2 ? "" : '_' + classes[which]),
                 [&](std::size_t row) {
                   return number_cell(own.probabilities[row * classes.size() + which]);
                 });
    }
  }
  say_all(path, write_table(path, rows));
}

}  // namespace sparsewalk::cli
