#pragma once

#include "sparsewalk/primitives/select.hpp"

namespace sparsewalk::detail {

/// The largest `length(row)`, or an error that names its row if rows so wide cannot fit in memory.
template <class Executor, class Length>
std::size_t padded_width(const Executor& exec, std::size_t rows, std::size_t slot_size,
                         Length length) {
  const std::size_t width = transform_reduce(exec, rows, std::size_t{0}, maximum{}, length);
  const double bytes =
      static_cast<double>(width) * static_cast<double>(rows) * static_cast<double>(slot_size);
  if (bytes > memory_bytes(exec)) {
    const std::size_t hub = find_if(
        exec, rows, [=] SPARSEWALK_LAMBDA(std::size_t row) { return length(row) == width; });
    throw out_of_memory("vertex ", hub, " would have ", width, " edges, so ", rows,
                        " padded rows need ", byte_size_text(bytes), ", and there is ",
                        byte_size_text(memory_bytes(exec)), "; CSR needs no padding");
  }
  return width;
}

}  // namespace sparsewalk::detail
