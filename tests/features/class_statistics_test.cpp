#include <map>
#include <numeric>

#include "support/catch.hpp"
#include "support/counting_memory.hpp"
#include "support/executors.hpp"
#include "support/feature_data.hpp"

using namespace sw::test;
using sw::statistic;

namespace {

const std::vector all_statistics{statistic::sum, statistic::sum_of_squares, statistic::nonzeros,
                                 statistic::mean, statistic::variance};

/// By the definitions, in two passes.
struct reference_statistics {
  explicit reference_statistics(const labelled_data& data)
      : columns(data.entries.columns),
        counts(data.classes),
        weights(data.classes),
        sums(counts.size() * columns) {
    const auto is_kept = [&](int row) { return data.mask.empty() || data.mask[row] != 0; };
    const auto weight = [&](int row) { return data.weights.empty() ? 1 : data.weights[row]; };
    std::map<std::pair<int, int>, double> cells;
    for (const edge& each : data.entries.edges) {
      if (is_kept(each.source)) cells[{each.source, each.target}] += each.weight;
    }
    for (int row = 0; row < data.entries.rows; ++row) {
      counts[data.codes[row]] += is_kept(row) ? 1 : 0;
      weights[data.codes[row]] += is_kept(row) ? weight(row) : 0;
    }
    squares = nonzeros = means = variances = sums;
    std::vector<double> stored = sums;
    for (const auto& [at, value] : cells) {
      const std::size_t cell = data.codes[at.first] * columns + at.second;
      sums[cell] += weight(at.first) * value;
      squares[cell] += weight(at.first) * value * value;
      nonzeros[cell] += value != 0 ? 1 : 0;
      stored[cell] += weight(at.first);
    }
    for (std::size_t cell = 0; cell < sums.size(); ++cell)
      means[cell] = sums[cell] / weights[cell / columns];
    for (const auto& [at, value] : cells) {
      const std::size_t cell = data.codes[at.first] * columns + at.second;
      variances[cell] += weight(at.first) * std::pow(value - means[cell], 2);
    }
    for (std::size_t cell = 0; cell < sums.size(); ++cell) {
      const double total = weights[cell / columns];
      variances[cell] =
          (variances[cell] + (total - stored[cell]) * means[cell] * means[cell]) / total;
    }
  }

  template <class Accumulator>
  void check(const Accumulator& found) const {
    CHECK(largest_error(sw::to_vector(found.counts()), counts) == 0);
    CHECK(largest_error(cells_of(found.nonzeros()), nonzeros) == 0);
    CHECK(largest_error(sw::to_vector(found.weights()), weights) < 1e-11);
    CHECK(largest_error(cells_of(found.sums()), sums) < 1e-11);
    CHECK(largest_error(cells_of(found.sums_of_squares()), squares) < 1e-11);
    CHECK(largest_error(cells_of(found.means()), means) < 1e-11);
    CHECK(largest_error(cells_of(found.variances()), variances) < 1e-7);
  }

  std::size_t columns;
  std::vector<double> counts;
  std::vector<double> weights;
  std::vector<double> sums;
  std::vector<double> squares;
  std::vector<double> nonzeros;
  std::vector<double> means;
  std::vector<double> variances;
};

template <class Executor>
auto zeros(const Executor& exec, std::size_t rows) {
  return sw::copy_to(exec, std::vector<int>(rows));
}

}  // namespace

BACKEND_TEST("class statistics match their definitions in every form", "[features]") {
  // Rows, columns, entries and classes. On the GPU these get copies of the table, bands, shared
  // slots, and no table.
  const int shapes[][4]{{1, 1, 3, 1},
                        {9000, 3, 20000, 2},
                        {3000, 300, 150000, 5},
                        {40, 60000, 300000, 2},
                        {600, 40000, 400000, 1},
                        {90000, 70000, 900000, 1},
                        {120000, 4, 100000, 100000}};
  const auto executors = variants_of(exec);
  unsigned seed = 0;
  for (const auto& [rows, columns, entries, classes] : shapes) {
    for (const double skew : {1, 4}) {
      seed += skew == 1 ? 2 : 1;
      CAPTURE(rows, columns, entries, classes, seed);
      const Executor& each = executors[seed % executors.size()];
      const labelled_data data = random_features(rows, columns, entries, classes, seed, skew);
      const reference_statistics expected(data);
      const auto codes = sw::copy_to(each, data.codes);
      const auto weights = sw::copy_to(each, data.weights);
      const auto mask = sw::copy_to(each, data.mask);
      for_each_form(each, data, rows < 3'000'000 / columns, [&](const auto& features) {
        expected.check(sw::class_statistics(each, features, codes, data.classes, all_statistics,
                                            {weights.view(), mask.view()}));
        CHECK(largest_error(cells_of(sw::class_sums(each, features, codes, data.classes,
                                                    {weights.view(), mask.view()})),
                            expected.sums) < 1e-11);
      });
    }
  }
}

BACKEND_TEST("unweighted variances hold where a few columns are full and the rest sparse",
             "[features]") {
  for (const int columns : {300, 70000}) {
    labelled_data data = random_features(6000, columns, 60000, 2, 3, 4);
    data.weights = {};
    data.mask = {};
    for (int row = 0; row < 6000; ++row) {
      data.entries.edges.push_back({row, 1, 1e6 + row % 3});
      if (row < 5000) data.entries.edges.push_back({row, 2, 7});
    }
    const reference_statistics expected(data);
    const auto features = csr_of(exec, data.entries);
    const auto codes = sw::copy_to(exec, data.codes);
    for (const statistic other : {statistic::sum, statistic::nonzeros, statistic::mean}) {
      const auto found =
          sw::class_statistics(exec, features, codes, 2, {other, statistic::variance});
      CHECK(largest_error(cells_of(found.means()), expected.means) < 1e-11);
      CHECK(largest_error(cells_of(found.variances()), expected.variances) < 1e-9);
    }
  }
}

BACKEND_TEST("batches and merged accumulators give what one pass does", "[features]") {
  labelled_data data = random_features(500, 20, 6000, 6, 1);
  data.mask.assign(500, 1);
  const auto features = csr_of(exec, data.entries);
  const auto codes = sw::copy_to(exec, data.codes);
  const auto weights = sw::copy_to(exec, data.weights);
  sw::class_accumulator first(exec, 6, 20, all_statistics);
  sw::class_accumulator second(exec, 6, 20, all_statistics);
  for (int batch = 0; batch < 4; ++batch) {
    std::vector<std::uint8_t> mask(500);
    // The first batch lacks some classes.
    for (int row = 0; row < 500; ++row)
      mask[row] = (data.codes[row] < 2 && row % 4 == 0 ? 1 : row % 4) == batch ? 1 : 0;
    const auto kept = sw::copy_to(exec, mask);
    (batch < 3 ? first : second).add(features, codes, {weights.view(), kept.view()});
  }
  first.merge(copy_to(exec, copy_to(sw::host_executor{}, second)));
  reference_statistics(data).check(first);

  const auto by_feature =
      sw::copy_to(sw::host_executor{}, first.sums(sw::result_layout::by_feature));
  CHECK(by_feature.rows() == 20);
  CHECK(by_feature(13, 4) == cells_of(first.sums())[4 * 20 + 13]);
  CHECK_REFUSED(invalid_input, "cannot merge 6 classes of 2 features",
                first.merge(sw::class_accumulator(exec, 6, 2, all_statistics)));
  CHECK_REFUSED(invalid_input, "different statistics",
                first.merge(sw::class_accumulator(exec, 6, 20, {statistic::sum})));
  CHECK_REFUSED(invalid_input, "statistic::variance was not asked",
                sw::class_accumulator(exec, 1, 1, {statistic::sum}).variances());
}

BACKEND_TEST("twenty million ones add up, in single precision", "[features]") {
  constexpr int rows = 20'000'000;
  const sw::matrix ones(sw::copy_to(exec, std::vector<float>(rows, 1)), rows, 1);
  const auto codes = zeros(exec, rows);
  CHECK(cells_of(sw::class_sums(exec, ones, codes, 1)) == std::vector<double>{rows});
  std::vector<int> offsets(rows + 1);
  std::iota(offsets.begin(), offsets.end(), 0);
  const auto sparse =
      sw::make_csr(exec, rows, 1, offsets, std::vector<int>(rows), std::vector<float>(rows, 1));
  CHECK(cells_of(sw::class_sums(exec, sparse, codes, 1)) == std::vector<double>{rows});
}

BACKEND_TEST("a variance survives a large mean", "[features]") {
  const auto close = dense_of<float>(exec, {10001, 10000, 10000, 10001}, 2);
  CHECK(cells_of(sw::class_statistics(exec, close, zeros(exec, 2), 1, {statistic::variance})
                     .variances()) == std::vector{0.25, 0.25});

  // The first row is far from the rest, and has no weight.
  const auto features = coo_of<int, int, double>(
      exec, {4, 1, {{0, 0, 5}, {1, 0, 1e15}, {2, 0, 1e15 + 1}, {3, 0, 1e15 + 2}}});
  const auto weights = sw::copy_to(exec, std::vector{0.0, 0.1, 0.1, 0.1});
  sw::class_accumulator totals(exec, 2, 1, {statistic::variance});
  for (int batch = 0; batch < 3; ++batch)
    totals.add(features, zeros(exec, 4), {.weights = weights.view()});
  CHECK(largest_error(cells_of(totals.variances()), {2.0 / 3, NAN}) < 1e-12);
  CHECK(largest_error(cells_of(totals.means()), {1e15 + 1, NAN}) == 0);
  CHECK(std::isnan(cells_of(totals.variances(1))[0]));
}

BACKEND_TEST("masks, duplicates and stored zeros", "[features]") {
  const auto mask = sw::copy_to(exec, std::vector<std::uint8_t>{1, 1, 0, 0});
  const auto masked = sw::class_statistics(exec, dense_of<float>(exec, {1, 3, 100, NAN}, 4),
                                           sw::copy_to(exec, std::vector{0, 0, 0, -1}), 1,
                                           all_statistics, {.mask = mask.view()});
  CHECK(sw::to_vector(masked.counts()) == std::vector<std::int64_t>{2});
  CHECK(cells_of(masked.means()) == std::vector{2.0});
  CHECK(cells_of(masked.variances(1)) == std::vector{2.0});

  const auto repeated =
      sw::class_statistics(exec, coo_of(exec, {1, 2, {{0, 0, 1}, {0, 1, 0}, {0, 0, 2}}}),
                           zeros(exec, 1), 1, all_statistics);
  CHECK(cells_of(repeated.sums_of_squares()) == std::vector{9.0, 0.0});
  CHECK(cells_of(repeated.nonzeros()) == std::vector<std::int64_t>{1, 0});
  CHECK(cells_of(sw::class_sums(exec, csr_of(exec, {0, 2}), zeros(exec, 0), 1)) ==
        std::vector{0.0, 0.0});
}

BACKEND_TEST("a refused batch names its fault, and changes nothing", "[features]") {
  sw::class_accumulator totals(exec, 2, 3, all_statistics);
  const auto good = csr_of(exec, {2, 3, {{1, 2, 5}}});
  totals.add(good, zeros(exec, 2));
  for_each_form(exec, {{2, 3, {{0, 0, 1}, {1, 2, NAN}}}, {}, 2}, true, [&](const auto& features) {
    CHECK_REFUSED(invalid_entry, "row 1, column 2 is", totals.add(features, zeros(exec, 2)));
  });
  CHECK_REFUSED(invalid_row, "row 1 has the class 2",
                totals.add(good, sw::copy_to(exec, std::vector{0, 2})));
  const auto weights = sw::copy_to(exec, std::vector{-1.0, 1.0});
  CHECK_REFUSED(invalid_row, "row 0 has the weight -1",
                totals.add(good, zeros(exec, 2), {weights.view()}));
  CHECK_REFUSED(invalid_input, "labels must have 2", totals.add(good, zeros(exec, 3)));
  CHECK_REFUSED(invalid_input, "a row must have 3",
                totals.add(csr_of(exec, {2, 4}), zeros(exec, 2)));
  CHECK(cells_of(totals.sums()) == std::vector<double>{0, 0, 5, 0, 0, 0});
  CHECK(sw::to_vector(totals.counts()) == std::vector<std::int64_t>{2, 0});
}

TEST_CASE("scratch follows the rows and the results, and not the entries", "[features][gpu]") {
  const auto memory = std::make_shared<counting_memory>();
  const sw::cuda_executor gpu({.memory = memory});
  const labelled_data data = random_features(2000, 500, 1'000'000, 4, 2);
  const auto codes = sw::copy_to(gpu, data.codes);
  const auto check = [&](const auto& features) {
    memory->peak = memory->in_use;
    const auto totals = sw::class_statistics(gpu, features, codes, 4, all_statistics);
    CHECK(memory->peak - memory->in_use < 32 * 2000 + 16 * 4 * 500);
  };
  check(sw::merge_duplicates(csr_of(gpu, data.entries)));
  check(dense_of<float>(gpu, data.dense(), 2000));
}
