#pragma once

#include "features/statistics/batch_reduction.hpp"

namespace sparsewalk::detail {

template <class Space>
class_totals<Space> class_functions<Space>::zeros(const executor_type& exec, std::size_t classes,
                                                  std::size_t features,
                                                  tracked_statistics tracked) {
  const auto cells = [&](bool is_tracked) {
    return filled(exec, is_tracked ? checked_product(classes, features) : 0, 0.0);
  };
  return {classes,
          features,
          tracked,
          filled(exec, classes, std::int64_t{0}),
          filled(exec, classes, 0.0),
          cells(tracked.sums),
          cells(tracked.squares),
          cells(tracked.nonzeros),
          cells(tracked.variances),
          cells(tracked.variances),
          cells(tracked.variances)};
}

template <class Space>
class_totals<Space> class_functions<Space>::reduce(const executor_type& exec,
                                                   const feature_rows<float>& x, codes labels,
                                                   std::size_t classes, tracked_statistics tracked,
                                                   const row_options<Space>& rows,
                                                   value_rules rules) {
  return reduce_batch(exec, x, labels, zeros(exec, classes, x.columns, tracked), rows, rules);
}

template <class Space>
class_totals<Space> class_functions<Space>::reduce(const executor_type& exec,
                                                   const feature_rows<double>& x, codes labels,
                                                   std::size_t classes, tracked_statistics tracked,
                                                   const row_options<Space>& rows,
                                                   value_rules rules) {
  return reduce_batch(exec, x, labels, zeros(exec, classes, x.columns, tracked), rows, rules);
}

template <class T, class Space>
void add_to(const executor_for<Space>& exec, array<T, Space>& into, const array<T, Space>& from) {
  T* sums = into.data();
  const T* terms = from.data();
  for_each_index(exec, into.size(), SPARSEWALK_LAMBDA(std::size_t at) { sums[at] += terms[at]; });
}

// Spreads merge as Chan, Golub and LeVeque (1979) describe. The heavier side keeps its pivot.
template <class Space>
void class_functions<Space>::merge(const executor_type& exec, totals& into, const totals& from) {
  if (into.classes != from.classes || into.features != from.features) {
    throw invalid_input(message("cannot merge ", from.classes, " classes of ", from.features,
                                " features into ", into.classes, " of ", into.features));
  }
  if (into.tracked != from.tracked)
    throw invalid_input("cannot merge accumulators of different statistics");
  from.counts.executor().wait();
  const std::size_t features = into.features;
  const double* weights[]{into.weights.data(), from.weights.data()};
  double* pivots = into.pivots.data();
  double* offsets = into.offsets.data();
  double* spreads = into.spreads.data();
  const double* other_pivots = from.pivots.data();
  const double* other_offsets = from.offsets.data();
  const double* other_spreads = from.spreads.data();
  for_each_index(
      exec, into.pivots.size(), SPARSEWALK_LAMBDA(std::size_t cell) {
        const double own = weights[0][cell / features];
        const double other = weights[1][cell / features];
        if (other == 0) return;
        const double gap =
            own > 0 ? (other_pivots[cell] - pivots[cell]) + (other_offsets[cell] - offsets[cell])
                    : 0;
        const double share = other / (own + other);
        spreads[cell] += other_spreads[cell] + gap * gap * own * share;
        offsets[cell] = other > own ? other_offsets[cell] - gap * (own / (own + other))
                                    : offsets[cell] + gap * share;
        if (other > own) pivots[cell] = other_pivots[cell];
      });
  add_to(exec, into.counts, from.counts);
  add_to(exec, into.weights, from.weights);
  add_to(exec, into.sums, from.sums);
  add_to(exec, into.squares, from.squares);
  add_to(exec, into.nonzeros, from.nonzeros);
  exec.wait();
}

/// The matrix of `value(class, cell)`.
template <class T, class Space, class Value>
matrix<T, Space> lay_out(const executor_for<Space>& exec, const class_totals<Space>& from,
                         result_layout layout, Value value) {
  const std::size_t classes = from.classes;
  const std::size_t features = from.features;
  const bool by_class = layout == result_layout::by_class;
  auto elements = tabulate<T>(
      exec, classes * features, SPARSEWALK_LAMBDA(std::size_t at) {
        return by_class ? value(at / features, at)
                        : value(at % classes, at % classes * features + at / classes);
      });
  exec.wait();
  return {std::move(elements), by_class ? classes : features, by_class ? features : classes};
}

inline void check_tracked(bool is_tracked, const char* name) {
  if (!is_tracked)
    throw invalid_input(message("statistic::", name, " was not asked of this accumulator"));
}

template <class Space>
matrix<double, Space> class_functions<Space>::table(const executor_type& exec, const totals& from,
                                                    statistic which, result_layout layout,
                                                    double ddof) {
  if (which == statistic::sum) check_tracked(from.tracked.sums, "sum");
  if (which == statistic::sum_of_squares) check_tracked(from.tracked.squares, "sum_of_squares");
  if (which == statistic::mean) check_tracked(from.tracked.sums || from.tracked.variances, "mean");
  if (which == statistic::variance) check_tracked(from.tracked.variances, "variance");
  if (value_check{true}(0, ddof))
    throw invalid_input(message("ddof must be finite and not negative, but is ", ddof));
  const double* weights = from.weights.data();
  const double* pivots = from.pivots.data();
  const double* offsets = from.offsets.data();
  const double* cells = which == statistic::sum_of_squares ? from.squares.data()
                        : which == statistic::variance     ? from.spreads.data()
                                                           : from.sums.data();
  const bool is_average = which == statistic::mean || which == statistic::variance;
  return lay_out<double>(
      exec, from, layout, SPARSEWALK_LAMBDA(std::size_t code, std::size_t cell) {
        if (!is_average) return cells[cell];
        if (weights[code] <= ddof) return static_cast<double>(NAN);
        return cells != nullptr ? cells[cell] / (weights[code] - ddof)
                                : pivots[cell] + offsets[cell];
      });
}

template <class Space>
matrix<std::int64_t, Space> class_functions<Space>::nonzeros(const executor_type& exec,
                                                             const totals& from,
                                                             result_layout layout) {
  check_tracked(from.tracked.nonzeros, "nonzeros");
  const double* cells = from.nonzeros.data();
  return lay_out<std::int64_t>(
      exec, from, layout, SPARSEWALK_LAMBDA(std::size_t /*code*/, std::size_t cell) {
        return static_cast<std::int64_t>(cells[cell]);
      });
}

}  // namespace sparsewalk::detail
