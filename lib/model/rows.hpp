#pragma once

// Lists of rows, and the checked reading of their inputs.

#include "sparsewalk/model/gaussian_process.hpp"

namespace sparsewalk::detail {

using row_list = std::vector<std::size_t>;

/// 0 up to `count`.
row_list all_rows(std::size_t count);

/// Those from `first` up to `last` for which some target has a value.
row_list measured_rows(const std::vector<model_target>& targets, std::size_t first,
                       std::size_t last);
std::vector<model_target> targets_in(const std::vector<model_target>& targets,
                                     const row_list& rows);

/// The number of rows that all inputs have. Throws `invalid_input` if they differ.
std::size_t count_rows(const std::vector<model_input>& inputs);
/// Throws `invalid_row` for a number that is not finite, and names its row as `rows` does.
void check_numbers(const std::vector<model_input>& inputs, const row_list& rows);
/// With both checks.
std::vector<model_input> read_inputs(const row_source& source, const row_list& rows);

/// Calls `take(block)` for consecutive parts of `rows`, and reports them as progress.
void for_each_block(const row_list& rows, std::size_t size, const model_progress& progress,
                    const std::function<void(const row_list&)>& take);

}  // namespace sparsewalk::detail
