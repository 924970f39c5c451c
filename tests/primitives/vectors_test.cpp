// The primitives over vectors and edges, against the standard library's algorithms.

#include <numeric>

#include "support/catch.hpp"
#include "support/edge_lists.hpp"
#include "support/executors.hpp"

using namespace sw::test;

namespace {

constexpr std::size_t lengths[]{0, 1, 33, 70'001};

std::vector<int> random_numbers(std::size_t count) {
  std::mt19937 random(count);
  std::vector<int> values(count);
  for (int& value : values) value = static_cast<int>(random() % 2001) - 1000;
  return values;
}

/// The map x -> scale * x + shift. Composing them is associative, but not commutative.
struct affine {
  unsigned scale;
  unsigned shift;

  bool operator==(const affine&) const = default;
};

struct is_multiple_of {
  std::uint32_t step;

  SPARSEWALK_HOST_DEVICE bool operator()(std::uint32_t at) const { return at % step == 0; }
};

struct compose {
  SPARSEWALK_HOST_DEVICE affine operator()(affine first, affine then) const {
    return {first.scale * then.scale, first.shift * then.scale + then.shift};
  }
};

struct by_last_digit {
  SPARSEWALK_HOST_DEVICE bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

}  // namespace

FUNCTOR_TEST("loops, reductions and selection agree with serial ones", "[primitives]") {
  for (const std::size_t count : lengths) {
    for (const auto& each : variants_of(exec)) {
      auto expected = random_numbers(count);
      auto values = sw::copy_to(each, expected);
      sw::for_each(each, values, [] SPARSEWALK_LAMBDA(int& value) { value *= 3; });
      for (int& value : expected) value *= 3;
      REQUIRE((sw::to_vector(values) == expected));

      const auto square = [] SPARSEWALK_LAMBDA(int value) { return std::int64_t{value} * value; };
      CHECK(
          sw::transform_reduce(each, values, std::int64_t{5}, std::plus<>{}, square) ==
          std::inner_product(expected.begin(), expected.end(), expected.begin(), std::int64_t{5}));
      for (const int least : {-9999, 0, 2990, 9999}) {
        const auto is_large = [=] SPARSEWALK_LAMBDA(int value) { return value >= least; };
        std::vector<int> kept;
        std::copy_if(expected.begin(), expected.end(), std::back_inserter(kept), is_large);
        CHECK((sw::to_vector(sw::copy_if(each, values, is_large)) == kept));
        CHECK(expected.begin() + sw::find_if(each, values, is_large) ==
              std::find_if(expected.begin(), expected.end(), is_large));
      }
    }
  }
  CHECK(sw::to_vector(sw::copy_if(exec, 7, [] SPARSEWALK_LAMBDA(int at) { return at % 3 == 0; })) ==
        std::vector{0, 3, 6});
  const auto nothing = [] SPARSEWALK_LAMBDA(int /*at*/) {};
  CHECK_REFUSED(invalid_input, "a count cannot be -1", sw::for_each(exec, -1, nothing));
}

#ifdef __CUDACC__
TEST_CASE("a selection passes 2^31 elements", "[primitives][gpu][heavy]") {
  constexpr std::uint32_t step = 1 << 29;
  const auto kept = sw::copy_if(sw::cuda_executor{}, 5 * step, is_multiple_of{step});
  CHECK(sw::to_vector(kept) == std::vector{0U, step, 2 * step, 3 * step, 4 * step});
}
#endif

FUNCTOR_TEST("a sum of reals has the same bits on every executor of a backend", "[primitives]") {
  const auto term = [] SPARSEWALK_LAMBDA(int at) { return 1 / static_cast<float>(at + 1); };
  const float first = sw::transform_reduce(exec, 300'000, 0.0F, sw::plus{}, term);
  CHECK(relative_error(first, 13.18876) < 1e-4);
  for (const auto& each : variants_of(exec))
    CHECK(sw::transform_reduce(each, 300'000, 0.0F, sw::plus{}, term) == first);
}

FUNCTOR_TEST("scans keep the order of their operands, and add in the output's type",
             "[primitives]") {
  for (const std::size_t count : lengths) {
    std::vector<affine> maps;
    for (const unsigned value : random_numbers(count)) maps.push_back({value | 1, value});
    std::vector<affine> inclusive(count);
    std::vector<affine> exclusive(count);
    std::inclusive_scan(maps.begin(), maps.end(), inclusive.begin(), compose{});
    std::exclusive_scan(maps.begin(), maps.end(), exclusive.begin(), affine{3, 4}, compose{});
    for (const auto& each : variants_of(exec)) {
      auto values = sw::copy_to(each, maps);
      sw::array_on<Executor, affine> out(each, count);
      sw::inclusive_scan(each, values, out, compose{});
      sw::exclusive_scan(each, values, values, {3, 4}, compose{});
      CHECK((sw::to_vector(out) == inclusive));
      CHECK((sw::to_vector(values) == exclusive));
    }
  }
  const auto bytes = sw::filled(exec, 3, std::uint8_t{200});
  sw::array_on<Executor, int> sums(exec, 3);
  sw::inclusive_scan(exec, bytes, sums);
  CHECK(sw::to_vector(sums) == std::vector{200, 400, 600});
  sw::exclusive_scan(exec, bytes, sums);
  CHECK(sw::to_vector(sums) == std::vector{0, 200, 400});
  CHECK_REFUSED(invalid_input, "the output",
                sw::exclusive_scan(exec, bytes, sums.view().subspan(0, 2)));
}

FUNCTOR_TEST("sorting by key is stable under any order", "[primitives]") {
  const auto check = [&](std::size_t count, auto before) {
    const auto given = random_numbers(count);
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    auto keys = sw::copy_to(exec, given);
    auto values = sw::copy_to(exec, order);
    sw::sort_by_key(exec, keys, values, before);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return before(given[a], given[b]); });
    CHECK((sw::to_vector(values) == order));
    for (int& each : order) each = given[each];
    CHECK((sw::to_vector(keys) == order));
  };
  for (const std::size_t count : lengths) {
    check(count, std::greater<int>{});  // NOLINT(modernize-use-transparent-functors)
    check(count, by_last_digit{});
  }
}

FUNCTOR_TEST("atomics lose no update", "[primitives]") {
  constexpr int count = 200'000;
  auto integers = sw::filled(exec, 4, std::int64_t{0});
  auto reals = sw::filled(exec, 2, 0.0F);
  std::int64_t* whole = integers.data();
  float* real = reals.data();
  sw::for_each(exec, count, [=] SPARSEWALK_LAMBDA(int at) {
    sw::atomic_ref(whole[0]).fetch_add(at);
    sw::atomic_ref(whole[1]).fetch_max(at);
    if (sw::atomic_ref(whole[2]).compare_exchange(0, 7)) sw::atomic_ref(whole[3]).fetch_add(1);
    sw::atomic_ref(real[0]).fetch_add(1);
    sw::atomic_ref(real[1]).fetch_min(static_cast<float>(-at));
  });
  CHECK(sw::to_vector(integers) == std::vector<std::int64_t>{19'999'900'000, count - 1, 7, 1});
  CHECK(sw::to_vector(reals) == std::vector<float>{count, 1 - count});
}

FUNCTOR_TEST("each edge is visited once, with its own ends", "[primitives]") {
  for (const edge_list& list :
       {edge_list{}, edge_list{5, 3}, by_source(random_edges(90'000, 50, 80'000, 1, 9)),
        by_source(random_edges(40, 40, 50'000, 2))}) {
    std::vector<int> expected;
    expected.reserve(list.edges.size());
    for (const edge& each : list.edges) expected.push_back(each.source * 50 + each.target);
    auto ends = sw::filled(exec, expected.size(), 0);
    int* cells = ends.data();
    const auto visit = [=] SPARSEWALK_LAMBDA(int source, int target, int at) {
      cells[at] += source * 50 + target;
    };
    sw::for_each_edge(exec, csr_of(exec, list), visit);
    CHECK((sw::to_vector(ends) == expected));
    sw::for_each_edge(exec, coo_of(exec, list), visit);
    for (int& each : expected) each *= 2;
    CHECK((sw::to_vector(ends) == expected));
  }
}

FUNCTOR_TEST("a functor merges payloads of any type, in the edges' order", "[primitives]") {
  const std::vector<affine> maps{{2, 1}, {9, 9}, {3, 5}, {1, 4}};
  const auto graph =
      sw::make_coo(exec, 2, 2, std::vector{1, 0, 1, 1}, std::vector{0, 0, 0, 0}, maps);
  CHECK((sw::to_vector(sw::merge_duplicates(graph, compose{}).payloads()) ==
         std::vector<affine>{{9, 9}, {6, 12}}));
  const auto bytes = sw::copy_to(exec, std::vector<char>{1, 2, 4, 8});
  CHECK(sw::to_vector(sw::symmetrize(exec, sw::with_payloads(graph, bytes), std::bit_or<char>{})
                          .payloads()) == std::vector<char>{2, 13, 13});
}
