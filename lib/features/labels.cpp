#include "sparsewalk/features/labels.hpp"
#include "features/rows.hpp"
#include "formats/payloads.hpp"
#include "runtime/instantiate.hpp"
#include "sparsewalk/primitives/atomic.hpp"
#include "sparsewalk/primitives/sort.hpp"

namespace sparsewalk::detail {

/// A label as an unsigned key of the same order.
SPARSEWALK_HOST_DEVICE std::uint64_t label_key(raw_labels labels, std::size_t at) {
  const std::uint64_t sign = labels.is_signed ? std::uint64_t{1} << (8 * labels.size - 1) : 0;
  if (labels.size == 8) return read_word<std::uint64_t>(labels.data, at) ^ sign;
  if (labels.size == 4) return read_word<std::uint32_t>(labels.data, at) ^ sign;
  if (labels.size == 2) return read_word<std::uint16_t>(labels.data, at) ^ sign;
  return read_word<std::uint8_t>(labels.data, at) ^ sign;
}

template <class Executor>
std::string label_text(const Executor& exec, raw_labels labels, std::size_t at) {
  const std::uint64_t key =
      fetch(exec, tabulate<std::uint64_t>(exec, 1, [=] SPARSEWALK_LAMBDA(std::size_t /*only*/) {
                    return label_key(labels, at);
                  }).data());
  return labels.is_signed
             ? message(static_cast<std::int64_t>(key - (std::uint64_t{1} << (8 * labels.size - 1))))
             : message(key);
}

struct key_range {
  std::uint64_t least;
  std::uint64_t most;

  SPARSEWALK_HOST_DEVICE key_range operator+(const key_range& other) const {
    return {min(least, other.least), max(most, other.most)};
  }
};

/// A row of each distinct label, in ascending order of the labels.
template <class Executor>
array_on<Executor, std::int32_t> distinct_rows(const Executor& exec, raw_labels labels) {
  const auto count = erased_count<std::int32_t>(labels.count);
  const key_range range =
      transform_reduce(exec, count, key_range{~std::uint64_t{0}, 0}, plus{},
                       [=] SPARSEWALK_LAMBDA(std::int32_t row) {
                         return key_range{label_key(labels, row), label_key(labels, row)};
                       });
  // Labels mostly lie close together, and a table over their range then saves the sort.
  const bool is_dense = range.most - range.least < labels.count;
  auto rows = filled(exec, is_dense ? range.most - range.least + 1 : 0, std::int32_t{-1});
  std::int32_t* row_with = rows.data();
  for_each(exec, is_dense ? count : 0, [=] SPARSEWALK_LAMBDA(std::int32_t row) {
    const atomic_ref cell(row_with[label_key(labels, row) - range.least]);
    if (cell.peek() < 0) cell.poke(row);
  });
  if (!is_dense) {
    auto keys = tabulate<std::uint64_t>(
        exec, count, [=] SPARSEWALK_LAMBDA(std::size_t row) { return label_key(labels, row); });
    rows =
        tabulate<std::int32_t>(exec, count, [=] SPARSEWALK_LAMBDA(std::size_t row) { return row; });
    sort_by_key(exec, keys, rows);
    for_each(exec, count,
             [key = keys.data(), row = rows.data()] SPARSEWALK_LAMBDA(std::int32_t rank) {
               if (rank > 0 && key[rank] == key[rank - 1]) row[rank] = -1;
             });
  }
  return copy_if(exec, rows, [] SPARSEWALK_LAMBDA(std::int32_t row) { return row >= 0; });
}

template <class Space>
array<std::byte, Space> find_unique(const executor_for<Space>& exec, raw_labels labels,
                                    span<const std::uint8_t, Space> mask) {
  if (const std::uint8_t* keeps = checked_mask(mask, labels.count)) {
    const auto rows = copy_if(exec, erased_count<std::int32_t>(labels.count),
                              [=] SPARSEWALK_LAMBDA(std::int32_t row) { return keeps[row] != 0; });
    const auto kept = gathered(exec, rows, {labels.data, labels.size});
    return find_unique<Space>(exec, {kept.data(), rows.size(), labels.size, labels.is_signed}, {});
  }
  auto classes = gathered(exec, distinct_rows(exec, labels), {labels.data, labels.size});
  exec.wait();
  return classes;
}

template <class Space>
array<std::int32_t, Space> find_codes(const executor_for<Space>& exec, raw_labels labels,
                                      raw_labels classes, span<const std::uint8_t, Space> mask) {
  const std::uint8_t* keeps = checked_mask(mask, labels.count);
  const std::size_t count = erased_count<std::int32_t>(classes.count);
  const std::size_t disorder = find_if(exec, count, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    return at > 0 && label_key(classes, at) <= label_key(classes, at - 1);
  });
  if (disorder < count)
    throw invalid_input("the classes must ascend, but ", label_text(exec, classes, disorder),
                        " comes after ", label_text(exec, classes, disorder - 1));
  array<std::int32_t, Space> codes(exec, labels.count);
  std::int32_t* out = codes.data();
  const std::size_t unknown = find_if(exec, labels.count, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    if (keeps != nullptr && keeps[at] == 0) {
      out[at] = -1;
      return false;
    }
    const std::uint64_t key = label_key(labels, at);
    const std::size_t code = partition_point(
        std::size_t{0}, count, [&](std::size_t each) { return label_key(classes, each) < key; });
    out[at] = static_cast<std::int32_t>(code);
    return code == count || label_key(classes, code) != key;
  });
  if (unknown < labels.count)
    throw invalid_row(message("the label ", label_text(exec, labels, unknown), " of row ", unknown,
                              " is not one of the ", count, " classes"),
                      unknown);
  return codes;
}

template <class Space>
array<std::byte, Space> find_labels(const executor_for<Space>& exec,
                                    span<const std::int32_t, Space> codes, raw_labels classes) {
  const std::int32_t* code = codes.data();
  const std::size_t fault = find_if(exec, codes.size(), [=] SPARSEWALK_LAMBDA(std::size_t at) {
    return static_cast<std::size_t>(code[at]) >= classes.count;
  });
  if (fault < codes.size())
    throw invalid_row(message("the code ", fetch(exec, code + fault), " of row ", fault,
                              " is not from 0 up to the ", classes.count, " classes"),
                      fault);
  array<std::byte, Space> labels(exec, codes.size() * classes.size);
  gather_payloads(exec, code, codes.size(), {classes.data, classes.size}, labels.data());
  exec.wait();
  return labels;
}

SPARSEWALK_INSTANTIATE(find_unique)
SPARSEWALK_INSTANTIATE(find_codes)
SPARSEWALK_INSTANTIATE(find_labels)

}  // namespace sparsewalk::detail
