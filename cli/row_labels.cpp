#include "row_labels.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "cells.hpp"
#include "terminal.hpp"

namespace sparsewalk::cli {
namespace {

using text::excerpt;
using text::message;

std::vector<std::string> label_names(const graph_file& file) {
  std::set<std::string> names;
  const batch_arrays no_graphs = file.graphs.slice(0, 0).arrays();
  for (const feature& column : no_graphs.graph_features) names.insert(column.name);
  for (const graph_description& each : file.descriptions) {
    for (const auto& [name, value] : each.properties) names.insert(name);
  }
  return {names.begin(), names.end()};
}

/// Empty where a graph has none.
std::vector<std::string> property_values(const graph_file& file, const std::string& name) {
  std::vector<std::string> values;
  for (const graph_description& each : file.descriptions) {
    const auto found = each.properties.find(name);
    values.push_back(found == each.properties.end() ? "" : found->second);
  }
  return values;
}

std::vector<double> from_feature(const feature& column) {
  if (column.width > 1)
    throw invalid_input("the graph feature ", excerpt(column.name),
                        " has several values, and a label is one");
  auto labels = std::visit(
      [](const auto& values) { return std::vector<double>(values.begin(), values.end()); },
      column.values);
  const auto bad =
      std::ranges::find_if_not(labels, [](double label) { return std::isfinite(label); });
  if (bad != labels.end())
    throw invalid_input("graph ", bad - labels.begin(), " has the label ", *bad);
  return labels;
}

std::vector<double> from_words(const std::vector<std::string>& values,
                               const std::vector<std::string>& of_training) {
  constexpr std::size_t most_listed = 20;
  std::map<std::string, double> numbers;
  std::string listed;
  for (const std::vector<std::string>* words : {&of_training, &values}) {
    for (const std::string& word : std::set(words->begin(), words->end())) {
      if (word.empty() || !numbers.emplace(word, numbers.size()).second ||
          numbers.size() > most_listed)
        continue;
      listed += message(listed.empty() ? "" : ", ", excerpt(word), " is ", numbers.size() - 1);
    }
  }
  say("the labels are words: " + listed + (numbers.size() > most_listed ? ", ..." : ""));
  std::vector<double> labels(values.size());
  std::ranges::transform(values, labels.begin(),
                         [&](const std::string& word) { return numbers.at(word); });
  return labels;
}

std::vector<double> from_property(const graph_file& rows, const graph_file& training,
                                  const std::string& name) {
  const std::vector<std::string> values = property_values(rows, name);
  if (const auto gap = std::ranges::find(values, ""); gap != values.end()) {
    const std::size_t graph = gap - values.begin();
    throw invalid_input("graph ", graph, ", ", excerpt(rows.descriptions[graph].title), ", has no ",
                        excerpt(name));
  }
  const auto word = std::ranges::find_if_not(
      values, [](const std::string& text) { return finite_number(text).has_value(); });
  if (word == values.end()) {
    std::vector<double> labels(values.size());
    std::ranges::transform(values, labels.begin(),
                           [](const std::string& text) { return finite_number(text).value_or(0); });
    return labels;
  }
  check_commas(*word, "label");
  // A measurement such as "<0.1" must not turn all the others into classes.
  if (std::ranges::any_of(
          values, [](const std::string& text) { return finite_number(text).has_value(); })) {
    throw invalid_input("graph ", word - values.begin(), " has the label ", excerpt(*word),
                        ", and others have numbers");
  }
  return from_words(values, property_values(training, name));
}

}  // namespace

std::vector<double> row_labels(const graph_file& rows, const graph_file& training,
                               std::string name) {
  const std::vector<std::string> known = label_names(rows);
  if (name.empty() && known.empty()) {
    say("the graphs have no labels, so every row gets 0");
    return std::vector<double>(rows.graphs.size());
  }
  if (name.empty()) {
    name = known.size() == 1 ? known[0] : "label";
    if (std::ranges::count(known, name) > 0) say("the rows are labelled by " + excerpt(name));
  }
  name = spelled_as(name, known);
  if (std::ranges::count(known, name) == 0) {
    const std::string listed = text::joined(known, excerpt);
    throw invalid_input("the graphs have no ", excerpt(name),
                        " to label the rows; --labels can name ",
                        listed.empty() ? "nothing" : listed, text::suggestion(name, known));
  }
  const batch_arrays arrays = rows.graphs.arrays();
  const feature* column = find_feature(arrays.graph_features, name);
  return column != nullptr ? from_feature(*column) : from_property(rows, training, name);
}

}  // namespace sparsewalk::cli
