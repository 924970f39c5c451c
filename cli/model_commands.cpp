#include <future>
#include <iomanip>
#include <iostream>

#include "model_table.hpp"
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
      std::cout << "  outlier: " << table.row_text(row) << ", is " << std::setprecision(4);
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

/// The request, with the model's columns and its way of making graphs.
table_request as_trained(table_request request, const gaussian_process& model) {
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
  if (smiles.size() == 1 && (smiles[0] == "graphs" || is_smiles_list(request))) smiles = {"smiles"};
  const auto adopt = [](std::vector<std::string>& given, const std::vector<std::string>& own,
                        const char* flag) {
    if (given.empty()) given = own;
    if (given.size() != own.size())
      throw invalid_input("the model takes ", flag, ' ', own.size(), " times, not ", given.size());
  };
  adopt(request.smiles, smiles, "--smiles");
  adopt(request.conditions, conditions, "--condition");
  return request;
}

}  // namespace

void run_fit(const fit_request& request, const backend_flags& backend) {
  // Starting a GPU takes as long as reading most inputs.
  auto gpu = std::async(std::launch::async, find_gpu, backend);
  const model_table table(request);
  std::vector<model_target> targets(request.targets.size());
  std::ranges::transform(request.targets, targets.begin(),
                         [&](const std::string& name) { return table.target(name, request.task); });
  const any_executor exec = choose_backend(backend, gpu.get());
  gaussian_process_options options{.covariance = request.covariance,
                                   .fit_kernels = request.fit_kernels,
                                   .reading = request.reading};

  output_group outputs;
  std::vector<prediction> found;
  if (!request.output.empty() || request.folds == 0) {
    const gaussian_process model = with_progress([&](const model_progress& progress) {
      options.progress = progress;
      return gaussian_process(exec, table.inputs, targets, options);
    });
    for (const std::string& line : model.description()) say(line);
    report("leaving one out", table, targets, found = model.leave_one_out());
    if (!request.output.empty()) model.save(request.output);
  }
  if (request.folds > 0) {
    found = with_progress([&](const model_progress& progress) {
      options.progress = progress;
      return cross_validate(exec, table.inputs, targets, request.folds, request.split, options);
    });
    report(text::message(request.folds,
                         request.split == fold_split::rows ? " folds" : " folds by scaffold"),
           table, targets, found);
  }
  if (!request.predictions.empty()) table.write(request.predictions, targets, found);
  outputs.commit();
}

void run_predict(const predict_request& request, const backend_flags& backend) {
  const gaussian_process model = load_model(choose_backend(backend), request.model);
  model_table table(as_trained(request, model));
  // The file's columns may have other names, and come graphs first.
  std::vector<model_input> names = model.inputs();
  std::ranges::stable_partition(names,
                                [](const model_input& input) { return input.graphs.has_value(); });
  for (std::size_t at = 0; at < names.size(); ++at) table.inputs[at].name = names[at].name;
  auto found = with_progress(
      [&](const model_progress& progress) { return model.predict(table.inputs, progress); });
  table.write(request.output, model.targets(), found);
}

}  // namespace sparsewalk::cli
