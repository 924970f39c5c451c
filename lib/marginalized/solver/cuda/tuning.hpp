#pragma once

// The tuning constants of the GPU solver, measured on an H100. They change speed and the last bits
// of a result, never its accuracy.

#include <cstddef>
#include <cstdint>

#include "marginalized/solver/cuda/launch.hpp"

namespace sparsewalk::detail::tuning {

/// The most threads in a block, which also caps a thread's registers: at 80, 96, 128 and 168. A
/// column's slots must fit beside the rest, or the inner loop reads them from local memory.
constexpr int max_block_threads(std::size_t slot_registers, bool is_double, lane_kind kind) {
  // Shared memory would not allow these blocks more warps anyway.
  if (is_double && kind == lane_kind::stars) return 384;
  if (is_double || kind == lane_kind::spilled) return 512;
  if (slot_registers <= 12) return 768;
  return slot_registers <= 18 ? 640 : 512;
}

/// When shared memory allows fewer warps than this on a multiprocessor, blocks get more warps,
/// which share each colour's rows.
inline constexpr int wanted_warps = 20;
inline constexpr int min_rows_per_warp = 2;

/// The cost of a row, and of an edge apart from its slots, in units of one slot.
inline constexpr double row_cost = 10;
inline constexpr double edge_cost = 1.5;
/// An edge that does not fit a thread's slots is read again for every row.
inline constexpr double overflow_cost = 6;
inline constexpr double spill_penalty = 2;

/// Blocks that keep their vectors in global memory.
inline constexpr int spilled_block_slots = 6;
inline constexpr std::int64_t spilled_blocks_per_multiprocessor = 4;

/// A pair that has the whole grid pays for its barriers as for this many entries a block.
inline constexpr double grid_barrier_entries = 8192;
/// How many times as much an entry costs in global memory as on chip.
inline constexpr double spilled_entry_cost = 4;

/// Small graphs side by side in a warp. All wait for the slowest, so each costs a little more.
inline constexpr int max_packs = 8;
inline constexpr int min_packed_warps = 14;
inline constexpr double pack_penalty = 1.15;

/// In the stages around the solver each warp pays for each sum, so it should have many rows.
inline constexpr int stage_rows_per_warp = 32;
inline constexpr unsigned max_stage_warps = 16;
/// Two blocks cap a thread at 64 registers. The gradient's stage waits for memory, so it gains more
/// from warps than from registers.
inline constexpr int adjoint_blocks_per_multiprocessor = 2;

inline constexpr std::int64_t item_size = 8192;
/// Items are smaller when pairs have records: fewer pairs fit in memory, and must still fill the
/// GPU.
inline constexpr std::int64_t item_size_with_sums = 2560;
inline constexpr std::int64_t items_per_multiprocessor = 256;

/// Launches run side by side, so that the last blocks of one leave no multiprocessor idle.
inline constexpr std::size_t streams = 8;

}  // namespace sparsewalk::detail::tuning
