// What only a program that nvcc compiles can do: Thrust, cuRAND and its own operators.

#include <curand_kernel.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/tabulate.h>

#include "algorithm/mis/priority.hpp"
#include "sparsewalk/interop/thrust.hpp"
#include "support/catch.hpp"
#include "support/counting_memory.hpp"
#include "support/edge_lists.hpp"

using namespace sw::test;

namespace {

constexpr std::uint64_t wide_seed = 0x0123456789abcdef;

struct first_draw {
  __device__ unsigned operator()(std::ptrdiff_t vertex) const {
    curandStatePhilox4_32_10_t state;
    curand_init(wide_seed, vertex, 0, &state);
    return curand(&state);
  }
};

/// A result of several words, which has no identity that the library could know.
template <int size>
struct histogram {
  int counts[size];

  bool operator==(const histogram&) const = default;
};

template <int size>
struct count_weight {
  __host__ __device__ histogram<size> operator()(float weight, short bin) const {
    histogram<size> one{};
    one.counts[bin % size] = static_cast<int>(weight);
    return one;
  }
};

template <int size>
struct add_counts {
  __host__ __device__ histogram<size> operator()(histogram<size> a,
                                                 const histogram<size>& b) const {
    for (int bin = 0; bin < size; ++bin) a.counts[bin] += b.counts[bin];
    return a;
  }
};

template <int size>
void check_histograms() {
  const sw::cuda_executor gpu;
  const edge_list list = random_edges(4000, 900, 50000, 1, 6);
  std::vector<short> bins(list.columns);
  for (int column = 0; column < list.columns; ++column) bins[column] = static_cast<short>(column);
  std::vector<histogram<size>> expected(list.rows, histogram<size>{{7}});
  for (const edge& each : list.edges)
    expected[each.source].counts[each.target % size] += static_cast<int>(each.weight);
  const auto found = sw::spmv(gpu, csr_of(gpu, list), sw::copy_to(gpu, bins), histogram<size>{{7}},
                              count_weight<size>{}, add_counts<size>{});
  CHECK((sw::to_vector(found) == expected));
}

struct doubled {
  __host__ __device__ float operator()(float value) const { return 2 * value; }
};

struct product_of_pair {
  __device__ int operator()(thrust::tuple<int, int> pair) const {
    return thrust::get<0>(pair) * thrust::get<1>(pair);
  }
};

}  // namespace

TEST_CASE("the CPU's priorities are cuRAND's", "[interop][gpu]") {
  const sw::cuda_executor gpu;
  sw::array<unsigned, sw::device_space> drawn(gpu, 1000);
  thrust::tabulate(sw::thrust_policy(gpu), sw::thrust_begin(drawn), sw::thrust_end(drawn),
                   first_draw{});
  std::vector<unsigned> expected(drawn.size());
  for (unsigned vertex = 0; vertex < drawn.size(); ++vertex)
    expected[vertex] = sw::detail::random_priority(wide_seed, vertex);
  CHECK(sw::to_vector(drawn) == expected);
}

TEST_CASE("algorithms work on Thrust vectors in place", "[interop][gpu]") {
  sw::detail::start_gpu(0);
  const auto stream = sw::detail::make_stream(0);
  const auto memory = std::make_shared<counting_memory>();
  const sw::cuda_executor gpu({.stream = stream.get(), .memory = memory});
  const thrust::device_vector<int> offsets{0, 2, 3};
  const thrust::device_vector<int> targets{0, 1, 0};
  const thrust::device_vector<double> weights{2, 3, 4};
  const thrust::device_vector<double> x{1, 10};
  thrust::device_vector<double> y(2);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);

  const sw::csr_view<int, int, double, sw::device_space> graph{
      2, 2, sw::view_of(offsets), sw::view_of(targets), sw::view_of(weights)};
  sw::spmv_into(gpu, graph, x, 0, y);
  memory->peak = memory->in_use;
  CHECK(thrust::reduce(sw::thrust_policy(gpu), y.begin(), y.end()) == 36);
  CHECK(memory->peak > memory->in_use);
  CHECK(edges_of(sw::reverse(gpu, graph)) == edge_list{2, 2, {{0, 0, 2}, {0, 1, 4}, {1, 0, 3}}});
  static_assert(std::is_same_v<decltype(sw::view_of(std::declval<thrust::host_vector<int>&>())),
                               sw::span<int>>);
}

TEST_CASE("a product takes the user's own types and operators", "[interop][gpu]") {
  check_histograms<1>();
  check_histograms<3>();
  check_histograms<40>();
}

TEST_CASE("vectors may be Thrust's fancy iterators", "[interop][gpu]") {
  const sw::cuda_executor gpu;
  const auto graph = csr_of(gpu, {2, 3, {{0, 0, 2}, {0, 2, 3}, {1, 1, 4}}});
  const thrust::counting_iterator<int> from_one(1);
  thrust::device_vector<float> y(2);
  sw::spmv_into(gpu, graph, thrust::make_transform_iterator(from_one, doubled{}),
                thrust::make_constant_iterator(1.0F),
                thrust::make_transform_output_iterator(y.rbegin(), doubled{}), std::multiplies<>{},
                std::plus<float>{});
  CHECK(y[0] == 34);
  CHECK(y[1] == 46);
  CHECK(to_vector(sw::spmv(graph, thrust::make_constant_iterator(1.0F), 0, std::minus<>{},
                           std::plus<>{})) == std::vector<float>{3, 3});

  const thrust::device_vector<int> numbers = std::vector{5, 7};
  const auto pairs = thrust::make_zip_iterator(numbers.begin(), from_one);
  CHECK(sw::transform_reduce(gpu, sw::iterator_range(pairs, pairs + 2), 0, std::plus<>{},
                             product_of_pair{}) == 19);
  CHECK(to_vector(sw::fit_naive_bayes(graph, sw::iterator_range(from_one, from_one + 2))
                      .predict(graph)) == std::vector{1, 2});
}
