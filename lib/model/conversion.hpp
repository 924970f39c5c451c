#pragma once

// Molecules become graphs in several ways, which the kernel would compare without complaint. A
// batch does not say which way was taken, but its first graphs show it.

#include "model/recipe.hpp"

namespace sparsewalk::detail {

/// `reading`, with what a training batch shows of its hydrogens.
graph_read_options reading_as_shown(graph_read_options reading, input_kind kind,
                                    const graph_batch<host_space>& graphs);

/// Throws `invalid_input` if `given` was not made as the training graphs were.
void check_made_alike(const input_recipe& input, const graph_read_options& reading,
                      const graph_batch<host_space>& training,
                      const graph_batch<host_space>& given);

}  // namespace sparsewalk::detail
