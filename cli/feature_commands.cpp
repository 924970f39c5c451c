// The commands on labelled features: class-stats and naive-bayes.

#include <iostream>

#include "commands.hpp"
#include "sparsewalk/core/text.hpp"
#include "terminal.hpp"

namespace sparsewalk::cli {
namespace {

using text::message;

/// Runs `work`, and says which file a fault in the values is in.
template <class Work>
auto on_file(const std::string& path, Work work) {
  try {
    return work();
  } catch (const invalid_input& fault) {
    throw invalid_input(shown_name(path), ", counting from 0: ", fault.what());
  }
}

void say_classes(const std::vector<std::string>& classes) {
  constexpr std::size_t most = 20;
  const std::string listed = text::joined(classes | std::views::take(most));
  say(message("the ", classes.size(), " classes are, in order: ", listed,
              classes.size() > most ? ", ..." : ""));
}

template <class Number>
std::vector<double> as_doubles(const std::vector<Number>& values) {
  return {values.begin(), values.end()};
}

template <class Space>
std::vector<double> values_of(const class_accumulator<Space>& totals, statistic wanted,
                              double ddof) {
  if (wanted == statistic::nonzeros) return as_doubles(to_vector(totals.nonzeros().elements()));
  if (wanted == statistic::sum) return to_vector(totals.sums().elements());
  if (wanted == statistic::sum_of_squares) return to_vector(totals.sums_of_squares().elements());
  return to_vector(
      (wanted == statistic::mean ? totals.means() : totals.variances(ddof)).elements());
}

void print_accuracy(const feature_file& train, const feature_file& test,
                    const std::vector<std::int32_t>& predicted) {
  std::size_t right = 0;
  for (std::size_t row = 0; row < predicted.size(); ++row)
    right += train.classes[predicted[row]] == test.classes[test.codes[row]] ? 1 : 0;
  std::cout << "accuracy: " << static_cast<double>(right) / static_cast<double>(predicted.size())
            << " (" << right << " of " << predicted.size() << ")\n";
}

}  // namespace

void run_class_stats(const statistics_request& request, const backend_flags& backend) {
  const any_executor chosen = choose_backend(backend);
  const feature_file file = read_features(request.input, request.reading);
  say_all(request.input, file.notices);
  if (file.classes.empty()) throw io_error(shown_name(request.input) + " has no labels");
  std::vector shape{file.classes.size()};
  if (request.wanted) shape.push_back(file.features.num_columns());
  dense_file output(request.output, shape);
  const auto compute = [&](const auto& exec) {
    const auto totals = on_file(request.input, [&] {
      return class_statistics(
          exec, copy_to(exec, file.features), copy_to(exec, file.codes), file.classes.size(),
          request.wanted ? std::vector{*request.wanted} : std::vector<statistic>{});
    });
    return request.wanted ? values_of(totals, *request.wanted, request.ddof)
                          : as_doubles(to_vector(totals.counts()));
  };
  std::ranges::copy(std::visit(compute, chosen), output.view().data());
  output.commit();
  say_classes(file.classes);
}

void run_naive_bayes(const bayes_request& request, const backend_flags& backend) {
  const any_executor chosen = choose_backend(backend);
  const std::vector<feature_file> files =
      read_feature_files({request.train, request.test}, request.reading);
  const feature_file& train = files[0];
  const feature_file& test = files[1];
  say_all(request.train, train.notices);
  say_all(request.test, test.notices);
  if (train.classes.empty()) throw io_error(shown_name(request.train) + " has no labels");
  const auto classify = [&](const auto& exec) {
    const auto model = on_file(request.train, [&] {
      return fit_naive_bayes(exec, copy_to(exec, train.features), copy_to(exec, train.codes),
                             request.model);
    });
    return on_file(request.test,
                   [&] { return to_vector(model.predict(copy_to(exec, test.features))); });
  };
  const std::vector<std::int32_t> predicted = std::visit(classify, chosen);
  say_all(request.output, write_labels(request.output, train.classes, predicted));
  if (!test.classes.empty()) print_accuracy(train, test, predicted);
}

}  // namespace sparsewalk::cli
