// Statistics by class. A batch's rows are grouped by class with a radix sort, and one pass over its
// entries then adds up all that is wanted. Variances use data that is shifted by a value of the
// class, and batches are joined by the pairwise update, both from T. Chan, G. Golub and R. LeVeque,
// "Algorithms for computing the sample variance: analysis and recommendations" (1983).

#include "features/statistics/batch_reduction.hpp"
#include "runtime/instantiate.hpp"

namespace sparsewalk::detail {

template <class Space>
class_totals<Space> zero_totals(const executor_for<Space>& exec, std::size_t classes,
                                std::size_t features, tracked_statistics tracked) {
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
void check_totals(const class_totals<Space>& totals) {
  const auto check = [&](const char* name, const array<double, Space>& cells, bool is_tracked) {
    check_length(name, cells.size(),
                 is_tracked ? checked_product(totals.classes, totals.features) : 0);
  };
  check_length("the counts", totals.counts.size(), totals.classes);
  check_length("the weights", totals.weights.size(), totals.classes);
  check("the sums", totals.sums, totals.tracked.sums);
  check("the squares", totals.squares, totals.tracked.squares);
  check("the nonzeros", totals.nonzeros, totals.tracked.nonzeros);
  check("the pivots", totals.pivots, totals.tracked.variances);
  check("the offsets", totals.offsets, totals.tracked.variances);
  check("the spreads", totals.spreads, totals.tracked.variances);
}

template <class T, class Space>
void add_to(const executor_for<Space>& exec, array<T, Space>& into, const array<T, Space>& from) {
  T* sums = into.data();
  const T* terms = from.data();
  for_each(exec, into.size(), [=] SPARSEWALK_LAMBDA(std::size_t at) { sums[at] += terms[at]; });
}

// The heavier side keeps its pivot.
template <class Space>
void merge_totals(class_totals<Space>& into, const class_totals<Space>& from) {
  const auto& exec = into.counts.executor();
  if (into.classes != from.classes || into.features != from.features) {
    throw invalid_input("cannot merge ", from.classes, " classes of ", from.features,
                        " features into ", into.classes, " of ", into.features);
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
  for_each(exec, into.pivots.size(), [=] SPARSEWALK_LAMBDA(std::size_t cell) {
    const double own = weights[0][cell / features];
    const double other = weights[1][cell / features];
    if (other == 0) return;
    const double gap =
        own > 0 ? (other_pivots[cell] - pivots[cell]) + (other_offsets[cell] - offsets[cell]) : 0;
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
matrix<T, Space> lay_out(const class_totals<Space>& from, result_layout layout, Value value) {
  const auto& exec = from.counts.executor();
  const std::size_t classes = from.classes;
  const std::size_t features = from.features;
  const bool by_class = layout == result_layout::by_class;
  auto elements = tabulate<T>(exec, classes * features, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    return by_class ? value(at / features, at)
                    : value(at % classes, at % classes * features + at / classes);
  });
  exec.wait();
  return {std::move(elements), by_class ? classes : features, by_class ? features : classes};
}

inline void check_tracked(bool is_tracked, const char* name) {
  if (!is_tracked) throw invalid_input("statistic::", name, " was not asked of this accumulator");
}

template <class Space>
matrix<double, Space> real_table(const class_totals<Space>& from, statistic which,
                                 result_layout layout, double ddof) {
  if (which == statistic::sum) check_tracked(from.tracked.sums, "sum");
  if (which == statistic::sum_of_squares) check_tracked(from.tracked.squares, "sum_of_squares");
  if (which == statistic::mean) check_tracked(from.tracked.sums || from.tracked.variances, "mean");
  if (which == statistic::variance) check_tracked(from.tracked.variances, "variance");
  if (value_check{true}(0, ddof))
    throw invalid_input("ddof must be finite and not negative, but is ", ddof);
  const double* weights = from.weights.data();
  const double* pivots = from.pivots.data();
  const double* offsets = from.offsets.data();
  const double* cells = which == statistic::sum_of_squares ? from.squares.data()
                        : which == statistic::variance     ? from.spreads.data()
                                                           : from.sums.data();
  const bool is_average = which == statistic::mean || which == statistic::variance;
  return lay_out<double>(from, layout, [=] SPARSEWALK_LAMBDA(std::size_t code, std::size_t cell) {
    if (!is_average) return cells[cell];
    if (weights[code] <= ddof) return static_cast<double>(NAN);
    return cells != nullptr ? cells[cell] / (weights[code] - ddof) : pivots[cell] + offsets[cell];
  });
}

template <class Space>
matrix<std::int64_t, Space> nonzero_table(const class_totals<Space>& from, result_layout layout) {
  check_tracked(from.tracked.nonzeros, "nonzeros");
  const double* cells = from.nonzeros.data();
  return lay_out<std::int64_t>(from, layout,
                               [=] SPARSEWALK_LAMBDA(std::size_t /*code*/, std::size_t cell) {
                                 return static_cast<std::int64_t>(cells[cell]);
                               });
}

SPARSEWALK_INSTANTIATE(zero_totals)
SPARSEWALK_INSTANTIATE(check_totals)
SPARSEWALK_INSTANTIATE(reduce_batch, float)
SPARSEWALK_INSTANTIATE(reduce_batch, double)
SPARSEWALK_INSTANTIATE(merge_totals)
SPARSEWALK_INSTANTIATE(real_table)
SPARSEWALK_INSTANTIATE(nonzero_table)

}  // namespace sparsewalk::detail
