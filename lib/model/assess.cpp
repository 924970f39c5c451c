#include <algorithm>
#include <cmath>

#include "sparsewalk/core/view_of.hpp"
#include "sparsewalk/model/data.hpp"

namespace sparsewalk {
namespace {

/// The chance that a member of a class outranks a stranger, where a tie counts half. NaN without
/// both.
double area_under_curve(const model_target& measured, const prediction& predicted,
                        const std::vector<std::size_t>& rows, std::size_t which) {
  std::vector<double> members;
  std::vector<double> strangers;
  for (const std::size_t row : rows)
    (measured.values[row] == static_cast<double>(which) ? members : strangers)
        .push_back(predicted.probabilities[row * measured.classes.size() + which]);
  std::ranges::sort(strangers);
  double wins = 0;
  for (const double chance : members) {
    const auto tied = std::ranges::equal_range(strangers, chance);
    wins += static_cast<double>(tied.begin() - strangers.begin()) +
            static_cast<double>(tied.size()) / 2;
  }
  return wins / static_cast<double>(members.size()) / static_cast<double>(strangers.size());
}

}  // namespace

assessment assess(const model_target& measured, const prediction& predicted) {
  const std::size_t count = measured.values.size();
  const std::size_t classes = measured.classes.size();
  detail::check_length("the predicted values", predicted.values.size(), count);
  detail::check_length("the deviations", predicted.deviations.size(), classes == 0 ? count : 0);
  detail::check_length("the probabilities", predicted.probabilities.size(), count * classes);
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < count; ++row) {
    if (!std::isnan(measured.values[row] + predicted.values[row])) rows.push_back(row);
  }
  assessment found{rows.size()};
  const double share = 1 / static_cast<double>(rows.size());
  std::vector<double> surprise(count);
  for (const std::size_t row : rows) {
    const double value = measured.values[row];
    const double gap = std::abs(predicted.values[row] - value);
    if (classes == 0) {
      found.rmse += share * gap * gap;
      found.mae += share * gap;
      found.coverage += gap <= 1.959964 * predicted.deviations[row] ? share : 0;
      surprise[row] = gap / predicted.deviations[row] / 4;
    } else {
      if (value < 0 || value >= static_cast<double>(classes))
        throw invalid_input("row ", row, " has the class ", value, " of ", classes);
      found.accuracy += gap == 0 ? share : 0;
      surprise[row] =
          0.01 / predicted.probabilities[row * classes + static_cast<std::size_t>(value)];
    }
    if (surprise[row] > 1) found.outliers.push_back(row);
  }
  found.rmse = std::sqrt(found.rmse);
  std::ranges::stable_sort(found.outliers, std::greater{},
                           [&](std::size_t row) { return surprise[row]; });
  for (std::size_t which = 0, present = 0; which < classes; ++which) {
    if (const double area = area_under_curve(measured, predicted, rows, which); !std::isnan(area))
      found.auc += (area - found.auc) / static_cast<double>(++present);
  }
  return found;
}

}  // namespace sparsewalk
