// A tile of the kernel's matrix stays on the backend. Its entries that beat their query's matches
// so far are sorted there, and each query's best go to the host.

#include "runtime/instantiate.hpp"
#include "sparsewalk/kernel/marginalized.hpp"
#include "sparsewalk/model/nearest.hpp"
#include "sparsewalk/primitives/select.hpp"
#include "sparsewalk/primitives/sort.hpp"

namespace sparsewalk::detail {

/// Its members are equally wide, so that no uninitialised padding is copied to the host.
struct tile_entry {
  std::size_t place;
  double value;
};

/// Of each row, the up to `k` largest values above its floor, by rows and then descending.
template <class Space>
std::vector<tile_entry> best_in_rows(const executor_for<Space>& exec,
                                     const matrix<double, Space>& tile,
                                     const std::vector<double>& floors, std::uint32_t k) {
  const auto width = static_cast<std::uint32_t>(tile.columns());
  const auto own_floors = copy_to(exec, floors);
  const double* values = tile.view().data();
  const double* floor = own_floors.data();
  auto places =
      copy_if(exec, static_cast<std::uint32_t>(tile.rows()) * width,
              [=] SPARSEWALK_LAMBDA(std::uint32_t at) { return values[at] > floor[at / width]; });
  const std::uint32_t* place = places.data();
  const auto count = static_cast<std::uint32_t>(places.size());
  sort_by_key(
      exec,
      tabulate<double>(exec, count,
                       [=] SPARSEWALK_LAMBDA(std::size_t at) { return -values[place[at]]; }),
      places);
  sort_by_key(exec,
              tabulate<std::uint32_t>(
                  exec, count, [=] SPARSEWALK_LAMBDA(std::size_t at) { return place[at] / width; }),
              places);
  const auto ranks = copy_if(exec, count, [=] SPARSEWALK_LAMBDA(std::uint32_t at) {
    return at < k || place[at - k] / width != place[at] / width;
  });
  const std::uint32_t* rank = ranks.data();
  return to_vector(tabulate<tile_entry>(exec, ranks.size(), [=] SPARSEWALK_LAMBDA(std::size_t at) {
    return tile_entry{place[rank[at]], values[place[rank[at]]]};
  }));
}

template <class Space>
nearest_graphs select_nearest(const executor_for<Space>& exec, const graph_batch<Space>& queries,
                              const graph_batch<Space>& library, std::size_t k,
                              const marginalized_kernel& kernel, const solver_options& options) {
  if (k == 0) throw invalid_input("k must be at least 1");
  if (options.allow_unconverged) throw invalid_input("a search needs every pair to converge");
  constexpr std::size_t tile_entries = std::size_t{1}
                                       << (std::is_same_v<Space, device_space> ? 25 : 20);
  const std::size_t height = std::clamp<std::size_t>(queries.size(), 1, 4096);
  const std::size_t width = tile_entries / height;
  k = std::min(k, library.size());
  nearest_graphs found{queries.size(), k};
  std::uint64_t done = 0;
  solver_options of_tile = options;
  if (options.progress) {
    of_tile.progress = [&](std::uint64_t solved, std::uint64_t /*total*/) {
      const std::uint64_t all = queries.size() * library.size();
      options.progress(std::min(done + solved, all), all);
    };
  }
  for (std::size_t top = 0; top < queries.size(); top += height) {
    const auto rows = queries.slice(top, std::min(top + height, queries.size()));
    std::vector<std::vector<std::pair<double, std::size_t>>> lists(rows.size());
    std::vector<double> floors(rows.size(), -HUGE_VAL);
    for (std::size_t left = 0; left < library.size(); left += width) {
      const auto columns = library.slice(left, std::min(left + width, library.size()));
      const auto tile = cross_matrix(exec, rows, columns, kernel, of_tile).values;
      for (const auto [place, value] :
           best_in_rows<Space>(exec, tile, floors, std::min(k, columns.size())))
        lists[place / columns.size()].emplace_back(-value, left + place % columns.size());
      for (std::size_t row = 0; row < rows.size(); ++row) {
        std::ranges::sort(lists[row]);
        if (lists[row].size() < k) continue;
        lists[row].resize(k);
        floors[row] = -lists[row].back().first;
      }
      done += rows.size() * columns.size();
    }
    for (const auto& list : lists) {
      for (const auto& [negated, match] : list) {
        found.matches.push_back(match);
        found.similarities.push_back(-negated);
      }
    }
  }
  return found;
}

SPARSEWALK_INSTANTIATE(select_nearest)

}  // namespace sparsewalk::detail
