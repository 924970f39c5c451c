#pragma once

#include <array>

#include "marginalized/microkernel/circuit.hpp"
#include "marginalized/microkernel/compiler.hpp"

namespace sparsewalk::detail {

/// The circuit with the first batch walked, and with the second. Its tables lie on the arena.
/// Neither exists unless the expression splits into symmetric terms whose tables pay and fit.
std::array<circuit_view, 2> compile_circuit(expression_span postfix, const item_sides& sides,
                                            const compile_options& options, arena& memory);

}  // namespace sparsewalk::detail
