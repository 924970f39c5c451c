#pragma once

// Moves payloads of which only the size is known.

#include <cstdint>
#include <cstring>

#include "primitives/group_by_key.hpp"
#include "sparsewalk/detail/erasure.hpp"
#include "sparsewalk/primitives/select.hpp"

namespace sparsewalk::detail {

/// Whether payloads at both places can be moved as whole words of `size` bytes.
inline bool moves_in_words(raw_payloads from, const void* to, std::size_t size) {
  return (reinterpret_cast<std::uintptr_t>(from.data) | reinterpret_cast<std::uintptr_t>(to) |
          from.size) %
             size ==
         0;
}

/// Whether each payload is nothing, or one aligned word of 4 or 8 bytes.
inline bool is_one_word(raw_payloads from, const void* to) {
  return from.size == 0 ||
         ((from.size == 4 || from.size == 8) && moves_in_words(from, to, from.size));
}

/// A word of a payload of any type. The host compiler must know that it may alias that type.
template <class Word>
SPARSEWALK_HOST_DEVICE Word read_word(const void* words, std::size_t index) {
#ifdef __CUDA_ARCH__
  return static_cast<const Word*>(words)[index];
#else
  Word word;
  std::memcpy(&word, static_cast<const Word*>(words) + index, sizeof(Word));
  return word;
#endif
}

template <class Word, class Executor, class Position>
void gather_words(const Executor& exec, const Position* positions, std::size_t count,
                  raw_payloads from, void* to) {
  const std::size_t words = from.size / sizeof(Word);
  Word* out = static_cast<Word*>(to);
  for_each(exec, count, [=] SPARSEWALK_LAMBDA(std::size_t index) {
    const Position position = positions[index];
    for (std::size_t word = 0; word < words; ++word) {
      out[index * words + word] =
          position < 0 ? Word{0} : read_word<Word>(from.data, position * words + word);
    }
  });
}

/// Sets `to[i]` to `from[positions[i]]`, or to zero bytes where that is negative.
template <class Executor, class Position>
void gather_payloads(const Executor& exec, const Position* positions, std::size_t count,
                     raw_payloads from, void* to) {
  if (from.size == 0) return;
  if (moves_in_words(from, to, 8))
    return gather_words<std::uint64_t>(exec, positions, count, from, to);
  if (moves_in_words(from, to, 4))
    return gather_words<std::uint32_t>(exec, positions, count, from, to);
  gather_words<std::uint8_t>(exec, positions, count, from, to);
}

template <class Executor, class Position>
array_on<Executor, std::byte> gathered(const Executor& exec,
                                       const array_on<Executor, Position>& positions,
                                       raw_payloads from) {
  array_on<Executor, std::byte> payloads(exec, checked_product(positions.size(), from.size));
  gather_payloads(exec, positions.data(), positions.size(), from, payloads.data());
  return payloads;
}

/// Groups entries with their payloads. A payload of one word travels with its entry; others are
/// gathered afterwards. `permutation` may be null.
template <class Executor, class Index, class Offset>
void group_with_payloads(const Executor& exec, grouping<Index, Offset> job, raw_payloads payloads,
                         void* out_payloads, Offset* permutation = nullptr) {
  if (permutation == nullptr && is_one_word(payloads, out_payloads)) {
    job.word_size = payloads.size;
    job.words = payloads.data;
    job.out_words = out_payloads;
    return group_by_key(backend_of(exec), job);
  }
  array_on<Executor, Offset> own(exec, permutation == nullptr ? job.count : 0);
  if (permutation == nullptr) permutation = own.data();
  job.word_size = sizeof(Offset);
  job.out_words = permutation;
  group_by_key(backend_of(exec), job);
  gather_payloads(exec, permutation, job.count, payloads, out_payloads);
}

}  // namespace sparsewalk::detail
