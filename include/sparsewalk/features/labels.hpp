#pragma once

// Class labels of any integer type, to and from codes that run from 0 in ascending order of the
// labels. `classes` is always ascending and has no repeats, as `unique_labels` gives it. All calls
// wait, take at most a sort of the labels, and throw `invalid_row` for an unknown label or code.
// If a `mask` is not empty, the label of a row where it is 0 is not read.

#include <concepts>
#include <cstdint>

#include "sparsewalk/core/view_of.hpp"
#include "sparsewalk/features/errors.hpp"

namespace sparsewalk {

namespace detail {
template <class Vector>
using space_of_vector = decltype(view_of(std::declval<const Vector&>()))::space;
}  // namespace detail

/// Integers of up to 64 bits.
template <class Labels>
concept label_vector = viewable<Labels> && std::integral<detail::element_of<Labels>> &&
                       sizeof(detail::element_of<Labels>) <= 8;

/// Labels of just this type, in this memory space. None is converted, so none can be cut short.
template <class Labels, class Label, class Space>
concept labels_of = label_vector<Labels> && std::same_as<detail::element_of<Labels>, Label> &&
                    std::same_as<detail::space_of_vector<Labels>, Space>;

/// Labels of any type, in this memory space.
template <class Labels, class Space>
concept labels_in = labels_of<Labels, detail::element_of<Labels>, Space>;

/// Codes, such as `encode_labels` makes, in this memory space.
template <class Codes, class Space>
concept codes_in = labels_of<Codes, std::int32_t, Space>;

/// Labels of the type and memory space of `Other`.
template <class Labels, class Other>
concept labels_like = labels_of<Labels, detail::element_of<Other>, detail::space_of_vector<Other>>;

namespace detail {

struct raw_labels {
  const void* data;
  std::size_t count;
  std::size_t size;
  bool is_signed;
};

template <class Space, viewable Labels>
raw_labels erase_labels(const Labels& labels) {
  using label = element_of<Labels>;
  const span<const label, Space> view = view_of(labels);
  return {view.data(), view.size(), sizeof(label), std::is_signed_v<label>};
}

template <class Space>
struct label_functions {
  static array<std::byte, Space> unique(const executor_for<Space>& exec, raw_labels labels,
                                        span<const std::uint8_t, Space> mask);
  static array<std::int32_t, Space> encode(const executor_for<Space>& exec, raw_labels labels,
                                           raw_labels classes,
                                           span<const std::uint8_t, Space> mask);
  static array<std::byte, Space> decode(const executor_for<Space>& exec,
                                        span<const std::int32_t, Space> codes, raw_labels classes);
};

}  // namespace detail

/// The distinct labels, ascending.
template <executor Executor, labels_in<typename Executor::space> Labels>
auto unique_labels(const Executor& exec, const Labels& labels,
                   span<const std::uint8_t, typename Executor::space> mask = {}) {
  using space = Executor::space;
  return detail::array_access::retype<detail::element_of<Labels>>(
      detail::label_functions<space>::unique(exec, detail::erase_labels<space>(labels), mask));
}

/// The same, on the first argument's executor.
template <label_vector Labels>
auto unique_labels(const Labels& labels,
                   span<const std::uint8_t, detail::space_of_vector<Labels>> mask = {}) {
  return unique_labels(detail::default_executor_of_vector(labels), labels, mask);
}

/// Each label's position in `classes`, as `std::int32_t`. A masked row gets -1.
template <executor Executor, labels_in<typename Executor::space> Labels,
          labels_like<Labels> Classes>
auto encode_labels(const Executor& exec, const Labels& labels, const Classes& classes,
                   span<const std::uint8_t, typename Executor::space> mask = {}) {
  using space = Executor::space;
  return detail::label_functions<space>::encode(exec, detail::erase_labels<space>(labels),
                                                detail::erase_labels<space>(classes), mask);
}

/// The same, on the first argument's executor.
template <label_vector Labels, labels_like<Labels> Classes>
auto encode_labels(const Labels& labels, const Classes& classes,
                   span<const std::uint8_t, detail::space_of_vector<Labels>> mask = {}) {
  return encode_labels(detail::default_executor_of_vector(labels), labels, classes, mask);
}

/// The label that each code stands for.
template <executor Executor, codes_in<typename Executor::space> Codes,
          labels_in<typename Executor::space> Classes>
auto decode_labels(const Executor& exec, const Codes& codes, const Classes& classes) {
  using space = Executor::space;
  return detail::array_access::retype<detail::element_of<Classes>>(
      detail::label_functions<space>::decode(exec, view_of(codes),
                                             detail::erase_labels<space>(classes)));
}

/// The same, on the first argument's executor.
template <label_vector Classes, codes_in<detail::space_of_vector<Classes>> Codes>
auto decode_labels(const Codes& codes, const Classes& classes) {
  return decode_labels(detail::default_executor_of_vector(codes), codes, classes);
}

/// Throws unless every label is one of `classes`.
template <executor Executor, labels_in<typename Executor::space> Labels,
          labels_like<Labels> Classes>
void validate_labels(const Executor& exec, const Labels& labels, const Classes& classes) {
  encode_labels(exec, labels, classes);
}

/// The same, on the first argument's executor.
template <label_vector Labels, labels_like<Labels> Classes>
void validate_labels(const Labels& labels, const Classes& classes) {
  encode_labels(labels, classes);
}

}  // namespace sparsewalk
