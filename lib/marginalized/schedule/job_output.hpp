#pragma once

// Where a job's results go, and how self-similarities turn a raw value into the one asked for.

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "sparsewalk/kernel/evaluate.hpp"

namespace sparsewalk::detail {

enum class job_shape : std::int32_t {
  /// All pairs of `first`, which equals `second`. Each is solved once and stored twice.
  triangle,
  rectangle,
  /// `first[i]` with `second[i]`.
  list,
};

/// The rows of an output or its columns, by the positions of their graphs.
struct output_side {
  /// Where each graph's rows or columns begin, as in an `output_layout`; null if each graph has
  /// one.
  const std::int64_t* offsets = nullptr;
  /// Where each graph's self-similarity lies in `selves`, or those of its vertices begin.
  const std::int64_t* self_offsets = nullptr;
  const double* selves = nullptr;
  /// A row of derivatives for each of `selves`.
  const double* self_slopes = nullptr;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::int64_t line(std::int64_t position) const {
    return offsets == nullptr ? position : offsets[position] - offsets[0];
  }

  /// The same side, from a later position on.
  [[nodiscard]] output_side from(std::size_t position) const {
    return {offsets == nullptr ? nullptr : offsets + position,
            self_offsets == nullptr ? nullptr : self_offsets + position, selves, self_slopes};
  }
};

struct output_cell {
  std::int64_t row;
  std::int64_t column;
};

/// All its pointers are into the backend's memory.
struct job_output {
  job_shape shape;
  double* values = nullptr;
  std::size_t stride = 1;
  /// Gradients and witnesses have no gaps, and so this many entries in a row.
  std::size_t columns = 1;
  kernel_level level = kernel_level::graph;
  comparison wanted = comparison::similarity;
  bool normalizes = false;
  /// Whether both sides select from one storage, so that equal numbers mean the same graph.
  bool has_one_storage = false;
  std::int32_t parameters = 0;
  double* gradient = nullptr;
  vertex_pair* witnesses = nullptr;
  output_side first{};
  output_side second{};
  double inverse_size_scale = 0;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE bool needs_selves() const {
    return normalizes || wanted != comparison::similarity;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double& value(output_cell at) const {
    return values[at.row * stride + at.column];
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double* slopes(output_cell at) const {
    return gradient + (at.row * columns + at.column) * parameters;
  }
};

struct self_similarity {
  double value;
  const double* slopes;
};

/// Normalises one entry. Its arithmetic gives the same bits with the two sides exchanged.
struct entry_scale {
  bool normalizes;
  /// The entry compares a graph or a vertex with itself, and so is exactly 1.
  bool is_same;
  self_similarity a;
  self_similarity b;
  double inverse_size_scale;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE double size_gap() const {
    return (a.value - b.value) * inverse_size_scale;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double scaled(double raw) const {
    const double cosine = raw / (sqrt(a.value) * sqrt(b.value));
    return inverse_size_scale == 0 ? cosine : cosine * exp(-size_gap() * size_gap());
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE double value(double raw) const {
    if (!normalizes) return raw;
    if (std::isnan(a.value + b.value + raw)) return NAN;
    if (a.value <= 0 || b.value <= 0) return 0;
    return is_same ? 1 : scaled(raw);
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE double slope(std::int32_t column, double raw,
                                                    double raw_slope) const {
    if (!normalizes) return raw_slope;
    if (std::isnan(a.value + b.value + raw)) return NAN;
    if (a.value <= 0 || b.value <= 0 || is_same) return 0;
    const double growth = a.slopes[column] / a.value + b.slopes[column] / b.value;
    const double widening =
        2 * size_gap() * (a.slopes[column] - b.slopes[column]) * inverse_size_scale;
    return scaled(raw_slope - raw * (growth / 2 + widening));
  }

  /// The squared distance is this, less twice the value.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double squared_norms() const {
    return normalizes ? (a.value > 0 ? 1 : 0) + (b.value > 0 ? 1 : 0) : a.value + b.value;
  }
};

}  // namespace sparsewalk::detail
