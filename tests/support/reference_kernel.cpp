#include "support/reference_kernel.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sparsewalk::test {
namespace {

struct step {
  std::size_t from;
  std::size_t to;
  std::size_t edge;
  double probability;
};

std::vector<step> steps_of(const labelled_graph& graph) {
  std::vector<step> steps;
  for (std::size_t edge = 0; edge < graph.edges.size(); ++edge) {
    const std::size_t u = graph.edges[edge].first;
    const std::size_t v = graph.edges[edge].second;
    const double weight = graph.weights.empty() ? 1 : graph.weights[edge];
    if (weight == 0) continue;
    steps.push_back({u, v, edge, weight});
    if (u != v && !graph.directed) steps.push_back({v, u, edge, weight});
  }
  std::vector<double> degrees(graph.num_vertices);
  for (const step& each : steps) degrees[each.from] += each.probability;
  for (step& each : steps) each.probability /= degrees[each.from];
  return steps;
}

double total(const std::vector<double>& values) {
  return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus{},
                               [](double value) { return std::abs(value); });
}

std::vector<double> values_of(const feature& column, std::size_t item) {
  const std::size_t first = (column.is_list() ? column.offsets[item] : item) * column.width;
  const std::size_t last = (column.is_list() ? column.offsets[item + 1] : item + 1) * column.width;
  return std::visit(
      [&](const auto& all) { return std::vector<double>(all.data() + first, all.data() + last); },
      column.values);
}

}  // namespace

std::vector<double> item_pair::x(const std::string& name) const {
  return values_of(*find_feature(left_features, name), left);
}

std::vector<double> item_pair::y(const std::string& name) const {
  return values_of(*find_feature(right_features, name), right);
}

double item_pair::delta(const std::string& name, double mismatch) const {
  const auto& x = std::get<feature::integers>(find_feature(left_features, name)->values);
  const auto& y = std::get<feature::integers>(find_feature(right_features, name)->values);
  return x[left] == y[right] ? 1 : mismatch;
}

double item_pair::gaussian(const std::string& name, double length_scale) const {
  const std::size_t width = find_feature(left_features, name)->width;
  const auto& x = std::get<feature::reals>(find_feature(left_features, name)->values);
  const auto& y = std::get<feature::reals>(find_feature(right_features, name)->values);
  double squares = 0;
  for (std::size_t k = 0; k < width; ++k) {
    squares += std::pow(x[left * width + k] - y[right * width + k], 2);
  }
  return std::exp(-squares / (2 * length_scale * length_scale));
}

std::vector<double> reference_kernel::nodal(const labelled_graph& a,
                                            const labelled_graph& b) const {
  const std::size_t columns = b.num_vertices;
  const std::size_t size = a.num_vertices * columns;
  std::vector<double> similarity(size);
  for (std::size_t k = 0; k < size; ++k) {
    similarity[k] = vertex({a.vertex_features, k / columns, b.vertex_features, k % columns});
  }
  std::vector<step> product;
  const std::vector<step> right_steps = steps_of(b);
  for (const step& i : steps_of(a)) {
    for (const step& j : right_steps) {
      const double match = edge({a.edge_features, i.edge, b.edge_features, j.edge});
      product.push_back({i.from * columns + j.from, i.to * columns + j.to, 0,
                         (1 - q) * (1 - q) * i.probability * j.probability * match});
    }
  }

  std::vector<double> x(size);
  std::vector<double> term(size, 1);
  for (int length = 0; length <= lmin || total(term) > 1e-14 * total(x); ++length) {
    for (std::size_t k = 0; k < size; ++k) {
      term[k] *= similarity[k];
      x[k] += length >= lmin ? term[k] : 0;
    }
    std::vector<double> next(size);
    for (const step& each : product) next[each.from] += each.probability * term[each.to];
    term = std::move(next);
  }
  for (std::size_t k = 0; k < size; ++k) {
    x[k] *= a.start_weights.empty() ? 1 : a.start_weights[k / columns];
    x[k] *= b.start_weights.empty() ? 1 : b.start_weights[k % columns];
  }
  return x;
}

double reference_kernel::operator()(const labelled_graph& a, const labelled_graph& b) const {
  const std::vector<double> values = nodal(a, b);
  return std::reduce(values.begin(), values.end());
}

}  // namespace sparsewalk::test
