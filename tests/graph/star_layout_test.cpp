// Stars are laid out on the host, so what a warp does with them is checked without a GPU.

#include "marginalized/batch/star_layout.hpp"

#include <random>

#include "support/catch.hpp"

TEST_CASE("the messages of stars add up to the product with the adjacency matrix", "[graph]") {
  using namespace sw::detail;
  int laid_out = 0;
  for (int tried = 0; tried < 500; ++tried) {
    std::mt19937 random(tried);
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
    std::vector<const link_star*> senders(messages.size());
    bool lanes_collide = false;
    for (const link_star& star : stars) {
      const auto send = [&](unsigned end, std::uint64_t value) {
        const unsigned place = end >> link_star::place_shift;
        messages.at(place) = value;
        lanes_collide |= senders[place] != nullptr && senders[place] != &star;
        senders[place] = &star;
      };
      std::uint64_t for_hub = 0;
      for (int slot = 0; slot < shape.links; ++slot) {
        const std::uint64_t weight = star.links[slot] >= 0 ? 1 : 0;
        for_hub += weight * x.at(star.leaves[slot] % 32);
        send(star.leaves[slot], weight * x.at(star.hub % 32));
      }
      send(star.hub, for_hub);
    }
    REQUIRE_FALSE(lanes_collide);
    std::vector<std::uint64_t> found(vertices);
    for (int place = 0; place < shape.message_places; ++place)
      found[place / messages_per_group % vertices] += messages[place];
    REQUIRE(found == expected);
    REQUIRE(shape.message_places <= max_message_places);
  }
  CHECK(laid_out > 300);
}
