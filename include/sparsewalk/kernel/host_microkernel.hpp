#pragma once

#include <array>
#include <concepts>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include "sparsewalk/detail/kernel/custom_function.hpp"

namespace sparsewalk {

namespace detail {

template <class Field>
struct host_field {
  static constexpr field_type type = scalar_field_type<Field>();
  static Field load(const feature_view& feature, std::int64_t item) {
    return load_scalar_field<Field>(feature, item);
  }
};

template <class Value>
struct host_field<std::span<const Value>> {
  static_assert(std::is_same_v<Value, std::int64_t> || std::is_same_v<Value, double>,
                "take a vector or a list as a span of std::int64_t or double");
  static constexpr field_type type{std::is_integral_v<Value> ? field_type::shape::integers
                                                             : field_type::shape::reals};
  static std::span<const Value> load(const feature_view& feature, std::int64_t item) {
    const auto start = [&](std::int64_t of) {
      return static_cast<const Value*>(feature.values) +
             (feature.offsets == nullptr ? of : feature.offsets[of]) * feature.width;
    };
    return {start(item), start(item + 1)};
  }
};

template <class Callable, std::size_t Parameters, class... Fields>
class host_function final : public custom_function {
 public:
  explicit host_function(Callable callable)
      : custom_function({host_field<Fields>::type...}), callable_(std::move(callable)) {}

  [[nodiscard]] measurement measure(const custom_binding& binding, std::int64_t x, std::int64_t y,
                                    const table_entry& entry) const override {
    return custom_evaluator<call, Parameters>({callable_, binding}, binding).measure(x, y, entry);
  }

 private:
  template <std::size_t... Index>
  static auto load(const std::vector<feature_view>& features, std::int64_t item,
                   std::index_sequence<Index...> /*numbers*/) {
    if constexpr (sizeof...(Fields) == 1) {
      return host_field<Fields...>::load(features[0], item);
    } else {
      return std::tuple(host_field<Fields>::load(features[Index], item)...);
    }
  }

  struct call {
    const Callable& callable;
    const custom_binding& binding;

    template <class Number, class... Values>
    SPARSEWALK_HOST_DEVICE Number run(std::int64_t x, std::int64_t y, bool mirrored,
                                      const Values&... parameters) const {
#ifdef __CUDA_ARCH__
      __builtin_unreachable();  // nvcc parses the shared evaluator for the device too.
#else
      const auto first = load(binding.x, x, std::index_sequence_for<Fields...>{});
      const auto second = load(binding.y, y, std::index_sequence_for<Fields...>{});
      return callable(mirrored ? second : first, mirrored ? first : second, parameters...);
#endif
    }
  };

  Callable callable_;
};

}  // namespace detail

/// A microkernel from any host callable over discrete features. It needs no nvcc: the callable is
/// run on the calling thread for each pair of distinct values, and both backends read the table.
///
///     host_microkernel<std::int64_t>({"element"},
///         [](auto x, auto y, auto h) { return x == y ? 1 : h; }, hyperparameter{"h", 0.5});
///
/// Each of `Fields` is the type of one feature: `std::int64_t`, `double`, the struct of a
/// `record_feature`, or a `std::span<const T>` of a vector or a list. Several arrive as a
/// `std::tuple`. Parameters arrive as `double`, or as `dual` numbers for a gradient.
template <class... Fields, class Callable, std::same_as<hyperparameter>... Parameters>
microkernel host_microkernel(const std::array<std::string, sizeof...(Fields)>& features,
                             Callable callable, const Parameters&... parameters) {
  static_assert(sizeof...(Fields) > 0, "name each feature's type: host_microkernel<double>(...)");
  using function = detail::host_function<Callable, sizeof...(Parameters), Fields...>;
  return detail::wrap_custom(std::make_shared<const function>(std::move(callable)),
                             {features.begin(), features.end()}, {parameters...});
}

}  // namespace sparsewalk
