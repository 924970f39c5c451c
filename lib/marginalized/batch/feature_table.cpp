#include "marginalized/batch/feature_table.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "runtime/hash.hpp"
#include "sparsewalk/core/error.hpp"
#include "sparsewalk/detail/arithmetic.hpp"

namespace sparsewalk {
namespace {

template <class Values>
feature list_feature(std::string name, const std::vector<Values>& lists, std::size_t width) {
  Values values;
  std::vector<std::int64_t> offsets{0};
  for (const Values& list : lists) {
    if (width == 0 || list.size() % width != 0) {
      throw invalid_input("feature '", name, "': list ", offsets.size() - 1, " has ", list.size(),
                          " values, which make no elements of ", width);
    }
    values.insert(values.end(), list.begin(), list.end());
    offsets.push_back(static_cast<std::int64_t>(values.size() / width));
  }
  return {std::move(name), std::move(values), width, std::move(offsets)};
}

}  // namespace

feature integer_feature(std::string name, feature::integers values, std::size_t width) {
  return {std::move(name), std::move(values), width};
}

feature real_feature(std::string name, feature::reals values, std::size_t width) {
  return {std::move(name), std::move(values), width};
}

feature integer_list_feature(std::string name, const std::vector<feature::integers>& lists,
                             std::size_t width) {
  return list_feature(std::move(name), lists, width);
}

feature real_list_feature(std::string name, const std::vector<feature::reals>& lists,
                          std::size_t width) {
  return list_feature(std::move(name), lists, width);
}

std::int64_t text_code(std::string_view text) {
  std::uint64_t hash = text.size();
  for (const char c : text) hash = detail::hash_step(hash, static_cast<unsigned char>(c));
  return static_cast<std::int64_t>(hash);
}

const feature* find_feature(const std::vector<feature>& features, std::string_view name) {
  const auto found = std::ranges::find(features, name, &feature::name);
  return found == features.end() ? nullptr : &*found;
}

namespace detail {
namespace {

/// Rounding could make two labels equal.
double exact_real(std::int64_t value, const std::string& name) {
  const auto real = static_cast<double>(value);
  if (real < 0x1p63 && static_cast<std::int64_t>(real) == value) return real;
  throw invalid_input("feature '", name,
                      "' holds reals in some graphs, and in another the integer ", value,
                      ", which no real equals");
}

/// Plain integers may be what `text_code` gave. Those are hashes, so all but the empty text's are
/// far larger than any label or count.
bool may_be_text(const feature& column) {
  if (column.is_text) return true;
  const auto is_hash = [](auto value) { return std::abs(static_cast<double>(value)) > 0x1p40; };
  const auto* integers = std::get_if<feature::integers>(&column.values);
  return integers != nullptr && (integers->empty() || std::ranges::any_of(*integers, is_hash));
}

/// The feature of `others` that is named as a `column` of `table`. It is nearly always in the same
/// place, which keeps the time linear for thousands of features.
const feature* namesake(const feature& column, const feature_table& table,
                        const feature_table& others) {
  const auto place = static_cast<std::size_t>(&column - table.data());
  return place < others.size() && others[place].name == column.name
             ? &others[place]
             : find_feature(others, column.name);
}

void append_values(feature& to, const feature& from, std::size_t first, std::size_t last) {
  const std::size_t begin = value_range(from, first).first;
  const std::size_t end = value_range(from, last - 1).second;
  if (from.is_integer() && !to.is_integer()) {
    for (std::size_t at = begin; at < end; ++at) {
      std::get<feature::reals>(to.values).push_back(
          exact_real(std::get<feature::integers>(from.values)[at], from.name));
    }
  } else {
    std::visit(
        [&]<class Values>(Values& values) {
          const auto* source = std::get<Values>(from.values).data();
          values.insert(values.end(), source + begin, source + end);
        },
        to.values);
  }
  if (!from.is_list()) return;
  const std::int64_t shift = to.offsets.back() - from.offsets[first];
  for (std::size_t item = first; item < last; ++item) {
    to.offsets.push_back(from.offsets[item + 1] + shift);
  }
}

}  // namespace

std::uint64_t value_bits(const feature& column, std::size_t index) {
  if (const auto* integers = std::get_if<feature::integers>(&column.values)) {
    return static_cast<std::uint64_t>((*integers)[index]);
  }
  // Adding zero turns -0 into 0.
  return std::bit_cast<std::uint64_t>(std::get<feature::reals>(column.values)[index] + 0.0);
}

std::uint64_t hash_item(std::uint64_t hash, const feature& column, std::size_t item) {
  const auto [first, last] = value_range(column, item);
  if (column.is_list()) hash = hash_step(hash, last - first);
  for (auto index = first; index < last; ++index) hash = hash_step(hash, value_bits(column, index));
  return hash;
}

std::string feature_names(const feature_table& table) {
  const auto quoted = [](const feature& column) { return "'" + column.name + "'"; };
  return table.empty() ? "none" : joined(table, quoted);
}

std::string type_text(const feature& column) {
  if (column.record_bytes > 0) return message("records of ", column.record_bytes, " bytes");
  return message(column.is_list() ? "lists of " : "",
                 column.width == 1 ? "" : message("vectors of ", column.width, ' '),
                 column.is_text        ? "text"
                 : column.is_integer() ? "integers"
                                       : "reals");
}

void check_features(const feature_table& table, std::size_t items, std::string_view owner) {
  std::set<std::string_view> names;
  for (const feature& column : table) {
    const auto refuse = [&](const auto&... cause) {
      throw invalid_input(owner, " feature '", column.name, "' ", cause...);
    };
    if (column.name.empty()) refuse("needs a name");
    if (!names.insert(column.name).second) refuse("is given twice");
    if (column.is_text && !column.is_integer()) refuse("is text, and so needs integer codes");
    if (column.width == 0) refuse("has a width of 0");
    const auto count = std::visit([](const auto& values) { return values.size(); }, column.values);
    const auto& offsets = column.offsets;
    if (column.is_list() && offsets.size() != items + 1) {
      refuse("has ", offsets.size() - 1, " lists, and needs ", items);
    }
    if (column.is_list() && (offsets.front() != 0 || !std::ranges::is_sorted(offsets))) {
      refuse("needs offsets that start at 0 and never decrease");
    }
    const std::size_t elements = column.is_list() ? offsets.back() : items;
    if (count % column.width != 0 || count / column.width != elements) {
      refuse("has ", count, " values, and needs ", elements, " x ", column.width);
    }
    if (column.record_bytes > 0 && (column.is_list() || !column.is_integer() ||
                                    divide_up(column.record_bytes, 8) != column.width)) {
      refuse("is not laid out as record_feature lays out records");
    }
  }
}

feature_table empty_like(const feature_table& table) {
  feature_table empty;
  for (const feature& column : table) {
    empty.push_back(column.is_integer() ? integer_feature(column.name, {}, column.width)
                                        : real_feature(column.name, {}, column.width));
    if (column.is_list()) empty.back().offsets = {0};
    empty.back().record_bytes = column.record_bytes;
    empty.back().is_text = column.is_text;
  }
  return empty;
}

bool are_comparable(const feature& left, const feature& right) {
  return left.width == right.width && left.is_list() == right.is_list() &&
         left.record_bytes == right.record_bytes &&
         (left.is_text == right.is_text || (may_be_text(left) && may_be_text(right)));
}

feature::reals as_reals(const feature& column) {
  feature::reals reals;
  for (const std::int64_t value : std::get<feature::integers>(column.values))
    reals.push_back(exact_real(value, column.name));
  return reals;
}

void widen_features(feature_table& to, const feature_table& from, std::string_view owner) {
  for (feature& column : to) {
    const feature* match = namesake(column, to, from);
    if (match == nullptr) continue;
    if (!are_comparable(*match, column)) {
      throw invalid_input(owner, " feature '", column.name, "' holds ", type_text(*match),
                          ", but earlier graphs have ", type_text(column));
    }
    column.is_text = column.is_text || match->is_text;
    if (column.is_integer() && !match->is_integer()) column.values = as_reals(column);
  }
  const auto is_found = [&](const feature& column) { return namesake(column, to, from); };
  if (to.size() != from.size() || !std::ranges::all_of(to, is_found)) {
    throw invalid_input(owner, " features are ", feature_names(from), ", but earlier graphs have ",
                        feature_names(to));
  }
}

void append_items(feature_table& to, const feature_table& from, std::size_t first,
                  std::size_t last) {
  if (first == last) return;
  for (feature& column : to) append_values(column, *namesake(column, to, from), first, last);
}

feature_table gather_items(const feature_table& from, const std::vector<std::size_t>& order) {
  feature_table to = empty_like(from);
  for (std::size_t place = 0; place < from.size(); ++place) {
    const feature& column = from[place];
    std::vector<std::int64_t>& offsets = to[place].offsets;
    if (column.is_list()) {
      offsets.reserve(order.size() + 1);
      for (const std::size_t item : order)
        offsets.push_back(offsets.back() + column.offsets[item + 1] - column.offsets[item]);
    }
    const auto gather = [&]<class Values>(const Values& values) {
      Values gathered;
      gathered.reserve((column.is_list() ? offsets.back() : order.size()) * column.width);
      for (const std::size_t item : order) {
        for (auto [at, end] = value_range(column, item); at < end; ++at)
          gathered.push_back(values[at]);
      }
      to[place].values = std::move(gathered);
    };
    std::visit(gather, column.values);
  }
  return to;
}

int compare_items(const feature& column, std::size_t left, std::size_t right) {
  auto [x, x_end] = value_range(column, left);
  auto [y, y_end] = value_range(column, right);
  if (x_end - x != y_end - y) return x_end - x < y_end - y ? -1 : 1;
  for (; x < x_end; ++x, ++y) {
    const std::uint64_t a = value_bits(column, x);
    const std::uint64_t b = value_bits(column, y);
    if (a != b) return a < b ? -1 : 1;
  }
  return 0;
}

int compare_items(const feature_table& table, std::size_t left, std::size_t right) {
  for (const feature& column : table) {
    if (const int order = compare_items(column, left, right); order != 0) return order;
  }
  return 0;
}

}  // namespace detail
}  // namespace sparsewalk
