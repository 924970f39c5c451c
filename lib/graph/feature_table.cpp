#include "graph/feature_table.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "sparsewalk/core/error.hpp"
#include "sparsewalk/detail/message.hpp"

namespace sparsewalk {

feature integer_feature(std::string name, feature::integers values, std::size_t width) {
  return {std::move(name), std::move(values), width};
}

feature real_feature(std::string name, feature::reals values, std::size_t width) {
  return {std::move(name), std::move(values), width};
}

const feature* find_feature(const std::vector<feature>& features, std::string_view name) {
  const auto found = std::ranges::find(features, name, &feature::name);
  return found == features.end() ? nullptr : &*found;
}

namespace detail {
namespace {

void append_values(feature& to, const feature& from, std::size_t first, std::size_t last) {
  std::visit(
      [&]<class Values>(Values& values) {
        const auto* source = std::get<Values>(from.values).data();
        values.insert(values.end(), source + first * from.width, source + last * from.width);
      },
      to.values);
}

}  // namespace

std::uint64_t value_bits(const feature& column, std::size_t index) {
  if (const auto* integers = std::get_if<feature::integers>(&column.values)) {
    return static_cast<std::uint64_t>((*integers)[index]);
  }
  // Adding zero turns -0 into 0.
  return std::bit_cast<std::uint64_t>(std::get<feature::reals>(column.values)[index] + 0.0);
}

std::string feature_names(const feature_table& table) {
  std::string names;
  for (const feature& column : table)
    names += message(names.empty() ? "'" : ", '", column.name, "'");
  return names.empty() ? "none" : names;
}

std::string type_text(const feature& column) {
  const char* kind = column.is_integer() ? "integers" : "reals";
  return column.width == 1 ? kind : message("vectors of ", column.width, ' ', kind);
}

void check_features(const feature_table& table, std::size_t items, std::string_view owner) {
  for (const feature& column : table) {
    const auto refuse = [&](const auto&... cause) {
      throw invalid_input(message(owner, " feature '", column.name, "' ", cause...));
    };
    if (column.name.empty()) refuse("needs a name");
    if (find_feature(table, column.name) != &column) refuse("is given twice");
    if (column.width == 0) refuse("has a width of 0");
    const auto count = std::visit([](const auto& values) { return values.size(); }, column.values);
    if (count % column.width != 0 || count / column.width != items) {
      refuse("has ", count, " values, and needs ", items, " x ", column.width);
    }
  }
}

feature_table empty_like(const feature_table& table) {
  feature_table empty;
  for (const feature& column : table) {
    empty.push_back(column.is_integer() ? integer_feature(column.name, {}, column.width)
                                        : real_feature(column.name, {}, column.width));
  }
  return empty;
}

void check_same_features(const feature_table& expected, const feature_table& found,
                         std::string_view owner) {
  for (const feature& column : expected) {
    const feature* match = find_feature(found, column.name);
    if (match != nullptr && type_text(*match) != type_text(column)) {
      throw invalid_input(message(owner, " feature '", column.name, "' holds ", type_text(*match),
                                  ", but earlier graphs have ", type_text(column)));
    }
  }
  const auto is_found = [&](const feature& column) { return find_feature(found, column.name); };
  if (expected.size() != found.size() || !std::ranges::all_of(expected, is_found)) {
    throw invalid_input(message(owner, " features are ", feature_names(found),
                                ", but earlier graphs have ", feature_names(expected)));
  }
}

void append_items(feature_table& to, const feature_table& from, std::size_t first,
                  std::size_t last) {
  if (first == last) return;
  for (feature& column : to) append_values(column, *find_feature(from, column.name), first, last);
}

feature_table gather_items(const feature_table& from, const std::vector<std::size_t>& order) {
  feature_table to = empty_like(from);
  for (std::size_t column = 0; column < from.size(); ++column) {
    for (const std::size_t item : order) append_values(to[column], from[column], item, item + 1);
  }
  return to;
}

int compare_items(const feature_table& table, std::size_t left, std::size_t right) {
  for (const feature& column : table) {
    for (std::size_t part = 0; part < column.width; ++part) {
      const std::uint64_t a = value_bits(column, left * column.width + part);
      const std::uint64_t b = value_bits(column, right * column.width + part);
      if (a != b) return a < b ? -1 : 1;
    }
  }
  return 0;
}

}  // namespace detail
}  // namespace sparsewalk
