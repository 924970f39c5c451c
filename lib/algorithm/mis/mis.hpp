#pragma once

// The greedy distance-k independent set, by a team.
//
// Candidates are the uncovered vertices whose priority is above a threshold, which falls each
// round. One with no higher candidate within k edges is a member: whatever else could come before
// it is covered already (Blelloch, Fineman and Shun, 2012). So most vertices are covered before
// they ever compete. Candidates spread their labels only half of the way, and wherever two labels
// meet, at a vertex or across an edge, the lower one is beaten for this round.

#include "algorithm/mis/priority.hpp"
#include "primitives/atomics.hpp"
#include "primitives/team.hpp"
#include "sparsewalk/detail/arithmetic.hpp"

namespace sparsewalk::detail {

struct selection {
  std::uint32_t vertices;
  std::uint32_t k;
  priority_table priority;
  /// Who may be a member, or null for all. The others still carry paths.
  const std::uint8_t* eligible;
  /// How many of the 2^32 priorities compete in the first round.
  std::uint64_t first_band;
  int vertex_bits;

  /// The result: k + 1 less the distance to the nearest member, or 0 while none is within k edges.
  std::uint32_t* reach;
  /// An epoch, a priority and a vertex. Each round's epoch makes the older labels the lower.
  std::uint64_t* labels;
  std::uint8_t* is_beaten;
  /// The last ring for which a vertex was listed. Only k > 2 needs it.
  std::uint32_t* listed_in;
  /// Four lists of `vertices` each.
  vertex_id* lists;

  template <class Team>
  SPARSEWALK_IN_TEAM bool operator()(Team& team) const {
    team.for_each(vertices, [&](std::size_t vertex) {
      reach[vertex] = 0;
      labels[vertex] = 0;
      if (k > 2) listed_in[vertex] = 0;
    });
    worklist candidates{list(0), 0};
    std::uint64_t admitted = 0;
    std::uint64_t wanted = first_band;
    std::uint64_t epoch = 0;
    std::uint32_t rings = 0;
    while (true) {
      epoch = next_epoch(team, epoch);
      candidates = admit(team, candidates, admitted, wanted, epoch);
      admitted = wanted;
      if (candidates.size == 0 && admitted == priority_count) return true;
      compete(team, candidates, epoch, rings);
      const worklist members = team.filter(
          candidates.size, list(2),
          [&](std::size_t at) {
            return is_beaten[candidates.items[at]] != 0 ? no_vertex : candidates.items[at];
          },
          [&](vertex_id member) { reach[member] = k + 1; });
      cover(team, members);
      if (team.is_spent()) return false;
      const bool is_crowded = members.size < candidates.size - candidates.size / 4;
      wanted = min(wanted * (is_crowded ? 2 : 4), std::uint64_t{priority_count});
    }
  }

 private:
  [[nodiscard]] SPARSEWALK_IN_TEAM vertex_id* list(int number) const {
    return lists + std::size_t{vertices} * number;
  }
  /// The one of lists `first` and `first + 1` that is not in use.
  [[nodiscard]] SPARSEWALK_IN_TEAM vertex_id* free_list(int first, worklist used) const {
    return list(used.items == list(first) ? first + 1 : first);
  }

  [[nodiscard]] SPARSEWALK_IN_TEAM std::uint64_t label_of(vertex_id vertex,
                                                          std::uint64_t epoch) const {
    return epoch | std::uint64_t{priority[vertex]} << vertex_bits | vertex;
  }

  SPARSEWALK_IN_TEAM void beat(std::uint64_t label) const {
    std::uint8_t& flag = is_beaten[label & ((std::uint64_t{1} << vertex_bits) - 1)];
    if (load_shared(flag) == 0) store_shared(flag, 1);
  }

  template <class Team>
  SPARSEWALK_IN_TEAM std::uint64_t next_epoch(Team& team, std::uint64_t epoch) const {
    const std::uint64_t step = std::uint64_t{priority_count} << vertex_bits;
    if (epoch + step != 0) return epoch + step;
    team.for_each(vertices, [&](std::size_t vertex) { labels[vertex] = 0; });
    return step;
  }

  /// Keeps the candidates that are still uncovered, and adds those of the next band of priorities.
  template <class Team>
  SPARSEWALK_IN_TEAM worklist admit(Team& team, worklist before, std::uint64_t admitted,
                                    std::uint64_t wanted, std::uint64_t epoch) const {
    const std::size_t scanned = wanted > admitted ? vertices : 0;
    const auto pick = [=, *this](std::size_t at) {
      const bool is_new = at < scanned;
      const vertex_id vertex = is_new ? static_cast<vertex_id>(at) : before.items[at - scanned];
      // Bits and not branches, since these are as good as random.
      const vertex_id is_in_band = ~priority[vertex] - admitted < wanted - admitted ? 1 : 0;
      const vertex_id is_open = reach[vertex] == 0 ? 1 : 0;
      const vertex_id is_eligible = eligible == nullptr || eligible[vertex] != 0 ? 1 : 0;
      return vertex | ((is_open & is_eligible & (is_new ? is_in_band : 1)) - 1);
    };
    return team.filter(scanned + before.size, free_list(0, before), pick,
                       [=, *this](vertex_id vertex) {
                         labels[vertex] = label_of(vertex, epoch);
                         is_beaten[vertex] = 0;
                       });
  }

  /// Marks each candidate that has a higher one within k edges. A label may travel further within
  /// a ring, which beats a candidate needlessly: it then competes again.
  template <class Team>
  SPARSEWALK_IN_TEAM void compete(Team& team, worklist frontier, std::uint64_t epoch,
                                  std::uint32_t& rings) const {
    const auto label_at = [=, *this](vertex_id vertex) { return load_shared(labels[vertex]); };
    for (std::uint32_t ring = 1; ring <= k / 2 && frontier.size > 0 && !team.is_spent(); ++ring) {
      const bool is_last = 2 * ring == k;
      const std::uint32_t stamp = ++rings;
      frontier = team.expand(
          frontier, free_list(2, frontier),
          [&](vertex_id vertex) { return ring == 1 ? label_of(vertex, epoch) : label_at(vertex); },
          [=, *this](std::uint64_t label, vertex_id target) {
            const std::uint64_t met = atomic_raise(labels[target], label);
            if (met != label && met >= epoch) beat(min(met, label));
            return met < label && !is_last && atomic_exchange(listed_in[target], stamp) != stamp;
          });
    }
    if (k % 2 == 0 || frontier.size == 0) return;
    team.expand(frontier, nullptr, label_at, [=, *this](std::uint64_t label, vertex_id target) {
      if (labels[target] > label) beat(label);
      return false;
    });
  }

  /// Goes on only from vertices that the new members bring nearer to one.
  template <class Team>
  SPARSEWALK_IN_TEAM void cover(Team& team, worklist frontier) const {
    for (std::uint32_t left = k; left > 0 && frontier.size > 0 && !team.is_spent(); --left) {
      frontier = team.expand(
          frontier, free_list(2, frontier), [=](vertex_id /*vertex*/) { return left; },
          [cells = reach](std::uint32_t value, vertex_id target) {
            if (value > 1) return atomic_raise(cells[target], value) < value;
            if (load_shared(cells[target]) == 0) store_shared(cells[target], 1);
            return false;
          });
    }
  }
};

}  // namespace sparsewalk::detail
