#pragma once

// The solver for directed graphs, which both backends share.
//
// Their system y = V (b + W y) is not symmetric, so conjugate gradients do not apply. A
// Gauss-Seidel sweep takes y to G y + f. Repeating it always converges, and at once where the order
// of the rows follows all walks. For the rest, BiCGSTAB (van der Vorst, 1992) solves
// (1 - G) y = f in far fewer sweeps. It may break down or drift, so only a plain sweep can accept
// its result, and where it stops gaining, plain sweeps finish the work.
//
// A backend provides a *system*, all of whose threads make the same calls:
//
//   each<N>(step)    step(entry, sums) for each entry; gives the totals of N sums
//   sweep<N>(step)   the same in the rows' order, with the entry of W t as a third argument
//   goes_on(wanted)  whether any pair that shares its threads wants to. The others sit out
//   finish()         stores v as the neighbour sum, and gives the value

#include <cmath>

#include "marginalized/solver/stages.hpp"

namespace sparsewalk::detail {

inline constexpr int directed_vectors = 5;

/// One unknown, or a vector register of them.
template <class Numbers>
struct directed_entry {
  /// What sweeps work on, in place.
  Numbers& t;
  /// The solution, the residual, the search direction, and 1 - G times that.
  Numbers& y;
  Numbers& r;
  Numbers& p;
  Numbers& v;
  const Numbers& similarity;
  /// b, or the seed.
  const Numbers& source;
  /// The product of the roots of the degrees.
  const Numbers& roots;
  /// BiCGSTAB's shadow residual.
  const Numbers& shadow;
};

/// A row's or a column's factor of the shadow residual. It is positive, as the slowest error is,
/// and irregular, since a constant one breaks down on regular graphs.
template <class T>
SPARSEWALK_HOST_DEVICE T shadow_factor(std::uint32_t index) {
  return T{1} + static_cast<T>(index * 0x9E3779B9U >> 24) / 256;
}

template <class T, int Count>
struct directed_sums {
  T of[Count > 0 ? Count : 1]{};
};

template <class T, class System>
class directed_iteration {
  /// BiCGSTAB is given up after so many steps with no new least residual.
  static constexpr int patience = 64;

 public:
  SPARSEWALK_HOST_DEVICE directed_iteration(System& system, const pass_settings& settings,
                                            const graph_shape& walked, const graph_shape& lane,
                                            source_kind source)
      : system_(system),
        settings_(settings),
        is_seeded_(is_seeded(source)),
        tolerance_(static_cast<T>(settings.tolerance) / static_cast<T>(walked.degree_spread) /
                   static_cast<T>(lane.degree_spread)),
        rounding_(roundoff<T> * (4 + static_cast<T>(walked.max_degree + lane.max_degree) / 2)) {
    // An entry of the first solve is the mean length of the walks that match, and each step of
    // those adds its rounding. The later solves have the same matrix.
    if (source == source_kind::degrees || source == source_kind::degrees_as_seed)
      longest_walks_ = static_cast<T>(settings.rounding_limit) / rounding_;
  }

  SPARSEWALK_HOST_DEVICE pair_result solve() {
    system_.template each<0>(
        [&](const auto& at, auto& /*sums*/) { at.t = at.y = at.source * T(is_seeded_ ? 1 : 0); });
    while (system_.goes_on(end_ == outcome::running)) {
      const bool accelerates = take_plain_step();
      if (system_.goes_on(accelerates)) accelerate(accelerates);
    }
    system_.goes_on(true);
    return {system_.finish(), end_, sweeps_};
  }

 private:
  /// Finds the true residual. Gives whether BiCGSTAB should reduce it.
  SPARSEWALK_HOST_DEVICE bool take_plain_step() {
    const bool is_first = sweeps_ == 0;
    const auto [totals] =
        system_.template sweep<4>([&](const auto& at, auto& sums, const auto& sum) {
          at.v = sum;
          at.t = is_seeded_ ? at.source + at.similarity * sum : at.similarity * (at.source + sum);
          at.r = at.p = at.t - at.y;
          if (is_first || is_plain_) at.y = at.t;
          sums[0] += at.r * at.r;
          sums[1] += at.t * at.t;
          sums[2] += at.r * at.shadow;
          sums[3] += at.t > at.roots * longest_walks_ ? at.t : T{0} * at.t;
        });
    if (end_ != outcome::running) return false;
    sweeps_ += sweeps_ < settings_.max_iterations ? 1 : 0;
    rho_ = totals[2];
    is_first ? set_target(totals[0], totals[1]) : judge(totals[0], totals[1], totals[3] > 0);
    return end_ == outcome::running && !is_first && !is_plain_;
  }

  SPARSEWALK_HOST_DEVICE void set_target(T squares, T solution_squares) {
    first_squares_ = squares;
    target_ = tolerance_ * tolerance_ * squares;
    if (!(solution_squares >= 0)) {
      end_ = outcome::not_a_number;
    } else if (tolerance_ * tolerance_ < noise_floor<T> ||
               (target_ < noise_floor<T> && settings_.refuses_tiny)) {
      end_ = outcome::imprecise;
    }
    target_ = target_ < noise_floor<T> ? noise_floor<T> : target_;
  }

  SPARSEWALK_HOST_DEVICE void judge(T squares, T solution_squares, bool has_long_walks) {
    const bool has_gained = 16 * squares <= checked_squares_;
    checked_squares_ = squares;
    // Rounding keeps the residual from going much below this share of the solution.
    const T floor = has_gained || is_plain_ ? 2 * roundoff<T> : rounding_;
    const bool is_done = squares <= target_ + floor * floor * solution_squares;
    if (!(solution_squares < INFINITY) ||
        (has_long_walks && (is_done || 100 * squares <= first_squares_))) {
      end_ = outcome::imprecise;
    } else if (is_done) {
      end_ = outcome::converged;
    } else if (sweeps_ >= settings_.max_iterations) {
      end_ = outcome::out_of_iterations;
    }
    is_plain_ = is_plain_ || !has_gained;
  }

  /// Improves y, and leaves a copy in t.
  SPARSEWALK_HOST_DEVICE void accelerate(bool is_wanted) {
    system_.template each<0>([](const auto& at, auto& /*sums*/) { at.t = at.p; });
    T least = checked_squares_;
    int idle = 0;
    for (bool is_active = is_wanted; system_.goes_on(is_active);) {
      const T squares = take_fast_step(is_active);
      idle = squares < least ? 0 : idle + 1;
      least = squares < least ? squares : least;
      is_active = is_active && squares > target_ && squares * roundoff<T> < least &&
                  idle < patience && sweeps_ < settings_.max_iterations;
    }
    system_.goes_on(is_wanted);
    system_.template each<0>([](const auto& at, auto& /*sums*/) { at.t = at.y; });
  }

  /// One step of BiCGSTAB, with p in t. Gives the residual's squared norm, and clears `is_active`
  /// if it ends half way.
  SPARSEWALK_HOST_DEVICE T take_fast_step(bool& is_active) {
    const auto [along] = system_.template sweep<1>([](const auto& at, auto& sums, const auto& sum) {
      at.t = at.similarity * sum;
      at.v = at.p - at.t;
      sums[0] += at.v * at.shadow;
    });
    const T alpha = rho_ / along[0];
    if (!goes_on_with(alpha, is_active)) return 0;
    const auto [half] = system_.template each<2>([&](const auto& at, auto& sums) {
      at.y += alpha * at.p;
      at.t = at.r -= alpha * at.v;
      sums[0] += at.r * at.r;
      sums[1] += at.r * at.shadow;
    });
    is_active = is_active && half[0] > target_;
    if (!system_.goes_on(is_active)) return 0;

    const auto [fit] = system_.template sweep<3>([](const auto& at, auto& sums, const auto& sum) {
      at.t = at.similarity * sum;
      const auto change = at.r - at.t;
      sums[0] += change * at.r;
      sums[1] += change * change;
      sums[2] += change * at.shadow;
    });
    const T omega = fit[0] / fit[1];
    const T rho = half[1] - omega * fit[2];
    const T beta = rho / rho_ * (alpha / omega);
    rho_ = rho;
    if (!goes_on_with(omega, is_active)) return 0;
    return system_
        .template each<1>([&](const auto& at, auto& sums) {
          at.y += omega * at.r;
          at.r -= omega * (at.r - at.t);
          at.t = at.p = at.r + beta * (at.p - omega * at.v);
          sums[0] += at.r * at.r;
        })
        .of[0];
  }

  /// Counts a sweep. A step that is too long, or NaN, shows a breakdown.
  SPARSEWALK_HOST_DEVICE bool goes_on_with(T step_length, bool& is_active) {
    sweeps_ += is_active && sweeps_ < settings_.max_iterations ? 1 : 0;
    is_active = is_active && fabs(step_length) * roundoff<T> < 1;
    return system_.goes_on(is_active);
  }

  System& system_;
  const pass_settings& settings_;
  bool is_seeded_;
  T tolerance_;
  /// The most relative error of one step.
  T rounding_;
  T longest_walks_ = INFINITY;
  // Squared norms of residuals: the one wanted, that of the first sweep, and the latest true one.
  T target_ = 0;
  T first_squares_ = 0;
  T checked_squares_ = INFINITY;
  /// The residual times the shadow residual.
  T rho_ = 0;
  bool is_plain_ = false;
  std::int32_t sweeps_ = 0;
  outcome end_ = outcome::running;
};

}  // namespace sparsewalk::detail
