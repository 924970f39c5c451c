#include "model/loops.hpp"

#include "runtime/instantiate.hpp"
#include "sparsewalk/primitives/reduce.hpp"

namespace sparsewalk::detail {

/// The logarithm of a similarity of 0. Its exponential is still a number.
inline constexpr double least_logarithm = -700;

/// The min-max, or Tanimoto, similarity of two ascending lists with repeats.
SPARSEWALK_HOST_DEVICE double shared_part(const table_fill& job, std::size_t row,
                                          std::size_t column) {
  std::int64_t a = job.offsets[0][row];
  std::int64_t b = job.offsets[1][column];
  const std::int64_t a_end = job.offsets[0][row + 1];
  const std::int64_t b_end = job.offsets[1][column + 1];
  const std::int64_t total = a_end - a + b_end - b;
  std::int64_t shared = 0;
  while (a < a_end && b < b_end) {
    const std::uint64_t x = job.colours[0][a];
    const std::uint64_t y = job.colours[1][b];
    shared += x == y ? 1 : 0;
    a += x <= y ? 1 : 0;
    b += y <= x ? 1 : 0;
  }
  return total == 0 ? 1 : static_cast<double>(shared) / static_cast<double>(total - shared);
}

SPARSEWALK_HOST_DEVICE double pair_entry(const table_fill& job, std::size_t row,
                                         std::size_t column) {
  if (job.kind == factor_kind::subtrees) return shared_part(job, row, column);
  if (job.kind == factor_kind::similarity) {
    const double cosine = job.values[row * job.columns + column] /
                          (sqrt(job.numbers[0][row]) * sqrt(job.numbers[1][column]));
    return cosine > 0 ? max(log(min(cosine, 1.0)), double{least_logarithm}) : least_logarithm;
  }
  const double* x = job.numbers[0] + row * job.width;
  const double* y = job.numbers[1] + column * job.width;
  double sum = 0;
  if (job.kind == factor_kind::linear) {
    for (std::size_t at = 0; at < job.width; ++at) sum += x[at] * y[at];
    return sum;
  }
  for (std::size_t at = 0; at < job.width; ++at) sum += (x[at] - y[at]) * (x[at] - y[at]);
  return sqrt(sum);
}

template <class Space>
void fill_pair_table(const executor_for<Space>& exec, const table_fill& job) {
  for_each(exec, job.rows * job.columns, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    job.out[at] = pair_entry(job, at / job.columns, at % job.columns);
  });
}

template <class Space>
void fill_covariance(const executor_for<Space>& exec, const covariance_fill& job) {
  const bool is_symmetric = job.noise.has_value();
  const double noise = job.noise.value_or(0);
  const covariance_view view = job.view;
  for_each(exec, view.rows * view.columns,
           [=, first = job.first_term, last = job.last_term,
            out = job.out] SPARSEWALK_LAMBDA(std::size_t at) {
             const std::size_t row = at / view.columns;
             const std::size_t column = at % view.columns;
             double sum = row == column ? noise : 0;
             for (int term = first; term < last && (!is_symmetric || column <= row); ++term)
               sum += view.term(term, row, column);
             out[at] = sum;
           });
}

template <class Space>
void fill_diagonal(const executor_for<Space>& exec, double* out, std::size_t size, double value) {
  for_each(exec, size * size,
           [=] SPARSEWALK_LAMBDA(std::size_t at) { out[at] = at % (size + 1) == 0 ? value : 0; });
}

template <class Space>
std::vector<double> packed_triangle(const executor_for<Space>& exec, const double* square,
                                    std::size_t size) {
  array<double, Space> packed(exec, triangle_size(size));
  for_each(exec, size * size, [=, out = packed.data()] SPARSEWALK_LAMBDA(std::size_t at) {
    if (at % size <= at / size) out[triangle_size(at / size) + at % size] = square[at];
  });
  return to_vector(packed);
}

template <class Space>
void unpack_triangle(const executor_for<Space>& exec, const double* triangle, std::size_t size,
                     double ridge, bool mirrors, double* square) {
  for_each(exec, size * size, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    const std::size_t row = at / size;
    const std::size_t column = at % size;
    square[at] = column > row && !mirrors
                     ? 0
                     : triangle[triangle_size(max(row, column)) + min(row, column)] +
                           (row == column ? ridge : 0);
  });
}

template <class Space>
void scale_and_add_rows(const executor_for<Space>& exec, double* matrix, std::size_t rows,
                        std::size_t width, const double* scales, const double* shares,
                        std::size_t count, double* sums) {
  for_each(exec, rows * width,
           [=] SPARSEWALK_LAMBDA(std::size_t at) { matrix[at] *= scales[at / width]; });
  for_each(exec, count * width, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    double sum = 0;
    for (std::size_t row = 0; row < rows; ++row)
      sum += shares[row * count + at / width] * matrix[row * width + at % width];
    sums[at] += sum;
  });
}

template <class Space>
std::vector<double> diagonal_of(const executor_for<Space>& exec, const double* square,
                                std::size_t size) {
  return to_vector(tabulate<double>(
      exec, size, [=] SPARSEWALK_LAMBDA(std::size_t at) { return square[at * (size + 1)]; }));
}

template <class Space>
std::vector<double> row_products(const executor_for<Space>& exec, const double* left,
                                 std::size_t rows, std::size_t width, const double* right,
                                 std::size_t count) {
  return to_vector(tabulate<double>(exec, rows * count, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    const double* x = left + at / count * width;
    const double* y = right != nullptr ? right + at % count * width : x;
    double sum = 0;
    for (std::size_t column = 0; column < width; ++column) sum += x[column] * y[column];
    return sum;
  }));
}

template <class Space>
void turn_to_slopes(const executor_for<Space>& exec, double* inverse, std::size_t size,
                    const double* weights, std::size_t count) {
  for_each(exec, size * size, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    const std::size_t row = at / size;
    const std::size_t column = at % size;
    if (column > row) return;
    double slope = 0;
    for (std::size_t target = 0; target < count; ++target)
      slope += inverse[at] - weights[target * size + row] * weights[target * size + column];
    inverse[at] = slope / 2;
  });
}

template <class Space>
double parameter_slope(const executor_for<Space>& exec, const covariance_view& view,
                       const double* slopes, int term, int factor) {
  return transform_reduce(
      exec, view.rows * view.rows, 0.0, plus{}, [=] SPARSEWALK_LAMBDA(std::size_t at) {
        const std::size_t row = at / view.rows;
        const std::size_t column = at % view.rows;
        if (column > row) return 0.0;
        const double part = (column < row ? 2 : 1) * slopes[at] * view.term(term, row, column);
        return factor < 0 ? part : part * view.factor(factor, row, column).log_slope;
      });
}

// A term is a power of the kernel's value, and for a similarity also of both self-similarities.
template <class Space>
void add_kernel_slopes(const executor_for<Space>& exec, const covariance_view& view,
                       const double* slopes, int input, const double* values, double* out) {
  for_each(exec, view.rows, [=] SPARSEWALK_LAMBDA(std::size_t row) {
    for (int term = 0; term < view.terms; ++term) {
      for (int number = view.term_starts[term]; number < view.term_starts[term + 1]; ++number) {
        const factor_view& factor = view.factors[number];
        const bool is_similarity = factor.kind == factor_kind::similarity;
        if (factor.input != input || (!is_similarity && factor.kind != factor_kind::graph))
          continue;
        const double power = is_similarity ? 1 + view.parameters[factor.parameter] : 1;
        const std::size_t self = factor.place(row, row);
        for (std::size_t column = 0; column < view.rows; ++column) {
          const std::size_t place = factor.place(row, column);
          if (values[place] <= 0) continue;
          const double part = power * slopes[max(row, column) * view.rows + min(row, column)] *
                              view.term(term, row, column);
          out[place] += part / values[place];
          if (is_similarity) out[self] -= part / values[self];
        }
      }
    }
  });
}

SPARSEWALK_INSTANTIATE(fill_pair_table)
SPARSEWALK_INSTANTIATE(fill_covariance)
SPARSEWALK_INSTANTIATE(fill_diagonal)
SPARSEWALK_INSTANTIATE(packed_triangle)
SPARSEWALK_INSTANTIATE(unpack_triangle)
SPARSEWALK_INSTANTIATE(scale_and_add_rows)
SPARSEWALK_INSTANTIATE(diagonal_of)
SPARSEWALK_INSTANTIATE(row_products)
SPARSEWALK_INSTANTIATE(turn_to_slopes)
SPARSEWALK_INSTANTIATE(parameter_slope)
SPARSEWALK_INSTANTIATE(add_kernel_slopes)

}  // namespace sparsewalk::detail
