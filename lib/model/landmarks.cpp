// Many rows are learnt through a few of them, the *landmarks*, as in T. Bui, J. Yan and R. Turner,
// "A Unifying Framework for Gaussian Process Pseudo-Point Approximations using Power Expectation
// Propagation" (2017). With L the factor of the landmarks' covariance, a row's covariances k with
// them give it the features L^-1 k. The rest is a linear regression, whose *information* C sums
// each row's features times themselves, over its noise.
//
// The result equals an exact model on the landmarks alone, with the noise L C^-1 L^T. It is stored
// as that, so nothing that uses a model needs to know of landmarks.

#include <numeric>
#include <set>

#include "model/matrices.hpp"
#include "model/model.hpp"
#include "runtime/hash.hpp"
#include "sparsewalk/core/view_of.hpp"
#include "sparsewalk/model/landmark_fit.hpp"

namespace sparsewalk {
namespace detail {
namespace {

constexpr std::string_view landmark_banner = "sparsewalk unfinished model ";
/// The covariance's parameters are fitted exactly, on so many landmarks.
constexpr std::size_t most_fitted_landmarks = 3000;
constexpr std::size_t most_calibrating_rows = 5000;

/// Each target's rows in a fixed random order, but with one of each class first.
std::vector<row_list> shuffled_rows(const std::vector<model_target>& targets) {
  std::vector<row_list> queues;
  for (const model_target& target : targets) {
    row_list& rows = queues.emplace_back(measured_rows({target}, 0, target.values.size()));
    std::ranges::sort(rows, {}, [](std::size_t row) { return hash_step(0, row); });
    std::set<double> met;
    for (std::size_t at = 0; at < rows.size() && met.size() < target.classes.size(); ++at) {
      if (met.insert(target.values[rows[at]]).second) std::swap(rows[at], rows[met.size() - 1]);
    }
  }
  return queues;
}

/// About `count` rows, ascending. The targets take turns, so that one with many gaps has its share,
/// and at least two.
row_list take_in_turn(const std::vector<row_list>& queues, std::size_t count) {
  std::set<std::size_t> taken;
  const std::size_t longest = std::ranges::max(queues, {}, &row_list::size).size();
  for (std::size_t turn = 0; turn < longest && (turn < 2 || taken.size() < count); ++turn) {
    for (const row_list& queue : queues) {
      if (turn < queue.size() && (turn < 2 || taken.size() < count)) taken.insert(queue[turn]);
    }
  }
  return {taken.begin(), taken.end()};
}

/// Gives a fitted target all its landmarks, and their factor L. Equal landmarks would make that
/// singular, so they have a little noise.
void take_landmarks(target_model& target, const target_model& all, const pair_tables& tables) {
  target.rows = all.rows;
  target.values = all.values;
  target.weights.assign(all.rows.size() * all.outputs(), 0);
  target.precisions.assign(all.rows.size(), 0);
  for (const double share : {0.1, 1.0, 1e1, 1e2, 1e3, 1e4, 1e5}) {
    target.memory = std::make_shared<arena>(tables.backend());
    double* square = covariances_on(*target.memory, tables, target.parameters, all.rows, all.rows,
                                    share * target.parameters.back());
    target.factor = square;
    if (factorize_on(tables.backend(), square, all.rows.size())) return;
  }
  throw convergence_error("the landmarks' covariance is not positive definite");
}

/// Some given rows, read and compared with the landmarks.
struct landmark_block {
  landmark_block(const model_state& model, const row_source& source, const row_list& rows)
      : query(model, matched_inputs(model, read_inputs(source, rows)), all_rows(rows.size())),
        targets(targets_in(streamed_of(model).targets, rows)) {}

  static const streamed_rows& streamed_of(const model_state& model) {
    if (!model.streamed) throw io_error("the unfinished model has no landmarks");
    return *model.streamed;
  }

  /// The places of those that have this target.
  [[nodiscard]] row_list places_with(std::size_t target) const {
    return measured_rows({targets[target]}, 0, query.places.size());
  }

  query_rows query;
  std::vector<model_target> targets;
};

/// Counting all that the landmarks leave of a row's variance would let them outweigh the other
/// rows, which predicts worse. A small share keeps rows with no noise from being fitted too
/// closely.
double noise_of(const target_model& target, double unexplained) {
  return target.parameters.back() + unexplained / 100;
}

/// One target's sums, on the backend.
struct regression_sums {
  regression_sums(arena& memory, const target_model& target)
      : information(diagonal_on(memory, target.rows.size(), 0)),
        evidence(memory.keep(std::vector<double>(target.weights.size()))) {}

  void add(const target_model& target, const landmark_block& block, std::size_t number) const {
    const row_list places = block.places_with(number);
    if (places.empty()) return;
    posterior prior(target, block.query.tables, places);
    std::vector<double> scales;
    std::vector<double> shares;
    for (std::size_t at = 0; at < places.size(); ++at) {
      scales.push_back(1 / std::sqrt(noise_of(target, prior.variances[at])));
      for (std::size_t output = 0; output < target.outputs(); ++output)
        shares.push_back(scales[at] *
                         target.standardized(block.targets[number].values[places[at]], output));
    }
    arena& scratch = prior.scratch;
    SPARSEWALK_ON(scratch, scale_and_add_rows, prior.whitened, places.size(), target.rows.size(),
                  scratch.share(scales), scratch.share(shares), target.outputs(), evidence);
    add_products_on(scratch, products_of::columns, prior.whitened, places.size(),
                    target.rows.size(), 1, information);
  }

  double* information;
  /// For each output, the sum of each row's features times its value, over its noise.
  double* evidence;
};

std::size_t count_sums(const target_model& target) {
  return triangle_size(target.rows.size()) + target.weights.size();
}

void require_factor(const any_backend& backend, double* square, std::size_t size) {
  if (!factorize_on(backend, square, size))
    throw convergence_error("the landmarks' regression is not positive definite");
}

/// The target as an exact model on its landmarks.
target_model with_sums(const any_backend& backend, const target_model& prior,
                       std::span<const double> sums) {
  const std::size_t size = prior.rows.size();
  const auto information = sums.first(triangle_size(size));
  target_model target = prior;
  {
    arena scratch(backend);
    double* precision = square_on(scratch, information, size, 1);
    require_factor(backend, precision, size);
    double* weights = scratch.keep(sums.subspan(information.size()));
    solve_factored(backend, precision, size, weights, prior.outputs());
    solve_rows_on(backend, prior.factor, size, solve_by::transpose, weights, prior.outputs());
    target.weights = backend.read(weights, prior.weights.size());
  }
  // Beside the prior's information of 1, this ridge is nothing, unless rounding needs more.
  double trace = 0;
  for (std::size_t row = 1; row <= size; ++row) trace += information[triangle_size(row) - 1];
  arena scratch(backend);
  double* root = square_on(scratch, information, size, std::max(1e-6, 1e-15 * trace));
  require_factor(backend, root, size);
  double* factor =
      square_on(scratch, SPARSEWALK_ON(backend, packed_triangle, prior.factor, size), size);
  target.memory = std::make_shared<arena>(backend);
  double* covariance = diagonal_on(*target.memory, size, 0);
  add_products_on(backend, products_of::rows, factor, size, size, 1, covariance);
  solve_rows_on(backend, root, size, solve_by::factor, factor, size);
  add_products_on(backend, products_of::rows, factor, size, size, 1, covariance);
  require_factor(backend, covariance, size);
  target.factor = covariance;
  return target;
}

/// What some rows would get if they were left out of one target's regression.
struct left_out_sample {
  void add(const target_model& prior, const target_model& target, const landmark_block& block,
           std::size_t number, const row_list& given) {
    const row_list places = block.places_with(number);
    if (places.empty()) return;
    const posterior before(prior, block.query.tables, places);
    const posterior after(target, block.query.tables, places);
    for (std::size_t at = 0; at < places.size(); ++at) {
      const double of_weights = std::max(after.variances[at] - before.variances[at], 0.0);
      const double leverage =
          std::min(of_weights / noise_of(prior, before.variances[at]), 1 - 1e-9);
      rows.push_back(given[places[at]]);
      truths.push_back(block.targets[number].values[places[at]]);
      variances.push_back(prior.parameters.back() + before.variances[at] +
                          of_weights / (1 - leverage));
      for (std::size_t output = 0; output < target.outputs(); ++output) {
        const double measured = target.standardized(truths.back(), output);
        const double error =
            (measured - after.means[at * target.outputs() + output]) / (1 - leverage);
        means.push_back(measured - error);
        squared_scores += error * error / variances.back();
      }
    }
  }

  void calibrate(target_model& target) const {
    if (!target.classes.empty()) return target.calibrate(means, truths);
    // Ten more rows with the expected error keep a small sample from setting it far off.
    target.variance_scale = (squared_scores + 10) / static_cast<double>(rows.size() + 10);
  }

  row_list rows;
  std::vector<double> truths;
  std::vector<double> means;
  std::vector<double> variances;
  double squared_scores = 0;
};

/// Rows that are no landmarks, of each target that has some.
row_list calibrating_rows(const model_state& model, const std::vector<model_target>& targets) {
  std::vector<row_list> queues = shuffled_rows(targets);
  for (row_list& queue : queues) {
    const auto is_landmark = [&](std::size_t row) {
      return std::ranges::binary_search(model.rows, row);
    };
    if (!std::ranges::all_of(queue, is_landmark)) std::erase_if(queue, is_landmark);
  }
  return take_in_turn(queues, most_calibrating_rows);
}

}  // namespace
}  // namespace detail

std::size_t landmarks_for(const any_executor& exec, const std::vector<model_target>& targets,
                          const gaussian_process_options& options) {
  using namespace detail;
  const std::size_t given = targets.empty() ? 0 : targets[0].values.size();
  check_targets(targets, given);
  const std::size_t rows = measured_rows(targets, 0, given).size();
  if (options.landmarks) {
    if (*options.landmarks < 2) throw invalid_input("a model needs at least 2 landmarks");
    return *options.landmarks < rows ? *options.landmarks : 0;
  }
  // Either way a fit holds up to two matrices for each target, and a few tables. They get half of
  // the memory.
  const double bytes = std::visit([](const auto& chosen) { return memory_bytes(chosen); }, exec);
  const auto that_fit = static_cast<std::size_t>(
      std::sqrt(bytes / 2 / sizeof(double) / static_cast<double>(2 * targets.size() + 6)));
  const bool is_gpu = std::holds_alternative<cuda_executor>(exec);
  if (rows <= std::min<std::size_t>(that_fit, is_gpu ? 20'000 : 8'000)) return 0;
  return std::min<std::size_t>(that_fit, is_gpu ? 16'000 : 6'000);
}

void landmark_sums::add(const landmark_sums& other) {
  if (numbers.empty()) numbers.resize(other.numbers.size());
  detail::check_length("the sums", other.numbers.size(), numbers.size());
  std::ranges::transform(numbers, other.numbers, numbers.begin(), std::plus{});
  rows.insert(rows.end(), other.rows.begin(), other.rows.end());
  keys.insert(keys.end(), other.keys.begin(), other.keys.end());
}

landmark_fit::landmark_fit(const any_executor& exec, const row_source& source,
                           const std::vector<model_target>& targets,
                           const gaussian_process_options& options) {
  using namespace detail;
  check_targets(targets, source.count);
  const std::size_t wanted = landmarks_for(exec, targets, options);
  const std::size_t count = wanted > 0 ? wanted : source.count;
  const std::vector<row_list> queues = shuffled_rows(targets);
  const auto model = std::make_shared<model_state>(
      training_set(exec, source, take_in_turn(queues, count), targets, options), options);
  model->streamed = {targets};
  row_list fitted = take_in_turn(queues, std::min(count, most_fitted_landmarks));
  for (std::size_t& row : fitted)
    row = std::ranges::lower_bound(model->rows, row) - model->rows.begin();

  pair_tables tables(model->backend, model->recipe, model->items, model->items, options.progress);
  const row_list all = all_rows(model->rows.size());
  tables.set_scalings(model->scalings = model->scalings_for(all));
  for (const model_target& each : model->targets) {
    target_model& target = model->fitted.emplace_back(each, fitted);
    target.fit(tables, options.progress);
    take_landmarks(target, {each, all}, tables);
  }
  state_ = model;
}

landmark_fit::landmark_fit(const any_executor& exec, std::string_view bytes,
                           const descriptor_toolkit& descriptors)
    : state_(detail::model_from_bytes(exec, bytes, detail::landmark_banner, descriptors)) {}

std::string landmark_fit::to_bytes() const {
  return detail::model_to_bytes(*state_, detail::landmark_banner);
}

landmark_sums landmark_fit::sums_of(const row_source& source, std::size_t first, std::size_t last,
                                    const model_progress& progress) const {
  using namespace detail;
  const model_state& model = *state_;
  if (first > last || last > model.given_rows)
    throw invalid_input("there are no rows from ", first, " up to ", last, " among ",
                        model.given_rows);
  arena memory(model.backend);
  std::vector<regression_sums> sums;
  sums.reserve(model.fitted.size());
  for (const target_model& target : model.fitted) sums.emplace_back(memory, target);
  landmark_sums found{{}, measured_rows(landmark_block::streamed_of(model).targets, first, last)};
  for_each_block(found.rows, std::max<std::size_t>(model.block_rows(), 1024), progress,
                 [&](const row_list& rows) {
                   const landmark_block block(model, source, rows);
                   std::ranges::copy(row_keys(memory.cpu, model.recipe, block.query.items),
                                     std::back_inserter(found.keys));
                   for (std::size_t at = 0; at < sums.size(); ++at)
                     sums[at].add(model.fitted[at], block, at);
                 });
  for (std::size_t at = 0; at < sums.size(); ++at) {
    const target_model& target = model.fitted[at];
    for (const auto& part :
         {SPARSEWALK_ON(memory, packed_triangle, sums[at].information, target.rows.size()),
          memory.read(sums[at].evidence, target.weights.size())})
      found.numbers.insert(found.numbers.end(), part.begin(), part.end());
  }
  return found;
}

gaussian_process landmark_fit::finish(const row_source& source, const landmark_sums& all,
                                      const model_progress& progress) const {
  using namespace detail;
  const auto model = std::make_shared<model_state>(*state_);
  streamed_rows streamed = landmark_block::streamed_of(*model);
  row_list rows = all.rows;
  std::ranges::sort(rows);
  std::size_t count = 0;
  for (const target_model& target : model->fitted) count += count_sums(target);
  if (rows != measured_rows(streamed.targets, 0, model->given_rows) ||
      all.keys.size() != rows.size() || all.numbers.size() != count)
    throw invalid_input("the sums must be of this fit, and hold each of its rows once");
  streamed.keys.resize(model->given_rows);
  for (std::size_t at = 0; at < rows.size(); ++at) streamed.keys[all.rows[at]] = all.keys[at];
  for (std::size_t first = 0; target_model& target : model->fitted) {
    target = with_sums(model->backend, target,
                       std::span(all.numbers).subspan(first, count_sums(target)));
    first += count_sums(target);
  }

  std::vector<left_out_sample> samples(model->fitted.size());
  for_each_block(calibrating_rows(*model, streamed.targets), model->block_rows(), progress,
                 [&](const row_list& given) {
                   const landmark_block block(*model, source, given);
                   for (std::size_t at = 0; at < samples.size(); ++at)
                     samples[at].add(state_->fitted[at], model->fitted[at], block, at, given);
                 });
  for (std::size_t at = 0; at < samples.size(); ++at) {
    const left_out_sample& sample = samples[at];
    sample.calibrate(model->fitted[at]);
    place_rows(streamed.left_out.emplace_back(), model->given_rows,
               model->fitted[at].from_outputs(sample.means, sample.variances), sample.rows);
  }
  model->streamed = std::move(streamed);
  return gaussian_process(model);
}

}  // namespace sparsewalk
