#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/transpose_graph.hpp>

#include "sparsewalk/interop/boost_graph.hpp"
#include "support/catch.hpp"
#include "support/counting_memory.hpp"
#include "support/edge_lists.hpp"
#include "support/executors.hpp"

using namespace sw::test;

namespace {

constexpr int hole = std::numeric_limits<int>::max();

edge_list stable_reverse(const edge_list& list) { return by_source(flipped(list)); }

/// A payload that is neither a number nor a whole word.
template <class Part, int count>
struct bundle {
  bundle() = default;
  explicit bundle(double weight) { std::ranges::fill(parts, static_cast<Part>(weight)); }
  explicit operator double() const { return parts[0] == parts[count - 1] ? parts[0] : -1; }

  Part parts[count];
};

template <class Index, class Offset, class Payload, class Executor>
void check_types(const Executor& exec, const edge_list& list) {
  const edge_list expected = stable_reverse(by_source(list));
  const auto graph = csr_of<Index, Offset, Payload>(exec, list);
  CHECK(edges_of(sw::reverse(exec, graph)) == expected);
  CHECK(edges_of(sw::reverse(coo_of<Index, Offset, Payload>(exec, list))) == stable_reverse(list));
}

/// Holes are anywhere, and each target is within `reach` of its source.
template <class Index, class Payload, class Executor>
auto random_stencil(const Executor& exec, int rows, std::size_t width, int reach, Index marker) {
  std::mt19937 random(rows);
  std::vector<Index> targets(width * rows);
  std::vector<Payload> weights;
  for (std::size_t at = 0; at < targets.size(); ++at) {
    targets[at] = random() % 4 == 0 ? marker : static_cast<Index>((at + random() % reach) % rows);
    weights.emplace_back(1 + random() % 100);
  }
  return sw::make_padded(exec, rows, rows, width, targets, weights, marker);
}

template <class Padded>
void check_padded(const Padded& graph) {
  const edge_list expected = stable_reverse(edges_of(graph));
  const auto reversed = sw::reverse(graph);
  CHECK(edges_of(reversed) == expected);
  CHECK(edges_of(sw::reverse_to_csr(graph)) == expected);

  std::vector<std::size_t> degrees(expected.rows);
  for (const edge& each : expected.edges) ++degrees[each.source];
  REQUIRE(reversed.width() == std::ranges::max(degrees));
  const auto [again, permutation] = sw::reverse_with_permutation(graph);
  CHECK(edges_of(again) == expected);
  const auto targets = sw::to_vector(reversed.targets());
  const auto weights = sw::to_vector(reversed.payloads());
  const auto positions = sw::to_vector(permutation);
  std::size_t faults = 0;
  for (std::size_t at = 0; at < targets.size(); ++at) {
    const bool is_padding = at / expected.rows >= degrees[at % expected.rows];
    const bool is_right = is_padding
                              ? targets[at] == graph.hole() &&
                                    static_cast<double>(weights[at]) == 0 && positions[at] == -1
                              : std::cmp_equal(positions[at] % graph.num_rows(), targets[at]);
    faults += is_right ? 0 : 1;
  }
  CHECK(faults == 0);
}

}  // namespace

BACKEND_TEST("the smallest reversals", "[algorithm]") {
  const auto offsets = [&](const edge_list& list) {
    return sw::to_vector(sw::reverse(exec, csr_of(exec, list)).offsets());
  };
  CHECK(offsets({0, 0}) == std::vector{0});
  CHECK(offsets({2, 3}) == std::vector{0, 0, 0, 0});
  CHECK(offsets({3, 0}) == std::vector{0});
  CHECK(offsets({3, 3, {{0, 1}}}) == std::vector{0, 0, 1, 1});
  CHECK(edges_of(sw::reverse(csr_of(exec, {2, 2, {{0, 1, 2}, {0, 1, 3}}}))) ==
        edge_list{2, 2, {{1, 0, 2}, {1, 0, 3}}});
  const auto cycle = sw::reverse(sw::make_padded(exec, 3, 3, 1, std::vector{1, 2, 0}));
  CHECK(sw::to_vector(cycle.targets()) == std::vector{2, 0, 1});
  CHECK(sw::reverse(sw::make_padded(exec, 2, 5, 1, std::vector{hole, hole})).width() == 0);
  CHECK(sw::reverse(sw::make_padded(exec, 0, 0, 3, std::vector<int>{})).width() == 0);
}

BACKEND_TEST("reversal is stable for every shape and skew", "[algorithm]") {
  // These column counts take from one to four radix passes on the GPU.
  const int shapes[][3]{{1, 1, 9000},
                        {5000, 1, 40000},
                        {1, 257, 3585},
                        {300, 256, 70000},
                        {70000, 1000, 100000},
                        {900, 65537, 150000},
                        {50, 3'000'000, 50000},
                        {2'000'000, 20'000'000, 20000},
                        {9000, 70000, 1'500'000}};
  for (const auto& [rows, columns, count] : shapes) {
    for (const double skew : {1, 8}) {
      CAPTURE(rows, columns, count, skew);
      const edge_list list = by_source(random_edges(rows, columns, count, count, skew));
      const edge_list expected = stable_reverse(list);
      for (const Executor& each : variants_of(exec))
        CHECK(edges_of(sw::reverse(each, csr_of(each, list))) == expected);
    }
  }
}

BACKEND_TEST("a banded graph is reversed by any number of threads", "[algorithm]") {
  edge_list list = random_edges(60000, 40, 200000, 1);
  list.columns += list.rows;
  for (edge& each : list.edges) each.target += each.source;
  for (const Executor& each : variants_of(exec))
    CHECK(edges_of(sw::reverse(each, csr_of(each, list))) == stable_reverse(by_source(list)));
}

BACKEND_TEST("reversal is stable in bands of any width, and where a band breaks", "[algorithm]") {
  const auto banded = [](int rows, int width, int count, double skew = 1) {
    edge_list list = random_edges(rows, width, count, width, skew);
    list.columns += list.rows;
    for (edge& each : list.edges) each.target += each.source;
    return by_source(list);
  };
  // Few and many edges a column; and widths on both sides of the GPU's limit.
  std::vector lists{banded(400'000, 3, 700'000), banded(70'000, 900, 2'500'000, 4),
                    banded(90'000, 64'000, 600'000), banded(90'000, 65'600, 600'000)};
  edge_list& strayed = lists.emplace_back(lists[0]);
  strayed.edges.back().target = 0;
  edge_list& mirrored = lists.emplace_back(lists[0]);
  mirrored.columns *= 2;
  for (edge& each : mirrored.edges) each.target = mirrored.columns - 1 - each.target;
  for (const edge_list& list : lists) {
    CAPTURE(list.rows, list.columns);
    CHECK(edges_of(sw::reverse(exec, csr_of(exec, list))) == stable_reverse(list));
  }
  check_types<std::int64_t, std::int64_t, double>(exec, lists[0]);
  check_types<int, std::int64_t, bundle<float, 3>>(exec, lists[0]);
}

BACKEND_TEST("reversal takes every index, offset and payload type", "[algorithm]") {
  edge_list list = random_edges(700, 70000, 30000, 2, 3);
  check_types<int, std::int64_t, double>(exec, list);
  check_types<std::int64_t, std::int64_t, float>(exec, list);
  check_types<unsigned, std::size_t, bundle<float, 3>>(exec, list);
  check_types<std::size_t, std::size_t, bundle<double, 2>>(exec, list);
  check_types<int, int, bundle<std::int16_t, 3>>(exec, list);
  for (edge& each : list.edges) each.weight = 1;
  check_types<int, int, sw::no_payload>(exec, list);
}

BACKEND_TEST("reversal agrees with Boost's transpose_graph", "[algorithm]") {
  using boost_graph =
      boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS, boost::no_property,
                            boost::property<boost::edge_weight_t, double>>;
  boost_graph graph(500);
  for (const edge& each : random_edges(500, 500, 6000, 3, 2).edges)
    add_edge(each.source, each.target, each.weight, graph);
  boost_graph transposed;
  boost::transpose_graph(graph, transposed);
  CHECK(edges_of(sw::reverse(exec, sw::from_boost(exec, graph, boost::edge_weight))) ==
        by_both_ends(edges_of(sw::from_boost(transposed, boost::edge_weight))));
}

BACKEND_TEST("the permutation reverses new payloads", "[algorithm]") {
  const edge_list list = by_source(random_edges(400, 900, 20000, 4, 2));
  const auto [reversed, permutation] = sw::reverse_with_permutation(exec, csr_of(exec, list));
  CHECK(edges_of(reversed) == stable_reverse(list));
  CHECK(sw::to_vector(sw::reverse_with_permutation(coo_of(exec, list)).permutation) ==
        sw::to_vector(permutation));

  edge_list changed = list;
  for (edge& each : changed.edges) each.weight = each.weight * 3 + each.target;
  const auto other = csr_of(exec, changed);
  sw::array<float, typename Executor::space> moved(exec, permutation.size());
  sw::gather_into(exec, permutation, other.payloads(), moved);
  CHECK(edges_of(sw::to_csr(exec, sw::with_payloads(reversed, moved))) == stable_reverse(changed));
  CHECK_REFUSED(invalid_input, "but there are 5 values",
                sw::gather_into(exec, permutation, other.payloads().view().subspan(0, 5), moved));
  CHECK_REFUSED(invalid_input, "overlaps", sw::gather_into(exec, permutation, moved, moved));
}

BACKEND_TEST("views and outputs may start one element into an allocation", "[algorithm]") {
  using space = Executor::space;
  const edge_list list = by_source(random_edges(300, 500, 9001, 5));
  const auto graph = csr_of<int, std::int64_t>(sw::host_executor{}, list);
  const auto shifted = [&](const auto& values) {
    auto longer = sw::to_vector(values);
    longer.insert(longer.begin(), -1);
    return sw::copy_to(exec, longer);
  };
  const auto tail = [](auto& values) { return values.view().subspan(1, values.size() - 1); };
  auto offsets = shifted(graph.offsets());
  auto targets = shifted(graph.targets());
  auto weights = shifted(graph.payloads());
  const sw::csr_view<int, std::int64_t, float, space> view{300, 500, tail(offsets), tail(targets),
                                                           tail(weights)};

  sw::array<std::int64_t, space> out_offsets(exec, 502);
  sw::array<int, space> out_targets(exec, 9002);
  sw::array<float, space> out_weights(exec, 9002);
  sw::reverse_into(exec, view, {tail(out_offsets), tail(out_targets), tail(out_weights)});
  CHECK(edges_of(sw::to_csr(exec, decltype(view){500, 300, tail(out_offsets), tail(out_targets),
                                                 tail(out_weights)})) == stable_reverse(list));
  CHECK_REFUSED(
      invalid_input, "offsets must have 501 elements, not 502",
      sw::reverse_into(exec, view, {out_offsets.view(), tail(out_targets), tail(out_weights)}));
  CHECK_REFUSED(
      invalid_input, "overlaps",
      sw::reverse_into(exec, view, {tail(out_offsets), tail(targets), tail(out_weights)}));
}

BACKEND_TEST("reversal refuses an index out of range", "[algorithm]") {
  using space = Executor::space;
  const auto offsets = sw::copy_to(exec, std::vector{0, 1, 2});
  const auto targets = sw::copy_to(exec, std::vector{1, 2});
  CHECK_REFUSED(invalid_input, "edge 1 -> 2 is out of range",
                sw::reverse(exec, sw::csr_view<int, int, sw::no_payload, space>{
                                      2, 2, offsets.view(), targets.view()}));
  CHECK_REFUSED(
      invalid_input, "edge 1 -> 2 is out of range",
      sw::reverse(exec, sw::padded_view<int, int, sw::no_payload, space>{2, 2, 1, targets.view()}));
  // Only the sizes are looked at.
  const sw::span<const int, space> too_many(targets.data(), std::size_t{1} << 31);
  CHECK_REFUSED(invalid_input, "more than the offset type holds",
                sw::reverse(exec, sw::csr_view<int, int, sw::no_payload, space>{
                                      2, 2, offsets.view(), too_many}));
  CHECK_REFUSED(
      invalid_input, "2 cannot mark holes",
      sw::reverse(sw::make_padded(exec, 3, 2, 1, std::vector{0, 1, 2}, std::vector<float>(3), 2)));
}

BACKEND_TEST("a padded reverse is packed, in order, and as wide as it must be", "[algorithm]") {
  for (const Executor& each : variants_of(exec)) {
    check_padded(random_stencil<int, float>(each, 40000, 6, 3, hole));
    check_padded(random_stencil<int, float>(each, 3000, 11, 1, -1));
    check_padded(random_stencil<int, float>(each, 500, 40, 500, hole));
  }
  check_padded(random_stencil<std::int64_t, double>(exec, 999, 3, 50, -7));
  check_padded(random_stencil<unsigned, bundle<float, 3>>(exec, 999, 1, 50, ~0U));
}

BACKEND_TEST("a hub's padded reverse is refused, and is to be had as CSR", "[algorithm]") {
  constexpr int size = 2'000'000;
  const auto star =
      sw::make_padded(exec, size, size, 1, std::vector<int>(size, 7), std::vector<float>(size, 1));
  CHECK_REFUSED(out_of_memory, "vertex 7 would have 2000000 edges", sw::reverse(star));
  CHECK(sw::to_vector(sw::out_degrees(sw::reverse_to_csr(star)))[7] == size);
}

BACKEND_TEST("the reverse solves the adjoint of a triangular system", "[algorithm]") {
  constexpr int size = 60;
  std::mt19937 random(size);  // NOLINT(bugprone-random-generator-seed)
  std::vector<int> targets(3 * size);
  std::vector<double> weights(targets.size());
  for (std::size_t at = 0; at < targets.size(); ++at) {
    targets[at] = at % size == 0 ? hole : static_cast<int>(random() % (at % size));
    weights[at] = random() * 0x1p-34;
  }
  const auto lower = sw::make_padded(exec, size, size, 3, targets, weights);
  // With a strictly triangular L, x = b + L x is exact after as many steps as there are rows.
  const auto solve = [&](const auto& matrix, const std::vector<double>& right) {
    const auto b = sw::copy_to(exec, right);
    auto x = sw::copy_to(exec, right);
    for (int step = 0; step < size; ++step) x = sw::spmv(exec, matrix, x, b);
    return sw::to_vector(x);
  };
  const std::vector<double> b(weights.begin(), weights.begin() + size);
  const std::vector<double> g(weights.end() - size, weights.end());
  const auto dot = [](const auto& left, const auto& right) {
    return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
  };
  CHECK(relative_error(dot(g, solve(lower, b)), dot(solve(sw::reverse(lower), g), b)) < 1e-13);
}

TEST_CASE("reversal takes under 16 bytes of scratch an edge", "[algorithm][gpu]") {
  const auto memory = std::make_shared<counting_memory>();
  const sw::cuda_executor gpu({.memory = memory});
  const auto graph = csr_of(gpu, random_edges(300000, 300000, 1'000'000, 7, 4));
  const auto reversed = sw::reverse(graph);
  CHECK(memory->peak - memory->in_use < 16 * reversed.num_edges());
}
