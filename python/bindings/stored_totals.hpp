#pragma once

// The totals behind class statistics and naive Bayes, to and from the dictionaries of pickles.

#include <array>

#include "any_array.hpp"
#include "sparsewalk/features/class_statistics.hpp"

namespace sparsewalk::python {

using host_totals = class_totals<host_space>;

inline constexpr std::array real_totals{
    std::pair{"weights", &host_totals::weights}, std::pair{"sums", &host_totals::sums},
    std::pair{"squares", &host_totals::squares}, std::pair{"nonzeros", &host_totals::nonzeros},
    std::pair{"pivots", &host_totals::pivots},   std::pair{"offsets", &host_totals::offsets},
    std::pair{"spreads", &host_totals::spreads}};

inline nb::dict store_totals(const host_totals& totals) {
  nb::dict stored;
  stored["counts"] = numpy_copy(sparsewalk::to_vector(totals.counts));
  for (const auto& [name, member] : real_totals)
    stored[name] = numpy_copy(sparsewalk::to_vector(totals.*member));
  return stored;
}

/// Replaces the arrays of `totals`. What takes them over checks their sizes.
inline host_totals restore_totals(host_totals totals, const nb::dict& stored) {
  const auto restore = [&]<class T>(const char* name, array<T>& into) {
    const any_array values(nb::cast<nb::ndarray<nb::ro>>(stored[name]));
    into = copy_to(host_executor{}, values.elements<T, host_space>());
  };
  restore("counts", totals.counts);
  for (const auto& [name, member] : real_totals) restore(name, totals.*member);
  return totals;
}

}  // namespace sparsewalk::python
