#pragma once

#include "bindings.hpp"
#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk::python {

struct any_batch {
  std::variant<graph_batch<host_space>, graph_batch<device_space>> graphs;

  template <class Space = host_space>
  [[nodiscard]] const graph_batch<Space>& in() const {
    return std::get<graph_batch<Space>>(graphs);
  }
};

}  // namespace sparsewalk::python
