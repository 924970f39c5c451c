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
  for (std::size_t item = 0; item < items; ++item) {
    std::uint64_t hash = 0;
    for (const feature* column : columns) {
      const auto [first, last] = value_range(*column, item);
      if (column->is_list()) hash = hash_step(hash, last - first);
      for (auto index = first; index < last; ++index) {
        hash = hash_step(hash, value_bits(*column, index));
      }
    }
    const auto holds_other_class = [&](std::int32_t known) {
      return known >= 0 && std::ranges::any_of(columns, [&](const feature* column) {
               return compare_items(*column, item, classes.items[known]) != 0;
             });
    };
    while (holds_other_class(buckets[hash & mask])) ++hash;
    std::int32_t& known = buckets[hash & mask];
    if (known < 0) {
      if (classes.count() == std::numeric_limits<std::int32_t>::max() - 1) {
        throw invalid_input("a batch holds fewer than 2^31 distinct feature values");
      }
      known = classes.count();
      classes.items.push_back(static_cast<std::int64_t>(item));
    }
    classes.class_of[item] = known;
  }
}

std::optional<feature_fault> find_fault(const batch_arrays& arrays,
                                        const std::vector<std::int64_t>& reverse, item_kind kind,
                                        const feature& column, std::int32_t graph) {
  const auto [first, last] = item_range(arrays, kind, graph);
  const auto* reals = std::get_if<feature::reals>(&column.values);
  for (std::int64_t item = first; item < last; ++item) {
    for (auto [index, end] = value_range(column, item); reals != nullptr && index < end; ++index) {
      if (std::isfinite((*reals)[index])) continue;
      return feature_fault{graph, item, &column, feature_fault::not_finite};
    }
    if (kind == item_kind::edge && reverse[item] < item &&
        compare_items(column, item, reverse[item]) != 0) {
      return feature_fault{graph, reverse[item], &column, feature_fault::differs_by_direction};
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
  if (columns.empty()) {
    items = {0};
  } else {
    number_classes(*this, columns);
  }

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
  return {place(class_of), place(items), count()};
}

local_classes::local_classes(const batch_arrays& arrays, item_kind kind,
                             const feature_classes& in_batch)
    : class_of(in_batch.class_of.size()), classes(in_batch.class_of.size()) {
  std::vector<std::int64_t> last_place(in_batch.count(), -1);
  for (std::size_t graph = 0; graph < arrays.num_graphs(); ++graph) {
    const auto [first, last] = item_range(arrays, kind, graph);
    std::int32_t met = 0;
    for (std::int64_t item = first; item < last; ++item) {
      std::int64_t& place = last_place[in_batch.class_of[item]];
      if (place < first) {
        place = first + met++;
        classes[place] = in_batch.class_of[item];
      }
      class_of[item] = static_cast<std::int32_t>(place - first);
    }
    counts.push_back(met);
  }
}

local_classes_view local_classes::view(mirror& place) const {
  return {place(class_of), place(classes), place(counts)};
}

}  // namespace sparsewalk::detail
