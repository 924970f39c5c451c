// Choosing rows to measure, and adding their measurements.

#include <numeric>
#include <set>

#include "model/examples.hpp"

using namespace sw::test;

namespace {

std::vector<std::size_t> rows_from(std::size_t first, std::size_t last) {
  std::vector<std::size_t> rows(last - first);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

sw::model_target part_of(sw::model_target target, std::size_t first, std::size_t last) {
  target.values = {target.values.data() + first, target.values.data() + last};
  return target;
}

}  // namespace

BACKEND_TEST("an update solves only new pairs, and equals a new fit", "[model]") {
  const measured_graphs data(60);
  const sw::row_source rows = rows_of(data.inputs());
  sw::gaussian_process_options options;
  options.kernels["g"] = {.vertex = sw::kronecker_delta("label", 0.5), .q = 0.1};
  const sw::gaussian_process first(exec, rows.read(rows_from(0, 50)),
                                   {part_of(data.target(), 0, 50), part_of(data.classes(), 0, 50)},
                                   options);
  std::uint64_t pairs = 0;
  const auto count = [&](std::string_view unit, std::uint64_t done, std::uint64_t total) {
    pairs += unit == "pairs" && done == total ? total : 0;
  };
  sw::model_target kinds = part_of(data.classes(), 50, 60);
  std::ranges::reverse(kinds.classes);
  for (double& value : kinds.values) value = 2 - value;
  const sw::gaussian_process updated =
      sw::gaussian_process(exec, first.to_bytes())
          .updated(rows.read(rows_from(50, 60)), {kinds, part_of(data.target(), 50, 60)}, count);
  CHECK(pairs == 10 * 50 + 55);
  const sw::gaussian_process whole(exec, data.inputs(), {data.target(), data.classes()}, options);
  for (const int target : {0, 1})
    check_close(updated.leave_one_out()[target], whole.leave_one_out()[target], 5e-3);

  const auto one = rows.read({0});
  CHECK_REFUSED(invalid_input, "no target 'z'", first.updated(one, {{"z", {1}}}));
  CHECK_REFUSED(invalid_input, "no class 'huge'", first.updated(one, {{"kind", {0}, {"huge"}}}));
  CHECK_REFUSED(invalid_input, "none of the new rows", first.updated(one, {{"y", {NAN}}}));
  CHECK_REFUSED(invalid_input, "2 values", first.updated(one, {{"y", {1, 2}}}));
}

BACKEND_TEST("an update with landmarks follows Bayes' rule", "[model]") {
  const measured_graphs known(100);
  const measured_graphs fresh(6, 2);
  const sw::gaussian_process old(exec, known.inputs(), {known.target()}, {.landmarks = 30});
  const sw::row_source rows = rows_of(fresh.inputs());
  sw::gaussian_process by_steps = old;
  for (std::size_t row = 0; row < 6; ++row)
    by_steps = by_steps.updated(rows.read({row}), {{"y", {fresh.values[row]}}});
  const sw::gaussian_process at_once(exec,
                                     old.updated(fresh.inputs(), {fresh.target()}).to_bytes());
  const sw::prediction before = old.predict(fresh.inputs())[0];
  const sw::prediction after = at_once.predict(fresh.inputs())[0];
  check_close(by_steps.predict(fresh.inputs())[0], after, 1e-3);
  CHECK(assess(fresh.target(), after).rmse < 0.8 * assess(fresh.target(), before).rmse);
  CHECK(at_once.targets()[0].values.size() == 106);
  CHECK(at_once.suggest(fresh.inputs(), 3).empty());
  CHECK(at_once.suggest(known.inputs(), 3).empty());
}

BACKEND_TEST("each choice by variance is the least known, given those before it", "[model]") {
  const measured_graphs known(100);
  const measured_graphs pool(80, 2);
  // An update of this kind of model keeps its covariance, so it is an independent route.
  sw::gaussian_process model(exec, known.inputs(), {known.target()}, {.landmarks = 30});
  const auto chosen = model.suggest(pool.inputs(), 40);
  std::set<std::size_t> taken;
  for (const std::size_t row : chosen) {
    std::vector<double> deviations = model.predict(pool.inputs())[0].deviations;
    for (const std::size_t earlier : taken) deviations[earlier] = 0;
    CHECK(deviations[row] > 0.999 * std::ranges::max(deviations));
    taken.insert(row);
    model = model.updated(rows_of(pool.inputs()).read({row}), {{"y", {0}}});
  }
  CHECK(taken.size() == 40);
}

BACKEND_TEST("a batch is good, and not copies of one idea", "[model]") {
  const measured_graphs known(60);
  measured_graphs pool(150, 2);
  const sw::gaussian_process model(exec, known.inputs(), {known.target()});
  const auto predicted = model.predict(pool.inputs())[0].values;
  const std::size_t best = std::ranges::max_element(predicted) - predicted.begin();
  for (int copy = 0; copy < 20; ++copy) {
    pool.graphs.push_back(pool.graphs[best]);
    pool.temperatures.push_back(pool.temperatures[best] + (copy % 2) * copy * 1e-3);
  }
  using enum sw::suggestion_strategy;
  for (const sw::suggestion_strategy by : {value, upper_bound, expected_improvement}) {
    for (const bool maximize : {true, false}) {
      CAPTURE(by, maximize);
      const auto chosen = model.suggest(pool.inputs(), 8, {maximize, by});
      REQUIRE(chosen.size() == 8);
      CHECK(std::ranges::count_if(chosen, [&](std::size_t row) {
              return row == best || row >= 150;
            }) == (maximize ? 1 : 0));
      double mean = 0;
      for (const std::size_t row : chosen) mean += pool.values[row < 150 ? row : best] / 8;
      CHECK((maximize ? mean > 4 : mean < 1.2));  // The pool's is 2.5.
    }
  }
  CHECK(model.suggest(pool.inputs(), 1000).size() == 160);
  CHECK(model.suggest(known.inputs(), 5).empty());
  CHECK(model.suggest(rows_of(pool.inputs()).read({}), 5).empty());
  CHECK_REFUSED(invalid_input, "maximize or to minimize",
                model.suggest(pool.inputs(), 5, {.strategy = value}));
}

TEST_CASE("a model of graphs alone takes a batch in every call", "[model]") {
  const measured_graphs known(30);
  const measured_graphs pool(12, 2);
  const auto model =
      fit_gaussian_process(sw::host_executor{}, make_batch(known.graphs), known.values);
  const auto graphs = make_batch(pool.graphs);
  const std::vector<double> before = model.predict(graphs).values;
  const auto best = std::ranges::max_element(before);
  CHECK(std::cmp_equal(model.suggest(graphs, 1, {true, sw::suggestion_strategy::value}).at(0),
                       best - before.begin()));
  CHECK(std::abs(model.explain(graphs)[3].value - before[3]) < 1e-4);
  CHECK(model.updated(graphs, pool.values).targets()[0].values.back() == pool.values.back());
}
