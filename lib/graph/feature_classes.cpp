#include "graph/feature_classes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>

#include "graph/feature_table.hpp"
#include "graph/hash.hpp"

namespace sparsewalk::detail {
namespace {

// Open addressing over the class numbers. This runs inside a kernel call, once for every edge,
// where a node-based map would cost several times as much.
void number_classes(feature_classes& classes, const std::vector<const feature*>& columns) {
  const std::size_t items = classes.class_of.size();
  const std::size_t mask = std::bit_ceil(2 * items + 1) - 1;
  std::vector<std::int32_t> buckets(mask + 1, -1);
  std::vector<std::uint64_t> words(classes.width);
  for (std::size_t item = 0; item < items; ++item) {
    std::uint64_t hash = 0;
    auto word = words.begin();
    for (const feature* column : columns) {
      for (std::size_t part = 0; part < column->width; ++part, ++word) {
        *word = value_bits(*column, item * column->width + part);
        hash = hash_step(hash, *word);
      }
    }
    const auto holds_other_class = [&](std::int32_t known) {
      return known >= 0 &&
             !std::equal(words.begin(), words.end(), classes.values.data() + known * words.size());
    };
    while (holds_other_class(buckets[hash & mask])) ++hash;
    std::int32_t& known = buckets[hash & mask];
    if (known < 0) {
      if (classes.count == std::numeric_limits<std::int32_t>::max()) {
        throw invalid_input("a batch holds fewer than 2^31 distinct feature values");
      }
      known = classes.count++;
      classes.values.insert(classes.values.end(), words.begin(), words.end());
    }
    classes.class_of[item] = known;
  }
}

void number_local_classes(feature_classes& classes, const batch_arrays& arrays) {
  classes.local_class_of.resize(classes.class_of.size());
  classes.local_classes.resize(classes.class_of.size());
  std::vector<std::int32_t> last_place(classes.count, -1);
  for (std::size_t graph = 0; graph < arrays.num_graphs(); ++graph) {
    const std::int32_t first = arrays.vertex_offsets[graph];
    std::int32_t met = 0;
    for (std::int32_t vertex = first; vertex < arrays.vertex_offsets[graph + 1]; ++vertex) {
      std::int32_t& place = last_place[classes.class_of[vertex]];
      if (place < first) {
        place = first + met++;
        classes.local_classes[place] = classes.class_of[vertex];
      }
      classes.local_class_of[vertex] = place - first;
    }
    classes.local_counts.push_back(met);
  }
}

std::optional<feature_fault> find_fault(const batch_arrays& arrays,
                                        const std::vector<std::int64_t>& reverse, item_kind kind,
                                        const feature& column, std::int32_t graph) {
  const auto [first, last] = item_range(arrays, kind, graph);
  const auto* reals = std::get_if<feature::reals>(&column.values);
  for (std::int64_t item = first; item < last; ++item) {
    for (std::size_t part = 0; part < column.width; ++part) {
      const std::size_t index = item * column.width + part;
      if (reals != nullptr && !std::isfinite((*reals)[index])) {
        return feature_fault{graph, item, &column, feature_fault::not_finite};
      }
      if (kind == item_kind::edge && reverse[item] < item &&
          value_bits(column, index) != value_bits(column, reverse[item] * column.width + part)) {
        return feature_fault{graph, reverse[item], &column, feature_fault::differs_by_direction};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::pair<std::int64_t, std::int64_t> item_range(const batch_arrays& arrays, item_kind kind,
                                                 std::size_t graph) {
  const std::int32_t first = arrays.vertex_offsets[graph];
  const std::int32_t last = arrays.vertex_offsets[graph + 1];
  if (kind == item_kind::vertex) return {first, last};
  return {arrays.edge_offsets[first], arrays.edge_offsets[last]};
}

feature_classes::feature_classes(const batch_arrays& arrays,
                                 const std::vector<std::int64_t>& reverse, item_kind kind,
                                 const std::vector<const feature*>& columns)
    : class_of(kind == item_kind::vertex ? arrays.vertex_offsets.back() : arrays.targets.size()) {
  for (const feature* column : columns) width += static_cast<std::int32_t>(column->width);
  if (columns.empty()) {
    count = 1;
  } else {
    number_classes(*this, columns);
  }
  if (kind == item_kind::vertex) number_local_classes(*this, arrays);

  for (std::int32_t graph = 0; std::cmp_less(graph, arrays.num_graphs()); ++graph) {
    for (const feature* column : columns) {
      if (const auto fault = find_fault(arrays, reverse, kind, *column, graph)) {
        faults.push_back(*fault);
        break;
      }
    }
  }
}

feature_classes_view feature_classes::view(mirror& place) const {
  return {.class_of = place(class_of),
          .values = place(values),
          .width = width,
          .count = count,
          .local_class_of = place(local_class_of),
          .local_classes = place(local_classes),
          .local_counts = place(local_counts)};
}

}  // namespace sparsewalk::detail
