#include <chrono>
#include <iomanip>
#include <sstream>

#include "commands.hpp"
#include "terminal.hpp"

namespace sparsewalk::cli {
namespace {

struct gram_inputs {
  graph_batch<> first;
  std::optional<graph_batch<>> second;
  std::optional<std::vector<graph_pair>> pairs;
};

graph_batch<> load(const std::string& path) {
  graph_file file = read_graphs(path);
  say_all(path, file.notices);
  if (file.graphs.empty()) throw io_error(path + " has no graphs");
  return std::move(file.graphs);
}

/// Runs `solve(options)` under a progress bar, and says how it went.
template <class Solve>
auto timed(solver_options options, Solve solve) {
  const auto start = std::chrono::steady_clock::now();
  auto result = [&] {
    progress_bar bar;
    if (progress_bar::is_wanted()) options.progress = std::bind_front(&progress_bar::update, &bar);
    return solve(options);
  }();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  const solver_report& report = result.report;
  std::ostringstream summary;
  summary << "solved " << report.pairs << " pairs in " << std::fixed << std::setprecision(3)
          << elapsed.count() << " s, with at most " << report.most_iterations
          << " iterations each and " << report.double_precision_pairs << " in double precision";
  say(summary.str());
  return result;
}

template <class Executor>
void compute(const Executor& exec, const gram_inputs& inputs, const gram_request& request) {
  const auto first = copy_to(exec, inputs.first);
  const auto second = inputs.second ? copy_to(exec, *inputs.second) : first;
  const marginalized_kernel& kernel = request.kernel;
  const auto run = [&](auto solve) {
    const auto result = timed(request.solver, solve);
    if constexpr (std::is_same_v<Executor, host_executor>) {
      write_dense(request.output, result.values.view());
    } else {
      write_dense(request.output, copy_to(host_executor{}, result.values).view());
    }
  };
  if (request.diagonal) {
    run([&](const auto& options) { return gram_diagonal(exec, first, kernel, options); });
  } else if (inputs.pairs) {
    run([&](const auto& options) {
      return pair_values(exec, first, second, *inputs.pairs, kernel, options);
    });
  } else if (inputs.second) {
    run([&](const auto& options) { return cross_matrix(exec, first, second, kernel, options); });
  } else {
    run([&](const auto& options) { return gram_matrix(exec, first, kernel, options); });
  }
}

}  // namespace

void run_gram(const gram_request& request, const backend_flags& backend) {
  const any_executor exec = choose_backend(backend);
  gram_inputs inputs{load(request.input), {}, {}};
  if (!request.against.empty()) inputs.second = load(request.against);
  if (!request.pairs.empty()) inputs.pairs = read_pairs(request.pairs);
  if (inputs.pairs && inputs.pairs->empty()) throw io_error(request.pairs + " has no pairs");
  if (request.kernel.vertex.features().empty() && request.kernel.edge.features().empty()) {
    say("warning: neither --vertex-kernel nor --edge-kernel reads a feature, so the values depend "
        "only on the graphs' sizes; 'sparsewalk info' lists an input's features");
  }
  std::visit([&](const auto& chosen) { compute(chosen, inputs, request); }, exec);
}

}  // namespace sparsewalk::cli
