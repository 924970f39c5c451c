#include <omp.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <limits>
#include <new>

#include "sparsewalk/core/error.hpp"
#include "sparsewalk/core/executor.hpp"
#include "sparsewalk/detail/host/tasks.hpp"

namespace sparsewalk {
namespace {

using text::byte_size_text;

constexpr std::align_val_t alignment{detail::allocation_alignment};
constexpr int max_threads = 4096;
constexpr std::size_t small_allocation = std::size_t{1} << 26;

/// Huge pages are several times quicker to touch for the first time, and to access at random.
void ask_for_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  if (bytes >= 2 * huge_page && std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
}

}  // namespace

double detail::memory_bytes(const host_executor& /*exec*/) {
  struct sysinfo machine{};
  if (sysinfo(&machine) != 0) return std::numeric_limits<double>::infinity();
  return static_cast<double>(machine.totalram + machine.totalswap) * machine.mem_unit;
}

void detail::run_threads(int threads, const std::function<void(int, int)>& body) {
  std::exception_ptr failure;
#pragma omp parallel num_threads(threads)
  try {
    body(omp_get_thread_num(), omp_get_num_threads());
  } catch (...) {
#pragma omp critical
    failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
}

void detail::thread_barrier() {
#pragma omp barrier
}

void detail::run_tasks(const host_executor& exec, std::size_t count,
                       const std::function<void(std::size_t)>& task) {
  if (count == 1) return task(0);
  std::atomic<std::size_t> next = 0;
  run_threads(static_cast<int>(std::clamp<std::size_t>(count, 1, exec.threads())),
              [&](int /*rank*/, int /*size*/) {
                for (std::size_t index = next++; index < count; index = next++) task(index);
              });
}

instruction_set best_instruction_set() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl");
    return has_avx512 ? instruction_set::avx512 : instruction_set::avx2;
  }
#endif
  return instruction_set::portable;
}

const char* to_string(instruction_set instructions) {
  if (instructions == instruction_set::avx512) return "avx512";
  return instructions == instruction_set::avx2 ? "avx2" : "portable";
}

host_executor::host_executor(const host_options& options)
    : threads_(options.threads == 0 ? omp_get_max_threads() : options.threads),
      instructions_(options.instructions.value_or(best_instruction_set())) {
  if (options.threads < 0 || options.threads > max_threads) {
    throw invalid_input("the thread count must be from 0 to ", max_threads, ", not ",
                        options.threads);
  }
  if (instructions_ > best_instruction_set()) {
    throw invalid_input("this processor does not run ", to_string(instructions_));
  }
}

void* host_executor::allocate(std::size_t bytes) const {
  if (bytes == 0) return nullptr;
  const auto size = static_cast<double>(bytes);
  // Linux may grant more than it has, and then kill the process when the pages are used.
  if (bytes > small_allocation && size > detail::memory_bytes(*this)) {
    throw out_of_memory("cannot allocate ", byte_size_text(size), ": this computer has ",
                        byte_size_text(detail::memory_bytes(*this)));
  }
  void* memory = ::operator new(bytes, alignment, std::nothrow);
  if (memory == nullptr) {
    throw out_of_memory("cannot allocate ", byte_size_text(size), " of host memory");
  }
  ask_for_huge_pages(memory, bytes);
  return memory;
}

void host_executor::deallocate(void* memory, std::size_t /*bytes*/) const noexcept {
  ::operator delete(memory, alignment);
}

}  // namespace sparsewalk
