#include "model/likelihood.hpp"

#include "model/examples.hpp"
#include "model/model.hpp"
#include "model/numerics.hpp"

using namespace sw::test;

BACKEND_TEST("the loss's gradient agrees with central differences", "[model]") {
  using namespace sw::detail;
  const measured_graphs rows(20);
  training_set data(exec, rows_of(rows.inputs()), all_rows(rows.values.size()),
                    {rows.target(), rows.classes()},
                    {.covariance = "(similarity(g) + gaussian(t))^2 + graph(g) * matern(g) + "
                                   "subtrees(g) * linear(t) + 1"});
  pair_tables tables(data.backend, data.recipe, data.items, data.items, {});
  tables.set_scalings(data.scalings_for(all_rows(20)));
  for (const sw::model_target& target : data.targets) {
    target_loss loss(tables, {target, all_rows(20)});
    std::vector<double> point = target_loss::first_point(data.recipe.form);
    graph_maker maker(3);
    for (double& each : point) each += maker.real(-1, 1);
    std::vector<double> gradient(point.size());
    std::vector<double> expected;
    for (double& each : point) {
      each += 1e-5;
      const double above = loss(point, gradient);
      each -= 2e-5;
      expected.push_back((above - loss(point, gradient)) / 2e-5);
      each += 1e-5;
    }
    loss(point, gradient);
    check_close(gradient, expected, 1e-6);
  }
}

TEST_CASE("the search steps back from where there is no loss", "[model]") {
  const auto loss = [](const std::vector<double>& x, std::vector<double>& slope) {
    slope = {100 - 1 / x[0]};
    return 100 * x[0] - std::log(x[0]);
  };
  check_close(sw::detail::minimize(loss, {0.3}, 1e-12), {0.01}, 1e-6);
}
