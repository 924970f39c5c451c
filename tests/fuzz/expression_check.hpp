#pragma once

#include <stdexcept>
#include <string_view>

#include "sparsewalk/core/error.hpp"
#include "sparsewalk/kernel/definition.hpp"

namespace sparsewalk::test {

/// Any text is refused with its column, or prints as text that parses back to the same microkernel.
inline void check_expression(std::string_view text) {
  microkernel kernel;
  try {
    kernel = parse_microkernel(text);
  } catch (const invalid_input& fault) {
    if (std::string_view(fault.what()).starts_with("column ")) return;
    throw;
  }
  if (parse_microkernel(to_string(kernel)) != kernel)
    throw std::logic_error("it reads back changed");
  marginalized_kernel whole{kernel};
  whole.set_free_values(whole.free_values());
  if (whole.vertex != kernel) throw std::logic_error("setting its own values changed it");
}

}  // namespace sparsewalk::test
