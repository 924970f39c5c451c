#pragma once

namespace sparsewalk {

/// Removes the temporary files of outputs that are still being written. It is safe in a signal
/// handler, which should then end the process. Most file systems leave none behind in any case.
void remove_unfinished_outputs() noexcept;

}  // namespace sparsewalk
