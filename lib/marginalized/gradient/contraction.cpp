// Each thread sums one column of the gradient over a strip of the tile's entries, and the host adds
// the strips. That order is fixed, so results repeat bit for bit.

#include "marginalized/gradient/contraction.hpp"

#include "runtime/instantiate.hpp"
#include "sparsewalk/primitives/loops.hpp"

namespace sparsewalk::detail {

template <class Space>
void add_contraction(const executor_for<Space>& exec, const pair_job& tile,
                     matrix_view<const double, Space> coefficients, std::vector<double>& totals) {
  constexpr std::size_t max_strips = 4096;
  constexpr std::size_t min_strip_length = 256;
  const std::size_t entries = tile.entries();
  const std::size_t length = max(divide_up(entries, max_strips), min_strip_length);
  const std::size_t parameters = totals.size();
  const std::size_t first_row = tile.first.first_line;
  const std::size_t first_column = tile.second.first_line;
  const std::size_t columns = tile.second.lines;
  const double* gradient = tile.output.gradient;
  const bool is_mirrored = tile.is_mirrored;
  const auto sum_strip = [=] SPARSEWALK_LAMBDA(std::size_t index) {
    const std::size_t first = index / parameters * length;
    double sum = 0;
    for (std::size_t entry = first, row = first / columns, column = first % columns;
         entry < min(first + length, entries); ++entry) {
      double coefficient = coefficients(first_row + row, first_column + column);
      if (is_mirrored) coefficient += coefficients(first_column + column, first_row + row);
      sum += coefficient * gradient[entry * parameters + index % parameters];
      column = column + 1 == columns ? 0 : column + 1;
      row += column == 0 ? 1 : 0;
    }
    return sum;
  };
  const auto sums =
      to_vector(tabulate<double>(exec, divide_up(entries, length) * parameters, sum_strip));
  for (std::size_t at = 0; at < sums.size(); ++at) totals[at % parameters] += sums[at];
}

SPARSEWALK_INSTANTIATE(add_contraction)

}  // namespace sparsewalk::detail
