#include <sys/wait.h>
#include <unistd.h>

#include "mock_cuda.hpp"
#include "sparsewalk/detail/cuda/runtime.hpp"
#include "support/catch.hpp"

/// The real one needs nvcc.
void sw::detail::check_gpu_code() {
  check_cuda(cudaFuncGetAttributes(nullptr, nullptr), "load this build's code on the GPU");
}

TEST_CASE("no GPU is touched but the one asked for, and the caller's stays current") {
  for (const std::vector<int>& callers : {std::vector<int>{}, {mock::also_working}}) {
    mock::state = {.contexts = callers};
    {
      const sw::cuda_executor gpu({.device = mock::working});
      const auto values = sw::copy_to(gpu, std::vector{1, 2, 3});
      const auto pool = sw::make_device_pool(mock::working);
      CHECK(sw::detail::default_executor(values.view()).device() == mock::working);
      CHECK(mock::state.contexts == callers);
    }
    CHECK(mock::state.touched == std::set<int>{mock::working});
    CHECK(mock::state.contexts == callers);
    CHECK(mock::state.calls_on_another_gpu == 0);
    CHECK(mock::state.live_handles == 0);
  }
}

TEST_CASE("the choice of a GPU passes over those that do not work, and says why") {
  mock::state = {};
  const auto [gpu, reason] = sw::choose_gpu();
  CHECK((gpu && gpu->device() == mock::working));
  for (const char* cause :
       {"GPU 0: busy", "memory pool: operation not", "code on the GPU: no kernel"})
    sw::test::check_contains(reason, cause);
  CHECK(!mock::state.touched.contains(mock::also_working));

  const auto later = sw::choose_gpu(mock::count + mock::also_working);
  CHECK((later.gpu && later.gpu->device() == mock::also_working));
  CHECK(later.reason.empty());
}

TEST_CASE("a process that is forked from CUDA has no GPU") {
  REQUIRE(sw::cuda_device_count() == mock::count);
  if (fork() == 0) {
    const auto [gpu, reason] = sw::choose_gpu();
    _exit(!gpu && reason.find("forked") != std::string::npos ? 0 : 1);
  }
  int status = -1;
  wait(&status);
  CHECK(status == 0);
}
