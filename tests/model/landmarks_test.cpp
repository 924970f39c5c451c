// tests/python/test_large_sets.py compares a landmark model with its formulas in NumPy.

#include "model/examples.hpp"

using namespace sw::test;

BACKEND_TEST("landmarks learn from all rows, with honest deviations", "[model]") {
  const measured_graphs known(900);
  const measured_graphs fresh(400, 2);
  const sw::gaussian_process model(exec, known.inputs(), {known.target(), known.classes()},
                                   {.landmarks = 60});
  CHECK(model.landmarks() == 60);
  check_contains(model.description()[1], "60 of the 900 rows");
  check_close(model.targets()[0].values, known.values, 0);

  const auto found = model.predict(fresh.inputs());
  const sw::assessment scores = assess(fresh.target(), found[0]);
  const measured_graphs few(60);
  const sw::gaussian_process of_few(exec, few.inputs(), {few.target()});
  CHECK(scores.rmse < 0.9 * assess(fresh.target(), of_few.predict(fresh.inputs())[0]).rmse);
  CHECK((scores.coverage > 0.9 && scores.coverage < 0.99));
  CHECK(assess(fresh.classes(), found[1]).auc > 0.85);
  const sw::assessment left_out = assess(known.target(), model.leave_one_out()[0]);
  CHECK(left_out.rows == 840);
  CHECK(relative_error(left_out.rmse, scores.rmse) < 0.2);

  const sw::gaussian_process loaded(sw::host_executor{}, model.to_bytes());
  check_close(loaded.predict(fresh.inputs())[0], found[0], 1e-3);
  check_close(loaded.leave_one_out()[1], model.leave_one_out()[1], 0);
  CHECK(loaded.to_bytes() == model.to_bytes());
}

BACKEND_TEST("a landmark fit in parts equals the whole", "[model]") {
  measured_graphs data(150);
  sw::model_target rare{"rare", std::vector<double>(150, NAN)};
  for (const int row : {3, 70, 71, 140}) rare.values[row] = data.values[row];
  data.graphs[9] = data.graphs[10];
  data.values[20] = NAN;
  const std::vector targets{data.target(), rare};
  const sw::row_source rows = rows_of(data.inputs());
  const sw::landmark_fit fit(exec, rows, targets, {.landmarks = 25});
  sw::landmark_sums sums = sw::landmark_fit(exec, fit.to_bytes()).sums_of(rows, 40, 150);
  CHECK_REFUSED(invalid_input, "each of its rows once", fit.finish(rows, sums));
  CHECK_REFUSED(io_error, "no model file", sw::gaussian_process(exec, fit.to_bytes()));
  sums.add(fit.sums_of(rows, 0, 40));
  const sw::gaussian_process whole(exec, rows, targets, {.landmarks = 25});
  for (const int target : {0, 1})
    check_close(fit.finish(rows, sums).predict(data.inputs())[target],
                whole.predict(data.inputs())[target], 1e-3);
  CHECK(assess(rare, whole.leave_one_out()[1]).rows == 4);
  CHECK(sw::gaussian_process(exec, rows, targets, {.landmarks = 149}).landmarks() == 0);
}

BACKEND_TEST("folds with landmarks never see their own rows", "[model]") {
  measured_graphs data(120);
  const auto folds = [&] {
    return cross_validate(exec, data.inputs(), {data.target()}, 3, sw::fold_split::random,
                          {.landmarks = 30})[0];
  };
  const sw::prediction found = folds();
  CHECK(assess(data.target(), found).rmse < 0.6);
  data.values[0] += 100;
  CHECK(folds().values[3] == found.values[3]);
}

BACKEND_TEST("too many rows get landmarks by default", "[model]") {
  sw::model_target target{"y", std::vector<double>(1'000'000)};
  target.values[0] = 1;
  CHECK((sw::landmarks_for(exec, {target}) > 1000 && sw::landmarks_for(exec, {target}) <= 20'000));
  std::fill(target.values.begin() + 1000, target.values.end(), NAN);
  CHECK(sw::landmarks_for(exec, {target}) == 0);
  CHECK_REFUSED(invalid_input, "at least 2", sw::landmarks_for(exec, {target}, {.landmarks = 1}));
}
