#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <type_traits>

#include "sparsewalk/core/memory_resource.hpp"
#include "sparsewalk/core/memory_space.hpp"

namespace sparsewalk {

/// The vector instructions that CPU code may use, from the narrowest to the widest.
enum class instruction_set { portable, avx2, avx512 };

/// The widest instruction set that this processor runs.
instruction_set best_instruction_set();

/// For people to read.
const char* to_string(instruction_set instructions);

struct host_options {
  /// 0 takes OpenMP's default, which is every core unless `OMP_NUM_THREADS` is set.
  int threads = 0;
  /// The best one when unset.
  std::optional<instruction_set> instructions{};
};

/// Runs algorithms on CPU threads. Calls return when their work is done.
class host_executor {
 public:
  using space = host_space;

  host_executor() : host_executor(host_options{}) {}
  /// Throws `invalid_input` for a thread count outside 0 to 4096, or instructions that this
  /// processor lacks.
  explicit host_executor(const host_options& options);

  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] instruction_set instructions() const { return instructions_; }

  /// Does nothing; it lets one piece of code serve both executors.
  void wait() const {}

  /// Memory aligned to 256 bytes. Throws `out_of_memory`.
  [[nodiscard]] void* allocate(std::size_t bytes) const;
  void deallocate(void* memory, std::size_t bytes) const noexcept;

 private:
  int threads_;
  instruction_set instructions_;
};

struct cuda_options {
  int device = 0;
  /// A stream of that device, which must outlive the executor and all that was allocated through
  /// it. When unset the executor makes its own, which keeps its order with the default stream.
  std::optional<cuda_stream> stream{};
  /// A pool of the executor's own when null.
  std::shared_ptr<device_memory_resource> memory{};
};

struct device_properties {
  std::string name;
  int multiprocessors = 0;
  std::size_t memory_bytes = 0;
  std::size_t shared_bytes_per_block = 0;
  std::size_t shared_bytes_per_multiprocessor = 0;
};

namespace detail {
inline constexpr std::size_t allocation_alignment = 256;

/// A handle of another library, which is slow to make, and so is kept with the executor.
struct cached_handle {
  std::mutex in_use;
  std::shared_ptr<void> handle;
};
struct executor_access;
}  // namespace detail

/// Runs algorithms on one stream of one GPU. Copies share the stream and the memory pool.
class cuda_executor {
 public:
  using space = device_space;

  cuda_executor() : cuda_executor(cuda_options{}) {}
  /// Throws `device_error`, with the reason, when that GPU cannot be used.
  explicit cuda_executor(const cuda_options& options);

  // No move operations: a moved-from executor would be unusable, and so would its array.
  cuda_executor(const cuda_executor&) = default;
  cuda_executor& operator=(const cuda_executor&) = default;
  ~cuda_executor() = default;

  [[nodiscard]] int device() const { return state_->device; }
  [[nodiscard]] cuda_stream stream() const { return state_->stream.get(); }
  [[nodiscard]] const device_properties& properties() const { return state_->properties; }

  /// Blocks until the stream's work is done.
  void wait() const;

  /// Stream-ordered; neither call waits. Throws `out_of_memory`.
  [[nodiscard]] void* allocate(std::size_t bytes) const;
  void deallocate(void* memory, std::size_t bytes) const noexcept;

 private:
  friend struct detail::executor_access;

  struct state {
    int device;
    device_properties properties;
    std::shared_ptr<CUstream_st> stream;
    std::shared_ptr<device_memory_resource> memory;
    std::unique_ptr<detail::cached_handle> cusparse = std::make_unique<detail::cached_handle>();
    std::unique_ptr<detail::cached_handle> cublas = std::make_unique<detail::cached_handle>();
    std::unique_ptr<detail::cached_handle> cusolver = std::make_unique<detail::cached_handle>();
  };
  std::shared_ptr<const state> state_;
};

namespace detail {
struct executor_access {
  static cached_handle& cusparse(const cuda_executor& exec) { return *exec.state_->cusparse; }
  static cached_handle& cublas(const cuda_executor& exec) { return *exec.state_->cublas; }
  static cached_handle& cusolver(const cuda_executor& exec) { return *exec.state_->cusolver; }
};

/// All the memory that the executor's side has, free or not.
double memory_bytes(const host_executor& exec);
inline double memory_bytes(const cuda_executor& exec) {
  return static_cast<double>(exec.properties().memory_bytes);
}
}  // namespace detail

template <class Executor>
concept executor = std::same_as<Executor, host_executor> || std::same_as<Executor, cuda_executor>;

namespace detail {
// By specialisation, since compilers spell a condition in an exported symbol differently.
template <class Space>
struct executor_type : std::type_identity<host_executor> {};
template <>
struct executor_type<device_space> : std::type_identity<cuda_executor> {};
}  // namespace detail

/// The executor that works on a memory space.
template <memory_space Space>
using executor_for = typename detail::executor_type<Space>::type;

/// The executor that works on the memory space of a graph, a matrix or an array.
template <class Data>
using executor_of = executor_for<typename Data::space>;

namespace detail {
/// A new executor on the GPU that holds some memory, or on the current one for a null pointer. It
/// first waits for the default stream, and so for what other executors have queued on their own.
cuda_executor executor_holding(const void* memory);

#ifdef SPARSEWALK_WITHOUT_CUDA
/// A library built without CUDA cannot make a `cuda_executor`, but must link programs that name
/// one. So it compiles the CPU's code for them, behind this call, which throws.
[[noreturn]] const host_executor& backend_of(const cuda_executor& exec);
template <class Executor>
inline constexpr bool runs_on_gpu = false;
#else
template <class Executor>
inline constexpr bool runs_on_gpu = std::is_same_v<Executor, cuda_executor>;
#endif

template <class Executor>
const Executor& backend_of(const Executor& exec) {
  return exec;  // NOLINT(bugprone-return-const-ref-from-parameter): callers pass no temporary
}

/// An address in one of a view's arrays.
template <class View>
const void* address_in(const View& view) {
  if constexpr (requires { view.stored; }) {
    return address_in(view.stored);
  } else if constexpr (requires { view.offsets; }) {
    return view.offsets.data();
  } else if constexpr (requires { view.targets; }) {
    return view.targets.data();
  } else {
    return view.data();
  }
}

/// For calls that are given no executor: an owner's own, or a new one where a view's memory is.
template <class Data>
executor_of<Data> default_executor(const Data& data) {
  if constexpr (requires { data.executor(); }) {
    return data.executor();
  } else if constexpr (std::is_same_v<typename Data::space, device_space>) {
    return executor_holding(address_in(data));
  } else {
    return {};
  }
}
}  // namespace detail

/// How many GPUs the driver shows. It is 0 without a driver, in a build without CUDA, and in a
/// process that was forked after CUDA had started.
int cuda_device_count();

/// Why `cuda_device_count()` is 0, or an empty string when it is not.
std::string cuda_unavailable_reason();

struct gpu_choice {
  /// Unset if no GPU works.
  std::optional<cuda_executor> gpu{};
  /// Why there is none, or why the GPUs before it were passed over.
  std::string reason{};
};

/// An executor on the first GPU that works. One does not if another process has it to itself, if it
/// has no memory pools, or if the build has no code for it. They are tried in a cycle from `first`.
gpu_choice choose_gpu(int first = 0);

}  // namespace sparsewalk
