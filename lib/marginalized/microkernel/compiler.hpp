#pragma once

#include "marginalized/batch/batch_storage.hpp"
#include "marginalized/microkernel/program.hpp"
#include "runtime/arena.hpp"
#include "sparsewalk/detail/kernel/custom_function.hpp"

namespace sparsewalk::detail {

/// The items that a microkernel compares.
struct item_sides {
  item_kind kind;
  const batch_storage& first;
  const batch_storage& second;
};

struct compile_options {
  /// The whole microkernel's columns, or 0 for no derivatives.
  std::int32_t columns = 0;
  /// About how often the program will run. Parts that read one feature are evaluated ahead, for
  /// each pair of its classes, where that is far fewer times and the tables fit in `table_bytes`.
  double evaluations = 0;
  std::size_t table_bytes = 0;
};

/// The program and its tables lie on the arena. The expression's types must have been checked.
program_view compile_program(expression_span postfix, const item_sides& sides,
                             const compile_options& options, arena& memory);

/// Whether a subexpression's table pays, and fits in `bytes_left`, from which it is then taken.
bool claim_table(expression_span part, const item_sides& sides, const compile_options& options,
                 double& bytes_left);

/// The lookup of a subexpression for each pair of its classes: NaN where it is not symmetric.
/// After the plane of values, each entry has its slopes side by side.
instruction tabulate_part(expression_span part, const item_sides& sides,
                          const compile_options& options, arena& memory);

/// The lookup of what normalises `body`, for each class of `names` in the first batch.
instruction tabulate_inverse_roots(expression_span body, const item_sides& sides,
                                   const std::vector<std::string>& names,
                                   const compile_options& options, arena& memory);

/// The derivative of `first_column` goes to plane 1.
custom_binding bind_custom(const expression_node& node, const item_sides& sides, bool wants_slopes,
                           std::int32_t first_column, const any_backend& backend);

/// A table for all classes of two batches, with its entries yet to be filled.
table_request allocate_table(const feature_classes_view& rows, const feature_classes_view& columns,
                             std::int32_t planes, bool is_double, arena& memory);

}  // namespace sparsewalk::detail
