// Counts words by class, and tells spam from ham with naive Bayes.

#include <iostream>
#include <sparsewalk/sparsewalk.hpp>

namespace sw = sparsewalk;

int main() {
  sw::host_executor exec;  // sw::cuda_executor runs the same calls on the GPU
  // Four messages, with the counts of "free", "meeting" and "winner". The label 1 is spam.
  const auto messages =
      sw::make_csr(exec, 4, 3, std::vector{0, 2, 3, 5, 6}, std::vector{0, 2, 1, 0, 1, 2},
                   std::vector<float>{2, 1, 3, 1, 2, 4});
  const auto labels = sw::copy_to(exec, std::vector{1, -1, -1, 1});

  const auto classes = sw::unique_labels(exec, labels);
  const auto totals = sw::class_statistics(exec, messages, sw::encode_labels(exec, labels, classes),
                                           classes.size(), {sw::statistic::mean});
  const auto means = sw::copy_to(sw::host_executor{}, totals.means());
  std::cout << "\"winner\" comes " << means(1, 2) << " times in a spam message\n";  // 2.5

  const auto model = sw::fit_naive_bayes(exec, messages, labels);
  const sw::matrix unseen(sw::copy_to(exec, std::vector<float>{1, 0, 2, 0, 1, 0}), 2, 3);
  for (const int label : sw::to_vector(model.predict(unseen)))
    std::cout << (label == 1 ? "spam\n" : "ham\n");
}
