#pragma once

// A stable sort of entries by small integer keys, which also gives where each key begins. Reversal,
// conversion from COO and the sorting of rows are all this. It is private, as it is tuned for
// those; `sort_by_key` is the general sort.

#include <cstddef>
#include <cstdint>

#include "sparsewalk/graph/traits.hpp"

namespace sparsewalk::detail {

/// Entries of a key, a value and perhaps a word, and where to put them.
template <class Index, class Offset>
struct grouping {
  std::size_t count = 0;
  /// Each from 0 up to `num_keys`.
  const Index* keys = nullptr;
  Index num_keys = 0;
  /// If it is null, an entry's value is its row in `row_offsets`.
  const Index* values = nullptr;
  const Offset* row_offsets = nullptr;
  Index num_rows = 0;

  /// Where each key's entries begin, and then `count`.
  Offset* out_offsets = nullptr;
  Index* out_values = nullptr;

  /// 0, 4 or 8, and the words are aligned to it.
  std::size_t word_size = 0;
  /// If it is null, an entry's word is its position.
  const void* words = nullptr;
  void* out_words = nullptr;
};

template <class Index, class Offset>
void group_by_key(const host_executor& exec, const grouping<Index, Offset>& job);
template <class Index, class Offset>
void group_by_key(const cuda_executor& exec, const grouping<Index, Offset>& job);

/// Calls `run` with a value of the type that has `size` bytes.
template <class Run>
void with_word_type(std::size_t size, Run run) {
  if (size == 0) {
    run(no_payload{});
  } else if (size == 4) {
    run(std::uint32_t{});
  } else {
    run(std::uint64_t{});
  }
}

}  // namespace sparsewalk::detail
