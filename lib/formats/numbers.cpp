// Converts between the integer and real types of 32 and 64 bits, which are told apart at run time.

#include "formats/numbers.hpp"

#include <cfloat>

#include "runtime/instantiate.hpp"
#include "sparsewalk/detail/numbers.hpp"

namespace sparsewalk::detail {

/// Stores a number as one of `like`'s type, and says whether that holds it.
template <class Wide>
SPARSEWALK_HOST_DEVICE bool store_number(Wide value, raw_payloads like, void* to, std::size_t at) {
  const double size = std::fabs(static_cast<double>(value));
  if (like.kind == number_kind::real) {
    if (like.size == 4 && size > FLT_MAX && size <= DBL_MAX) return false;
    widened<double>::write(like, to, at, static_cast<double>(value));
    return true;
  }
  if (!(size <= 0x1p64)) return false;
  widened<wide_integer>::write(like, to, at, static_cast<wide_integer>(value));
  return static_cast<Wide>(widened<wide_integer>::read({to, like.size, like.kind}, at)) == value;
}

template <class Space>
array<std::byte, Space> convert_numbers(const executor_for<Space>& exec, raw_payloads from,
                                        std::size_t count, raw_payloads like, bool negates,
                                        const char* what) {
  array<std::byte, Space> numbers(exec, checked_product(count, like.size));
  void* to = numbers.data();
  const int sign = negates ? -1 : 1;
  const std::size_t fault = find_if(exec, count, [=] SPARSEWALK_LAMBDA(std::size_t at) {
    if (from.size != 0 && from.kind != number_kind::real)
      return !store_number(sign * widened<wide_integer>::read(from, at), like, to, at);
    return !store_number(sign * (from.size != 0 ? widened<double>::read(from, at) : 1), like, to,
                         at);
  });
  if (fault == count) return numbers;
  const auto* bytes = static_cast<const std::byte*>(from.data) + fault * from.size;
  const auto found =
      copy_with(host_executor{}, exec, span<const std::byte, Space>(bytes, from.size));
  const raw_payloads number = from.in(found);
  const auto text = [&]() -> std::string {
    if (from.kind == number_kind::real) return exact_text(sign * widened<double>::read(number, 0));
    const wide_integer value = sign * widened<wide_integer>::read(number, 0);
    return message(value < 0 ? "-" : "", static_cast<std::uint64_t>(value < 0 ? -value : value));
  };
  refuse_number(what, text(), like.size, like.kind != number_kind::real,
                like.kind != number_kind::unsigned_integer);
}

SPARSEWALK_INSTANTIATE(convert_numbers)

}  // namespace sparsewalk::detail
