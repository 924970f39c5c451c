#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <utility>

#include "sparsewalk/detail/kernel/fill_tables.cuh"

namespace sparsewalk {

namespace detail {

template <class Field, class Functor>
struct functor_call {
  Functor functor;
  feature_view x_feature;
  feature_view y_feature;

  template <class Number, class... Values>
  SPARSEWALK_HOST_DEVICE Number run(std::int64_t x, std::int64_t y, bool mirrored,
                                    const Values&... parameters) const {
    const auto first = load_scalar_field<Field>(x_feature, x);
    const auto second = load_scalar_field<Field>(y_feature, y);
    return functor(mirrored ? second : first, mirrored ? first : second, parameters...);
  }
};

template <class Field, class Functor, std::size_t Parameters>
class device_function final : public custom_function {
 public:
  explicit device_function(const Functor& functor)
      : custom_function({scalar_field_type<Field>()}), functor_(functor) {}

  [[nodiscard]] measurement measure(const custom_binding& binding, std::int64_t x, std::int64_t y,
                                    const table_entry& entry) const override {
    return evaluator(binding).measure(x, y, entry);
  }

  [[nodiscard]] bool is_compiled() const override { return true; }
  void queue_tables(const custom_binding& binding, const table_launch& launch) const override {
    launch_tables(evaluator(binding), launch);
  }

 private:
  [[nodiscard]] custom_evaluator<functor_call<Field, Functor>, Parameters> evaluator(
      const custom_binding& binding) const {
    return {{functor_, binding.x[0], binding.y[0]}, binding};
  }

  Functor functor_;
};

}  // namespace detail

/// A microkernel from a functor that nvcc compiles for both backends, over a feature with any
/// number of distinct values. `Field` is the struct of a `record_feature`, `std::int64_t` or
/// `double`. The functor is copied to the GPU, and threads call it at once:
///
///     template <class Number>  // double, or a dual number for a gradient
///     __host__ __device__ Number operator()(const Field& x, const Field& y, Number... parameters)
///     const;
///
/// It is evaluated once for each pair of vertices or edges, and never in the solver's iterations.
/// As a part of a larger expression it has the limits of a `host_microkernel`.
template <class Field, class Functor, std::same_as<hyperparameter>... Parameters>
microkernel device_microkernel(std::string feature, const Functor& functor,
                               const Parameters&... parameters) {
  static_assert(std::is_trivially_copyable_v<Functor>, "the functor must be trivially copyable");
  using function = detail::device_function<Field, Functor, sizeof...(Parameters)>;
  return detail::wrap_custom(std::make_shared<const function>(functor), {std::move(feature)},
                             {parameters...});
}

}  // namespace sparsewalk
