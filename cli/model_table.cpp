#include "model_table.hpp"

#include <map>
#include <numeric>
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

}  // namespace

model_table::model_table(const table_request& request, std::vector<std::string> names)
    : path_(shown_name(request.input)), may_skip_(request.reading.skip_bad_records) {
  if (request.input == "-" && request.smiles.size() > 1)
    throw invalid_input("standard input can have only one column of SMILES");
  for (const std::string& column :
       request.smiles.empty() ? std::vector<std::string>{"smiles"} : request.smiles) {
    graph_read_options reading = request.reading;
    reading.smiles_column = column;
    const graph_table& own = files_.emplace_back(request.input, reading);
    say_all(request.input, own.notices());
    if (own.size() == 0) throw io_error(path_ + " has no graphs");
    if (files_.size() > 1 && own.smiles_column().empty())
      throw invalid_input(path_, " is no table, so it has only one graph a row");
    names_.push_back(own.smiles_column().empty() ? "graphs" : own.smiles_column());
  }
  for (const std::string& name : request.conditions)
    names_.push_back(file().columns()[conditions_.emplace_back(find_column(name, "--condition"))]);
  if (!names.empty()) names_ = std::move(names);
}

void model_table::for_each_block(const block_taker& take) const {
  // Their graphs take about 20 kB a molecule.
  constexpr std::size_t block_records = 1 << 14;
  progress_bar bar;
  for (std::size_t first = 0; first < file().size(); first += block_records) {
    record_list records(std::min(block_records, file().size() - first));
    std::iota(records.begin(), records.end(), first);
    const model_progress draw = [&](std::string_view /*unit*/, std::uint64_t done,
                                    std::uint64_t total) {
      if (progress_bar::is_wanted())
        bar.update("rows", first + done * records.size() / total, file().size());
    };
    draw("", 0, 1);
    take(records, read(records, true), draw);
  }
}

std::vector<model_input> model_table::inputs_of(const record_list& records) const {
  return read(records, false).inputs;
}

table_block model_table::read(record_list records, bool says_notices) const {
  table_block block{records, {}};
  std::vector<graph_file> parts;
  for (const graph_table& own : files_) {
    const graph_file& part = parts.emplace_back(own.graphs(records));
    if (says_notices) say_all(path_, part.notices);
    std::erase_if(block.usable, [&](std::size_t record) {
      return std::ranges::binary_search(part.skipped, record);
    });
  }
  for (const std::size_t column : conditions_)
    std::erase_if(block.usable, [&](std::size_t record) { return !has_condition(record, column); });

  for (const graph_file& part : parts) {
    record_list places;
    for (std::size_t at = 0, graph = 0; at < records.size(); ++at) {
      if (places.size() < block.usable.size() && records[at] == block.usable[places.size()])
        places.push_back(graph);
      graph += std::ranges::binary_search(part.skipped, records[at]) ? 0 : 1;
    }
    block.inputs.push_back({names_[block.inputs.size()], part.graphs.select(places)});
  }
  for (const std::size_t column : conditions_) {
    model_input& input = block.inputs.emplace_back(model_input{names_[block.inputs.size()]});
    for (const std::size_t record : block.usable)
      input.numbers.push_back(finite_number(file().record(record).cells[column]).value_or(NAN));
  }
  return block;
}

std::size_t model_table::find_column(const std::string& name, const char* flag) const {
  const std::vector<std::string>& header = file().columns();
  const auto found = std::ranges::find(header, spelled_as(name, header));
  if (found != header.end()) return found - header.begin();
  throw invalid_input(path_, " has no column ", excerpt(name), " for ", flag, "; it has ",
                      text::joined(header | std::views::take(30), excerpt),
                      header.size() > 30 ? ", ..." : "", text::suggestion(name, header));
}

bool model_table::has_condition(std::size_t record, std::size_t column) const {
  const std::string cell = file().record(record).cells[column];
  if (finite_number(cell)) return true;
  check_commas(cell, "condition");
  const std::string cause =
      message(record_text(record), ": its ", excerpt(file().columns()[column]), " is ",
              is_gap(cell) ? "missing" : excerpt(cell) + ", which is no number");
  if (!may_skip_)
    throw invalid_input(path_, ": ", cause, "; correct it, or give --skip-bad-records");
  say(path_ + ": skipped " + cause);
  return false;
}

std::string model_table::record_text(std::size_t record) const {
  const std::string title = file().record(record).title;
  return message("record ", record + 1, title.empty() ? "" : ", " + excerpt(title));
}

model_target model_table::target(const std::string& name, const std::string& task,
                                 const record_list& usable) const {
  const std::size_t column = find_column(name, "--target");
  model_target numbers{file().columns()[column], std::vector<double>(file().size(), NAN)};
  if (std::ranges::count(names_, numbers.name) > 0)
    throw invalid_input(excerpt(numbers.name), " cannot be both an input and a target");
  std::vector<std::string> cells(file().size());
  std::optional<std::size_t> first_word;
  for (const std::size_t record : usable) {
    const std::string& cell = cells[record] = text::trimmed(file().record(record).cells[column]);
    if (!first_word && !finite_number(cell) && !is_gap(cell)) first_word = record;
    numbers.values[record] = finite_number(cell).value_or(NAN);
  }
  model_target classes = classes_of(numbers.name, cells, !first_word);
  if (task == "classification") return classes;
  if (!first_word) return task.empty() && classes.classes.size() == 2 ? classes : numbers;
  check_commas(cells[*first_word], "target");
  // Neither a measurement such as "<0.1" nor a column of names may pass for classes.
  const bool has_numbers =
      !std::ranges::all_of(numbers.values, [](double value) { return std::isnan(value); });
  if (task.empty() && !has_numbers &&
      classes.classes.size() <= std::max<std::size_t>(20, usable.size() / 2))
    return classes;
  throw invalid_input(path_, ": ", record_text(*first_word), ": its ", excerpt(numbers.name),
                      " is ", excerpt(cells[*first_word]),
                      ", which is no number; correct it, or give --task classification to take "
                      "each value as a class");
}

}  // namespace sparsewalk::cli
