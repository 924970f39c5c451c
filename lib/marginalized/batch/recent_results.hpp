#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

namespace sparsewalk::detail {

/// The last few results that were costly to work out. Threads may share it. A key must say all that
/// its result depends on, and so its type too.
class recent_results {
 public:
  /// Null if it is not kept.
  template <class Result>
  std::shared_ptr<const Result> find(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, key, &entry::first);
    if (found == entries_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found);
    return std::static_pointer_cast<const Result>(found->second);
  }

  void keep(std::string key, std::shared_ptr<const void> result) {
    const std::scoped_lock lock(mutex_);
    entries_.emplace_front(std::move(key), std::move(result));
    if (entries_.size() > capacity) entries_.pop_back();
  }

 private:
  using entry = std::pair<std::string, std::shared_ptr<const void>>;
  static constexpr std::size_t capacity = 8;

  std::mutex mutex_;
  /// The one used last comes first.
  std::list<entry> entries_;
};

}  // namespace sparsewalk::detail
