#include <unordered_map>

#include "model/model.hpp"

namespace sparsewalk {
namespace detail {
namespace {

/// For each row, a number that it shares with those that must stay with it.
std::vector<std::uint64_t> groups_of(const training_set& data, fold_split split) {
  const auto first = std::ranges::find_if(data.recipe.inputs, &input_recipe::has_graphs);
  if (first == data.recipe.inputs.end()) {
    if (split == fold_split::scaffolds)
      throw invalid_input("a split by scaffolds needs an input of graphs");
    const row_list rows = all_rows(data.rows.size());
    return {rows.begin(), rows.end()};
  }
  const input_items& items = data.items[first - data.recipe.inputs.begin()];
  std::vector<std::uint64_t> groups(items.item_of.begin(), items.item_of.end());
  if (split == fold_split::rows) return groups;
  const auto scaffolds =
      scaffold_hashes(data.backend.cpu, items.graphs_on(data.backend.cpu).arrays());
  for (std::uint64_t& group : groups) group = scaffolds[group];
  return groups;
}

/// Scaffolds go from the commonest down, each to the fold that has fewest rows so far.
std::vector<row_list> cut_into_folds(const training_set& data, std::size_t count,
                                     fold_split split) {
  std::vector<row_list> groups;
  std::unordered_map<std::uint64_t, std::size_t> numbers;
  for (std::size_t row = 0; const std::uint64_t group : groups_of(data, split)) {
    const auto [found, is_new] = numbers.try_emplace(group, groups.size());
    if (is_new) groups.emplace_back();
    groups[found->second].push_back(row++);
  }
  if (count < 2 || count > groups.size())
    throw invalid_input("there can be from 2 folds to as many as the ", groups.size(),
                        split == fold_split::rows ? " distinct rows" : " scaffolds", ", not ",
                        count);
  if (split == fold_split::scaffolds)
    std::ranges::stable_sort(groups, std::greater{}, &row_list::size);
  std::vector<row_list> folds(count);
  for (const row_list& group : groups) {
    row_list& fold = split == fold_split::rows
                         ? folds[group[0] % count]
                         : *std::ranges::min_element(folds, {}, &row_list::size);
    fold.insert(fold.end(), group.begin(), group.end());
  }
  std::erase(folds, row_list{});
  for (row_list& fold : folds) std::ranges::sort(fold);
  return folds;
}

}  // namespace
}  // namespace detail

std::vector<prediction> cross_validate(const any_executor& exec,
                                       const std::vector<model_input>& inputs,
                                       const std::vector<model_target>& targets, std::size_t folds,
                                       fold_split split, const gaussian_process_options& options) {
  using namespace detail;
  training_set data(exec, inputs, targets, options);
  const model_recipe unfitted = data.recipe;
  std::optional<pair_tables> tables;
  std::vector<prediction> found(targets.size());
  for (const row_list& held_out : cut_into_folds(data, folds, split)) {
    row_list training;
    std::ranges::set_difference(all_rows(data.rows.size()), held_out, std::back_inserter(training));
    if (options.fit_kernels) {
      tables.reset();
      data.recipe = unfitted;
      fit_kernels(data, training, options.progress);
    }
    if (!tables)
      tables.emplace(data.backend, data.recipe, data.items, data.items, options.progress);
    tables->set_scalings(data.scalings_for(training));
    row_list given = held_out;
    for (std::size_t& row : given) row = data.rows[row];
    for (std::size_t at = 0; at < targets.size(); ++at) {
      target_model target(data.targets[at], training);
      target.fit(*tables, options.progress);
      place_rows(found[at], data.given_rows, target.predict(*tables, held_out), given);
    }
  }
  return found;
}

}  // namespace sparsewalk
