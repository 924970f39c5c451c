// Stars are laid out on the host, so what a warp does with them is checked without a GPU.

#include "graph/star_layout.hpp"

#include <random>

#include "support/catch.hpp"

TEST_CASE("the messages of stars add up to the product with the adjacency matrix", "[graph]") {
  using namespace sw::detail;
  std::mt19937 random(3);
  int laid_out = 0;
  for (int tried = 0; tried < 500; ++tried) {
    const int vertices = 1 + static_cast<int>(random() % 34);
    std::vector<edge_link> links(random() % 132);
    std::vector<std::uint64_t> x(vertices);
    for (auto& value : x) value = random();
    std::vector<std::uint64_t> expected(vertices);
    for (edge_link& link : links) {
      link = {static_cast<int>(random() % vertices), static_cast<int>(random() % vertices), 0};
      expected[link.source] += x[link.target];
      if (link.source != link.target) expected[link.target] += x[link.source];
    }
    std::vector<link_star> stars;
    const star_shape shape = add_stars(stars, vertices, links);
    REQUIRE(stars.size() == (shape.links > 0 ? stars_per_graph : 0));
    if (stars.empty()) continue;
    ++laid_out;

    std::vector<std::uint64_t> messages(max_message_places + stars_per_graph);
    for (const link_star& star : stars) {
      std::uint64_t for_hub = 0;
      for (int slot = 0; slot < shape.links; ++slot) {
        const std::uint64_t weight = star.links[slot] >= 0 ? 1 : 0;
        for_hub += weight * x.at(star.leaves[slot] % 32);
        messages.at(star.leaves[slot] >> link_star::place_shift) = weight * x.at(star.hub % 32);
      }
      messages.at(star.hub >> link_star::place_shift) = for_hub;
    }
    std::vector<std::uint64_t> found(vertices);
    for (int place = 0; place < shape.message_places; ++place)
      found[place / messages_per_group % vertices] += messages[place];
    REQUIRE(found == expected);
    REQUIRE(shape.message_places <= max_message_places);
  }
  CHECK(laid_out > 300);
}
