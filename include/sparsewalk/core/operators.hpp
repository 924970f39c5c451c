#pragma once

// Operators for `spmv` that both backends can call.

#include "sparsewalk/core/host_device.hpp"

namespace sparsewalk {

struct plus {
  template <class A, class B>
  SPARSEWALK_HOST_DEVICE auto operator()(const A& a, const B& b) const {
    return a + b;
  }
};

struct times {
  template <class A, class B>
  SPARSEWALK_HOST_DEVICE auto operator()(const A& a, const B& b) const {
    return a * b;
  }
};

/// NaN if either is, so that the order of a reduction does not matter.
struct minimum {
  template <class A, class B>
  SPARSEWALK_HOST_DEVICE auto operator()(const A& a, const B& b) const {
    return b != b ? b : (b < a ? b : a);  // NOLINT(misc-redundant-expression)
  }
};

/// NaN if either is.
struct maximum {
  template <class A, class B>
  SPARSEWALK_HOST_DEVICE auto operator()(const A& a, const B& b) const {
    return b != b ? b : (a < b ? b : a);  // NOLINT(misc-redundant-expression)
  }
};

}  // namespace sparsewalk
