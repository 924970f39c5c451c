// Spreads a pass over CPU threads. Each pair is solved by one thread, so results do not depend on
// how many there are.

#include <atomic>
#include <chrono>
#include <mutex>

#include "marginalized/solver/host/pair_stages.hpp"
#include "marginalized/solver/host/system_builder.hpp"
#include "sparsewalk/detail/host/tasks.hpp"

namespace sparsewalk::detail {
namespace {

constexpr std::int64_t item_size = 1 << 16;
constexpr std::int64_t items_per_thread = 16;

template <class T, class Coupling>
class threaded_pass {
 public:
  threaded_pass(const host_executor& exec, const pass& work)
      : work_(work),
        instructions_(exec.instructions()),
        solver_((work.stages.is_directed ? find_directed_solver<T>
                                         : find_vector_solver<T>)(exec.instructions())) {
    // Every row goes through all the lane graph's slots, which a hub pads to whole vectors.
    const auto cost = [lanes = static_cast<std::int64_t>(solver_.lanes)](const graph_extent& walked,
                                                                         const graph_extent& lane) {
      return static_cast<double>(walked.rows) *
             static_cast<double>(lane.row_edges + lane.vertices + lanes * (lane.max_degree + 4));
    };
    schedule plan =
        make_schedule(work, {[](const batch_storage&, std::int32_t) { return lane_shape{}; }, cost,
                             item_size, items_per_thread * exec.threads(), exec});
    members_ = std::move(plan.members);
    for (sized_segment& each : plan.segments) {
      each.work.first_item = std::exchange(items_, items_ + each.work.num_items());
      segments_.push_back(each.work);
    }
    threads_ = static_cast<int>(std::min<std::int64_t>(exec.threads(), items_));
  }

  pass_totals run() {
    run_threads(threads_, [&](int rank, int /*size*/) {
      try {
        work_until_done(rank == 0 && work_.progress);
      } catch (...) {
        next_item_ = items_;  // So that the other threads stop too.
        throw;
      }
    });
    return totals_;
  }

 private:
  using clock = std::chrono::steady_clock;

  /// A thread's memory. The second system has the edges reversed.
  using system_pair = system_builder<T, Coupling>[2];

  void work_until_done(bool reports) {
    system_pair systems{{instructions_, solver_.lanes}, {instructions_, solver_.lanes}};
    aligned_scratch<std::byte> record;
    pass_totals own;
    auto next_report = clock::now();
    for (std::int64_t item = next_item_++; item < items_; item = next_item_++) {
      const auto before = own.pairs;
      solve_item(item, systems, record, own);
      pairs_done_ += own.pairs - before;
      if (reports && clock::now() >= next_report) {
        work_.progress(pairs_done_);
        next_report = clock::now() + progress_period;
      }
    }
    const std::scoped_lock lock(mutex_);
    totals_.add(own);
  }

  void solve_item(std::int64_t number, system_pair& systems, aligned_scratch<std::byte>& record,
                  pass_totals& totals) {
    const segment& owner = find_segment(segments_.data(), std::ssize(segments_), number);
    const work_item item = owner.item(number);
    const int side = owner.walks_second ? 1 : 0;
    bool has_walked = false;
    for (std::int64_t lane = item.first_lane; lane < item.last_lane; ++lane) {
      const auto pair_in = [&](const oriented_problem& problem) {
        return solver_pair{problem,
                           work_.stages,
                           owner.record,
                           work_.job.output,
                           members_[item.walked],
                           members_[lane],
                           owner.walks_second,
                           record.reserve(owner.record.bytes)};
      };
      const solver_pair pairs[]{pair_in(work_.problems[side]),
                                pair_in(work_.reversed_problems[side])};
      const solver_pair& pair = pairs[0];
      if (!pair.is_due(work_.settings)) continue;
      pair_result result;
      if (pair.has_vertices()) {
        fill_pair_tables(pair, work_);
        for (int way = 0; way < (work_.stages.reverses_edges() ? 2 : 1); ++way) {
          if (!has_walked) systems[way].set_walked(pairs[way]);
          systems[way].set_lane(pairs[way], lane);
        }
        has_walked = true;
        result = solve_pair(pair, systems);
      }
      totals.add(pair, finish_pair<T>(pair, work_.settings, result));
    }
  }

  pair_result solve_pair(const solver_pair& pair, system_pair& systems) const {
    pair_result result = solver_.solve(systems[0], work_.settings, pair.vectors<T>(0));
    pair_system<T>& system = systems[pair.stages.reverses_edges() ? 1 : 0];
    const std::int32_t solves = pair.stages.first_solves() + pair.stages.tangent_solves();
    for (std::int32_t solve = 1; solve < solves && result.end == outcome::converged; ++solve) {
      if (solve == pair.stages.first_solves()) make_pair_sources<T>(pair);
      result.add(solver_.solve(system, work_.settings, pair.vectors<T>(solve)));
    }
    return result;
  }

  const pass& work_;
  instruction_set instructions_;
  vector_solver<T> solver_;
  std::vector<member> members_;
  std::vector<segment> segments_;
  std::int64_t items_ = 0;
  int threads_ = 1;

  std::atomic<std::int64_t> next_item_ = 0;
  std::atomic<std::uint64_t> pairs_done_ = 0;
  std::mutex mutex_;
  pass_totals totals_;
};

template <class T>
pass_totals run_in_precision(const host_executor& exec, const pass& work) {
  return visit_coupling<T>(work.kernel.form(), [&]<class Coupling>(std::type_identity<Coupling>) {
    return threaded_pass<T, Coupling>(exec, work).run();
  });
}

}  // namespace

pass_totals run_pass(const host_executor& exec, const pass& work) {
  return work.is_double ? run_in_precision<double>(exec, work)
                        : run_in_precision<float>(exec, work);
}

}  // namespace sparsewalk::detail
