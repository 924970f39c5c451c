#pragma once

// The greedy distance-k independent set, on a cooperative grid.
//
// Candidates are the uncovered vertices whose priority is above a threshold, which falls each
// round. One with no higher candidate within k edges is a member: whatever else could come before
// it is covered already (Blelloch, Fineman and Shun, 2012). So most vertices are covered before
// they ever compete. Candidates spread their labels only half of the way, and wherever two labels
// meet, at a vertex or across an edge, the lower one is beaten for this round.

#include "algorithm/mis/budget.hpp"
#include "algorithm/mis/priority.hpp"
#include "sparsewalk/primitives/atomic.hpp"

namespace sparsewalk::detail {

struct greedy_selection {
  std::uint32_t vertices;
  std::uint32_t k;
  priority_table priority;
  /// Which vertices may be members, or null for all. The others still carry paths.
  const std::uint8_t* eligible;
  work_budget allowed;
  /// How many of the 2^32 priorities, from the top, compete in the first round.
  std::uint64_t first_admitted;
  int vertex_bits;

  /// The result: k + 1 less the distance to the nearest member, or 0 while none is within k edges.
  std::uint32_t* reach;
  /// A label is a round's number, a priority and a vertex, from the highest bits down. So the
  /// labels of earlier rounds lose to all new ones, and need no clearing.
  std::uint64_t* labels;
  std::uint8_t* is_beaten;
  /// The last level at which a vertex was listed, counted over all rounds. Only k > 2 needs it.
  std::uint32_t* listed_at;
  /// Four lists of `vertices` each: two take turns with the candidates, and two with a frontier.
  vertex_id* lists;

  /// Gives false if the budget ran out.
  template <class Grid>
  SPARSEWALK_HOST_DEVICE bool operator()(Grid& grid) const {
    grid.for_each(vertices, [&](std::size_t vertex) {
      reach[vertex] = 0;
      labels[vertex] = 0;
      if (k > 2) listed_at[vertex] = 0;
    });
    work_budget budget = allowed;
    frontier_view candidates{list(0), 0};
    std::uint64_t admitted = 0;
    std::uint64_t wanted = first_admitted;
    std::uint64_t round = 0;
    std::uint32_t levels = 0;
    while (true) {
      round = next_round(grid, round);
      const std::uint32_t before = candidates.size;
      candidates = admit(grid, budget, candidates, admitted, wanted, round);
      // All have competed, and a round has covered hardly any: the chains are long.
      if (admitted == priority_count && before - candidates.size < before / 1024) return false;
      admitted = wanted;
      if (candidates.size == 0 && admitted == priority_count) return true;
      compete(grid, budget, candidates, round, levels);
      const auto unbeaten = [&](std::size_t at) {
        return is_beaten[candidates.vertices[at]] != 0 ? no_vertex : candidates.vertices[at];
      };
      budget.spend(candidates.size);
      const frontier_view members = grid.filter(candidates.size, list(2), unbeaten,
                                                [&](vertex_id member) { reach[member] = k + 1; });
      cover(grid, budget, members);
      if (budget.is_spent()) return false;
      const bool is_crowded = members.size < candidates.size - candidates.size / 4;
      wanted = min(wanted * (is_crowded ? 2 : 4), std::uint64_t{priority_count});
    }
  }

 private:
  [[nodiscard]] SPARSEWALK_HOST_DEVICE vertex_id* list(int number) const {
    return lists + std::size_t{vertices} * number;
  }
  /// The one of lists `first` and `first + 1` that is not in use.
  [[nodiscard]] SPARSEWALK_HOST_DEVICE vertex_id* free_list(int first, frontier_view used) const {
    return list(used.vertices == list(first) ? first + 1 : first);
  }

  [[nodiscard]] SPARSEWALK_HOST_DEVICE std::uint64_t label_of(vertex_id vertex,
                                                              std::uint64_t round) const {
    return round | std::uint64_t{priority[vertex]} << vertex_bits | vertex;
  }

  SPARSEWALK_HOST_DEVICE void beat(std::uint64_t label) const {
    const atomic_ref flag(is_beaten[label & ((std::uint64_t{1} << vertex_bits) - 1)]);
    if (flag.peek() == 0) flag.poke(1);
  }

  /// A round's number, in its place in a label. When the numbers run out, labels start afresh.
  template <class Grid>
  SPARSEWALK_HOST_DEVICE std::uint64_t next_round(Grid& grid, std::uint64_t round) const {
    const std::uint64_t step = std::uint64_t{priority_count} << vertex_bits;
    if (round + step != 0) return round + step;
    grid.for_each(vertices, [&](std::size_t vertex) { labels[vertex] = 0; });
    return step;
  }

  /// Keeps the candidates that are still uncovered, and adds those above the new threshold.
  template <class Grid>
  SPARSEWALK_HOST_DEVICE frontier_view admit(Grid& grid, work_budget& budget, frontier_view before,
                                             std::uint64_t admitted, std::uint64_t wanted,
                                             std::uint64_t round) const {
    const std::size_t scanned = wanted > admitted ? vertices : 0;
    const auto pick = [=, *this](std::size_t at) {
      const bool is_new = at < scanned;
      const vertex_id vertex = is_new ? static_cast<vertex_id>(at) : before.vertices[at - scanned];
      // These are combined as bits, since branches on them would often be mispredicted.
      const vertex_id is_due = ~priority[vertex] - admitted < wanted - admitted ? 1 : 0;
      const vertex_id is_open = reach[vertex] == 0 ? 1 : 0;
      const vertex_id is_eligible = eligible == nullptr || eligible[vertex] != 0 ? 1 : 0;
      return vertex | ((is_open & is_eligible & (is_new ? is_due : 1)) - 1);
    };
    budget.spend(scanned + before.size);
    return grid.filter(scanned + before.size, free_list(0, before), pick,
                       [=, *this](vertex_id vertex) {
                         labels[vertex] = label_of(vertex, round);
                         is_beaten[vertex] = 0;
                       });
  }

  /// Marks each candidate that has a higher one within k edges. Within one level a label may race
  /// ahead by more than one edge. That only beats a candidate needlessly, which then competes
  /// again.
  template <class Grid>
  SPARSEWALK_HOST_DEVICE void compete(Grid& grid, work_budget& budget, frontier_view frontier,
                                      std::uint64_t round, std::uint32_t& levels) const {
    const auto label_at = [=, *this](vertex_id vertex) {
      return atomic_ref(labels[vertex]).peek();
    };
    for (std::uint32_t level = 1; level <= k / 2 && frontier.size > 0 && !budget.is_spent();
         ++level) {
      const bool is_last = 2 * level == k;
      const std::uint32_t stamp = ++levels;
      const auto spread = [=, *this](std::uint64_t label, vertex_id target, std::size_t /*edge*/) {
        const std::uint64_t met = atomic_ref(labels[target]).fetch_max(label);
        if (met != label && met >= round) beat(min(met, label));
        return met < label && !is_last && atomic_ref(listed_at[target]).exchange(stamp) != stamp;
      };
      budget.spend(0, frontier.size);
      frontier = grid.advance(frontier, free_list(2, frontier), spread, [&](vertex_id vertex) {
        return level == 1 ? label_of(vertex, round) : label_at(vertex);
      });
    }
    if (k % 2 == 0 || frontier.size == 0) return;
    const auto look_across = [=, *this](std::uint64_t label, vertex_id target,
                                        std::size_t /*edge*/) {
      if (labels[target] > label) beat(label);
      return false;
    };
    budget.spend(0, frontier.size);
    grid.advance(frontier, nullptr, look_across, label_at);
  }

  /// Covers all within k edges of the new members. It goes on only from the vertices that are now
  /// nearer to a member than they were.
  template <class Grid>
  SPARSEWALK_HOST_DEVICE void cover(Grid& grid, work_budget& budget, frontier_view frontier) const {
    for (std::uint32_t left = k; left > 0 && frontier.size > 0 && !budget.is_spent(); --left) {
      const auto mark = [=, cells = reach](vertex_id /*source*/, vertex_id target,
                                           std::size_t /*edge*/) {
        const atomic_ref cell(cells[target]);
        if (left > 1) return cell.fetch_max(left) < left;
        if (cell.peek() == 0) cell.poke(1);
        return false;
      };
      budget.spend(0, frontier.size);
      frontier = grid.advance(frontier, free_list(2, frontier), mark);
    }
  }
};

}  // namespace sparsewalk::detail
