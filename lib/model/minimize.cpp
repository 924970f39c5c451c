#include <lbfgs.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <utility>

#include "model/numerics.hpp"

namespace sparsewalk::detail {
namespace {

/// libLBFGS is C, so an exception is kept until it has returned. Its own tests of convergence
/// divide by the loss, which may be negative here.
struct lbfgs_search {
  static double evaluate(void* self, const double* point, double* gradient, int size,
                         double /*step*/) {
    auto& search = *static_cast<lbfgs_search*>(self);
    if (search.thrown) return INFINITY;
    try {
      const std::vector<double> at(point, point + size);
      std::vector<double> slopes(size);
      const double value = search.loss(at, slopes);
      if (!std::isfinite(value)) return INFINITY;
      std::ranges::copy(slopes, gradient);
      if (value < search.least) std::tie(search.least, search.best) = std::pair(value, at);
      return value;
    } catch (...) {
      search.thrown = std::current_exception();
      return INFINITY;
    }
  }

  static int should_stop(void* self, const double* /*point*/, const double* /*gradient*/,
                         double value, double /*norm*/, double /*gradient_norm*/, double /*step*/,
                         int /*size*/, int steps, int /*evaluations*/) {
    auto& search = *static_cast<lbfgs_search*>(self);
    try {
      if (search.on_step) search.on_step(steps);
    } catch (...) {
      search.thrown = std::current_exception();
    }
    const double gain = std::exchange(search.earlier[steps % 2], value) - value;
    return search.thrown || gain < search.tolerance ? 1 : 0;
  }

  const objective& loss;
  const std::function<void(int)>& on_step;
  double tolerance;
  std::vector<double> best;
  double least = INFINITY;
  double earlier[2]{INFINITY, INFINITY};
  std::exception_ptr thrown{};
};

}  // namespace

std::vector<double> minimize(const objective& loss, std::vector<double> start, double tolerance,
                             const std::function<void(int)>& on_step) {
  lbfgs_search search{loss, on_step, tolerance, start};
  lbfgs_parameter_t settings;
  lbfgs_parameter_init(&settings);
  settings.m = 20;
  settings.epsilon = 1e-9;
  settings.max_iterations = most_search_steps;
  settings.max_linesearch = 10;
  // Unlike the default search, this one takes an infinite loss.
  settings.linesearch = LBFGS_LINESEARCH_BACKTRACKING_WOLFE;
  const int status = lbfgs(static_cast<int>(start.size()), start.data(), nullptr,
                           lbfgs_search::evaluate, lbfgs_search::should_stop, &search, &settings);
  if (search.thrown) std::rethrow_exception(search.thrown);
  if (status == LBFGSERR_OUTOFMEMORY) throw std::bad_alloc();
  return search.best;
}

}  // namespace sparsewalk::detail
