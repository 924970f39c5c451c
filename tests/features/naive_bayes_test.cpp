#include <numbers>
#include <numeric>

#include "support/catch.hpp"
#include "support/feature_data.hpp"

using namespace sw::test;
using sw::bayes_model;

namespace {

constexpr bayes_model all_models[]{bayes_model::multinomial, bayes_model::bernoulli,
                                   bayes_model::complement, bayes_model::gaussian,
                                   bayes_model::categorical};

/// Each model's formula, term by term on dense rows.
class reference_bayes {
 public:
  reference_bayes(const labelled_data& data, sw::naive_bayes_options options)
      : data_(data), options_(std::move(options)), cells_(data.dense()) {}

  [[nodiscard]] std::vector<double> log_probabilities() const {
    std::vector<double> result;
    for (int row = 0; row < data_.entries.rows; ++row) {
      std::vector<double> scores;
      for (int code = 0; code < data_.classes; ++code) {
        double score = options_.model == bayes_model::complement ? 0 : std::log(prior(code));
        for (int column = 0; column < data_.entries.columns; ++column)
          score += term(code, column, at(row, column));
        scores.push_back(score);
      }
      const double top = std::ranges::max(scores);
      double total = 0;
      for (const double score : scores) total += std::exp(score - top);
      for (const double score : scores) result.push_back(score - top - std::log(total));
    }
    return result;
  }

 private:
  static constexpr int any_class = -1;

  [[nodiscard]] double at(int row, int column) const {
    return cells_[row * data_.entries.columns + column];
  }

  template <class Term>
  [[nodiscard]] double sum(int code, Term term, bool is_weighted = true) const {
    double total = 0;
    for (int row = 0; row < data_.entries.rows; ++row) {
      if (code == any_class || data_.codes[row] == code)
        total += (is_weighted && !data_.weights.empty() ? data_.weights[row] : 1) * term(row);
    }
    return total;
  }

  [[nodiscard]] double weight(int code, bool is_weighted = true) const {
    return sum(code, [](int /*row*/) { return 1; }, is_weighted);
  }

  [[nodiscard]] double prior(int code) const {
    if (!options_.priors.empty()) return options_.priors[code];
    return options_.fit_prior ? weight(code) / weight(any_class) : 1.0 / data_.classes;
  }

  [[nodiscard]] std::pair<double, double> moments(int code, int column, bool is_weighted) const {
    const double mean = sum(
                            code, [&](int row) { return at(row, column); }, is_weighted) /
                        weight(code, is_weighted);
    return {mean,
            sum(
                code, [&](int row) { return std::pow(at(row, column) - mean, 2); }, is_weighted) /
                weight(code, is_weighted)};
  }

  [[nodiscard]] double count_term(int code, int column) const {
    const bool is_complement = options_.model == bayes_model::complement;
    std::vector<double> counts;
    for (int each = 0; each < data_.entries.columns; ++each) {
      const auto value = [&](int row) { return at(row, each); };
      counts.push_back(options_.alpha + (is_complement ? sum(any_class, value) - sum(code, value)
                                                       : sum(code, value)));
    }
    const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
    double logs = 0;
    for (const double count : counts) logs += std::log(count / total);
    return std::log(counts[column] / total) / (!is_complement ? 1 : options_.normalize ? logs : -1);
  }

  [[nodiscard]] double term(int code, int column, double value) const {
    const double alpha = options_.alpha;
    if (options_.model == bayes_model::bernoulli) {
      return std::log((sum(code,
                           [&](int row) {
                             return (at(row, column) > options_.threshold) ==
                                    (value > options_.threshold);
                           }) +
                       alpha) /
                      (weight(code) + 2 * alpha));
    }
    if (options_.model == bayes_model::categorical) {
      auto categories = static_cast<double>(options_.min_categories);
      for (int row = 0; row < data_.entries.rows; ++row)
        categories = std::max(categories, at(row, column) + 1);
      return std::log((sum(code, [&](int row) { return at(row, column) == value; }) + alpha) /
                      (weight(code) + categories * alpha));
    }
    if (options_.model != bayes_model::gaussian) return value * count_term(code, column);
    double widest = 0;
    for (int each = 0; each < data_.entries.columns; ++each)
      widest = std::max(widest, moments(any_class, each, false).second);
    auto [mean, variance] = moments(code, column, true);
    variance += options_.variance_smoothing * widest;
    return -0.5 *
           (std::log(2 * std::numbers::pi * variance) + std::pow(value - mean, 2) / variance);
  }

  const labelled_data& data_;
  sw::naive_bayes_options options_;
  std::vector<double> cells_;
};

}  // namespace

BACKEND_TEST("every model follows its formula, in every form", "[features]") {
  for (unsigned seed = 0; seed < 20; ++seed) {
    labelled_data data = random_features(60, 9, 250, 3, seed);
    // This feature is constant, so the Gaussian model has only the smoothing as its variance.
    std::erase_if(data.entries.edges, [](const edge& each) { return each.target == 4; });
    for (int row = 0; row < 60; ++row) data.entries.edges.push_back({row, 4, 2});
    sw::naive_bayes_options options{.model = all_models[seed % 5]};
    if (seed >= 10)
      options = {options.model, 0.3,
                 false,         seed < 15 ? std::vector{0.2, 0.5, 0.3} : std::vector<double>{},
                 1.5,           true,
                 1e-3,          6};
    CAPTURE(seed);
    const std::vector<double> expected = reference_bayes(data, options).log_probabilities();
    std::vector<std::int64_t> labels;
    std::vector<std::int64_t> likeliest;
    for (std::size_t row = 0; row < 60; ++row) {
      labels.push_back(10 * data.codes[row] - 7);
      likeliest.push_back(
          10 * (std::max_element(&expected[3 * row], &expected[3 * row] + 3) - &expected[3 * row]) -
          7);
    }
    const auto weights = sw::copy_to(exec, data.weights);
    for_each_form(exec, data, true, [&](const auto& features) {
      const auto model =
          sw::fit_naive_bayes(exec, features, sw::copy_to(exec, labels), options, {weights.view()});
      CHECK(largest_error(cells_of(model.log_probabilities(features)), expected, 1) < 1e-11);
      CHECK(sw::to_vector(model.predict(features)) == likeliest);
    });
  }
}

BACKEND_TEST("a later batch with only some classes gives the model of one fit", "[features]") {
  const labelled_data data = random_features(200, 12, 900, 4, 2);
  const auto features = csr_of<int, int, double>(exec, data.entries);
  const auto labels = sw::copy_to(exec, data.codes);
  for (const bayes_model kind : all_models) {
    sw::naive_bayes model(exec, labels, 12, {.model = kind});
    CHECK_REFUSED(invalid_input, "has seen no rows", model.predict(features));
    for (int batch = 0; batch < 3; ++batch) {
      std::vector<std::uint8_t> mask(200);
      for (int row = 0; row < 200; ++row)
        mask[row] = (row < 3 ? 0 : row > 100 && data.codes[row] == 1 ? 2 : 1) == batch ? 1 : 0;
      const auto kept = sw::copy_to(exec, mask);
      model.partial_fit(features, labels, {.mask = kept.view()});
    }
    const auto whole = copy_to(
        exec,
        copy_to(sw::host_executor{}, sw::fit_naive_bayes(exec, features, labels, {.model = kind})));
    CHECK(largest_error(cells_of(model.log_probabilities(features)),
                        cells_of(whole.log_probabilities(features)), 1) < 1e-11);
  }
}

BACKEND_TEST("naive Bayes names bad values, and then still works", "[features]") {
  const auto labels = sw::copy_to(exec, std::vector{-1, 1});
  const auto rows = [&](double last) { return csr_of(exec, {2, 3, {{0, 0, 2}, {1, 2, last}}}); };
  for (const bayes_model kind : all_models) {
    auto model = sw::fit_naive_bayes(exec, rows(2), labels, {.model = kind});
    const auto before = cells_of(model.log_probabilities(rows(2)));
    CHECK_REFUSED(invalid_entry, "row 1, column 2 is", model.partial_fit(rows(NAN), labels));
    CHECK_REFUSED(invalid_entry, "row 1, column 2 is", model.predict(rows(NAN)));
    CHECK_REFUSED(invalid_row, "the label 0 of row 0",
                  model.partial_fit(rows(5), sw::copy_to(exec, std::vector{0, 1})));
    CHECK_REFUSED(invalid_input, "a row must have 3", model.predict(csr_of(exec, {1, 4})));
    CHECK(cells_of(model.log_probabilities(rows(2))) == before);
    CHECK(sw::to_vector(model.predict(rows(2))) == std::vector{-1, 1});
  }
  CHECK_REFUSED(invalid_entry, "row 1, column 2 is -1",
                sw::fit_naive_bayes(exec, rows(-1), labels));
  CHECK_REFUSED(invalid_entry, "row 1, column 2 is 0.5",
                sw::fit_naive_bayes(exec, rows(0.5), labels, {.model = bayes_model::categorical}));
  CHECK_REFUSED(invalid_input, "no such category",
                sw::fit_naive_bayes(exec, rows(1), labels, {.model = bayes_model::categorical})
                    .predict(rows(2)));
  CHECK_REFUSED(invalid_input, "alpha must be finite and not negative",
                sw::fit_naive_bayes(exec, rows(1), labels, {.alpha = -1}));
  CHECK_REFUSED(
      invalid_input, "alpha must be positive",
      sw::fit_naive_bayes(exec, rows(1), labels, {.model = bayes_model::complement, .alpha = 0})
          .predict(rows(1)));
  CHECK_REFUSED(invalid_entry, "row 0, column 0 is 2",
                sw::fit_naive_bayes(exec, rows(1), labels,
                                    {.model = bayes_model::bernoulli, .binarize = false}));
  CHECK_REFUSED(invalid_input, "must sum to 1",
                sw::fit_naive_bayes(exec, rows(1), labels,
                                    {.model = bayes_model::gaussian, .priors = {0.5, 0.6}}));
  CHECK_REFUSED(
      invalid_input, "no variance",
      sw::fit_naive_bayes(exec, csr_of(exec, {2, 3}), labels, {.model = bayes_model::gaussian})
          .predict(rows(1)));
}

BACKEND_TEST("a masked row's label is neither read nor made a class", "[features]") {
  const auto features = dense_of<float>(exec, {1, 0.5, NAN}, 3);
  const auto mask = sw::copy_to(exec, std::vector<std::uint8_t>{1, 1, 0});
  auto model = sw::fit_naive_bayes(exec, features, sw::copy_to(exec, std::vector{5, 3, -9}),
                                   {.model = bayes_model::bernoulli, .binarize = false},
                                   {.mask = mask.view()});
  model.partial_fit(features, sw::copy_to(exec, std::vector{5, 5, 77}), {.mask = mask.view()});
  CHECK(model.class_weights() == std::vector{1.0, 3.0});
  CHECK(cells_of(model.feature_counts()) == std::vector{0.5, 2.5});
  const auto& classes = std::move(model).classes();
  CHECK(sw::to_vector(classes) == std::vector{3, 5});
}

BACKEND_TEST("new options give the model that always had them", "[features]") {
  const labelled_data data = random_features(60, 3, 90, 3, 2);
  const auto features = csr_of(exec, data.entries);
  const auto labels = sw::copy_to(exec, data.codes);
  for (const bayes_model kind : all_models) {
    auto model = sw::fit_naive_bayes(exec, features, labels, {.model = kind});
    sw::naive_bayes_options options{kind, 100, false, {}, 0, true, 0.1, 40};
    const auto expected = reference_bayes(data, options).log_probabilities();
    options.alpha_by_feature.assign(3, std::exchange(options.alpha, 1));
    options.min_categories_by_feature.assign(3, std::exchange(options.min_categories, 1));
    model.set_options(options);
    const bool is_gaussian = kind == bayes_model::gaussian;
    CHECK_REFUSED(invalid_input, "cannot change",
                  model.set_options({.model = bayes_model::bernoulli, .threshold = 1}));
    CHECK_REFUSED(invalid_input, "Gaussian model has",
                  is_gaussian ? model.feature_counts() : model.means());
    CHECK(largest_error(cells_of(model.log_probabilities(features)), expected, 1) < 1e-11);
  }
}

BACKEND_TEST("a model gives its tables", "[features]") {
  const auto features = csr_of(exec, {3, 2, {{0, 0, 2}, {2, 1, 1}}});
  const auto labels = sw::copy_to(exec, std::vector{0, 0, 1});
  const auto counted =
      sw::fit_naive_bayes(exec, features, labels, {.model = bayes_model::categorical});
  CHECK(counted.category_offsets() == std::vector{0, 3, 5});
  CHECK(counted.priors() == std::vector{2 / 3.0, 1 / 3.0});
  CHECK(cells_of(counted.feature_counts()) == std::vector<double>{1, 0, 1, 2, 0, 1, 0, 0, 0, 1});
  std::vector logs{0.4, 0.2, 0.4, 0.75, 0.25, 0.5, 0.25, 0.25, 1 / 3.0, 2 / 3.0};
  for (double& each : logs) each = std::log(each);
  CHECK(largest_error(cells_of(counted.feature_log_probabilities()), logs) < 1e-14);

  const auto normal = sw::fit_naive_bayes(
      exec, features, labels, {.model = bayes_model::gaussian, .variance_smoothing = 9});
  CHECK(relative_error(normal.variance_floor(), 8) < 1e-14);
  CHECK(cells_of(normal.means()) == std::vector<double>{1, 0, 0, 1});
  CHECK(largest_error(cells_of(normal.variances()), {9, 8, 8, 8}) < 1e-14);
}

BACKEND_TEST("with an alpha of 0, a class cannot have what it never had", "[features]") {
  const auto features = dense_of<float>(exec, {1, 0, 1, 1, 0, 1}, 3);
  const auto labels = sw::copy_to(exec, std::vector{0, 0, 1});
  const auto fitted = [&](bayes_model kind) {
    return sw::fit_naive_bayes(exec, features, labels, {.model = kind, .alpha = 0});
  };
  const auto check = [&](bayes_model kind, std::vector<double> expected) {
    for (double& each : expected) each = std::log(each);
    CHECK(largest_error(cells_of(fitted(kind).joint_log_likelihoods(features)), expected) < 1e-14);
  };
  check(bayes_model::multinomial, {4 / 9.0, 0, 4 / 27.0, 0, 2 / 9.0, 1 / 3.0});
  for (const bayes_model kind : {bayes_model::bernoulli, bayes_model::categorical}) {
    check(kind, {1 / 3.0, 0, 1 / 3.0, 0, 0, 1 / 3.0});
    CHECK_REFUSED(invalid_row, "rules out every class", fitted(kind).predict(csr_of(exec, {1, 2})));
  }
}

BACKEND_TEST("sparse rows get a score for each of millions of classes", "[features]") {
  // More than a grid's second dimension holds, at 32 classes a block.
  constexpr int classes = 2'200'000;
  std::vector<int> labels(classes);
  std::iota(labels.begin(), labels.end(), 0);
  edge_list training{classes, 2};
  std::vector<double> expected;
  for (const int label : labels) {
    training.edges.push_back({label, label % 2, 2});
    expected.push_back(std::log((label % 2 == 0 ? 0.75 : 0.25) / classes));
  }
  const auto model = sw::fit_naive_bayes(exec, csr_of(exec, training), sw::copy_to(exec, labels));
  const auto scores = model.joint_log_likelihoods(csr_of(exec, {1, 2, {{0, 0, 1}}}));
  CHECK(largest_error(cells_of(scores), expected, 1) < 1e-11);
}
