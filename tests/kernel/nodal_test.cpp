#include <numeric>

#include "support/kernel_cases.hpp"

using namespace sw::test;
using enum sw::kernel_level;

namespace {

/// A pair's block at any level, from the reference.
std::vector<double> reference_block(const reference_kernel& reference, const sw::labelled_graph& a,
                                    const sw::labelled_graph& b, sw::kernel_level level,
                                    bool normalize) {
  const std::size_t m = a.num_vertices;
  const std::size_t n = b.num_vertices;
  const std::vector<double> raw = reference.nodal(a, b);
  const std::vector<double> of_a = reference.nodal(a, a);
  const std::vector<double> of_b = reference.nodal(b, b);
  const auto scaled = [&](double value, double x, double y) {
    if (!normalize) return value;
    return x * y == 0 ? 0 : value / std::sqrt(x * y);
  };
  std::vector<double> block;
  for (std::size_t i = 0; i < m; ++i) {
    if (level == one_sided) {
      const double sum = std::reduce(raw.data() + i * n, raw.data() + (i + 1) * n);
      block.push_back(scaled(sum, std::reduce(of_a.begin(), of_a.end()),
                             std::reduce(of_b.begin(), of_b.end())));
    }
    for (std::size_t j = 0; j < n; ++j) {
      if (level != nodal && (level != nodal_diagonal || i != j)) continue;
      block.push_back(scaled(raw[i * n + j], of_a[i * m + i], of_b[j * n + j]));
    }
  }
  return block;
}

/// Pair `(i, j)` of a matrix, row after row.
std::vector<double> block_of(const std::vector<double>& all, const sw::output_layout& layout,
                             std::size_t i, std::size_t j) {
  std::vector<double> block;
  for (auto row = layout.row_offsets[i]; row < layout.row_offsets[i + 1]; ++row) {
    const double* line = all.data() + row * layout.columns();
    block.insert(block.end(), line + layout.column_offsets[j], line + layout.column_offsets[j + 1]);
  }
  return block;
}

template <class Space>
void check_blocks(const sw::graph_pairing<Space>& pairing,
                  const std::vector<sw::labelled_graph>& graphs, const kernel_case& tried,
                  sw::kernel_level level) {
  CAPTURE(pairing.kind, level, tried.ours.lmin, tried.ours.normalize);
  const sw::output_layout layout = layout_of(pairing, level);
  const auto found = elements_of(sw::evaluate_kernel(pairing, tried.ours, level).values);
  for (std::size_t i = 0; i + 1 < layout.row_offsets.size(); ++i) {
    for (std::size_t j = 0; j + 1 < layout.column_offsets.size(); ++j) {
      sw::graph_pair pair{i, pairing.kind == sw::pairing_kind::diagonal ? i : j};
      if (pairing.kind == sw::pairing_kind::listed) pair = pairing.pairs[i];
      CAPTURE(pair.first, pair.second);
      const auto expected = reference_block(tried.reference, graphs[pair.first],
                                            graphs[pair.second], level, tried.ours.normalize);
      CHECK(worst_error(block_of(found, layout, i, j), expected) < 1e-5);
    }
  }
}

std::vector<sw::labelled_graph> weighted_graphs() {
  graph_maker maker(31);
  std::vector graphs{maker.decorate(3, {{0, 0}, {0, 1}}), maker.decorate(0, {}),
                     maker.arbitrary(35, 45, 4), maker.decorate(6, complete_edges(6)),
                     maker.decorate(1, {})};
  graphs[3].start_weights = {2, 0, 1e-3, 5, 1, 1};
  return graphs;
}

}  // namespace

BACKEND_TEST("nodal values match the reference for every pairing", "[kernel]") {
  const auto graphs = weighted_graphs();
  const auto batch = batch_on(exec, graphs);
  for (const int lmin : {0, 1}) {
    for (const bool normalize : {false, true}) {
      kernel_case tried = kernel_cases(0.1, lmin)[1];
      tried.ours.normalize = normalize;
      for (const auto& pairing :
           {sw::all_pairs(batch), sw::all_pairs(batch.slice(0, 4), batch_on(exec, graphs)),
            sw::self_pairs(batch),
            sw::listed_pairs(batch, batch, {{2, 0}, {1, 3}, {3, 1}, {0, 2}})}) {
        for (const auto level : {nodal, one_sided}) check_blocks(pairing, graphs, tried, level);
      }
      check_blocks(sw::self_pairs(batch), graphs, tried, nodal_diagonal);
    }
  }
  CHECK_REFUSED(invalid_input, "needs self_pairs",
                sw::evaluate_kernel(sw::all_pairs(batch), {}, nodal_diagonal));
}

BACKEND_TEST("nodal values match the reference in every solver", "[kernel]") {
  const auto graphs = varied_graphs();
  const auto batch = batch_on(exec, graphs);
  for (const kernel_case& tried : kernel_cases(0.3, 0)) {
    check_blocks(sw::listed_pairs(batch, batch, {{2, 3}, {4, 1}, {5, 6}, {7, 7}, {8, 2}}), graphs,
                 tried, nodal);
  }
}

BACKEND_TEST("a nodal matrix is exactly symmetric, with ones on its normalised diagonal",
             "[kernel]") {
  sw::marginalized_kernel kernel = kernel_cases(0.1, 0)[1].ours;
  kernel.normalize = true;
  const auto found = on_host(
      sw::evaluate_kernel(sw::all_pairs(batch_but_last(exec, varied_graphs())), kernel, nodal));
  int wrong = 0;
  for (std::size_t i = 0; i < found.rows(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) wrong += found(i, j) == (i == j ? 1 : found(j, i)) ? 0 : 1;
  }
  CHECK(wrong == 0);
}

BACKEND_TEST("starting weights stay with their graphs, at any scale", "[kernel]") {
  const auto graphs = weighted_graphs();
  const kernel_case tried = kernel_cases(0.1, 0)[0];
  const auto joined =
      sw::concatenate(batch_on(exec, {graphs[0]}), batch_on(exec, graphs).select({3, 0}));
  CHECK(joined.arrays().start_weights ==
        std::vector<double>{1, 1, 1, 2, 0, 1e-3, 5, 1, 1, 1, 1, 1});
  CHECK(joined.fingerprint() != sw::with_start_weights(joined, {}).fingerprint());
  for (const double scale : {1.0, -1e-60, 1e60}) {
    sw::marginalized_kernel kernel = tried.ours;
    kernel.start = scale;
    const double expected = scale * scale * tried.reference(graphs[0], graphs[3]);
    CHECK(relative_error(on_host(sw::gram_matrix(joined, kernel))(2, 1), expected) < 2e-6);
  }
}
