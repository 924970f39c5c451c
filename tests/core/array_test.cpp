#include <limits>
#include <type_traits>

#include "support/catch.hpp"
#include "support/counting_memory.hpp"

using device_span = sw::span<int, sw::device_space>;

static_assert(std::is_trivially_copyable_v<device_span>);
static_assert(std::is_trivially_copyable_v<sw::matrix_view<double>>);
static_assert(std::is_convertible_v<device_span, sw::span<const int, sw::device_space>>);
static_assert(!std::is_convertible_v<sw::span<const int>, sw::span<int>>);
static_assert(!std::is_convertible_v<device_span, sw::span<int>>);
static_assert(!std::is_convertible_v<sw::span<int>, device_span>);
static_assert(!std::is_convertible_v<std::vector<int>&, device_span>);
static_assert(!std::is_convertible_v<const sw::array<int>&, sw::array<int>>);

BACKEND_TEST("arrays keep their elements through copies and moves", "[core]") {
  const std::vector<int> values{3, 1, 4, 1, 5};
  auto first = sw::copy_to(exec, values);
  auto second = sw::copy_to(exec, first);
  CHECK(second.data() != first.data());
  first = std::move(second);
  CHECK(sw::to_vector(first) == values);
  CHECK(sw::copy_to(sw::host_executor{}, first)[2] == 4);
  CHECK(sw::to_vector(sw::copy_to(exec, std::vector<int>{})).empty());

  std::vector<int> middle(3);
  sw::copy(exec, first.view().subspan(1, 3), sw::span<int>(middle));
  CHECK(middle == std::vector{1, 4, 1});
  CHECK_REFUSED(invalid_input, "5 elements into a view of 3",
                sw::copy(exec, first.view(), sw::span<int>(middle)));
}

BACKEND_TEST("matrices are row-major", "[core]") {
  const sw::matrix placed(sw::copy_to(exec, std::vector{1, 2, 3, 4, 5, 6}), 2, 3);
  CHECK(sw::copy_to(sw::host_executor{}, placed)(1, 0) == 4);
  CHECK_REFUSED(invalid_input, "2 x 3", sw::matrix(sw::copy_to(exec, std::vector{1}), 2, 3));
}

BACKEND_TEST("an allocation that cannot fit is refused with its size", "[core]") {
  using matrix = sw::matrix<double, typename Executor::space>;
  CHECK_REFUSED(out_of_memory, "800 TB", matrix(exec, 10'000'000, 10'000'000));
  CHECK_REFUSED(out_of_memory, "x 3", matrix(exec, std::numeric_limits<std::size_t>::max(), 3));
  CHECK(matrix(exec, 2, 2).elements().size() == 4);
}

TEST_CASE("executors refuse what is not there", "[core]") {
  CHECK(sw::host_executor({.threads = 3}).threads() == 3);
  CHECK_REFUSED(invalid_input, "thread count", sw::host_executor({.threads = -1}));
  CHECK_REFUSED(device_error, "no GPU", sw::cuda_executor({.device = sw::cuda_device_count()}));
  CHECK(sw::cuda_unavailable_reason().empty() == (sw::cuda_device_count() > 0));
}

TEST_CASE("an executor uses the caller's stream and memory", "[core][gpu]") {
  const sw::cuda_executor lender;
  const auto memory = std::make_shared<sw::test::counting_memory>();
  {
    const auto values = [&] {
      const sw::cuda_executor exec({.stream = lender.stream(), .memory = memory});
      return sw::copy_to(exec, std::vector<int>(100, 7));
    }();
    CHECK(values.executor().stream() == lender.stream());
    CHECK(memory->in_use == 400);
    CHECK(sw::to_vector(values).back() == 7);
  }
  CHECK(memory->in_use == 0);
  CHECK_NOTHROW(lender.wait());
}

BACKEND_TEST("elements are aligned as their type asks", "[core]") {
  struct alignas(256) wide {
    int value;
  };
  std::vector<sw::array<wide, typename Executor::space>> arrays;
  for (std::size_t size = 1; size < 20; ++size)
    CHECK(reinterpret_cast<std::uintptr_t>(arrays.emplace_back(exec, size).data()) % 256 == 0);
}

TEST_CASE("a temporary's arrays outlive it, and its shape is not cut short", "[core]") {
  const sw::host_executor cpu;
  std::vector<int> targets;
  for (const int target : sw::gallery::grid(cpu, {3}).targets()) targets.push_back(target);
  CHECK(targets == std::vector{1, 0, 2, 1});

  const std::vector<int> none;
  constexpr std::size_t columns = (std::size_t{1} << 32) + 5;
  const char* const cause = "4294967301, which a 32-bit integer cannot hold";
  CHECK_REFUSED(invalid_input, cause, sw::make_csr(cpu, 0, columns, std::vector{0}, none));
  CHECK_REFUSED(invalid_input, cause, sw::make_coo(cpu, columns, 1, none, none));
  CHECK_REFUSED(invalid_input, cause, sw::make_padded(cpu, 0, columns, 0, none));
}
