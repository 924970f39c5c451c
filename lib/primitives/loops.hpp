#pragma once

// Data-parallel loops, with which an algorithm is written once for both backends. nvcc compiles it
// for the GPU, and the host compiler for the CPU.
//
//   for_each_index(exec, count, body)                 body(index)
//   for_each_edge(exec, csr, body)                    body(row, edge), balanced by edges
//   reduce_over(exec, count, identity, reduce, term)  the reduction of term(index); waits
//   select_indices<Position>(exec, count, keep)       the indices with keep(index), ascending
//
// Each body is a SPARSEWALK_LAMBDA, which captures pointers and views by value.

#include <cstdint>

#include "sparsewalk/core/operators.hpp"

#ifdef __CUDACC__
#include "primitives/cuda/loops.cuh"
// Not `__host__` too: nvcc copies such lambdas through pointers that are private to each object
// file, which crashes when the linker merges a template that several files use.
#define SPARSEWALK_LAMBDA [=] __device__
#else
#include "primitives/host/loops.hpp"
#define SPARSEWALK_LAMBDA [=]
#endif

#ifdef __CUDA_ARCH__
#define SPARSEWALK_UNROLL _Pragma("unroll")
#else
#define SPARSEWALK_UNROLL
#endif

namespace sparsewalk::detail {

/// A build without CUDA cannot make a `cuda_executor`, but must link programs that name one.
[[noreturn]] void refuse_cuda();

#ifdef SPARSEWALK_WITHOUT_CUDA
template <class... Arguments>
void for_each_index(const cuda_executor& /*exec*/, const Arguments&... /*arguments*/) {
  refuse_cuda();
}
template <class... Arguments>
void for_each_edge(const cuda_executor& /*exec*/, const Arguments&... /*arguments*/) {
  refuse_cuda();
}
template <class Value, class... Arguments>
Value reduce_over(const cuda_executor& /*exec*/, std::size_t /*count*/, Value /*identity*/,
                  const Arguments&... /*arguments*/) {
  refuse_cuda();
}
template <class Position, class... Arguments>
array<Position, device_space> select_indices(const cuda_executor& /*exec*/,
                                             const Arguments&... /*arguments*/) {
  refuse_cuda();
}
template <class Integer>
void exclusive_scan(const cuda_executor& /*exec*/, Integer* /*values*/, std::size_t /*count*/) {
  refuse_cuda();
}
#endif

template <class Executor, class T>
using array_on = array<T, typename Executor::space>;

template <class Executor, class T, class Make>
void generate(const Executor& exec, T* out, std::size_t count, Make make) {
  for_each_index(exec, count, SPARSEWALK_LAMBDA(std::size_t index) { out[index] = make(index); });
}

/// A new array of `make(index)`.
template <class T, class Executor, class Make>
array_on<Executor, T> tabulate(const Executor& exec, std::size_t count, Make make) {
  array_on<Executor, T> values(exec, count);
  generate(exec, values.data(), count, make);
  return values;
}

template <class T, class Executor>
array_on<Executor, T> filled(const Executor& exec, std::size_t count, T value) {
  return tabulate<T>(exec, count, SPARSEWALK_LAMBDA(std::size_t /*index*/) { return value; });
}

/// The first index with `holds(index)`, or `count`. Waits.
template <class Executor, class Holds>
std::size_t find_index(const Executor& exec, std::size_t count, Holds holds) {
  return reduce_over(
      exec, count, count, minimum{},
      SPARSEWALK_LAMBDA(std::size_t index) { return holds(index) ? index : count; });
}

/// One element, on the host. Waits.
template <class Executor, class T>
T fetch(const Executor& exec, const T* element) {
  T value{};
  copy(exec, span<const T, typename Executor::space>(element, 1), span<T>(&value, 1));
  return value;
}

}  // namespace sparsewalk::detail
