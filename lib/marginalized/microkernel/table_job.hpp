#pragma once

// Evaluates a program for all classes or items of whole batches.

#include "marginalized/microkernel/program.hpp"
#include "runtime/arena.hpp"

namespace sparsewalk::detail {

struct table_job {
  enum class content {
    /// Checked values, for solvers.
    similarities,
    /// Values of any size, for lookups.
    parts,
    /// Those of each of the rows' items, or if that is null of every item, with itself. There is no
    /// padding.
    selves,
  };

  program_view program;
  table_request table;
  content kind;
  /// Whether the slopes of one entry lie side by side, in place of the planes after the first.
  bool interleaves = false;

  [[nodiscard]] std::size_t size() const { return table.plane; }

  template <class Evaluator>
  SPARSEWALK_HOST_DEVICE void fill(std::size_t index, const Evaluator& evaluator) const {
    const table_entry entry{table.entries, static_cast<std::int64_t>(index), table.plane,
                            table.is_double};
    std::int64_t x = entry.index;
    std::int64_t y = entry.index;
    if (kind == content::selves) {
      if (table.rows.items != nullptr) x = y = table.rows.items[index];
    } else {
      const auto column = static_cast<std::int32_t>(entry.index % table.pitch) - 1;
      if (column < 0) return static_cast<void>(entry.set(0, 0));
      (table.rows_are_second ? y : x) = table.rows.items[entry.index / table.pitch];
      (table.rows_are_second ? x : y) = table.columns.items[column];
    }
    const std::int32_t width = program.columns.last - program.columns.first;
    const table_entry side_by_side{table.entries, table.plane + entry.index * width - 1, 1,
                                   table.is_double};
    const measurement found = evaluator.measure(x, y, interleaves ? side_by_side : entry);
    // A part may be scaled up later, so its symmetry is held to a relative bound.
    const bool is_lopsided = fabs(found.value - found.mirrored) > 1e-12 * fabs(found.value);
    entry.set(
        0, kind == content::similarities ? found.similarity() : (is_lopsided ? NAN : found.value));
  }
};

/// On a GPU it is queued on the executor's stream.
template <class Space>
void fill_table(const executor_for<Space>& exec, const table_job& job);

inline void run_table_job(const any_backend& backend, const table_job& job) {
  backend.gpu ? fill_table<device_space>(*backend.gpu, job)
              : fill_table<host_space>(backend.cpu, job);
}

}  // namespace sparsewalk::detail
