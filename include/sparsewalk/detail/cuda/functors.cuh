#pragma once

// Makes a user's functors fit for the GPU, and runs Thrust's algorithms on them.

#include <thrust/memory.h>
#include <thrust/system_error.h>

#include <cuda/std/functional>

#include "sparsewalk/core/operators.hpp"
#include "sparsewalk/detail/cuda/runtime.hpp"
#include "sparsewalk/detail/cuda/thrust.hpp"

namespace sparsewalk::detail {

// The standard's function objects are host code, and libcu++ has a twin of each.
// clang-format off
template <class Function> auto device_twin(Function function) { return own_operator<void>(function); }
template <class T> cuda::std::plus<T> device_twin(std::plus<T> /*function*/) { return {}; }
template <class T> cuda::std::minus<T> device_twin(std::minus<T> /*function*/) { return {}; }
template <class T> cuda::std::multiplies<T> device_twin(std::multiplies<T> /*function*/) { return {}; }
template <class T> cuda::std::divides<T> device_twin(std::divides<T> /*function*/) { return {}; }
template <class T> cuda::std::less<T> device_twin(std::less<T> /*function*/) { return {}; }
template <class T> cuda::std::greater<T> device_twin(std::greater<T> /*function*/) { return {}; }
template <class T> cuda::std::logical_and<T> device_twin(std::logical_and<T> /*function*/) { return {}; }
template <class T> cuda::std::logical_or<T> device_twin(std::logical_or<T> /*function*/) { return {}; }
template <class T> cuda::std::bit_and<T> device_twin(std::bit_and<T> /*function*/) { return {}; }
template <class T> cuda::std::bit_or<T> device_twin(std::bit_or<T> /*function*/) { return {}; }
template <class T> cuda::std::bit_xor<T> device_twin(std::bit_xor<T> /*function*/) { return {}; }
// clang-format on

/// Thrust cannot ask a device lambda for its result type, and would drop a call of host code with
/// no error. This names the type, and makes such a call fail to compile.
template <class Result, class Function>
struct device_function_of {
  mutable Function function;

  template <class... Arguments>
  __device__ Result operator()(Arguments&&... arguments) const {
    return static_cast<Result>(function(thrust::raw_reference_cast(arguments)...));
  }
};

/// Calls `use` with a policy for the executor's stream and pool.
template <class Use>
void with_thrust(const cuda_executor& exec, Use use) try {
  keep_unread_error(exec.device(), [&] {
    use(thrust::cuda::par_nosync(thrust_scratch<const cuda_executor&>{exec}).on(exec.stream()));
  });
} catch (const thrust::system_error& fault) {
  throw device_error("CUDA could not run a primitive: ", fault.what());
}

}  // namespace sparsewalk::detail
