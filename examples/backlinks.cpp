// Reverses a graph of links once, and then new weights on the same links by a gather.

#include <iostream>
#include <sparsewalk/sparsewalk.hpp>

namespace sw = sparsewalk;

int main() {
  sw::host_executor exec;  // sw::cuda_executor runs the same calls on the GPU
  const auto links = sw::make_coo(exec, 3, 3, std::vector{0, 0, 1, 2}, std::vector{1, 2, 2, 0});
  const auto [backlinks, permutation] = sw::reverse_with_permutation(exec, links);

  const auto clicks = sw::copy_to(exec, std::vector{5, 8, 1, 3});
  auto reversed_clicks = sw::copy_to(exec, std::vector<int>(4));
  sw::gather_into(exec, permutation, clicks, reversed_clicks);

  const auto pages = sw::to_vector(backlinks.sources());
  const auto referrers = sw::to_vector(backlinks.targets());
  const auto counts = sw::to_vector(reversed_clicks);
  for (std::size_t edge = 0; edge < pages.size(); ++edge) {
    std::cout << "page " << pages[edge] << " got " << counts[edge] << " from page "
              << referrers[edge] << '\n';
  }
}
