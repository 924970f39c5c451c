#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/hash.hpp"
#include "sparsewalk/core/array.hpp"

namespace sparsewalk::detail {

/// Numbers names from 0 as they are added. A short name is held in its slot, so finding it misses
/// the cache once, where a node-based map misses three or four times.
class name_table {
 public:
  [[nodiscard]] std::optional<std::int32_t> find(std::string_view name) const {
    const std::int32_t number = slots_[place_of(name, key_of(name))].number;
    return number < 0 ? std::nullopt : std::optional(number);
  }

  /// Starts to load a name's slot. In a large table, lookups that wait one by one take most of a
  /// reader's time.
  void expect(std::string_view name) const {
    __builtin_prefetch(&slots_[hash_step(0, key_of(name)) & (slots_.size() - 1)]);
  }

  /// The name must be new.
  std::int32_t add(std::string_view name) {
    if (2 * names_.size() >= slots_.size()) grow();
    const std::uint64_t key = key_of(name);
    const auto number = static_cast<std::int32_t>(names_.size());
    slots_[place_of(name, key)] = {key, number};
    names_.emplace_back(name);
    return number;
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  struct slot {
    std::uint64_t key = 0;
    std::int32_t number = -1;
  };
  static constexpr std::size_t short_bytes = 7;

  /// A short name with its length, or else a hash with the top bit set.
  static std::uint64_t key_of(std::string_view name) {
    if (name.size() > short_bytes)
      return std::hash<std::string_view>{}(name) | std::uint64_t{1} << 63;
    std::uint64_t key = name.size();
    for (const char c : name) key = key << 8 | static_cast<unsigned char>(c);
    return key;
  }

  /// Its slot, or the free one where it belongs.
  [[nodiscard]] std::size_t place_of(std::string_view name, std::uint64_t key) const {
    for (std::size_t place = hash_step(0, key);; ++place) {
      const slot& here = slots_[place &= slots_.size() - 1];
      if (here.number < 0) return place;
      if (here.key == key && (name.size() <= short_bytes || names_[here.number] == name))
        return place;
    }
  }

  void grow() {
    const array<slot> before = std::exchange(slots_, free_slots(2 * slots_.size()));
    for (const slot& old : before) {
      if (old.number >= 0) slots_[place_of(names_[old.number], old.key)] = old;
    }
  }

  /// In an array, since a large one gets huge pages.
  static array<slot> free_slots(std::size_t count) {
    array<slot> slots(host_executor{}, count);
    std::ranges::fill(slots, slot{});
    return slots;
  }

  array<slot> slots_ = free_slots(16);
  std::vector<std::string> names_;
};

}  // namespace sparsewalk::detail
