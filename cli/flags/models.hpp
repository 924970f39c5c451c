#pragma once

// The flags of fit and predict.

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
           request.split = name == "scaffold" ? fold_split::scaffolds : fold_split::rows;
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
  fit.add_flag("--fit-kernel", request.fit_kernels,
               "Fit the graph kernel's own hyperparameters too, which is slow");
  add_molecule_flags(fit, request.reading);
  fit.final_callback(
      [&] { check_files({request.input}, request.output, "--predictions", request.predictions); });
  fit.footer(R"(Example:
  printf 'smiles,bp\nCO,65\nCCO,78\nCCCO,97\nCCCCO,118\nCCCCCCO,157\n' > alcohols.csv
  sparsewalk fit alcohols.csv --target bp -o bp.model)");
  return fit;
}

inline CLI::App& add_predict(CLI::App& app, predict_request& request) {
  CLI::App& predict = *app.add_subcommand("predict", "Predict each row by a model of fit");
  predict.add_option("MODEL", request.model, "A model's file")->required();
  add_table_input(predict, request);
  predict
      .add_option("-o,--output", request.output,
                  "A .csv or .tsv file, with a row for each of INPUT")
      ->required()
      ->check(writable(check_vertices_output));
  predict.final_callback([&] { check_files({request.model, request.input}, request.output); });
  predict.footer(R"(Example:
  printf 'smiles,bp\nCO,65\nCCO,78\nCCCO,97\nCCCCO,118\n' | sparsewalk fit - --target bp -o bp.model
  printf 'smiles\nCCCCCO\n' | sparsewalk predict bp.model - -o predicted.csv)");
  return predict;
}

}  // namespace sparsewalk::cli
