#include <unordered_map>

#include "model/model.hpp"
#include "sparsewalk/model/landmark_fit.hpp"

namespace sparsewalk {
namespace detail {
namespace {

/// For each row, a number that it shares with those that must stay with it.
std::vector<std::uint64_t> groups_of(const host_executor& exec, const row_source& source,
                                     const row_list& rows, fold_split split) {
  std::vector<std::uint64_t> groups;
  for_each_block(rows, 1 << 14, {}, [&](const row_list& block) {
    std::optional<graph_batch<host_space>> graphs;
    for (const model_input& input : read_inputs(source, block))
      graphs = graphs ? graphs : input.graphs;
    if (split == fold_split::scaffold && (!graphs || graphs->is_directed()))
      throw invalid_input("a split by scaffolds needs an input of undirected graphs");
    std::vector<std::uint64_t> own(block.begin(), block.end());
    if (graphs)
      own =
          (split == fold_split::random ? content_hashes : scaffold_hashes)(exec, graphs->arrays());
    groups.insert(groups.end(), own.begin(), own.end());
  });
  return groups;
}

/// Scaffolds go from the commonest down, each to the fold that has fewest rows so far.
std::vector<row_list> cut_into_folds(const std::vector<std::uint64_t>& of_rows, std::size_t count,
                                     fold_split split) {
  std::vector<row_list> groups;
  std::unordered_map<std::uint64_t, std::size_t> numbers;
  for (std::size_t row = 0; const std::uint64_t group : of_rows) {
    const auto [found, is_new] = numbers.try_emplace(group, groups.size());
    if (is_new) groups.emplace_back();
    groups[found->second].push_back(row++);
  }
  if (count < 2 || count > groups.size())
    throw invalid_input("there can be from 2 folds to as many as the ", groups.size(),
                        split == fold_split::random ? " distinct rows" : " scaffolds", ", not ",
                        count);
  if (split == fold_split::scaffold)
    std::ranges::stable_sort(groups, std::greater{}, &row_list::size);
  std::vector<row_list> folds(count);
  for (const row_list& group : groups) {
    row_list& fold = split == fold_split::random
                         ? folds[group[0] % count]
                         : *std::ranges::min_element(folds, {}, &row_list::size);
    fold.insert(fold.end(), group.begin(), group.end());
  }
  std::erase(folds, row_list{});
  for (row_list& fold : folds) std::ranges::sort(fold);
  return folds;
}

row_list given_numbers(row_list places, const row_list& rows) {
  for (std::size_t& place : places) place = rows[place];
  return places;
}

/// All folds read one set of tables.
std::vector<prediction> validate_exactly(training_set data, const std::vector<row_list>& folds,
                                         const gaussian_process_options& options) {
  const model_recipe unfitted = data.recipe;
  std::optional<pair_tables> tables;
  std::vector<prediction> found(data.targets.size());
  for (const row_list& held_out : folds) {
    row_list training;
    std::ranges::set_difference(all_rows(data.rows.size()), held_out, std::back_inserter(training));
    if (options.fit_kernel) {
      tables.reset();
      data.recipe = unfitted;
      fit_kernels(data, training, options.progress);
    }
    if (!tables)
      tables.emplace(data.backend, data.recipe, data.items, data.items, options.progress);
    tables->set_scalings(data.scalings_for(training));
    for (std::size_t at = 0; at < found.size(); ++at) {
      target_model target(data.targets[at], training);
      target.fit(*tables, options.progress);
      place_rows(found[at], data.given_rows, target.predict(*tables, held_out),
                 given_numbers(held_out, data.rows));
    }
  }
  return found;
}

}  // namespace
}  // namespace detail

std::vector<prediction> cross_validate(const any_executor& exec,
                                       const std::vector<model_input>& inputs,
                                       const std::vector<model_target>& targets, std::size_t folds,
                                       fold_split split, const gaussian_process_options& options) {
  return cross_validate(exec, rows_of(inputs), targets, folds, split, options);
}

std::vector<prediction> cross_validate(const any_executor& exec, const row_source& rows,
                                       const std::vector<model_target>& targets, std::size_t folds,
                                       fold_split split, const gaussian_process_options& options) {
  using namespace detail;
  check_targets(targets, rows.count);
  const row_list measured = measured_rows(targets, 0, rows.count);
  const auto parts =
      cut_into_folds(groups_of(any_backend::of(exec).cpu, rows, measured, split), folds, split);
  if (landmarks_for(exec, targets, options) == 0)
    return validate_exactly({exec, rows, measured, targets, options}, parts, options);

  std::vector<prediction> found(targets.size());
  for (const row_list& part : parts) {
    const row_list held_out = given_numbers(part, measured);
    std::vector<model_target> training = targets;
    for (model_target& target : training) {
      for (const std::size_t row : held_out) target.values[row] = NAN;
    }
    const gaussian_process model(exec, rows, training, options);
    for_each_block(held_out, 1 << 12, options.progress, [&](const row_list& block) {
      const std::vector<prediction> own = model.predict(read_inputs(rows, block));
      for (std::size_t at = 0; at < own.size(); ++at)
        place_rows(found[at], rows.count, own[at], block);
    });
  }
  return found;
}

}  // namespace sparsewalk
