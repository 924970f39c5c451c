#pragma once

#include <cstdint>

#include "sparsewalk/core/host_device.hpp"

namespace sparsewalk::detail {

/// A `feature`, in the memory of one backend.
struct feature_view {
  const void* values;
  /// Null unless it holds lists.
  const std::int64_t* offsets;
  std::int32_t width;
  bool is_integer;

  [[nodiscard]] SPARSEWALK_HOST_DEVICE const std::int64_t* integers(std::int64_t element) const {
    return static_cast<const std::int64_t*>(values) + element * width;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE const double* reals(std::int64_t element) const {
    return static_cast<const double*>(values) + element * width;
  }
  [[nodiscard]] SPARSEWALK_HOST_DEVICE double number(std::int64_t element,
                                                     std::int32_t part) const {
    return is_integer ? static_cast<double>(integers(element)[part]) : reals(element)[part];
  }
};

}  // namespace sparsewalk::detail
