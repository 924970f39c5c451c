#pragma once

#include "any_array.hpp"
#include "sparsewalk/graph/coo.hpp"
#include "sparsewalk/graph/csr.hpp"
#include "sparsewalk/graph/padded.hpp"

namespace sparsewalk::python {

/// A graph or sparse matrix of any format and types.
struct any_graph {
  graph_format format;
  std::int64_t num_rows;
  std::int64_t num_columns;
  /// The offsets of CSR, or the sources of COO.
  std::optional<any_array> leads;
  any_array targets;
  std::optional<any_array> payloads;
  std::int64_t hole = -1;

  template <graph_format Format, class Index, class Payload, class Space>
  [[nodiscard]] auto view() const {
    if (format != Format) throw invalid_input("a graph has the wrong format");
    const auto rows = narrow<Index>(num_rows);
    const auto columns = narrow<Index>(num_columns);
    const auto ends = targets.elements<Index, Space>();
    span<const Payload, Space> values;
    if constexpr (!std::is_same_v<Payload, no_payload>)
      values = elements_or_none<Payload, Space>(payloads);
    if constexpr (Format == graph_format::padded) {
      return padded_view<Index, Index, Payload, Space>{rows, columns, targets.shape()[0],
                                                       ends, values,  narrow<Index>(hole)};
    } else {
      using view =
          std::conditional_t<Format == graph_format::csr, csr_view<Index, Index, Payload, Space>,
                             coo_view<Index, Index, Payload, Space>>;
      return view{rows, columns, elements_or_none<Index, Space>(leads), ends, values};
    }
  }

  /// Calls `use` with a value of the index type.
  template <class Use>
  auto visit_index(Use use) const {
    return targets.holds<std::int32_t>() ? use(std::int32_t{}) : use(std::int64_t{});
  }

 private:
  template <class Index>
  static Index narrow(std::int64_t number) {
    if (!std::in_range<Index>(number))
      throw invalid_input(std::to_string(number) + " needs indices of 64 bits");
    return static_cast<Index>(number);
  }
};

}  // namespace sparsewalk::python
