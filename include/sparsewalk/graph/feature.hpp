#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace sparsewalk {

/// A named column of values: `width` of them for each vertex, edge or graph, one after another.
struct feature {
  using integers = std::vector<std::int64_t>;
  using reals = std::vector<double>;

  std::string name;
  std::variant<integers, reals> values;
  std::size_t width = 1;

  [[nodiscard]] bool is_integer() const { return std::holds_alternative<integers>(values); }
  bool operator==(const feature&) const = default;
};

/// A feature whose values compare exactly, such as a label.
feature integer_feature(std::string name, feature::integers values, std::size_t width = 1);

/// A feature that measures something, such as a length or, with a width of 3, a position.
feature real_feature(std::string name, feature::reals values, std::size_t width = 1);

/// The feature of that name, or null.
const feature* find_feature(const std::vector<feature>& features, std::string_view name);

}  // namespace sparsewalk
