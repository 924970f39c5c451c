#pragma once

#include "marginalized/batch/batch_storage.hpp"
#include "marginalized/microkernel/syntax.hpp"

namespace sparsewalk::detail {

// Both throw `invalid_input` if a feature is missing or does not suit the node that reads it, or if
// a node is out of its place.

/// The features must also have the same types in the two batches.
void check_similarity_types(expression_span postfix, item_kind kind, const batch_storage& first,
                            const batch_storage& second);
void check_start_types(expression_span postfix, const batch_storage& storage);

/// For a kernel with no microkernel. Throws `no_microkernel_error`.
void check_has_no_features(const batch_arrays& arrays);

}  // namespace sparsewalk::detail
