#pragma once

// The flags of fit, predict, suggest and update.

#include "flags/common.hpp"

namespace sparsewalk::cli {

inline void add_table_input(CLI::App& command, table_request& request) {
  command.add_option("INPUT", request.input, "A table of SMILES, or any other input of gram")
      ->required();
  command
      .add_option("--smiles", request.smiles,
                  "A table's molecules, by title or number from 0; may be repeated")
      ->allow_extra_args(false);
  command
      .add_option("--condition", request.conditions,
                  "A column of numbers, such as a temperature; may be repeated")
      ->allow_extra_args(false);
  add_record_flags(command, request.reading, "csv, smi, sdf, mol2, xyz, tu or graphml");
}

inline CLI::App& add_fit(CLI::App& app, fit_request& request) {
  CLI::App& fit = *app.add_subcommand("fit", "Fit a model with error bars, and say how good it is");
  add_table_input(fit, request);
  fit.add_option("--target", request.targets,
                 "The column, data field or graph feature to predict; may be repeated")
      ->required()
      ->allow_extra_args(false);
  fit.add_option("-o,--output", request.output, "The model's file")
      ->check(writable(check_model_output));
  fit.add_option("--task", request.task, "By default, words or only two values are classes")
      ->check(CLI::IsMember({"regression", "classification"}));
  auto* folds = fit.add_option("--folds", request.folds, "Cross-validate, on this many folds")
                    ->check(CLI::Range(2, INT32_MAX));
  fit.add_option_function<std::string>(
         "--split",
         [&](const std::string& name) {
           request.split = name == "scaffold" ? fold_split::scaffold : fold_split::random;
         },
         "scaffold keeps the molecules of one scaffold in one fold")
      ->check(CLI::IsMember({"random", "scaffold"}))
      ->needs(folds);
  fit.add_option("--predictions", request.predictions,
                 "A .csv or .tsv file, for what each row gets when it is held out")
      ->check(writable(check_vertices_output));
  fit.add_option("--covariance", request.covariance,
                 "Such as 'similarity(smiles) * matern(pH)' (default: by the inputs)")
      ->type_name("EXPRESSION");
  fit.add_flag("--fit-kernel", request.fit_kernel,
               "Fit the graph kernel's own hyperparameters too, which is slow");
  fit.add_option_function<std::size_t>(
         "--landmarks", [&](std::size_t count) { request.landmarks = count; },
         "Learn through this many rows; as many as there are make it exact (default: by the "
         "backend)")
      ->check(CLI::Range(2, INT32_MAX));
  add_molecule_flags(fit, request.reading);
  fit.final_callback(
      [&] { check_files({request.input}, request.output, "--predictions", request.predictions); });
  fit.footer(R"(Example:
  printf 'smiles,bp\nCO,65\nCCO,78\nCCCO,97\nCCCCO,118\nCCCCCCO,157\n' > alcohols.csv
  sparsewalk fit alcohols.csv --target bp -o bp.model)");
  return fit;
}

/// A model, the rows that it is used on, and an output.
inline void add_model_input(CLI::App& command, predict_request& request, const std::string& output,
                            void (*check_output)(const std::filesystem::path&)) {
  command.add_option("MODEL", request.model, "A model's file")->required();
  add_table_input(command, request);
  command.add_option("-o,--output", request.output, output)
      ->required()
      ->check(writable(check_output));
  command.final_callback([&] { check_files({request.model, request.input}, request.output); });
}

inline CLI::App& add_predict(CLI::App& app, predict_request& request) {
  CLI::App& predict = *app.add_subcommand("predict", "Predict each row by a model of fit");
  add_model_input(predict, request, "A .csv or .tsv file, with a row for each of INPUT",
                  check_vertices_output);
  predict.footer(R"(Example:
  printf 'smiles,bp\nCO,65\nCCO,78\nCCCO,97\nCCCCO,118\n' | sparsewalk fit - --target bp -o bp.model
  printf 'smiles\nCCCCCO\n' | sparsewalk predict bp.model - -o predicted.csv)");
  return predict;
}

inline CLI::App& add_suggest(CLI::App& app, suggest_request& request) {
  CLI::App& suggest = *app.add_subcommand("suggest", "Choose the next rows of a pool to measure");
  add_model_input(suggest, request, "A .csv or .tsv file, with the best row first",
                  check_vertices_output);
  suggestion_options& options = request.options;
  suggest.add_option("-n", request.count, "How many")
      ->check(CLI::Range(1, INT32_MAX))
      ->capture_default_str();
  auto* high = suggest.add_flag_callback(
      "--maximize", [&] { options.maximize = true; }, "High values are good");
  suggest.add_flag_callback(
             "--minimize", [&] { options.maximize = false; }, "Low values are good")
      ->excludes(high);
  suggest
      .add_option_function<std::string>(
          "--strategy", [&](const std::string& name) { options.strategy = parse_strategy(name); },
          "By default upper-bound with one of those two flags, and otherwise variance")
      ->check(CLI::IsMember({"variance", "value", "upper-bound", "expected-improvement"}));
  suggest
      .add_option("--exploration", options.exploration, "The deviations that an upper bound adds")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  suggest.add_option("--target", request.target, "Which, if the model has several");
  suggest.footer(R"(Example:
  printf 'smiles,bp\nCO,65\nCCO,78\nCCCO,97\nCCCCO,118\n' | sparsewalk fit - --target bp -o bp.model
  printf 'smiles\nCCO\nCC(C)O\nCCCCCO\n' | sparsewalk suggest bp.model - -n 1 --maximize -o next.csv)");
  return suggest;
}

inline CLI::App& add_update(CLI::App& app, update_request& request) {
  CLI::App& update =
      *app.add_subcommand("update", "Add measurements to a model, and solve only their pairs");
  add_model_input(update, request, "The new model's file", check_model_output);
  update
      .add_option("--target", request.targets,
                  "The columns that were measured (default: all the model's)")
      ->allow_extra_args(false);
  update.footer(R"(Example:
  printf 'smiles,bp\nCO,65\nCCO,78\nCCCO,97\nCCCCO,118\n' | sparsewalk fit - --target bp -o bp.model
  printf 'smiles,bp\nCCCCCO,138\n' | sparsewalk update bp.model - -o better.model)");
  return update;
}

}  // namespace sparsewalk::cli
