#include "support/catch.hpp"
#include "support/feature_data.hpp"

using namespace sw::test;
using sw::row_norm;

namespace {

template <class Executor, class Label>
void check_round_trip(const Executor& exec, const std::vector<Label>& labels) {
  std::vector<Label> distinct = labels;
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  const auto given = sw::copy_to(exec, labels);
  const auto classes = sw::unique_labels(exec, given);
  CHECK(sw::to_vector(classes) == distinct);
  CHECK(sw::to_vector(sw::decode_labels(exec, sw::encode_labels(exec, given, classes), classes)) ==
        labels);
}

template <class Result>
std::vector<double> densely(const Result& result) {
  if constexpr (sw::sparse_graph<Result>) {
    return labelled_data{edges_of(result), {}, 0}.dense();
  } else {
    const auto cells = cells_of(result);
    return {cells.begin(), cells.end()};
  }
}

std::vector<double> normalized(std::vector<double> cells, std::size_t columns, row_norm norm) {
  for (std::size_t first = 0; first < cells.size(); first += columns) {
    const sw::span<double> row(cells.data() + first, columns);
    double length = 0;
    for (const double value : row)
      length = norm == row_norm::l2   ? std::hypot(length, value)
               : norm == row_norm::l1 ? length + std::abs(value)
                                      : std::max(length, std::abs(value));
    for (double& value : row) value = length > 0 ? value / length : 0;
  }
  return cells;
}

template <class T>
using vector_of = const std::vector<T>&;
using floats = const sw::matrix<float>&;
using on_gpu = const sw::array<int, sw::device_space>&;
using cpu = sw::host_executor;
using int_model = sw::naive_bayes<int>;

template <class Labels>
constexpr bool has_classes = requires(Labels labels) { sw::unique_labels(labels); };
static_assert(has_classes<vector_of<std::int64_t>> && !has_classes<vector_of<double>>);

template <class Labels, class Classes>
constexpr bool encodes = requires(Labels labels, Classes classes) {
  sw::encode_labels(labels, classes);
} || requires(Labels labels, Classes classes) { sw::validate_labels(cpu{}, labels, classes); };
static_assert(encodes<vector_of<int>, vector_of<int>> &&
              !encodes<vector_of<std::int64_t>, vector_of<int>> &&
              !encodes<vector_of<unsigned>, vector_of<int>> && !encodes<on_gpu, vector_of<int>>);

template <class Codes>
constexpr bool is_codes =
    requires(Codes codes, vector_of<int> classes) { sw::decode_labels(codes, classes); } ||
    requires(floats x, Codes codes) { sw::class_sums(x, codes, 2); } ||
    requires(floats x, Codes codes, sw::class_accumulator<>& totals) { totals.add(x, codes); };
static_assert(is_codes<vector_of<int>> && !is_codes<vector_of<std::int64_t>> &&
              !is_codes<vector_of<float>> && !is_codes<on_gpu>);

template <class Count>
constexpr bool is_count =
    requires(floats x, vector_of<int> codes, Count count) { sw::class_sums(x, codes, count); } ||
    requires(Count count) { sw::class_accumulator<>(cpu{}, 2, count, {}); } ||
    std::constructible_from<int_model, cpu, vector_of<int>, Count>;
static_assert(is_count<int> && !is_count<double>);

template <class Labels>
constexpr bool fits = requires(floats x, Labels labels) { sw::fit_naive_bayes(x, labels); };
static_assert(fits<vector_of<std::int64_t>> && !fits<vector_of<double>> && !fits<on_gpu>);

template <class Labels>
constexpr bool suits_int_model = requires(int_model& model, floats x, Labels labels) {
  model.partial_fit(x, labels);
} || std::constructible_from<int_model, cpu, Labels, int>;
static_assert(suits_int_model<vector_of<int>> && !suits_int_model<vector_of<std::int64_t>>);

template <class Output>
constexpr bool holds_floats = requires(floats x, Output out) {
  sw::binarize_into(cpu{}, x, 0, out);
} || requires(floats x, Output out) { sw::normalize_rows_into(cpu{}, x, row_norm::l1, out); };
static_assert(holds_floats<std::vector<float>&> && !holds_floats<std::vector<int>&> &&
              !holds_floats<vector_of<float>>);

template <class Y>
constexpr bool covaries_with_floats = requires(floats x, Y y) { sw::covariance(x, y); };
static_assert(covaries_with_floats<floats> && !covaries_with_floats<const sw::matrix<double>&>);

template <class Matrix>
constexpr bool transposes = requires { sw::transposed(std::declval<Matrix>()); };
using float_csr = decltype(csr_of(cpu{}, {}));
static_assert(transposes<floats> && transposes<float_csr&> && transposes<sw::matrix_view<float>>);
static_assert(!transposes<sw::matrix<float>> && !transposes<const sw::matrix<float>> &&
              !transposes<float_csr>);

// A temporary gives copies, which cannot dangle.
static_assert(std::is_object_v<decltype(std::declval<int_model>().classes())> &&
              std::is_object_v<decltype(std::declval<sw::class_accumulator<>>().counts())> &&
              std::is_object_v<decltype(std::declval<sw::class_accumulator<>>().weights())>);

}  // namespace

BACKEND_TEST("labels of any integer type make the round trip", "[features]") {
  check_round_trip(exec, std::vector{1, -1, 1});
  check_round_trip(exec, std::vector<std::int8_t>{127, -128, 0});
  check_round_trip(exec, std::vector<std::uint16_t>{});
  check_round_trip(exec, std::vector<std::uint64_t>{UINT64_MAX, 0, UINT64_MAX - 1});
  std::vector<std::int64_t> many{INT64_MIN, INT64_MAX, (1LL << 53) + 1, 1LL << 53};
  for (std::uint64_t at = 0; at < 120000; ++at)
    many.push_back(static_cast<std::int64_t>(at % 50000 * 0x9e3779b97f4a7c15));
  check_round_trip(exec, many);

  const auto classes = sw::copy_to(exec, std::vector{-1, 1});
  const auto odd = sw::copy_to(exec, std::vector{1, -7});
  CHECK_REFUSED(invalid_row, "the label -7 of row 1 is not one of the 2 classes",
                sw::validate_labels(exec, odd, classes));
  CHECK_REFUSED(invalid_input, "must ascend", sw::encode_labels(exec, classes, odd));
  CHECK_REFUSED(invalid_row, "the code -7 of row 1", sw::decode_labels(exec, odd, classes));

  const auto mask = sw::copy_to(exec, std::vector<std::uint8_t>{1, 0});
  CHECK(sw::to_vector(sw::unique_labels(odd, mask.view())) == std::vector{1});
  CHECK(sw::to_vector(sw::encode_labels(odd, classes, mask.view())) == std::vector{1, -1});
}

BACKEND_TEST("rows are normalised and binarised in every form", "[features]") {
  for (const int columns : {1, 9, 70, 3000}) {
    labelled_data data = random_features(50, columns, 25 * columns, 1, 0);
    for (edge& each : data.entries.edges) each.weight -= 1;
    std::vector<double> above = data.dense();
    for (double& value : above) value = value > 1 ? 1 : 0;
    for_each_form(exec, data, true, [&](const auto& features) {
      CHECK(densely(sw::binarize(exec, features, 1)) == above);
      for (const row_norm norm : {row_norm::l1, row_norm::l2, row_norm::max}) {
        CHECK(largest_error(densely(sw::normalize_rows(exec, features, norm)),
                            normalized(data.dense(), columns, norm)) < 1e-7);
      }
    });
  }
}

BACKEND_TEST("norms neither overflow nor underflow", "[features]") {
  const std::vector expected{0.6, -0.8, 0.6, 0.8, 0.0, 0.0};
  CHECK(largest_error(cells_of(sw::normalize_rows(
                          exec, dense_of<float>(exec, {3e20, -4e20, 3e-24, 4e-24, 0, 0}, 3))),
                      expected) < 2e-7);
  CHECK(largest_error(
            cells_of(sw::normalize_rows(
                exec, dense_of<double>(exec, {1.2e308, -1.6e308, 3e-300, 4e-300, 0, 0}, 3))),
            expected) < 1e-15);
  CHECK(cells_of(sw::normalize_rows(exec, dense_of<double>(exec, {1e308, 1e308}, 1),
                                    row_norm::l1)) == std::vector{0.5, 0.5});
}

BACKEND_TEST("row transforms work in place, and refuse before they write", "[features]") {
  using space = Executor::space;
  auto values = sw::copy_to(exec, std::vector<float>{2, 2, NAN, 1});
  const auto rows = [&](std::size_t count) {
    return sw::matrix_view<float, space>(values.data(), count, 2);
  };
  CHECK_REFUSED(invalid_input, "row 1, column 0",
                sw::normalize_rows_into(exec, rows(2), row_norm::l1, values));
  CHECK_REFUSED(invalid_input, "row 1, column 0", sw::normalize_rows(exec, rows(2), row_norm::max));
  CHECK_REFUSED(invalid_input, "row 1, column 0", sw::binarize(exec, rows(2)));
  CHECK(sw::to_vector(values)[0] == 2);
  sw::normalize_rows_into(exec, rows(1), row_norm::l1, values.view().subspan(0, 2));
  CHECK(sw::to_vector(values)[1] == 0.5);
  CHECK_REFUSED(invalid_input, "overlaps",
                sw::binarize_into(exec, rows(1), 0, values.view().subspan(1, 2)));
  CHECK_REFUSED(invalid_input, "sorted and unique",
                sw::binarize_into(exec, csr_of(exec, {1, 1, {{0, 0}, {0, 0}}}), 0, values));
  CHECK_REFUSED(invalid_input, "zeros into ones", sw::binarize(exec, csr_of(exec, {1, 1}), -1));
  // As a double, the float 0.1 is above 0.1.
  CHECK(cells_of(sw::binarize(exec, dense_of<float>(exec, {0.1, -0.5}, 1), 0.1)) ==
        std::vector<float>{0, 0});
}

BACKEND_TEST("covariances match their definition, whatever the mean", "[features]") {
  CHECK(cells_of(sw::covariance(exec, dense_of<float>(exec, {10001, 10000, 10000, 10001}, 2))) ==
        std::vector{0.25, -0.25, -0.25, 0.25});
  const auto far = dense_of<double>(exec, {1e15, 1e15 + 1, 1e15 + 2}, 3);
  CHECK(cells_of(sw::covariance(exec, far, dense_of<double>(exec, {0, 5, 2, 3, 4, 1}, 3),
                                {.ddof = 1})) == std::vector{2.0, -2.0});
  CHECK_REFUSED(invalid_input, "below the 3 rows", sw::covariance(exec, far, {.ddof = 3}));
  CHECK_REFUSED(invalid_input, "the same rows",
                sw::covariance(exec, far, dense_of<double>(exec, {1}, 1)));

  constexpr std::size_t rows = 300;
  constexpr std::size_t columns = 17;
  const labelled_data data = random_features(rows, columns, 2000, 1, 0);
  const std::vector<double> cells = data.dense();
  std::vector<double> means(columns);
  for (std::size_t at = 0; at < cells.size(); ++at) means[at % columns] += cells[at] / rows;
  std::vector<double> expected(columns * columns);
  for (std::size_t at = 0; at < rows * expected.size(); ++at) {
    const auto centred = [&](std::size_t column) {
      return cells[at / expected.size() * columns + column] - means[column];
    };
    expected[at % expected.size()] +=
        centred(at / columns % columns) * centred(at % columns) / rows;
  }
  for_each_form(exec, data, true, [&](const auto& features) {
    CHECK(largest_error(cells_of(sw::covariance(exec, features)), expected) < 1e-9);
  });
}

BACKEND_TEST("the executor may be left out", "[features]") {
  const sw::matrix<float, typename Executor::space> x(
      sw::copy_to(exec, std::vector<float>{3, 4, 0, 2}), 2, 2);
  const auto labels = sw::copy_to(exec, std::vector{7, 5});
  const auto classes = sw::unique_labels(labels);
  sw::validate_labels(labels, classes);
  const auto codes = sw::encode_labels(labels.view(), classes);
  CHECK(sw::to_vector(sw::decode_labels(codes, classes)) == std::vector{7, 5});

  const auto values = [](const auto& result) { return sw::to_vector(result.elements()); };
  CHECK(values(sw::class_sums(x, codes, 2)) == std::vector<double>{0, 2, 3, 4});
  CHECK(values(sw::class_statistics(sw::transposed(x), codes, 2, {sw::statistic::sum}).sums()) ==
        std::vector<double>{4, 2, 3, 0});
  CHECK(values(sw::binarize(x.view(), 2)) == std::vector<float>{1, 1, 0, 0});
  CHECK(values(sw::normalize_rows(x, sw::row_norm::max)) == std::vector<float>{0.75, 1, 0, 1});
  CHECK(values(sw::covariance(x)) == std::vector{2.25, 1.5, 1.5, 1.0});
  CHECK(values(sw::covariance(x, x, {.ddof = 1})) == std::vector{4.5, 3.0, 3.0, 2.0});
  CHECK(sw::to_vector(sw::fit_naive_bayes(x, labels).predict(x)) == std::vector{7, 5});
}
