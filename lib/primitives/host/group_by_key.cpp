// Each thread counts the keys of one stretch of entries, over just the range of keys that it has: a
// narrow one if the graph is banded. The counts become cursors, and each thread places its stretch.

#include "primitives/group_by_key.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "sparsewalk/primitives/scan.hpp"

namespace sparsewalk::detail {
namespace {

constexpr std::size_t least_entries_per_thread = 1 << 14;
/// How many entries ahead a place is fetched. Its cursor is fetched twice as early.
constexpr std::size_t lookahead = 16;
/// A banded graph writes to more places at once than the hardware prefetches, so each is prefetched
/// this far ahead.
constexpr std::size_t stream_lookahead = 128;

template <class Index, class Offset>
struct stretch {
  std::size_t first;
  std::size_t last;
  Index lowest_key;
  Index end_key;
  /// For each key from `lowest_key`: its count, and later where its next entry goes.
  Offset* cursors = nullptr;
};

/// One stretch for each thread, or fewer if their cursors would outnumber the entries.
template <class Index, class Offset>
std::vector<stretch<Index, Offset>> cut(const host_executor& exec,
                                        const grouping<Index, Offset>& job) {
  std::size_t parts = std::min<std::size_t>(exec.threads(), job.count / least_entries_per_thread);
  if (parts <= 1) return {{0, job.count, 0, job.num_keys}};
  std::vector<stretch<Index, Offset>> stretches(parts);
  run_tasks(exec, parts, [&](std::size_t part) {
    stretch<Index, Offset> own{job.count * part / parts, job.count * (part + 1) / parts,
                               job.num_keys, 0};
    for (std::size_t entry = own.first; entry < own.last; ++entry) {
      own.lowest_key = std::min(own.lowest_key, job.keys[entry]);
      own.end_key = std::max<Index>(own.end_key, job.keys[entry] + 1);
    }
    stretches[part] = own;
  });
  const auto cursors = [&] {
    std::size_t total = 0;
    for (const auto& each : stretches) total += each.end_key - each.lowest_key;
    return total;
  };
  while (cursors() > 2 * job.count + job.num_keys) {
    for (std::size_t part = 0; part < stretches.size(); part += 2) {
      const auto left = stretches[part];
      const auto right = stretches[std::min(part + 1, stretches.size() - 1)];
      stretches[part / 2] = {left.first, right.last, std::min(left.lowest_key, right.lowest_key),
                             std::max(left.end_key, right.end_key)};
    }
    stretches.resize(divide_up(stretches.size(), 2));
  }
  return stretches;
}

/// Whether keys jump so far that the cache would not hold their places.
template <class Index>
bool is_scattered(const Index* keys, std::size_t count) {
  constexpr std::size_t samples = 64;
  constexpr Index far = 1 << 16;
  std::size_t jumps = 0;
  for (std::size_t sample = 0; sample < samples && count > samples; ++sample) {
    const std::size_t entry = (count - 1) * sample / samples;
    jumps += std::abs(keys[entry] - keys[std::min(entry + lookahead, count - 1)]) > far ? 1 : 0;
  }
  return jumps > samples / 4;
}

template <class Index, class Offset>
void count_keys(const Index* keys, const stretch<Index, Offset> own) {
  std::fill_n(own.cursors, own.end_key - own.lowest_key, 0);
  std::size_t entry = own.first;
  if (is_scattered(keys + own.first, own.last - own.first)) {
    for (; entry + 2 * lookahead < own.last; ++entry) {
      __builtin_prefetch(own.cursors + (keys[entry + 2 * lookahead] - own.lowest_key), 1);
      ++own.cursors[keys[entry] - own.lowest_key];
    }
  }
  for (; entry + lookahead <= own.last; entry += lookahead) {
    __builtin_prefetch(keys + entry + 4 * stream_lookahead);
    for (std::size_t at = 0; at < lookahead; ++at) ++own.cursors[keys[entry + at] - own.lowest_key];
  }
  for (; entry < own.last; ++entry) ++own.cursors[keys[entry] - own.lowest_key];
}

template <class Index, class Offset>
void counts_to_cursors(const host_executor& exec, const grouping<Index, Offset>& job,
                       const std::vector<stretch<Index, Offset>>& stretches) {
  const auto for_each_cursor = [&](std::size_t first, std::size_t last, auto visit) {
    for (const auto& each : stretches) {
      const std::size_t end = std::min<std::size_t>(last, each.end_key);
      for (std::size_t key = std::max<std::size_t>(first, each.lowest_key); key < end; ++key) {
        visit(key, each.cursors[key - each.lowest_key]);
      }
    }
  };
  Offset* offsets = job.out_offsets;
  const std::size_t keys = job.num_keys;
  for_each_chunk(exec, keys + 1, [&](std::size_t first, std::size_t last) {
    std::fill(offsets + first, offsets + last, 0);
    for_each_cursor(first, last, [=](std::size_t key, Offset& cursor) {
      offsets[key] += std::exchange(cursor, offsets[key]);
    });
  });
  exclusive_scan(exec, span<Offset>(offsets, keys + 1), offsets);
  for_each_chunk(exec, keys, [&](std::size_t first, std::size_t last) {
    for_each_cursor(first, last, [=](std::size_t key, Offset& cursor) { cursor += offsets[key]; });
  });
}

template <class Word, bool is_far, class Index, class Offset>
[[gnu::noinline]] void place(const grouping<Index, Offset> job, const stretch<Index, Offset> own) {
  const auto cursor = [=](std::size_t entry) -> Offset& {
    return own.cursors[job.keys[entry] - own.lowest_key];
  };
  const auto place_entry = [=](Index value, std::size_t entry) {
    auto* out_words = static_cast<Word*>(job.out_words);
    if (is_far && entry + 2 * lookahead < own.last) {
      __builtin_prefetch(&cursor(entry + 2 * lookahead), 1);
      __builtin_prefetch(job.out_values + cursor(entry + lookahead), 1);
      if (has_payload<Word>) __builtin_prefetch(out_words + cursor(entry + lookahead), 1);
    }
    const Offset to = cursor(entry)++;
    if (!is_far) {
      __builtin_prefetch(job.out_values + to + stream_lookahead, 1);
      if (has_payload<Word>) __builtin_prefetch(out_words + to + stream_lookahead, 1);
    }
    job.out_values[to] = value;
    if constexpr (has_payload<Word>) {
      auto word = static_cast<Word>(entry);
      if (job.words != nullptr)
        std::memcpy(&word, static_cast<const Word*>(job.words) + entry, sizeof(Word));
      std::memcpy(out_words + to, &word, sizeof(Word));
    }
  };
  if (job.values == nullptr)
    return walk_edges(job.row_offsets, job.num_rows, own.first, own.last, place_entry);
  for (std::size_t entry = own.first; entry < own.last; ++entry)
    place_entry(job.values[entry], entry);
}

}  // namespace

template <class Index, class Offset>
void group_by_key(const host_executor& exec, const grouping<Index, Offset>& job) {
  auto stretches = cut(exec, job);
  std::vector<array<Offset>> cursors;
  if (stretches.size() == 1) {
    // A key's cursor ends where the next key begins, so these cursors become the offsets.
    job.out_offsets[0] = 0;
    stretches[0] = {0, job.count, 0, job.num_keys, job.out_offsets + 1};
    count_keys(job.keys, stretches[0]);
    exclusive_scan(exec, span<Offset>(job.out_offsets + 1, job.num_keys), job.out_offsets + 1);
  } else {
    for (auto& each : stretches)
      each.cursors = cursors.emplace_back(exec, each.end_key - each.lowest_key).data();
    run_tasks(exec, stretches.size(),
              [&](std::size_t part) { count_keys(job.keys, stretches[part]); });
    counts_to_cursors(exec, job, stretches);
  }
  with_word_type(job.word_size, [&]<class Word>(Word /*word*/) {
    run_tasks(exec, stretches.size(), [&](std::size_t part) {
      const auto& own = stretches[part];
      if (is_scattered(job.keys + own.first, own.last - own.first)) {
        place<Word, true>(job, own);
      } else {
        place<Word, false>(job, own);
      }
    });
  });
}

template void group_by_key(const host_executor&, const grouping<std::int32_t, std::int32_t>&);
template void group_by_key(const host_executor&, const grouping<std::int32_t, std::int64_t>&);
template void group_by_key(const host_executor&, const grouping<std::int64_t, std::int64_t>&);

}  // namespace sparsewalk::detail
