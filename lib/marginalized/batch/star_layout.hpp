#pragma once

// How one warp holds a small dense graph. Each lane has a *star*: a few links that share one end,
// its hub. After a row's products, a star sends one *message* to its hub and one to each other end,
// through an array in which each vertex then reads its own, a group at a time.

#include <cstdint>
#include <span>
#include <vector>

namespace sparsewalk::detail {

inline constexpr int stars_per_graph = 32;
inline constexpr int least_star_links = 3;
inline constexpr int most_star_links = 4;
inline constexpr int messages_per_group = 4;
/// Each vertex gets at least this many groups of messages, so that it reads them without a loop.
inline constexpr int least_message_groups = 2;
/// The places for real messages. One more follows for each lane, where a star with too few links
/// sends its unused messages, so that no lane branches.
inline constexpr int max_message_places = 352;

/// An undirected edge or a loop, once, between vertices that are numbered within their graph.
struct alignas(16) edge_link {
  std::int32_t source;
  std::int32_t target;
  std::int64_t stored_edge;
};

struct alignas(16) link_star {
  /// `hub` and `leaves` each pack two numbers: the vertex in the low five bits, which are all that
  /// a warp shuffle reads, and above them the place of its message.
  static constexpr int place_shift = 5;

  std::uint16_t hub;
  std::uint16_t leaves[most_star_links];
  /// Each link's number among the graph's, or -1 if the star has fewer.
  std::int8_t links[most_star_links];
};

struct star_shape {
  std::int64_t first_star;
  /// The links in each star, or 0 if the graph does not fit this layout.
  std::int32_t links;
  std::int32_t message_places;
};

/// Appends the stars of a graph, if it fits.
star_shape add_stars(std::vector<link_star>& stars, std::int32_t vertices,
                     std::span<const edge_link> links);

}  // namespace sparsewalk::detail
