#include "marginalized/batch/star_layout.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <numeric>

namespace sparsewalk::detail {
namespace {

constexpr int shared_memory_banks = 32;

struct drawn_star {
  int hub;
  std::vector<int> links;
};

/// Each vertex in turn takes its remaining links, but leaves to later vertices those that would not
/// fill a star. High degrees go first, since a hub gets few messages.
std::vector<drawn_star> draw_stars(int vertices, std::span<const edge_link> links, int size) {
  std::vector<std::vector<int>> incident(vertices);
  for (int link = 0; link < std::ssize(links); ++link) {
    incident[links[link].source].push_back(link);
    if (links[link].target != links[link].source) incident[links[link].target].push_back(link);
  }
  std::vector<int> order(vertices);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](int v) { return incident[v].size(); });

  std::vector<drawn_star> stars;
  std::bitset<stars_per_graph * most_star_links> is_taken;
  std::bitset<stars_per_graph> is_done;
  for (const int hub : order) {
    is_done[hub] = true;
    std::vector<int>& own = incident[hub];
    std::erase_if(own, [&](int link) { return is_taken[link]; });
    const auto can_wait = std::ranges::stable_partition(
        own, [&](int link) { return is_done[links[link].source] && is_done[links[link].target]; });
    if (own.size() % size <= can_wait.size()) own.resize(own.size() - own.size() % size);
    for (std::size_t at = 0; at < own.size(); ++at) {
      if (at % size == 0) stars.push_back({hub, {}});
      stars.back().links.push_back(own[at]);
      is_taken[own[at]] = true;
    }
  }
  return stars;
}

/// For each lane, the vertex that gets one of its messages, or -1.
using receivers = std::array<int, stars_per_graph>;

/// The hubs, and then the other ends of each star's first link, of its second, and so on.
std::vector<receivers> list_receivers(const std::vector<drawn_star>& stars,
                                      std::span<const edge_link> links) {
  receivers nobody;
  nobody.fill(-1);
  std::vector<receivers> rounds(1 + most_star_links, nobody);
  for (std::size_t lane = 0; lane < stars.size(); ++lane) {
    const int hub = rounds[0][lane] = stars[lane].hub;
    for (std::size_t slot = 0; slot < stars[lane].links.size(); ++slot) {
      const edge_link& link = links[stars[lane].links[slot]];
      if (link.source != link.target) rounds[1 + slot][lane] = link.source + link.target - hub;
    }
  }
  return rounds;
}

/// Gives messages their places, greedily avoiding bank conflicts among those that are sent
/// together.
class message_placer {
 public:
  message_placer(int vertices, const std::vector<receivers>& rounds) : vertices_(vertices) {
    std::array<int, stars_per_graph> counts{};
    for (const receivers& round : rounds) {
      for (const int vertex : round) {
        if (vertex >= 0) ranks_ = std::max(ranks_, ++counts[vertex]);
      }
    }
    ranks_ += -ranks_ & (messages_per_group - 1);
  }

  [[nodiscard]] int places() const { return vertices_ * ranks_; }

  /// Returns the ends. Where there is no message, the end is the lane's hub.
  receivers place(const receivers& round, const receivers& hubs) {
    std::array<int, shared_memory_banks> loads{};
    receivers ends{};
    for (int lane = 0; lane < stars_per_graph; ++lane) {
      if (round[lane] >= 0) continue;
      const int spare = max_message_places + lane;
      ++loads[spare % shared_memory_banks];
      ends[lane] = spare << link_star::place_shift | std::max(hubs[lane], 0);
    }
    for (int lane = 0; lane < stars_per_graph; ++lane) {
      if (round[lane] < 0) continue;
      int best = -1;
      for (int rank = 0; rank < ranks_; ++rank) {
        const int group = rank / messages_per_group * vertices_ + round[lane];
        const int at = group * messages_per_group + rank % messages_per_group;
        if (!is_used_[at] &&
            (best < 0 || loads[at % shared_memory_banks] < loads[best % shared_memory_banks])) {
          best = at;
        }
      }
      is_used_[best] = true;
      ++loads[best % shared_memory_banks];
      ends[lane] = best << link_star::place_shift | round[lane];
    }
    return ends;
  }

 private:
  int vertices_;
  int ranks_ = least_message_groups * messages_per_group;
  std::bitset<max_message_places> is_used_;
};

}  // namespace

star_shape add_stars(std::vector<link_star>& stars, std::int32_t vertices,
                     std::span<const edge_link> links) {
  if (vertices > stars_per_graph) return {};
  for (int size = least_star_links; size <= most_star_links; ++size) {
    if (std::ssize(links) > size * stars_per_graph) continue;
    std::vector<drawn_star> drawn = draw_stars(vertices, links, size);
    if (std::ssize(drawn) > stars_per_graph) continue;
    const std::vector<receivers> rounds = list_receivers(drawn, links);
    message_placer placer(vertices, rounds);
    if (placer.places() > max_message_places) continue;

    drawn.resize(stars_per_graph);
    stars.resize(stars.size() + stars_per_graph);
    const auto own = std::span(stars).last(stars_per_graph);
    const receivers hubs = placer.place(rounds[0], rounds[0]);
    for (int slot = 0; slot < most_star_links; ++slot) {
      const receivers leaves = placer.place(rounds[1 + slot], rounds[0]);
      for (int lane = 0; lane < stars_per_graph; ++lane) {
        const std::vector<int>& held = drawn[lane].links;
        own[lane].hub = static_cast<std::uint16_t>(hubs[lane]);
        own[lane].leaves[slot] = static_cast<std::uint16_t>(leaves[lane]);
        own[lane].links[slot] = static_cast<std::int8_t>(slot < std::ssize(held) ? held[slot] : -1);
      }
    }
    return {std::ssize(stars) - stars_per_graph, size, placer.places()};
  }
  return {};
}

}  // namespace sparsewalk::detail
