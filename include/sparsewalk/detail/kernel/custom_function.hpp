#pragma once

// How compiled code calls a user's microkernel, whose types it does not know.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "sparsewalk/core/memory_resource.hpp"
#include "sparsewalk/detail/graph/feature_view.hpp"
#include "sparsewalk/detail/kernel/table_request.hpp"
#include "sparsewalk/kernel/dual.hpp"
#include "sparsewalk/kernel/microkernel.hpp"

namespace sparsewalk::detail {

/// What a callable takes one feature as.
struct field_type {
  enum class shape { integer, number, record, integers, reals } kind;
  std::size_t record_bytes = 0;
};

/// A callable's features in two batches, and its parameters.
struct custom_binding {
  std::vector<feature_view> x;
  std::vector<feature_view> y;
  std::vector<double> values;
  /// Where each parameter's derivative goes, or 0 if it is not wanted.
  std::vector<std::int32_t> planes;
};

/// Lists of tables in device memory, with a block for each list.
struct table_launch {
  const table_request* const* lists;
  unsigned blocks;
  unsigned threads;
  cuda_stream stream;
};

class custom_function {
 public:
  explicit custom_function(std::vector<field_type> fields) : fields_(std::move(fields)) {}
  virtual ~custom_function() = default;

  [[nodiscard]] const std::vector<field_type>& fields() const { return fields_; }

  [[nodiscard]] virtual measurement measure(const custom_binding& binding, std::int64_t x,
                                            std::int64_t y, const table_entry& entry) const = 0;

  /// Whether threads may call it at once, and a GPU can run it.
  [[nodiscard]] virtual bool is_compiled() const { return false; }
  virtual void queue_tables(const custom_binding& /*binding*/,
                            const table_launch& /*launch*/) const {}

 private:
  std::vector<field_type> fields_;
};

/// A one-node microkernel.
microkernel wrap_custom(std::shared_ptr<const custom_function> function,
                        std::vector<std::string> features,
                        const std::vector<hyperparameter>& parameters);

template <class Field>
constexpr field_type scalar_field_type() {
  static_assert(std::is_trivially_copyable_v<Field>, "records must be trivially copyable");
  if constexpr (std::is_arithmetic_v<Field>) {
    static_assert(std::is_same_v<Field, std::int64_t> || std::is_same_v<Field, double>,
                  "take a scalar feature as std::int64_t or double, which lose nothing");
    return {std::is_integral_v<Field> ? field_type::shape::integer : field_type::shape::number};
  } else {
    return {field_type::shape::record, sizeof(Field)};
  }
}

template <class Field>
SPARSEWALK_HOST_DEVICE Field load_scalar_field(const feature_view& feature, std::int64_t item) {
  if constexpr (std::is_same_v<Field, double>) {
    return feature.number(item, 0);
  } else {
    Field field;
    memcpy(static_cast<void*>(&field), feature.integers(item), sizeof field);
    return field;
  }
}

/// Evaluates `call(x, y, mirrored, parameters...)`, with dual numbers if derivatives are wanted.
template <class Call, std::size_t Parameters>
class custom_evaluator {
 public:
  custom_evaluator(const Call& call, const custom_binding& binding) : call_(call) {
    for (std::size_t k = 0; k != Parameters; ++k) {
      values_[k] = binding.values[k];
      planes_[k] = binding.planes[k];
      wants_slopes_ = wants_slopes_ || planes_[k] > 0;
    }
  }

  SPARSEWALK_HOST_DEVICE measurement measure(std::int64_t x, std::int64_t y,
                                             const table_entry& entry) const {
    return measure(x, y, entry, std::make_index_sequence<Parameters>{});
  }

 private:
  template <std::size_t... K>
  SPARSEWALK_HOST_DEVICE measurement measure(std::int64_t x, std::int64_t y,
                                             [[maybe_unused]] const table_entry& entry,
                                             std::index_sequence<K...> /*numbers*/) const {
    const auto mirrored = call_.template run<double>(x, y, true, values_[K]...);
    if constexpr (Parameters > 0) {
      if (wants_slopes_) {
        using number = dual<Parameters>;
        const auto found =
            call_.template run<number>(x, y, false, number::parameter(values_[K], K)...);
        return {found.value, mirrored,
                ((planes_[K] == 0 || entry.set(planes_[K], found.slopes[K])) && ...)};
      }
    }
    return {call_.template run<double>(x, y, false, values_[K]...), mirrored};
  }

  Call call_;
  // One more, since an array may not be empty.
  double values_[Parameters + 1]{};
  std::int32_t planes_[Parameters + 1]{};
  bool wants_slopes_ = false;
};

}  // namespace sparsewalk::detail
