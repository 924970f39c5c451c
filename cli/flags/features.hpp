#pragma once

// The flags of class-stats and naive-bayes.

#include <map>

#include "flags/common.hpp"

namespace sparsewalk::cli {

inline constexpr const char* feature_input =
    "An svmlight file, or a table such as CSV; - is standard input";

inline CLI::App& add_class_stats(CLI::App& app, statistics_request& request) {
  static const std::map<std::string, std::optional<statistic>> statistics{
      {"count", std::nullopt},
      {"sum", statistic::sum},
      {"sum-of-squares", statistic::sum_of_squares},
      {"nonzeros", statistic::nonzeros},
      {"mean", statistic::mean},
      {"variance", statistic::variance}};
  CLI::App& stats = *app.add_subcommand("class-stats", "A statistic of each feature in each class");
  stats.add_option("INPUT", request.input, feature_input)->required();
  stats.add_option("-o,--output", request.output, "A .npy or .csv file, with a row for each class")
      ->required()
      ->check(writable(check_dense_output));
  stats
      .add_option_function<std::string>(
          "--stat", [&](const std::string& name) { request.wanted = statistics.at(name); },
          "count gives one number a class")
      ->required()
      ->check(CLI::IsMember(statistics));
  stats.add_option("--ddof", request.ddof, "A variance's divisor is the count less this")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  add_format(stats, request.reading.format, "svmlight or table");
  add_feature_columns(stats, request.reading);
  add_table_flags(stats, request.reading.table);
  stats.final_callback([&] { check_files({request.input}, request.output); });
  stats.footer(R"(Example:
  printf 'kind,size,mass\ncat,1,4\ncat,2,5\ndog,4,20\n' > pets.csv
  sparsewalk class-stats pets.csv --label-column kind --stat mean -o means.csv)");
  return stats;
}

inline CLI::App& add_naive_bayes(CLI::App& app, bayes_request& request) {
  static const std::map<std::string, bayes_model> models{{"multinomial", bayes_model::multinomial},
                                                         {"bernoulli", bayes_model::bernoulli},
                                                         {"complement", bayes_model::complement},
                                                         {"gaussian", bayes_model::gaussian},
                                                         {"categorical", bayes_model::categorical}};
  CLI::App& bayes = *app.add_subcommand("naive-bayes", "Fit a classifier, and predict labels");
  bayes.add_option("TRAIN", request.train, feature_input)->required();
  bayes
      .add_option("--predict", request.test,
                  "The rows to classify; with labels, the accuracy is printed")
      ->required();
  bayes.add_option("-o,--output", request.output, "A .txt file, with a label a line")
      ->required()
      ->check(writable(check_vertices_output));
  bayes
      .add_option_function<std::string>(
          "--model", [&](const std::string& name) { request.model.model = models.at(name); },
          "How features are distributed")
      ->check(CLI::IsMember(models))
      ->default_str("multinomial");
  bayes.add_option("--alpha", request.model.alpha, "Added to every count")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  bayes
      .add_option("--threshold", request.model.threshold,
                  "For bernoulli: a feature is present above this")
      ->capture_default_str();
  bayes
      .add_option("--min-categories", request.model.min_categories,
                  "For categorical: room for those that TRAIN lacks")
      ->check(CLI::Range(1, INT32_MAX));
  add_format(bayes, request.reading.format, "svmlight or table");
  add_feature_columns(bayes, request.reading);
  add_table_flags(bayes, request.reading.table);
  bayes.final_callback([&] { check_files({request.train, request.test}, request.output); });
  bayes.footer(R"(Example:
  printf '1 1:3 2:1\n-1 2:1 3:4\n' > train.svm
  printf '1 1:2\n' | sparsewalk naive-bayes train.svm --predict - -o labels.txt)");
  return bayes;
}

}  // namespace sparsewalk::cli
