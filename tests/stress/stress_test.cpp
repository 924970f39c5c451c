#include <malloc.h>

#include <future>

#include "stress/workloads.hpp"
#include "support/counting_memory.hpp"

using namespace sw::test;

namespace {

/// Refuses one request.
class failing_memory final : public sw::device_memory_resource {
 public:
  void* allocate(std::size_t bytes, sw::cuda_stream stream) override {
    if (requests_left-- == 0) throw sw::out_of_memory("refused on purpose");
    return lent.allocate(bytes, stream);
  }
  void deallocate(void* memory, std::size_t bytes, sw::cuda_stream stream) noexcept override {
    lent.deallocate(memory, bytes, stream);
  }

  counting_memory lent;
  /// None is refused while this is negative.
  std::int64_t requests_left = -1;
};

/// By the serial backend, which other tests hold to independent references.
std::vector<std::vector<double>> expected_results() {
  std::vector<std::vector<double>> results;
  for (const auto& work : every_family<sw::host_executor>()) {
    results.push_back(work.run(sw::host_executor({.threads = 1})));
  }
  return results;
}

bool is_close(const std::vector<double>& found, const std::vector<double>& expected) {
  return worst_error(found, expected, 1) < 1e-4;
}

}  // namespace

BACKEND_TEST("threads with executors of their own get right answers at once", "[stress][heavy]") {
  const auto expected = expected_results();
  const auto workloads = every_family<Executor>();
  std::vector<std::future<int>> wrong_answers;
  wrong_answers.reserve(4);
  for (std::size_t thread = 0; thread < 4; ++thread) {
    wrong_answers.push_back(std::async(std::launch::async, [&, thread] {
      const Executor own;
      int wrong = 0;
      for (std::size_t turn = thread; turn < thread + 5 * workloads.size(); ++turn) {
        const std::size_t number = turn % workloads.size();
        wrong += is_close(workloads[number].run(own), expected[number]) ? 0 : 1;
      }
      return wrong;
    }));
  }
  for (auto& count : wrong_answers) CHECK(count.get() == 0);
}

TEST_CASE("a refusal of any allocation leaks nothing, and the executor goes on",
          "[stress][gpu][repeats]") {
  const auto memory = std::make_shared<failing_memory>();
  const sw::cuda_executor gpu({.memory = memory});
  const auto expected = expected_results();
  const auto workloads = every_family<sw::cuda_executor>();
  for (std::size_t number = 0; number < workloads.size(); ++number) {
    const auto& [name, run] = workloads[number];
    INFO(name);
    memory->requests_left = -1;
    run(gpu);
    const std::int64_t requests = -1 - memory->requests_left;
    REQUIRE(requests > 0);
    for (std::int64_t granted = 0; granted < requests; ++granted) {
      CAPTURE(granted);
      memory->requests_left = granted;
      CHECK_REFUSED(out_of_memory, "refused on purpose", workloads[number].run(gpu));
      REQUIRE(memory->lent.in_use == 0);
      memory->requests_left = -1;
      REQUIRE(is_close(run(gpu), expected[number]));
    }
  }
}

TEST_CASE("a thousand calls take no more memory than the first", "[stress][gpu][repeats]") {
  const auto memory = std::make_shared<counting_memory>();
  const sw::cuda_executor gpu({.memory = memory});
  for (const auto& [name, run] : every_family<sw::cuda_executor>()) {
    INFO(name);
    run(gpu);
    const std::size_t first_peak = memory->peak;
    for (int call = 0; call < 1000; ++call) run(gpu);
    CHECK(memory->peak == first_peak);
    CHECK(memory->in_use == 0);
  }
}

BACKEND_TEST("a batch keeps a bounded amount, however many kernels it meets", "[stress][repeats]") {
  graph_maker maker(4);
  const auto batch = batch_on(exec, {maker.arbitrary(40, 50), maker.arbitrary(3, 3)});
  const auto bytes_after = [&](int first, int last) {
    for (int call = first; call < last; ++call) {
      sw::gram_matrix(
          exec, batch.slice(1, 2),
          {.vertex = 1, .normalize = true, .start = sw::constant(1 + call) / sw::graph_size()});
    }
    return static_cast<double>(mallinfo2().uordblks);
  };
  const double settled = bytes_after(0, 100);
  // Keeping every kernel's starting weights would take 700 KB.
  CHECK(bytes_after(100, 1100) < settled + 100'000);
}

TEST_CASE("a GPU with 48 KB of shared memory gives the same answers", "[stress][gpu]") {
  const sw::cuda_executor small;
  auto& properties = const_cast<sw::device_properties&>(small.properties());
  properties.shared_bytes_per_block = 48 << 10;
  properties.shared_bytes_per_multiprocessor = 64 << 10;
  const auto expected = expected_results();
  const auto workloads = every_family<sw::cuda_executor>();
  for (std::size_t number = 0; number < workloads.size(); ++number) {
    INFO(workloads[number].name);
    CHECK(is_close(workloads[number].run(small), expected[number]));
  }

  const auto graphs = varied_graphs();
  const sw::host_executor cpu;
  for (const kernel_case& tried : kernel_cases(0.1, 0)) {
    INFO(tried.ours.edge);
    for (const auto precision : {sw::precision::float32, sw::precision::float64}) {
      const auto values_on = [&](const auto& exec) {
        const auto pairs = sw::all_pairs(batch_but_last(exec, graphs));
        return elements_of(
            sw::differentiate_kernel(pairs, tried.ours, sw::kernel_level::graph, {precision})
                .values);
      };
      CHECK(worst_error(values_on(small), values_on(cpu)) < 4e-6);
    }
  }
  // Large enough for the sort's long tiles, and for class sums whose columns share slots.
  const auto reversed_sums = [](const auto& exec) {
    const auto pattern = sw::gallery::uniform(exec, 100'000, 1'000'000);
    const auto ones = sw::copy_to(exec, std::vector<float>(pattern.num_edges(), 1));
    const auto reversed = sw::reverse(exec, sw::with_payloads(pattern, ones));
    const auto codes = sw::copy_to(exec, std::vector<std::int32_t>(100'000));
    return std::pair(sw::to_vector(reversed.targets()),
                     elements_of(sw::class_sums(exec, reversed, codes, 1)));
  };
  CHECK((reversed_sums(small) == reversed_sums(cpu)));
}
