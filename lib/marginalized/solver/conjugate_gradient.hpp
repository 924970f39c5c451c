#pragma once

// The scalar half of the solver, which both backends share.
//
// With weights scaled by the roots of the degrees, a pair's system is (V^-1 - L - L^T) y = b, where
// L holds the couplings from each row to earlier rows. It is solved by conjugate gradients under a
// symmetric Gauss-Seidel preconditioner, in the form of Eisenstat (1981), which costs no more than
// one product with the matrix and never divides by V:
//
//   start     z = b + L t;   t = V z;   rz = sum V z^2;   s = 0
//   backward  s = z + beta s;   u = L^T t;   t = V (s + u);   curvature = sum t (s - u)
//             y += alpha t
//   forward   v = s + L t;   t = V v - t;   z -= alpha v;   rz = sum V z^2
//
// Rows of the first colour have no earlier neighbours. Starting from y = V b there keeps their z
// and s at 0 for good, so they are not stored, and the forward sweep only negates their t, which
// the backward sweep does ahead of it. Their y is not summed either: where it is wanted, it follows
// from the other rows at the end.

#include <cfloat>
#include <cstdint>
#include <type_traits>

#include "marginalized/batch/walk_layout.hpp"
#include "sparsewalk/core/host_device.hpp"

namespace sparsewalk::detail {

struct pass_settings {
  double tolerance;
  /// A pair is given up when its estimated relative rounding error passes this.
  double rounding_limit;
  std::int32_t max_iterations;

  /// Give up pairs whose values are too small for the arithmetic.
  bool refuses_tiny;
  /// Give up pairs whose distance is too small for the arithmetic.
  bool refuses_close;
  /// Solve only the pairs whose output is NaN.
  bool only_unresolved;
};

enum class outcome { running, converged, out_of_iterations, imprecise, not_a_number };

struct pair_result {
  double value = 0;
  outcome end = outcome::converged;
  std::int32_t iterations = 0;

  /// Takes in a further solve for the same pair.
  SPARSEWALK_HOST_DEVICE void add(const pair_result& later) {
    end = later.end;
    iterations +=
        later.iterations < INT32_MAX - iterations ? later.iterations : INT32_MAX - iterations;
  }

  SPARSEWALK_HOST_DEVICE void give_up() {
    if (end == outcome::converged) end = outcome::imprecise;
  }
};

template <class T>
inline constexpr T roundoff = (std::is_same_v<T, float> ? FLT_EPSILON : DBL_EPSILON) / 2;
/// Sums of squares below this have lost digits to underflow.
template <class T>
inline constexpr T noise_floor = (std::is_same_v<T, float> ? FLT_MIN : DBL_MIN) / roundoff<T>;

template <class T>
class conjugate_gradient {
 public:
  /// `eliminated` and `remaining` are rz over the first colour and over the rest. `longest_sum` is
  /// the most terms of the kernel value that are added in precision T.
  SPARSEWALK_HOST_DEVICE conjugate_gradient(const pass_settings& settings,
                                            const graph_shape& walked, const graph_shape& lane,
                                            std::int32_t longest_sum, T eliminated, T remaining)
      : rz_(remaining),
        energy_(eliminated),
        solution_norm_(eliminated),
        direction_norm_(remaining),
        max_iterations_(settings.max_iterations) {
    // The residual's norm weighs a vertex by its degree, and the kernel value does not. The spread
    // bounds what that can hide.
    const T spread = static_cast<T>(walked.degree_spread) * static_cast<T>(lane.degree_spread);
    const T tolerance = static_cast<T>(settings.tolerance) / spread;
    const T first_rz = eliminated + remaining;
    target_rz_ = tolerance * tolerance * first_rz;

    // Rounding perturbs each coupling by a few units, and more where many are summed.
    const T units = 12 + static_cast<T>(walked.max_degree + lane.max_degree) / 2;
    const T allowed = static_cast<T>(settings.rounding_limit) / roundoff<T> - longest_sum / T{4};
    max_amplification_ = allowed / units;

    if (!(first_rz >= 0)) {
      end_ = outcome::not_a_number;
    } else if (tolerance * tolerance < noise_floor<T> ||
               (target_rz_ < noise_floor<T> && settings.refuses_tiny)) {
      end_ = outcome::imprecise;
    } else {
      target_rz_ = target_rz_ < noise_floor<T> ? noise_floor<T> : target_rz_;
      judge(true);
    }
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool is_running() const { return end_ == outcome::running; }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE T beta() const { return beta_; }

  /// Takes the backward sweep's sum, and returns alpha.
  SPARSEWALK_HOST_DEVICE T step_length(T curvature) {
    alpha_ = rz_ / curvature;
    return alpha_;
  }

  /// Takes the forward sweep's sum.
  SPARSEWALK_HOST_DEVICE void finish_step(T rz) {
    ++iterations_;
    const bool is_sound = alpha_ > 0 && alpha_ * direction_norm_ <= max_amplification_ * rz_;
    beta_ = rz / rz_;
    // Steihaug's (1983) recurrences for the solution's norm under the preconditioner.
    energy_ += alpha_ * rz_;
    solution_norm_ += alpha_ * (2 * cross_term_ + alpha_ * direction_norm_);
    cross_term_ = beta_ * (cross_term_ + alpha_ * direction_norm_);
    direction_norm_ = rz + beta_ * beta_ * direction_norm_;
    rz_ = rz;
    judge(is_sound);
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE pair_result result(double value) const {
    return {value, end_, iterations_};
  }

 private:
  // A vector's norm over its energy is the factor by which the system magnifies an error in its
  // couplings: about 1 / 4q for unlabelled graphs, and near 1 where few walks match. Each direction
  // is judged as well as the solution, whose norm hardly sees a part of a graph with light weights.
  SPARSEWALK_HOST_DEVICE void judge(bool direction_is_sound) {
    if (!(direction_is_sound && solution_norm_ <= max_amplification_ * energy_)) {
      end_ = outcome::imprecise;
    } else if (rz_ <= target_rz_) {
      end_ = outcome::converged;
    } else if (iterations_ >= max_iterations_) {
      end_ = outcome::out_of_iterations;
    }
  }

  T rz_;
  T target_rz_;
  T alpha_ = 1;
  T beta_ = 0;
  T energy_;
  T solution_norm_;
  T cross_term_ = 0;
  T direction_norm_;
  T max_amplification_;
  std::int32_t iterations_ = 0;
  std::int32_t max_iterations_;
  outcome end_ = outcome::running;
};

}  // namespace sparsewalk::detail
