// write_predictions BACKEND TRAIN TEST FOLDER MODEL..., for compare_with_scikit_learn.py. Each
// model is a number, and leaves its log-probabilities and the codes that it predicts in FOLDER.

#include <sparsewalk/sparsewalk.hpp>

namespace sw = sparsewalk;

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto files = sw::read_feature_files({arguments.at(1), arguments.at(2)});
  const auto run = [&](const auto& exec) {
    const auto train = sw::copy_to(exec, files[0].features);
    const auto test = sw::copy_to(exec, files[1].features);
    for (const std::string& number : arguments | std::views::drop(4)) {
      const sw::naive_bayes_options options{
          .model = static_cast<sw::bayes_model>(std::stoi(number)), .min_categories = 2};
      const auto model =
          sw::fit_naive_bayes(exec, train, sw::copy_to(exec, files[0].codes), options);
      const auto logs = sw::copy_to(sw::host_executor{}, model.log_probabilities(test));
      const std::filesystem::path folder = arguments[3];
      sw::write_dense(folder / (number + "-logs.npy"), logs.view());
      const auto codes = sw::to_vector(model.predict(test));
      sw::write_dense(folder / (number + "-codes.npy"),
                      std::vector<double>(codes.begin(), codes.end()));
    }
  };
  arguments[0] == "cuda" ? run(sw::cuda_executor{}) : run(sw::host_executor{});
}
