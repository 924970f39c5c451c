#pragma once

// Columns of values for vertices, edges or graphs. They live on the host, and `make_batch` checks
// that they fit their graphs.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "sparsewalk/detail/standard.hpp"

namespace sparsewalk {

/// A named column of values: `width` of them for each vertex, edge or graph, one after another.
struct feature {
  using integers = std::vector<std::int64_t>;
  using reals = std::vector<double>;

  std::string name;
  std::variant<integers, reals> values;
  std::size_t width = 1;
  /// Only for lists: item `i` has the elements from `offsets[i]` up to `offsets[i + 1]`, and each
  /// element has `width` values.
  std::vector<std::int64_t> offsets{};
  /// Only for records: the size of the struct whose bytes each item's integers hold.
  std::size_t record_bytes = 0;
  /// Whether its integers are the `text_code`s of texts, which only tell equal from unequal.
  bool is_text = false;

  [[nodiscard]] bool is_list() const { return !offsets.empty(); }
  [[nodiscard]] bool is_integer() const { return std::holds_alternative<integers>(values); }
  bool operator==(const feature&) const = default;
};

/// A feature whose values compare exactly, such as a label.
feature integer_feature(std::string name, feature::integers values, std::size_t width = 1);

/// A feature that measures something, such as a length or, with a width of 3, a position.
feature real_feature(std::string name, feature::reals values, std::size_t width = 1);

/// A feature with a list of any length for each item, such as the labels of a vertex's neighbours.
feature integer_list_feature(std::string name, const std::vector<feature::integers>& lists,
                             std::size_t width = 1);

/// The same for reals.
feature real_list_feature(std::string name, const std::vector<feature::reals>& lists,
                          std::size_t width = 1);

/// A feature with a struct of the user's own for each item, for a microkernel of the user's own.
/// Records are equal when their bytes are.
template <class Record>
feature record_feature(std::string name, const std::vector<Record>& records) {
  static_assert(std::is_trivially_copyable_v<Record>, "records must be trivially copyable");
  constexpr std::size_t width = (sizeof(Record) + 7) / 8;
  feature::integers words(records.size() * width);
  for (std::size_t item = 0; item < records.size(); ++item) {
    Record record = records[item];
#if __has_builtin(__builtin_clear_padding) && !defined(__CUDACC__)
    __builtin_clear_padding(&record);
#endif
    std::memcpy(&words[item * width], &record, sizeof record);
  }
  return {std::move(name), std::move(words), width, {}, sizeof(Record)};
}

/// The integer that stands for a text. It is the same in every file and run.
std::int64_t text_code(std::string_view text);

/// The feature of that name, or null.
const feature* find_feature(const std::vector<feature>& features, std::string_view name);
void find_feature(const std::vector<feature>&&, std::string_view) = delete;  // It would dangle.

}  // namespace sparsewalk
