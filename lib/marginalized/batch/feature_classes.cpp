#include "marginalized/batch/feature_classes.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "marginalized/batch/feature_table.hpp"
#include "marginalized/batch/graph_runs.hpp"
#include "runtime/hash.hpp"

namespace sparsewalk::detail {
namespace {

// Open addressing over the class numbers. This runs inside a kernel call, once for every edge,
// where a node-based map would cost several times as much. It grows with the classes, which are
// often few enough for the nearest cache.
class class_numbering {
 public:
  explicit class_numbering(const std::vector<const feature*>& columns)
      : columns_(columns),
        is_one_word_(columns.size() == 1 && columns[0]->width == 1 && !columns[0]->is_list()) {}

  std::int32_t class_of(std::size_t item) { return class_of(item, hash_of(item)); }

  /// Takes in the classes of later items, and gives their numbers here.
  std::vector<std::int32_t> add(const class_numbering& later) {
    std::vector<std::int32_t> numbers(later.items.size());
    for (std::size_t at = 0; at < numbers.size(); ++at)
      numbers[at] = class_of(later.items[at], later.hashes_[at]);
    return numbers;
  }

  [[nodiscard]] bool are_equal(std::size_t left, std::size_t right) const {
    if (is_one_word_) return value_bits(*columns_[0], left) == value_bits(*columns_[0], right);
    return std::ranges::all_of(
        columns_, [&](const feature* column) { return compare_items(*column, left, right) == 0; });
  }

  std::vector<std::int64_t> items;

 private:
  [[nodiscard]] std::int32_t count() const { return static_cast<std::int32_t>(items.size()); }

  std::int32_t class_of(std::size_t item, std::uint64_t hash) {
    std::int32_t& known = find(hash, [&](std::int32_t other) {
      return hashes_[other] == hash && (is_one_word_ || are_equal(item, items[other]));
    });
    if (known >= 0) return known;
    if (count() == std::numeric_limits<std::int32_t>::max() - 1) {
      throw invalid_input("a batch holds fewer than 2^31 distinct feature values");
    }
    known = count();
    items.push_back(static_cast<std::int64_t>(item));
    hashes_.push_back(hash);
    if (2 * hashes_.size() > buckets_.size()) grow();
    return count() - 1;
  }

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
    for (std::int32_t number = 0; number < count(); ++number) {
      find(hashes_[number], [](std::int32_t) { return false; }) = number;
    }
  }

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
                                 const std::vector<const feature*>& columns,
                                 const host_executor& exec)
    : class_of(exec,
               kind == item_kind::vertex ? arrays.vertex_offsets.back() : arrays.targets.size()) {
  if (columns.empty()) {
    for_each_chunk(exec, class_of.size(), [&](std::size_t first, std::size_t last) {
      std::fill(class_of.begin() + first, class_of.begin() + last, 0);
    });
    items = {0};
    return;
  }
  // Each run numbers its own classes. Joined in order, they have the numbers that one thread gives.
  const graph_runs runs(arrays, exec, least_run_items);
  const auto items_of = [&](std::size_t first, std::size_t last) {
    return std::pair(item_range(arrays, kind, first).first,
                     item_range(arrays, kind, last - 1).second);
  };
  std::vector<std::optional<class_numbering>> in_runs(runs.size());
  std::atomic<bool> directions_agree = true;
  runs.for_each([&](std::size_t run, std::size_t first, std::size_t last) {
    class_numbering own(columns);
    for (auto [item, end] = items_of(first, last); item < end; ++item) {
      const bool is_return = kind == item_kind::edge && reverse[item] < item;
      if (is_return && own.are_equal(item, reverse[item])) {
        class_of[item] = class_of[reverse[item]];
      } else {
        if (is_return) directions_agree = false;
        class_of[item] = own.class_of(item);
      }
    }
    in_runs[run].emplace(std::move(own));
  });
  class_numbering all(columns);
  std::vector<std::vector<std::int32_t>> numbers;
  for (const auto& own : in_runs) {
    if (own) numbers.push_back(all.add(*own));
  }
  items = std::move(all.items);
  runs.for_each([&](std::size_t run, std::size_t first, std::size_t last) {
    for (auto [item, end] = items_of(first, last); item < end; ++item)
      class_of[item] = numbers[run][class_of[item]];
  });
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

}  // namespace sparsewalk::detail
