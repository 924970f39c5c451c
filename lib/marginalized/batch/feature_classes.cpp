#include "marginalized/batch/feature_classes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "marginalized/batch/feature_table.hpp"
#include "runtime/hash.hpp"

namespace sparsewalk::detail {
namespace {

// Open addressing over the class numbers. This runs inside a kernel call, once for every edge,
// where a node-based map would cost several times as much. It grows with the classes, which are
// often few enough for the nearest cache.
class class_numbering {
 public:
  class_numbering(feature_classes& classes, const std::vector<const feature*>& columns)
      : classes_(classes),
        columns_(columns),
        is_one_word_(columns.size() == 1 && columns[0]->width == 1 && !columns[0]->is_list()) {}

  std::int32_t class_of(std::size_t item) {
    const std::uint64_t hash = hash_of(item);
    std::int32_t& known = find(hash, [&](std::int32_t other) {
      return hashes_[other] == hash && (is_one_word_ || are_equal(item, classes_.items[other]));
    });
    if (known >= 0) return known;
    if (classes_.count() == std::numeric_limits<std::int32_t>::max() - 1) {
      throw invalid_input("a batch holds fewer than 2^31 distinct feature values");
    }
    known = classes_.count();
    classes_.items.push_back(static_cast<std::int64_t>(item));
    hashes_.push_back(hash);
    if (2 * hashes_.size() > buckets_.size()) grow();
    return classes_.count() - 1;
  }

  [[nodiscard]] bool are_equal(std::size_t left, std::size_t right) const {
    if (is_one_word_) return value_bits(*columns_[0], left) == value_bits(*columns_[0], right);
    return std::ranges::all_of(
        columns_, [&](const feature* column) { return compare_items(*column, left, right) == 0; });
  }

 private:
  [[nodiscard]] std::uint64_t hash_of(std::size_t item) const {
    if (is_one_word_) return hash_step(0, value_bits(*columns_[0], item));
    std::uint64_t hash = 0;
    for (const feature* column : columns_) hash = hash_item(hash, *column, item);
    return hash;
  }

  /// The bucket of the class that matches, or else a free one.
  template <class Matches>
  std::int32_t& find(std::uint64_t hash, Matches matches) {
    for (;; ++hash) {
      std::int32_t& known = buckets_[hash & (buckets_.size() - 1)];
      if (known < 0 || matches(known)) return known;
    }
  }

  void grow() {
    buckets_.assign(4 * buckets_.size(), -1);
    for (std::int32_t number = 0; number < classes_.count(); ++number) {
      find(hashes_[number], [](std::int32_t) { return false; }) = number;
    }
  }

  feature_classes& classes_;
  const std::vector<const feature*>& columns_;
  /// One step of the hash is a bijection, so equal hashes then mean equal values.
  bool is_one_word_;
  std::vector<std::uint64_t> hashes_;
  std::vector<std::int32_t> buckets_ = std::vector<std::int32_t>(256, -1);
};

bool is_finite(const feature* column) {
  const auto* reals = std::get_if<feature::reals>(&column->values);
  return reals == nullptr ||
         std::ranges::all_of(*reals, [](double value) { return std::isfinite(value); });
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
    return;
  }
  class_numbering numbering(*this, columns);
  bool directions_agree = true;
  for (std::size_t item = 0; item < class_of.size(); ++item) {
    const bool is_return = kind == item_kind::edge && std::cmp_less(reverse[item], item);
    if (is_return && numbering.are_equal(item, reverse[item])) {
      class_of[item] = class_of[reverse[item]];
    } else {
      directions_agree = directions_agree && !is_return;
      class_of[item] = numbering.class_of(item);
    }
  }
  if (directions_agree && std::ranges::all_of(columns, is_finite)) return;

  for (std::int32_t graph = 0; std::cmp_less(graph, arrays.num_graphs()); ++graph) {
    for (const feature* column : columns) {
      if (const auto fault = find_fault(arrays, reverse, kind, *column, graph)) {
        faults.push_back(*fault);
        break;
      }
    }
  }
}

local_classes::local_classes(const batch_arrays& arrays, item_kind kind,
                             const feature_classes& in_batch, arena& memory)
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
  view = {memory.share(class_of), memory.share(classes), memory.share(counts)};
}

}  // namespace sparsewalk::detail
