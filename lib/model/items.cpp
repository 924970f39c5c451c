#include "model/items.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_map>

#include "runtime/hash.hpp"
#include "sparsewalk/core/view_of.hpp"

namespace sparsewalk::detail {
namespace {

std::vector<double> sizes_of(const batch_arrays& arrays) {
  std::vector<double> sizes;
  for (std::size_t graph = 0; graph < arrays.num_graphs(); ++graph) {
    const std::int32_t first = arrays.vertex_offsets[graph];
    const std::int32_t last = arrays.vertex_offsets[graph + 1];
    std::int64_t degree = 0;
    for (auto vertex = first; vertex < last; ++vertex)
      degree = std::max(degree, arrays.edge_offsets[vertex + 1] - arrays.edge_offsets[vertex]);
    for (const std::int64_t size : {std::int64_t{last - first},
                                    arrays.edge_offsets[last] - arrays.edge_offsets[first], degree})
      sizes.push_back(std::log1p(size));
  }
  return sizes;
}

/// The median of the distances that are not 0, between up to 1,000 of the rows.
double median_distance_of(const std::vector<double>& points, std::size_t width,
                          const input_items& items, const row_list& rows) {
  const std::size_t step = divide_up(rows.size(), 1000);
  std::vector<double> squares;
  for (std::size_t a = 0; a < rows.size(); a += step) {
    const double* first = points.data() + items.item_of[rows[a]] * width;
    for (std::size_t b = 0; b < a; b += step) {
      const double square = std::transform_reduce(
          first, first + width, points.data() + items.item_of[rows[b]] * width, 0.0, std::plus{},
          [](double x, double y) { return (x - y) * (x - y); });
      if (square > 0) squares.push_back(square);
    }
  }
  if (squares.empty()) return 1;
  std::ranges::nth_element(squares, squares.begin() + std::ssize(squares) / 2);
  return std::sqrt(squares[squares.size() / 2]);
}

}  // namespace

std::vector<double> describe_graphs(const host_executor& exec, const input_recipe& recipe,
                                    const graph_batch<host_space>& graphs,
                                    const descriptor_toolkit& toolkit,
                                    const model_progress& progress) {
  if (recipe.width == 0) return {};
  if (!recipe.needs_toolkit()) return sizes_of(graphs.arrays());
  constexpr std::size_t part = 8192;
  std::vector<double> numbers;
  for (std::size_t first = 0; first < graphs.size(); first += part) {
    if (progress) progress("molecules", first, graphs.size());
    const auto smiles = to_smiles(graphs.slice(first, std::min(first + part, graphs.size())));
    for (std::vector<double>& row : toolkit.describe(smiles, exec.threads())) {
      if (row.empty()) row.assign(num_descriptors, NAN);
      numbers.insert(numbers.end(), row.begin(), row.end());
    }
  }
  check_length("the toolkit's descriptors", numbers.size(), graphs.size() * num_descriptors);
  return numbers;
}

input_items input_items::of(const any_backend& backend, const input_recipe& recipe,
                            const model_input& input, const row_list& rows,
                            const descriptor_toolkit& toolkit, const model_progress& progress) {
  input_items items;
  if (!input.graphs) {
    for (const std::size_t row : rows) {
      items.item_of.push_back(static_cast<std::int32_t>(items.count++));
      std::copy_n(&input.numbers[row * input.width], input.width,
                  std::back_inserter(items.numbers));
    }
    return items;
  }
  const auto hashes = content_hashes(backend.cpu, input.graphs->select(rows).arrays());
  std::unordered_map<std::uint64_t, std::int32_t> numbers;
  row_list firsts;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const auto [found, is_new] = numbers.try_emplace(hashes[at], firsts.size());
    if (is_new) firsts.push_back(rows[at]);
    items.item_of.push_back(found->second);
  }
  // A batch of its own, so that a model holds nothing of other rows, nor their labels.
  batch_arrays arrays = input.graphs->select(firsts).arrays();
  arrays.graph_features.clear();
  items.set_graphs(backend, recipe, make_batch(std::move(arrays)));
  items.numbers =
      describe_graphs(backend.cpu, recipe, items.graphs_on(backend.cpu), toolkit, progress);
  return items;
}

input_items input_items::repeated(const any_backend& backend, const input_recipe& recipe,
                                  const row_list& rows) const {
  input_items items;
  row_list chosen;
  for (const std::size_t row : rows) {
    items.item_of.push_back(static_cast<std::int32_t>(items.count++));
    std::copy_n(numbers.data() + chosen.emplace_back(item_of[row]) * recipe.width, recipe.width,
                std::back_inserter(items.numbers));
  }
  if (recipe.has_graphs()) items.set_graphs(backend, recipe, graphs_on(backend.cpu).select(chosen));
  return items;
}

input_items input_items::followed_by(const any_backend& backend, const input_recipe& recipe,
                                     const input_items& later) const {
  input_items items = *this;
  for (const std::int32_t item : later.item_of)
    items.item_of.push_back(static_cast<std::int32_t>(count) + item);
  items.count += later.count;
  std::ranges::copy(later.numbers, std::back_inserter(items.numbers));
  std::ranges::copy(later.selves, std::back_inserter(items.selves));
  if (recipe.has_graphs())
    items.set_graphs(backend, recipe,
                     concatenate(graphs_on(backend.cpu), later.graphs_on(backend.cpu)));
  return items;
}

void input_items::set_graphs(const any_backend& backend, const input_recipe& recipe,
                             const graph_batch<host_space>& distinct) {
  count = distinct.size();
  graphs = {distinct, backend.gpu ? std::optional(copy_to(*backend.gpu, distinct)) : std::nullopt};
  subtrees = {backend.cpu, distinct.arrays(), recipe.vertex_labels, recipe.edge_labels};
}

input_scaling::input_scaling(const input_items& items, std::size_t width, const row_list& rows)
    : means(width), inverse_deviations(width) {
  for (std::size_t column = 0; column < width; ++column) {
    double count = 0;
    double spread = 0;
    for (const std::size_t row : rows) {
      const double value = items.numbers[items.item_of[row] * width + column];
      if (!std::isfinite(value)) continue;
      const double gap = value - means[column];
      means[column] += gap / ++count;
      spread += gap * (value - means[column]);
    }
    // Descriptors that differ only by their rounding are constant.
    const double deviation = count > 0 ? std::sqrt(spread / count) : 0;
    inverse_deviations[column] = deviation > 1e-12 * std::abs(means[column]) ? 1 / deviation : 0;
  }
  median_distance = median_distance_of(standardized(items), width, items, rows);
  if (items.selves.empty()) return;
  double total = 0;
  for (const std::size_t row : rows) total += items.selves[items.item_of[row]];
  if (total > 0) mean_self = total / static_cast<double>(rows.size());
}

std::vector<double> input_scaling::standardized(const input_items& items) const {
  const double limit = std::get<0>(items.graphs) ? 6 : 1e100;
  std::vector<double> points = items.numbers;
  for (std::size_t at = 0; at < points.size(); ++at) {
    const std::size_t column = at % means.size();
    points[at] =
        std::isfinite(points[at])
            ? std::clamp((points[at] - means[column]) * inverse_deviations[column], -limit, limit)
            : 0;
  }
  return points;
}

std::vector<std::uint64_t> row_keys(const host_executor& exec, const model_recipe& recipe,
                                    const std::vector<input_items>& items) {
  std::vector<std::uint64_t> keys(items[0].item_of.size());
  for (std::size_t input = 0; input < items.size(); ++input) {
    const input_items& own = items[input];
    const std::size_t width = recipe.inputs[input].width;
    std::vector<std::uint64_t> hashes(own.count);
    if (recipe.inputs[input].has_graphs()) {
      hashes = content_hashes(exec, own.graphs_on(exec).arrays());
    } else {
      for (std::size_t at = 0; at < own.numbers.size(); ++at)
        hashes[at / width] =
            hash_step(hashes[at / width], std::bit_cast<std::uint64_t>(own.numbers[at] + 0.0));
    }
    for (std::size_t row = 0; row < keys.size(); ++row)
      keys[row] = hash_step(keys[row], hashes[own.item_of[row]]);
  }
  return keys;
}

}  // namespace sparsewalk::detail
