#include "sparsewalk/model/nearest.hpp"

#include "model/recipe.hpp"
#include "sparsewalk/core/view_of.hpp"

namespace sparsewalk {

void nearest_graphs::add(const nearest_graphs& later, std::size_t first, std::size_t most) {
  if (k > 0) detail::check_length("the later block's queries", later.queries, queries);
  nearest_graphs both{later.queries, std::min(k + later.k, most)};
  for (std::size_t query = 0; query < both.queries; ++query) {
    for (std::size_t own = 0, other = 0; own + other < both.k;) {
      const std::size_t a = query * k + own;
      const std::size_t b = query * later.k + other;
      const bool is_own = other == later.k || (own < k && similarities[a] >= later.similarities[b]);
      both.matches.push_back(is_own ? matches[a] : first + later.matches[b]);
      both.similarities.push_back(is_own ? similarities[a] : later.similarities[b]);
      ++(is_own ? own : other);
    }
  }
  *this = std::move(both);
}

marginalized_kernel search_kernel(const graph_batch<host_space>& library) {
  using namespace detail;
  const batch_arrays sample =
      library.slice(0, std::min<std::size_t>(library.size(), 1000)).arrays();
  const input_kind kind = kind_of_graphs(sample);
  marginalized_kernel kernel{.q = 0.05, .normalize = true};
  if (kind == input_kind::molecules) {
    // The kernel is a mean over all pairs of atoms, so only atoms in like surroundings may match.
    const auto alike = [](const char* list) {
      return normalize(convolution(kronecker_delta(list, 0.5)));
    };
    kernel.vertex = kronecker_delta("element", 0.05) * kronecker_delta("charge", 0.5) *
                    kronecker_delta("hydrogens", 0.5) * alike("ring_sizes") *
                    pow(alike("near1"), 8) * pow(alike("near2"), 8) * pow(alike("near3"), 16) *
                    pow(alike("near4"), 16);
    kernel.edge = kronecker_delta("order", 0.5);
  } else if (kind == input_kind::structures) {
    kernel.vertex = kronecker_delta("element", 0.01);
    kernel.edge = square_exponential("length", 0.02);
    kernel.lmin = 1;  // Walks of no steps would compare only the formulas.
  } else {
    if (sample.vertex_features.empty() && sample.edge_features.empty() && !sample.targets.empty())
      throw invalid_input(
          "graphs with no features are all equally similar; give them some, such as "
          "their vertices' degrees, or give a kernel");
    kernel.vertex = compare_all(sample.vertex_features, 0.1);
    kernel.edge = compare_all(sample.edge_features, 0.1);
  }
  return kernel;
}

}  // namespace sparsewalk
