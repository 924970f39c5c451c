#pragma once

// Class labels of any integer type, to and from codes that run from 0 in ascending order of the
// labels. `classes` is always ascending and has no repeats, as `unique_labels` gives it. All calls
// wait, take at most a sort of the labels, and throw `invalid_row` for an unknown label or code.
// If a `mask` is not empty, the label of a row where it is 0 is not read.

#include <concepts>
#include <cstdint>

#include "sparsewalk/detail/staging.hpp"
#include "sparsewalk/features/errors.hpp"

namespace sparsewalk {

/// Integers of up to 64 bits.
template <class Labels>
concept label_vector =
    sized_vector<Labels> && std::integral<element_of<Labels>> && sizeof(element_of<Labels>) <= 8;

/// Labels of just this type, in this memory space. None is converted, so none can be cut short.
template <class Labels, class Label, class Space>
concept labels_of =
    label_vector<Labels> && std::same_as<element_of<Labels>, Label> && readable_in<Labels, Space>;

/// Labels of any type, in this memory space.
template <class Labels, class Space>
concept labels_in = labels_of<Labels, element_of<Labels>, Space>;

/// Codes, such as `encode_labels` makes, in this memory space.
template <class Codes, class Space>
concept codes_in = labels_of<Codes, std::int32_t, Space>;

namespace detail {

/// Labels of any integer type, for compiled code.
struct raw_labels {
  const void* data;
  std::size_t count;
  std::size_t size;
  bool is_signed;
};

template <class Label, class Space>
raw_labels erase_labels(const staged_input<Label, Space>& labels) {
  return {labels.view.data(), labels.view.size(), sizeof(Label), std::is_signed_v<Label>};
}

template <class Space>
array<std::byte, Space> find_unique(const executor_for<Space>& exec, raw_labels labels,
                                    span<const std::uint8_t, Space> mask);
template <class Space>
array<std::int32_t, Space> find_codes(const executor_for<Space>& exec, raw_labels labels,
                                      raw_labels classes, span<const std::uint8_t, Space> mask);
template <class Space>
array<std::byte, Space> find_labels(const executor_for<Space>& exec,
                                    span<const std::int32_t, Space> codes, raw_labels classes);

}  // namespace detail

/// The distinct labels, ascending.
template <executor Executor, labels_in<typename Executor::space> Labels>
auto unique_labels(const Executor& exec, const Labels& labels,
                   span<const std::uint8_t, typename Executor::space> mask = {}) {
  return detail::retype<element_of<Labels>>(
      detail::find_unique(exec, erase_labels(detail::staged_input(exec, labels)), mask));
}

/// The same, on the first argument's executor.
template <label_vector Labels>
auto unique_labels(const Labels& labels, span<const std::uint8_t, space_of<Labels>> mask = {}) {
  return unique_labels(detail::default_executor_of_vector(labels), labels, mask);
}

/// Each label's position in `classes`, as `std::int32_t`. A masked row gets -1.
template <executor Executor, labels_in<typename Executor::space> Labels,
          labels_of<element_of<Labels>, typename Executor::space> Classes>
auto encode_labels(const Executor& exec, const Labels& labels, const Classes& classes,
                   span<const std::uint8_t, typename Executor::space> mask = {}) {
  return detail::find_codes(exec, erase_labels(detail::staged_input(exec, labels)),
                            erase_labels(detail::staged_input(exec, classes)), mask);
}

/// The same, on the first argument's executor.
template <label_vector Labels, labels_of<element_of<Labels>, space_of<Labels>> Classes>
auto encode_labels(const Labels& labels, const Classes& classes,
                   span<const std::uint8_t, space_of<Labels>> mask = {}) {
  return encode_labels(detail::default_executor_of_vector(labels), labels, classes, mask);
}

/// The label that each code stands for.
template <executor Executor, codes_in<typename Executor::space> Codes,
          labels_in<typename Executor::space> Classes>
auto decode_labels(const Executor& exec, const Codes& codes, const Classes& classes) {
  return detail::retype<element_of<Classes>>(
      detail::find_labels(exec, detail::staged_input(exec, codes).view,
                          erase_labels(detail::staged_input(exec, classes))));
}

/// The same, on the first argument's executor.
template <label_vector Classes, codes_in<space_of<Classes>> Codes>
auto decode_labels(const Codes& codes, const Classes& classes) {
  return decode_labels(detail::default_executor_of_vector(codes), codes, classes);
}

/// Throws unless every label is one of `classes`.
template <executor Executor, labels_in<typename Executor::space> Labels,
          labels_of<element_of<Labels>, typename Executor::space> Classes>
void validate_labels(const Executor& exec, const Labels& labels, const Classes& classes) {
  encode_labels(exec, labels, classes);
}

/// The same, on the first argument's executor.
template <label_vector Labels, labels_of<element_of<Labels>, space_of<Labels>> Classes>
void validate_labels(const Labels& labels, const Classes& classes) {
  encode_labels(labels, classes);
}

}  // namespace sparsewalk
