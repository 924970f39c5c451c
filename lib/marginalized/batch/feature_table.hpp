#pragma once

// Operations on the features of one kind of item: vertices, edges or graphs.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sparsewalk/graph/feature.hpp"

namespace sparsewalk::detail {

using feature_table = std::vector<feature>;

/// The numbers of an item's first value, and of the one after its last.
inline std::pair<std::size_t, std::size_t> value_range(const feature& column, std::size_t item) {
  if (!column.is_list()) return {item * column.width, (item + 1) * column.width};
  return {column.offsets[item] * column.width, column.offsets[item + 1] * column.width};
}

/// Value number `index` as 64 bits that are equal exactly when the values are.
std::uint64_t value_bits(const feature& column, std::size_t index);

/// Folds an item's values into a running hash.
std::uint64_t hash_item(std::uint64_t hash, const feature& column, std::size_t item);

/// "'a', 'b'", or "none".
std::string feature_names(const feature_table& table);

/// Such as "integers" or "vectors of 3 reals".
std::string type_text(const feature& column);

/// Checks that names are unique and that each column describes `items` items. `owner` begins the
/// message, as in "graph 3: vertex".
void check_features(const feature_table& table, std::size_t items, std::string_view owner);

/// The same columns with no values.
feature_table empty_like(const feature_table& table);

/// Whether two columns have one shape, and both hold text or both hold numbers.
bool are_comparable(const feature& left, const feature& right);

/// The values of a column of integers. Throws `invalid_input` if one would be rounded.
feature::reals as_reals(const feature& column);

/// Checks that two tables have comparable columns of the same names, in any order, and makes those
/// of `to` fit for the values of both: integers beside reals become reals.
void widen_features(feature_table& to, const feature_table& from, std::string_view owner);

/// Appends the items from `first` up to `last` of `from`, for which `to` was widened.
void append_items(feature_table& to, const feature_table& from, std::size_t first,
                  std::size_t last);

/// The table whose item `i` is item `order[i]` of `from`.
feature_table gather_items(const feature_table& from, const std::vector<std::size_t>& order);

/// Orders two items by their values; negative, zero or positive.
int compare_items(const feature& column, std::size_t left, std::size_t right);
int compare_items(const feature_table& table, std::size_t left, std::size_t right);

}  // namespace sparsewalk::detail
