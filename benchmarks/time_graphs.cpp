// Times and checks the graph algorithms. See harness.hpp for its arguments.

#include "analysis_checks.hpp"
#include "harness.hpp"
#ifdef SPARSEWALK_BENCH_CUDA
#include "cub_peer.hpp"
#include "cusparse_peer.hpp"
#endif

namespace sparsewalk::bench {
namespace {

template <class Offset, class Executor>
class csr_benchmark {
 public:
  csr_benchmark(const stopwatch<Executor>& watch, const std::string& workload)
      : watch_(watch),
        exec_(watch.exec),
        pattern_(make_workload<Offset>(exec_, workload)),
        on_host_(copy_to(host_executor{}, pattern_)),
        weights_(copy_to(exec_, make_weights())),
        graph_(with_payloads(pattern_, weights_)) {}

  facts run(const std::string& operation, const std::filesystem::path& folder) const {
    facts found{{"edges", graph_.num_edges()}};
    if (operation == "save") {
      save(folder / "offsets", on_host_.offsets());
      save(folder / "targets", on_host_.targets());
      save(folder / "weights", make_weights());
    } else if (operation.starts_with("reverse")) {
      time_reversal(found, operation == "reverse-cub");
    } else if (operation.starts_with("spmv")) {
      time_product(found, operation == "spmv");
    } else if (operation == "validate") {
      watch_.time(found, [&] { return validated(exec_, graph_); });
    } else if (operation.starts_with("mis-")) {
      time_set(found, operation);
    } else if (operation == "coarsen" || operation == "multiply") {
      time_matrix(found, operation == "multiply");
    } else {
      time_analysis(found, operation);
    }
    return found;
  }

 private:
  using space = Executor::space;
  static constexpr bool has_peer = stopwatch<Executor>::is_gpu && sizeof(Offset) == 4;

  [[nodiscard]] array<float> make_weights() const {
    array<float> weights(host_executor{}, on_host_.num_edges());
#pragma omp parallel for schedule(dynamic, 4096)
    for (int row = 0; row < on_host_.num_rows(); ++row) {
      for (auto edge = on_host_.offsets()[row]; edge < on_host_.offsets()[row + 1]; ++edge)
        weights[edge] = weight_of(row, on_host_.targets()[edge]);
    }
    return weights;
  }

  [[nodiscard]] std::vector<float> make_x() const {
    std::vector<float> x(graph_.num_columns);
    for (std::size_t column = 0; column < x.size(); ++column) x[column] = weight_of(column, column);
    return x;
  }

  void time_reversal(facts& found, [[maybe_unused]] bool against_cub) const {
    check_reversal(on_host_, copy_to(host_executor{},
                                     watch_.time(found, [&] { return reverse(exec_, graph_); })));
#ifdef SPARSEWALK_BENCH_CUDA
    if constexpr (has_peer) {
      if (against_cub) {
        found["peer_ms"] = time_cub_sort(exec_, graph_);
        return;
      }
      const peer_reversal peer = time_cusparse_reversal(exec_, graph_);
      found["peer_ms"] = peer.ms;
      found["peer_scratch_bytes"] = static_cast<double>(peer.scratch_bytes);
    }
#endif
  }

  void time_peer_product([[maybe_unused]] facts& found) const {
#ifdef SPARSEWALK_BENCH_CUDA
    if constexpr (has_peer)
      found["peer_ms"] = time_cusparse_product(exec_, graph_, copy_to(exec_, make_x()));
#endif
  }

  void time_product(facts& found, bool is_min_plus) const {
    const std::vector<float> values = make_x();
    const auto x = copy_to(exec_, values);
    array<float, space> y(exec_, graph_.num_rows);
    const auto multiply = [&] {
      if (is_min_plus) return spmv_into(exec_, graph_, x, INFINITY, y, plus{}, minimum{});
      spmv_into(exec_, graph_, x, 0, y);
    };
    found["ms"] = stopwatch<Executor>::is_gpu ? queued_ms(exec_, multiply) : median_ms(3, multiply);
    found["error"] = check_products(on_host_, values, to_vector(y), is_min_plus);
    time_peer_product(found);
  }

  /// "mis-K", and then an order other than the random one, or "-checked" to look for one-way edges.
  void time_set(facts& found, const std::string& operation) const {
    const int k = std::stoi(operation.substr(std::string_view("mis-").size()));
    vertex_order order = vertex_order::random;
    if (operation.ends_with("-index")) order = vertex_order::index;
    if (operation.ends_with("-degree")) order = vertex_order::degree;
    if (operation.ends_with("-degree-then-random")) order = vertex_order::degree_then_random;
    const independent_set_options<space> options{.order = order,
                                                 .one_way = operation.ends_with("-checked")
                                                                ? one_way_edges::refuse
                                                                : one_way_edges::assume_none};
    const auto set =
        watch_.time(found, [&] { return maximal_independent_set(exec_, graph_, k, options); });
    check_greedy(on_host_, k, options.order, to_vector(set.members));
    found["members"] = static_cast<double>(set.size());
    found["serial"] = set.found_serially ? 1 : 0;
    time_peer_product(found);
  }

  void time_matrix(facts& found, bool is_square) const {
    const host_executor cpu;
    const auto a = copy_to(cpu, graph_);
    if (is_square) {
      const auto square = watch_.time(found, [&] { return multiply(exec_, graph_, graph_); });
      return check_matrix(copy_to(cpu, square),
                          [&](const auto& x) { return times_vector(a, times_vector(a, x)); });
    }
    const auto aggregates = aggregate(exec_, graph_, 2);
    const auto coarse = watch_.time(found, [&] { return coarsen(exec_, graph_, aggregates); });
    const std::vector<int> owners = to_vector(aggregates.aggregate_of);
    check_matrix(copy_to(cpu, coarse), [&](const std::vector<double>& x) {
      std::vector<double> fine(owners.size());
      std::ranges::transform(owners, fine.begin(), [&](int owner) { return x[owner]; });
      fine = times_vector(a, fine);
      std::vector<double> sums(x.size());
      for (std::size_t row = 0; row < owners.size(); ++row) sums[owners[row]] += fine[row];
      return sums;
    });
    time_peer_product(found);
  }

  void time_analysis(facts& found, const std::string& operation) const {
    const auto timed = [&](auto call) { return watch_.time(found, call); };
    const auto degrees = to_vector(out_degrees(on_host_));
    const std::size_t source = std::ranges::max_element(degrees) - degrees.begin();
    const auto both = with_reverse(pattern_);
    const page_rank_options<space> twenty_steps{
        .tolerance = 0, .max_iterations = 20, .allow_unconverged = true};
    if (operation == "bfs") {
      const auto tree = timed([&] { return breadth_first_search(both, source); });
      check_distances(on_host_, source, to_vector(tree.levels),
                      [](int /*from*/, int /*to*/) { return 1.0F; });
    } else if (operation == "shortest-paths") {
      const auto paths = timed([&] { return shortest_paths(exec_, graph_, source); });
      check_distances(on_host_, source, to_vector(paths.distances), weight_of);
    } else if (operation == "components") {
      check_components(on_host_,
                       to_vector(timed([&] { return connected_components(pattern_); }).labels));
    } else if (operation.starts_with("page-rank")) {
      const auto check = [&](const auto& ranked) {
        found["error"] = check_ranks(on_host_, ranked.iterations, to_vector(ranked.ranks));
      };
      operation.ends_with("-double")
          ? check(timed([&] { return page_rank(both, twenty_steps); }))
          : check(timed([&] { return page_rank<float>(both, twenty_steps); }));
    } else if (operation == "rcm") {
      found["bandwidth"] =
          check_order(on_host_, to_vector(timed([&] { return reverse_cuthill_mckee(pattern_); })));
    } else if (operation == "coloring") {
      const auto colored = timed(
          [&] { return greedy_coloring(pattern_, 1, {.one_way = one_way_edges::assume_none}); });
      check_colors(on_host_, to_vector(colored.colors));
      found["colors"] = static_cast<double>(colored.num_colors);
    } else {
      throw invalid_input("there is no operation " + operation);
    }
    time_peer_product(found);
  }

  stopwatch<Executor> watch_;
  Executor exec_;
  csr_graph<int, Offset, no_payload, space> pattern_;
  csr_graph<int, Offset> on_host_;
  array<float, space> weights_;
  csr_view<int, Offset, float, space> graph_;
};

template <class Executor>
class padded_benchmark {
 public:
  explicit padded_benchmark(const stopwatch<Executor>& watch) : watch_(watch) {}

  facts run(const std::string& operation, const std::filesystem::path& folder) const {
    facts found{{"width", on_host_.width()}};
    if (operation == "save") {
      save(folder / "targets", on_host_.targets());
      save(folder / "weights", on_host_.payloads());
      return found;
    }
    const auto graph = copy_to(watch_.exec, on_host_);
    const auto trusted = validated(graph);
    check_padded_reversal(on_host_, copy_to(host_executor{}, watch_.time(found, [&] {
                            return reverse(watch_.exec, trusted);
                          })));
    return found;
  }

 private:
  stopwatch<Executor> watch_;
  padded_graph<int, int, float> on_host_ = make_padded_workload();
};

}  // namespace
}  // namespace sparsewalk::bench

int main(int argc, char** argv) {
  using namespace sparsewalk::bench;
  run_harness(argc, argv,
              []<class Executor>(const stopwatch<Executor>& watch, const std::string& workload,
                                 const auto& run) {
                if (workload == "padded-256") return run(padded_benchmark(watch));
                if (workload == huge_workload)
                  return run(csr_benchmark<std::int64_t, Executor>(watch, workload));
                run(csr_benchmark<std::int32_t, Executor>(watch, workload));
              });
}
