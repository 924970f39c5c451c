// Chooses a batch greedily. Each choice is taken as measured at its prediction (Ginsbourger, Le
// Riche and Carraro, 2010), which lowers the variances of the rows that are like it.

#include <numbers>
#include <unordered_map>
#include <unordered_set>

#include "model/matrices.hpp"
#include "model/model.hpp"
#include "sparsewalk/primitives/loops.hpp"

namespace sparsewalk {
namespace detail {
namespace {

/// Time grows with the square of the choices that are taken as measured, so later ones are not.
constexpr std::size_t most_conditioned = 2048;
constexpr std::size_t most_candidates = 16'384;
constexpr std::size_t least_candidates = 2048;
/// A row whose error has a correlation above this with a chosen row's would repeat it.
constexpr double most_correlation = 0.9;

/// The logarithm of the mean of max(z + x, 0), for a standard normal x.
double log_improvement(double z) {
  const double log_density = -z * z / 2 - std::log(2 * std::numbers::pi) / 2;
  if (z < -20) return log_density - 2 * std::log(-z);  // The two terms below cancel.
  return std::log(std::exp(log_density) + z * std::erfc(-z / std::numbers::sqrt2) / 2);
}

/// Scores a row by its standardised mean and variance.
class acquisition {
 public:
  acquisition(const model_state& model, const suggestion_options& options)
      : target(model.target_at(options.target)),
        by(options.strategy.value_or(options.maximize ? suggestion_strategy::upper_bound
                                                      : suggestion_strategy::variance)),
        sign_(options.maximize.value_or(true) ? 1 : -1),
        exploration_(options.exploration) {
    if (by != suggestion_strategy::variance && !options.maximize)
      throw invalid_input("this strategy must know whether to maximize or to minimize");
    if (by != suggestion_strategy::variance && target.outputs() > 1)
      throw invalid_input(
          "more than two classes have no order, so they are chosen only by variance");
    if (exploration_ < 0 || !std::isfinite(exploration_))
      throw invalid_input("the exploration must be finite and not negative, but is ", exploration_);
    const std::vector<double> values = std::move(model.given_targets()[options.target].values);
    const auto keys = model.streamed ? model.streamed->keys
                                     : row_keys(model.backend.cpu, model.recipe, model.items);
    for (std::size_t at = 0; at < keys.size(); ++at) {
      const double value = values[model.streamed ? at : model.rows[at]];
      if (std::isnan(value)) continue;
      measured.insert(keys[at]);
      best_ = std::max(best_, sign_ * target.standardized(value, 0));
    }
  }

  [[nodiscard]] double operator()(const posterior& found, std::size_t row) const {
    const double mean = sign_ * found.means[row * target.outputs()];
    const double deviation =
        std::sqrt(std::max(target.variance_scale * found.variances[row], 1e-300));
    if (by == suggestion_strategy::variance) return deviation;
    if (by == suggestion_strategy::value) return mean;
    if (by == suggestion_strategy::upper_bound) return mean + exploration_ * deviation;
    return std::log(deviation) + log_improvement((mean - best_) / deviation);
  }

  const target_model& target;
  suggestion_strategy by;
  std::unordered_set<std::uint64_t> measured;

 private:
  double sign_;
  double exploration_;
  double best_ = -HUGE_VAL;
};

/// The best rows that are new and distinct, the best first.
row_list best_rated(const std::vector<rating>& ratings, std::size_t count) {
  row_list order = all_rows(ratings.size());
  std::erase_if(order, [&](std::size_t row) { return std::isnan(ratings[row].score); });
  // Equal rows may be rounded apart, and the first of them is the one to name.
  std::unordered_set<std::uint64_t> met;
  std::erase_if(order, [&](std::size_t row) { return !met.insert(ratings[row].key).second; });
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t row) { return ratings[row].score; });
  count = std::min(count, order.size());
  order.resize(std::min(order.size(),
                        std::max(count, std::clamp(8 * count, least_candidates, most_candidates))));
  return order;
}

class greedy_batch {
 public:
  greedy_batch(const model_state& model, const acquisition& score,
               const std::vector<model_input>& inputs, const row_list& rows)
      : model_(model),
        score_(score),
        query_(model, inputs, rows),
        found_(score.target, query_.tables, query_.places),
        first_variances_(found_.variances),
        waiting_(query_.places),
        repeats_(rows.size()) {}

  /// The place of the best candidate that is left.
  std::size_t take() {
    const bool conditions = changes_.size() < most_conditioned;
    if (conditions || !std::exchange(is_settled_, true)) sort_waiting();
    const std::size_t chosen = waiting_.back();
    if (conditions && !covariances_.contains(chosen)) fetch_covariances();
    if (conditions) condition_on(chosen);
    waiting_.pop_back();
    return chosen;
  }

 private:
  /// The best goes last. Repeats come only after all others.
  void sort_waiting() {
    std::vector<double> scores(repeats_.size());
    for (const std::size_t place : waiting_) scores[place] = score_(found_, place);
    std::ranges::sort(waiting_, {}, [&](std::size_t place) {
      return std::tuple(repeats_[place] == 0, scores[place], ~place);
    });
  }

  /// Of the next few with all candidates, given the training rows. One call costs about what all
  /// of these do.
  void fetch_covariances() {
    constexpr std::size_t at_once = 32;
    row_list places;
    for (auto next = waiting_.rbegin(); next != waiting_.rend() && places.size() < at_once;
         ++next) {
      if (!covariances_.contains(*next)) places.push_back(*next);
    }
    item_sets items;
    for (const input_recipe& input : model_.recipe.inputs)
      items.push_back(query_.items[items.size()].repeated(model_.backend, input, places));
    pair_tables tables(model_.backend, model_.recipe, items, query_.items, {});
    tables.set_scalings(model_.scalings);
    arena scratch(model_.backend);
    const std::size_t count = query_.places.size();
    const std::size_t size = score_.target.rows.size();
    const double* prior = covariances_on(scratch, tables, score_.target.parameters,
                                         all_rows(places.size()), query_.places);
    std::vector<double> whitened(places.size() * size);
    for (std::size_t at = 0; at < places.size(); ++at)
      scratch.read(found_.whitened + places[at] * size, size, &whitened[at * size]);
    const auto explained = SPARSEWALK_ON(scratch, row_products, found_.whitened, count, size,
                                         scratch.share(whitened), places.size());
    for (std::size_t at = 0; at < places.size(); ++at) {
      std::vector<double>& own = covariances_[places[at]] = scratch.read(prior + at * count, count);
      for (std::size_t other = 0; other < count; ++other)
        own[other] -= explained[other * places.size() + at];
    }
  }

  /// One step of a pivoted Cholesky factorisation.
  void condition_on(std::size_t chosen) {
    std::vector<double> change = std::move(covariances_.extract(chosen).mapped());
    for (std::size_t other = 0; score_.by != suggestion_strategy::variance && other < change.size();
         ++other) {
      if (change[other] >
          most_correlation * std::sqrt(first_variances_[chosen] * first_variances_[other]))
        repeats_[other] = 1;
    }
    const double root = std::sqrt(found_.variances[chosen] + score_.target.parameters.back());
    constexpr std::size_t strip = 512;
    run_tasks(model_.backend.cpu, divide_up(change.size(), strip), [&](std::size_t task) {
      const std::size_t last = std::min(change.size(), (task + 1) * strip);
      for (const std::vector<double>& earlier : changes_) {
        for (std::size_t at = task * strip; at < last; ++at)
          change[at] -= earlier[chosen] * earlier[at];
      }
    });
    for (std::size_t at = 0; at < change.size(); ++at) {
      change[at] /= root;
      found_.variances[at] = std::max(found_.variances[at] - change[at] * change[at], 0.0);
    }
    changes_.push_back(std::move(change));
  }

  const model_state& model_;
  const acquisition& score_;
  query_rows query_;
  posterior found_;
  std::vector<double> first_variances_;
  row_list waiting_;
  std::vector<std::uint8_t> repeats_;
  std::unordered_map<std::size_t, std::vector<double>> covariances_;
  std::vector<std::vector<double>> changes_;
  bool is_settled_ = false;
};

}  // namespace
}  // namespace detail

suggestion_strategy parse_strategy(std::string_view name) {
  const std::vector<std::string> known{"variance", "value", "upper_bound", "expected_improvement"};
  std::string plain(name);
  std::ranges::replace(plain, '-', '_');
  const auto found = std::ranges::find(known, plain);
  if (found == known.end())
    throw invalid_input("there is no strategy ", text::excerpt(name), "; there are ",
                        text::joined(known));
  return static_cast<suggestion_strategy>(found - known.begin());
}

std::vector<std::size_t> shortlist(const std::vector<rating>& ratings, std::size_t count) {
  std::vector<std::size_t> rows = detail::best_rated(ratings, count);
  std::ranges::sort(rows);
  return rows;
}

std::vector<rating> gaussian_process::rate(const std::vector<model_input>& pool,
                                           const suggestion_options& options,
                                           const model_progress& progress) const {
  using namespace detail;
  const acquisition score(*state_, options);
  const std::vector<model_input> matched = matched_inputs(*state_, pool);
  std::vector<rating> ratings;
  for_each_block(
      all_rows(count_rows(matched)), state_->block_rows(), progress, [&](const row_list& block) {
        const query_rows query(*state_, matched, block);
        const posterior found(score.target, query.tables, query.places,
                              score.by != suggestion_strategy::value);
        for (std::size_t at = 0;
             const std::uint64_t key : row_keys(state_->backend.cpu, state_->recipe, query.items)) {
          ratings.push_back({score.measured.contains(key) ? NAN : score(found, at), key});
          ++at;
        }
      });
  return ratings;
}

std::vector<std::size_t> gaussian_process::suggest(const std::vector<model_input>& pool,
                                                   std::size_t count,
                                                   const suggestion_options& options,
                                                   const model_progress& progress) const {
  using namespace detail;
  row_list best = best_rated(rate(pool, options, progress), count);
  count = std::min(count, best.size());
  if (count == 0) return {};
  const row_list candidates(best.data(), best.data() + std::min(best.size(), most_candidates));
  const acquisition score(*state_, options);
  greedy_batch batch(*state_, score, matched_inputs(*state_, pool), candidates);
  for (std::size_t at = 0; at < std::min(count, candidates.size()); ++at) {
    if (progress) progress("choices", at, count);
    best[at] = candidates[batch.take()];
  }
  best.resize(count);
  return best;
}

}  // namespace sparsewalk
