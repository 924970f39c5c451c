#include <future>
#include <iomanip>
#include <iostream>

#include "model_table.hpp"
#include "prediction_file.hpp"
#include "terminal.hpp"

namespace sparsewalk::cli {
namespace {

/// Runs `work(progress)` under a progress bar.
template <class Work>
auto with_progress(Work work) {
  progress_bar bar;
  const model_progress draw = [&](std::string_view unit, std::uint64_t done, std::uint64_t total) {
    bar.update(unit, done, total);
  };
  return work(progress_bar::is_wanted() ? draw : model_progress{});
}

void report(const std::string& method, const model_table& table,
            const std::vector<model_target>& targets, const std::vector<prediction>& found) {
  constexpr std::size_t most_listed = 10;
  for (std::size_t at = 0; at < targets.size(); ++at) {
    const model_target& target = targets[at];
    const assessment scores = assess(target, found[at]);
    std::cout << text::printable(target.name) << ", " << method << " on " << scores.rows
              << " rows: " << std::setprecision(4);
    if (target.classes.empty()) {
      std::cout << "RMSE " << scores.rmse << ", MAE " << scores.mae << ", and 95% intervals cover "
                << std::setprecision(3) << 100 * scores.coverage << "%\n";
    } else {
      std::cout << "ROC-AUC " << scores.auc << ", accuracy " << std::setprecision(3)
                << 100 * scores.accuracy << "%\n";
    }
    for (const std::size_t row : scores.outliers | std::views::take(most_listed)) {
      std::cout << "  outlier: " << table.record_text(row) << ", is " << std::setprecision(4);
      if (target.classes.empty()) {
        std::cout << target.values[row] << ", and was predicted as " << found[at].values[row]
                  << " +- " << std::setprecision(2) << found[at].deviations[row] << '\n';
      } else {
        const auto truth = static_cast<std::size_t>(target.values[row]);
        std::cout << text::excerpt(target.classes[truth]) << ", which got the probability "
                  << std::setprecision(2)
                  << found[at].probabilities[row * target.classes.size() + truth] << '\n';
      }
    }
    if (scores.outliers.size() > most_listed)
      std::cout << "  and " << scores.outliers.size() - most_listed << " more outliers\n";
  }
}

bool is_smiles_list(const table_request& request) {
  std::filesystem::path name = text::lower_case(request.input);
  if (name.extension() == ".gz") name = name.stem();
  if (request.reading.format != file_format::automatic)
    return request.reading.format == file_format::smiles;
  return name.extension() == ".smi" || name.extension() == ".smiles";
}

/// The request's file, with the model's columns and its way of making graphs.
model_table table_for(const gaussian_process& model, table_request request) {
  request.reading.directed = model.reading().directed;
  request.reading.explicit_hydrogens = model.reading().explicit_hydrogens;
  request.reading.geometry = model.reading().geometry;
  request.reading.distances = model.reading().distances;
  std::vector<std::string> smiles;
  std::vector<std::string> conditions;
  for (const model_input& input : model.inputs()) {
    if (input.width > 1)
      throw invalid_input("the model's input ", text::excerpt(input.name),
                          " has several numbers a row, which only Python and C++ can give");
    (input.graphs ? smiles : conditions).push_back(input.name);
  }
  if (smiles.empty())
    throw invalid_input("the model has no input of graphs, so only Python and C++ can use it");
  // The file's columns may have other names, and come graphs first.
  std::vector<std::string> names = smiles;
  names.insert(names.end(), conditions.begin(), conditions.end());
  if (smiles.size() == 1 && (smiles[0] == "graphs" || is_smiles_list(request))) smiles = {"smiles"};
  const auto adopt = [](std::vector<std::string>& given, const std::vector<std::string>& own,
                        const char* flag) {
    if (given.empty()) given = own;
    if (given.size() != own.size())
      throw invalid_input("the model takes ", flag, ' ', own.size(), " times, not ", given.size());
  };
  adopt(request.smiles, smiles, "--smiles");
  adopt(request.conditions, conditions, "--condition");
  return model_table(request, names);
}

/// Reads each record once, so that a bad one shows before the fit begins.
struct training_rows {
  explicit training_rows(const model_table& table) {
    table.for_each_block(
        [&](const record_list& all, const table_block& block, const auto& /*progress*/) {
          usable.insert(usable.end(), block.usable.begin(), block.usable.end());
          if (all.size() == table.file().size()) inputs = rows_of(block.inputs);
        });
    source = {table.file().size(), [&](record_list records) {
                if (!inputs) return table.inputs_of(records);
                for (std::size_t& record : records)
                  record = std::ranges::lower_bound(usable, record) - usable.begin();
                return inputs->read(records);
              }};
  }
  training_rows(const training_rows&) = delete;
  training_rows& operator=(const training_rows&) = delete;

  record_list usable;
  /// Of the usable records, if the file is one block.
  std::optional<row_source> inputs;
  row_source source;
};

}  // namespace

void run_fit(const fit_request& request, const backend_flags& backend) {
  // Starting a GPU takes as long as reading most inputs.
  auto gpu = std::async(std::launch::async, find_gpu, backend);
  const model_table table(request);
  const training_rows rows(table);
  std::vector<model_target> targets(request.targets.size());
  std::ranges::transform(request.targets, targets.begin(), [&](const std::string& name) {
    return table.target(name, request.task, rows.usable);
  });
  const any_executor exec = choose_backend(backend, gpu.get());
  gaussian_process_options options{.covariance = request.covariance,
                                   .fit_kernel = request.fit_kernel,
                                   .reading = request.reading,
                                   .landmarks = request.landmarks};

  output_group outputs;
  std::vector<prediction> found;
  if (!request.output.empty() || request.folds == 0) {
    const gaussian_process model = with_progress([&](const model_progress& progress) {
      options.progress = progress;
      return gaussian_process(exec, rows.source, targets, options);
    });
    for (const std::string& line : model.description()) say(line);
    report("leaving one out", table, targets, found = model.leave_one_out());
    if (!request.output.empty()) model.save(request.output);
  }
  if (request.folds > 0) {
    found = with_progress([&](const model_progress& progress) {
      options.progress = progress;
      return cross_validate(exec, rows.source, targets, request.folds, request.split, options);
    });
    report(text::message(request.folds,
                         request.split == fold_split::random ? " folds" : " folds by scaffold"),
           table, targets, found);
  }
  if (!request.predictions.empty()) {
    prediction_file file(request.predictions, table.file(), targets);
    for (std::size_t record = 0; record < rows.source.count; ++record)
      file.add(record, found, record);
    file.commit();
  }
  outputs.commit();
}

void run_update(const update_request& request, const backend_flags& backend) {
  const gaussian_process old = load_model(choose_backend(backend), request.model);
  const model_table table = table_for(old, request);
  const training_rows rows(table);
  std::vector<model_target> known = old.targets();
  const bool is_renamed = known.size() == 1 && request.targets.size() == 1;
  std::vector<std::string> names(known.size());
  std::ranges::transform(known, names.begin(), &model_target::name);
  std::vector<model_target> targets;
  for (const std::string& column : request.targets.empty() ? names : request.targets) {
    const auto own =
        is_renamed ? known.begin() : std::ranges::find(known, column, &model_target::name);
    if (own == known.end())
      throw invalid_input("the model has no target ", text::excerpt(column), "; it has ",
                          text::joined(names));
    const model_target all =
        table.target(column, own->classes.empty() ? "regression" : "classification", rows.usable);
    targets.push_back({own->name, {}, all.classes});
    for (const std::size_t record : rows.usable)
      targets.back().values.push_back(all.values[record]);
  }
  const gaussian_process model = with_progress([&](const model_progress& progress) {
    return old.updated(rows.source.read(rows.usable), targets, progress);
  });
  for (const std::string& line : model.description()) say(line);
  model.save(request.output);
}

void run_predict(const predict_request& request, const backend_flags& backend) {
  const gaussian_process model = load_model(choose_backend(backend), request.model);
  const model_table table = table_for(model, request);
  prediction_file file(request.output, table.file(), model.targets());
  table.for_each_block(
      [&](const record_list& all, const table_block& block, const model_progress& progress) {
        const std::vector<prediction> found = model.predict(block.inputs, progress);
        for (std::size_t row = 0; const std::size_t record : all) {
          const bool is_usable = row < block.usable.size() && block.usable[row] == record;
          file.add(record, found, is_usable ? std::optional(row++) : std::nullopt);
        }
      });
  file.commit();
}

void run_suggest(const suggest_request& request, const backend_flags& backend) {
  const gaussian_process model = load_model(choose_backend(backend), request.model);
  const std::vector<model_target> targets = model.targets();
  suggestion_options options = request.options;
  options.target =
      std::ranges::find(targets, request.target, &model_target::name) - targets.begin();
  if (targets.size() == 1 && request.target.empty()) options.target = 0;
  if (options.target == targets.size())
    throw invalid_input("give one of the model's targets by --target: ",
                        text::joined(targets, &model_target::name));

  const model_table table = table_for(model, request);
  std::vector<rating> ratings(table.file().size(), {NAN, 0});
  table.for_each_block(
      [&](const record_list& /*all*/, const table_block& block, const model_progress& progress) {
        for (std::size_t row = 0; const rating& each : model.rate(block.inputs, options, progress))
          ratings[block.usable[row++]] = each;
      });
  const record_list records = shortlist(ratings, request.count);
  const std::vector<model_input> candidates = table.inputs_of(records);
  const record_list chosen = with_progress([&](const model_progress& progress) {
    return model.suggest(candidates, request.count, options, progress);
  });
  if (chosen.size() < request.count)
    say(text::message("only ", chosen.size(), " rows are distinct and not yet measured"));
  const std::vector<prediction> found = model.predict(rows_of(candidates).read(chosen));
  prediction_file file(request.output, table.file(), targets, true);
  for (std::size_t row = 0; row < chosen.size(); ++row) file.add(records[chosen[row]], found, row);
  file.commit();
}

}  // namespace sparsewalk::cli
