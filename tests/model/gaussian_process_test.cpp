// tests/python/test_models.py compares the same model with scikit-learn's.

#include <future>
#include <numeric>

#include "model/examples.hpp"

using namespace sw::test;

BACKEND_TEST("a model predicts new rows, with honest deviations", "[model]") {
  const measured_graphs known(120);
  const measured_graphs fresh(200, 2);
  const sw::gaussian_process model(exec, known.inputs(), {known.target(), known.classes()});
  const auto found = model.predict(fresh.inputs());
  const sw::assessment scores = assess(fresh.target(), found[0]);
  CHECK(scores.rmse < 0.3);  // The measurements' own deviation is 1.3.
  CHECK(scores.coverage > 0.85);
  CHECK(assess(fresh.classes(), found[1]).auc > 0.8);
  check_contains(model.description()[2],
                 "kronecker_delta(label, 0.5) * square_exponential(position");

  const sw::gaussian_process on_one_thread(sw::host_executor({.threads = 1}), known.inputs(),
                                           {known.target()});
  check_close(found[0], on_one_thread.predict(fresh.inputs())[0], 5e-3);
  auto beside = std::async(std::launch::async, [&] { return model.predict(fresh.inputs()); });
  check_close(model.predict(fresh.inputs())[1], found[1], 1e-12);
  check_close(beside.get()[1], found[1], 1e-12);
}

BACKEND_TEST("a gap leaves a row out of that target alone", "[model]") {
  const measured_graphs all(40);
  measured_graphs part = all;
  std::fill(part.values.begin() + 30, part.values.end(), NAN);
  const sw::gaussian_process gappy(exec, all.inputs(), {part.target()});
  const measured_graphs first(30);
  const sw::gaussian_process shorter(exec, first.inputs(), {first.target()});
  check_close(gappy.predict(all.inputs())[0], shorter.predict(all.inputs())[0], 1e-9);
  CHECK_REFUSED(invalid_input, "does not hold the graph of row 35",
                gappy.training_graphs("g", {35}));

  const sw::gaussian_process both(exec, all.inputs(), {part.target(), {"whole", all.values}});
  CHECK(assess(all.target(), both.leave_one_out()[0]).rows == 30);
  CHECK(assess(all.target(), both.leave_one_out()[1]).rows == 40);
}

BACKEND_TEST("a fold gets what a model of the other folds predicts", "[model]") {
  measured_graphs all(45);
  all.graphs[7] = all.graphs[0];
  measured_graphs others = all;
  for (int row = 0; row < 45; ++row) {
    if (row % 3 == 0 || row == 7) others.values[row] = NAN;
  }
  // A feature's length is chosen from all graphs that have a target, so the kernel is given here.
  sw::gaussian_process_options options;
  options.kernels["g"] = {.vertex = sw::kronecker_delta("label", 0.5), .q = 0.1};
  const auto expected =
      sw::gaussian_process(exec, all.inputs(), {others.target()}, options).predict(all.inputs())[0];
  int solves = 0;
  options.progress = [&](std::string_view unit, std::uint64_t done, std::uint64_t total) {
    solves += unit == "pairs" && done == total ? 1 : 0;
  };
  const auto found =
      cross_validate(exec, all.inputs(), {all.target()}, 3, sw::fold_split::random, options)[0];
  CHECK(solves == 1);
  for (const int row : {0, 3, 7, 42})
    check_close({found.values[row], found.deviations[row]},
                {expected.values[row], expected.deviations[row]}, 1e-3);
  CHECK_REFUSED(invalid_input, "44 distinct rows",
                cross_validate(exec, all.inputs(), {all.target()}, 45));
}

BACKEND_TEST("a split by scaffolds never shows a row its own ring", "[model]") {
  std::vector<sw::labelled_graph> graphs;
  std::vector<double> values;
  for (int row = 0; row < 24; ++row) {
    const int ring = 3 + row / 6;
    end_pairs edges = cycle_edges(ring);
    for (int tail = 0; tail < row % 6; ++tail) edges.emplace_back(ring + tail - 1, ring + tail);
    sw::feature::integers labels(ring + row % 6, 9);
    std::fill_n(labels.begin(), ring, ring);
    graphs.push_back(labelled(labels, edges));
    values.push_back(ring % 2);
  }
  const auto error_by = [&](sw::fold_split split, std::size_t folds) {
    const sw::model_target target{"odd", values};
    return assess(target,
                  cross_validate(exec, {{"g", make_batch(graphs)}}, {target}, folds, split)[0])
        .rmse;
  };
  CHECK(error_by(sw::fold_split::random, 4) < 0.2);
  CHECK(error_by(sw::fold_split::scaffold, 4) > 0.5);
  CHECK_REFUSED(invalid_input, "the 4 scaffolds", error_by(sw::fold_split::scaffold, 5));
}

BACKEND_TEST("equal graphs are solved once, and may disagree", "[model]") {
  const auto one = labelled({1, 2, 3}, {{0, 1}, {1, 2}});
  const auto renumbered = labelled({2, 3, 1}, {{0, 1}, {2, 0}});
  const auto other = labelled({2, 1, 3}, {{0, 1}, {1, 2}});
  const auto graphs = sw::make_batch({one, renumbered, other, one, other, other});
  const auto model = fit_gaussian_process(exec, graphs, {1, 2, 11, 3, 12, 13});
  check_contains(model.description()[1], "2 distinct");
  const sw::prediction found = model.predict(graphs);
  check_close(found.values, {2, 2, 12, 2, 12, 12}, 0.5);
  check_close(found.deviations, std::vector(6, 1.2), 0.5);
}

BACKEND_TEST("leaving one out finds a mistyped measurement", "[model]") {
  measured_graphs data(80);
  data.values[17] += 10;
  const sw::gaussian_process model(exec, data.inputs(), {data.target()});
  CHECK(assess(data.target(), model.leave_one_out()[0]).outliers == std::vector<std::size_t>{17});
}

BACKEND_TEST("an explanation adds up to its prediction", "[model]") {
  const measured_graphs known(50);
  const measured_graphs fresh(3, 2);
  const sw::gaussian_process model(exec, known.inputs(), {known.target()});
  const auto predicted = model.predict(fresh.inputs())[0].values;
  const double mean = std::reduce(known.values.begin(), known.values.end()) / 50;
  for (std::size_t row = 0; const sw::explanation& each : model.explain(fresh.inputs(), 0, 50)) {
    const auto& parts = each.vertex_parts[0];
    CHECK(std::ssize(parts) == fresh.graphs[row].num_vertices);
    double by_rows = mean;
    for (std::size_t at = 0; at < 50; ++at)
      by_rows += each.weights[at] * (known.values[each.rows[at]] - mean);
    check_close({each.value, std::reduce(parts.begin(), parts.end(), each.rest), by_rows},
                std::vector(3, predicted[row++]), 1e-4);
  }
  const sw::gaussian_process blind(exec, known.inputs(), {known.target()},
                                   {.covariance = "matern(t)"});
  const sw::explanation found = blind.explain(fresh.inputs())[0];
  CHECK(found.rest == found.value);
}

BACKEND_TEST("fitting the kernel finds the feature that matters", "[model]") {
  const measured_graphs data(40);
  const sw::gaussian_process model(exec, data.inputs(), {data.target()}, {.fit_kernel = true});
  const sw::gaussian_process plain(exec, data.inputs(), {data.target()});
  const auto ratio = [&](const char* name) {
    const auto after = model.hyperparameters();
    const auto at = std::ranges::find(after, name, &sw::hyperparameter::name) - after.begin();
    return after.at(at).value / plain.hyperparameters().at(at).value;
  };
  CHECK(ratio("g.vertex.position.length_scale") > 1.1);
  CHECK(assess(data.target(), model.leave_one_out()[0]).rmse <
        assess(data.target(), plain.leave_one_out()[0]).rmse);
}

BACKEND_TEST("the targets' unit and origin change nothing", "[model]") {
  const measured_graphs data(25);
  const auto plain = sw::gaussian_process(exec, data.inputs(), {data.target()}).leave_one_out()[0];
  for (const double unit : {1e-200, 1e100}) {
    sw::model_target target = data.target();
    for (double& value : target.values) value = (value + 1000) * unit;
    auto found = sw::gaussian_process(exec, data.inputs(), {target}).leave_one_out()[0];
    for (double& value : found.values) value = value / unit - 1000;
    for (double& deviation : found.deviations) deviation /= unit;
    check_close(found, plain, 1e-5);
  }
}

BACKEND_TEST("a model names what is wrong with its data", "[model]") {
  const measured_graphs data(4);
  const auto fit = [&](const std::vector<double>& values, const std::string& covariance = "") {
    return sw::gaussian_process(exec, data.inputs(), {{"y", values}}, {.covariance = covariance});
  };
  CHECK_REFUSED(invalid_input, "one value, 7, in all rows", fit({7, 7, NAN, 7}));
  CHECK_REFUSED(invalid_input, "1 sample", fit({NAN, 7, NAN, NAN}));
  CHECK_REFUSED(invalid_input, "3 values, but the inputs have 4", fit({1, 2, 3}));
  CHECK_REFUSED(invalid_row, "inf in row 2", fit({1, 2, INFINITY, 4}));
  CHECK_REFUSED(invalid_input, "column 7: there is no input 'h'", fit(data.values, "graph(h)"));
  CHECK_REFUSED(invalid_input, "column 10: expected + or *", fit(data.values, "graph(g) - 1"));
  CHECK_REFUSED(invalid_input, "holds numbers", fit(data.values, "graph(t)"));
  CHECK_REFUSED(invalid_input, "multiplies out", fit(data.values, "(1 + 1 + graph(g))^9"));
  CHECK_REFUSED(invalid_input, "needs the input 't'", fit(data.values).predict({data.inputs()[0]}));

  std::vector<double> many(1'000'000);
  std::iota(many.begin(), many.end(), 0);
  CHECK_REFUSED(
      out_of_memory, "a model of 1000000 rows needs",
      sw::gaussian_process(exec, {{"x", {}, many}}, {{"y", many}}, {.landmarks = many.size()}));
}

BACKEND_TEST("an exception from the progress stops a fit", "[model]") {
  const measured_graphs data(20);
  for (const std::string_view stage : {"pairs", "steps"}) {
    const auto stop = [&](std::string_view unit, std::uint64_t /*done*/, std::uint64_t /*total*/) {
      if (unit == stage) throw std::range_error("stop");
    };
    CHECK_THROWS_AS(sw::gaussian_process(exec, data.inputs(), {data.target()}, {.progress = stop}),
                    std::range_error);
  }
}
