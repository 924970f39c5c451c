#include <chrono>
#include <future>
#include <iomanip>
#include <sstream>

#include "commands.hpp"
#include "row_labels.hpp"
#include "sparsewalk/core/text.hpp"
#include "terminal.hpp"

namespace sparsewalk::cli {
namespace {

struct gram_inputs {
  graph_file first;
  std::optional<graph_file> second{};
  std::optional<std::vector<graph_pair>> pairs{};
  /// Of the rows, for LIBSVM's format.
  std::vector<double> labels{};
};

graph_file load(const std::string& path, const graph_read_options& options) {
  graph_file file = read_graphs(path, options);
  say_all(path, file.notices);
  if (file.graphs.empty()) throw io_error(shown_name(path) + " has no graphs");
  return file;
}

gram_inputs load_all(const gram_request& request) {
  gram_inputs inputs{load(request.input, request.reading)};
  if (!request.against.empty()) inputs.second = load(request.against, request.reading);
  if (!request.pairs.empty()) {
    pair_file file = read_pairs(request.pairs, request.reading.table);
    say_all(request.pairs, file.notices);
    if (file.pairs.empty()) throw io_error(shown_name(request.pairs) + " has no pairs");
    inputs.pairs = std::move(file.pairs);
  }
  if (is_libsvm_output(request.output)) {
    inputs.labels =
        row_labels(inputs.first, inputs.second ? *inputs.second : inputs.first, request.labels);
  }
  return inputs;
}

/// Runs `solve(options)` under a progress bar, and says how it went.
template <class Solve>
void timed(solver_options options, Solve solve) {
  const auto start = std::chrono::steady_clock::now();
  const solver_report report = [&] {
    progress_bar bar;
    if (progress_bar::is_wanted())
      options.progress = std::bind_front(&progress_bar::update, &bar, "pairs");
    return solve(options);
  }();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  std::ostringstream summary;
  summary << "solved " << report.pairs << " pairs in " << std::fixed << std::setprecision(3)
          << elapsed.count() << " s, with at most " << report.most_iterations
          << " iterations each and " << report.double_precision_pairs << " in double precision";
  say(summary.str());
}

template <class Executor>
auto pairing_of(const Executor& exec, const gram_inputs& inputs, const gram_request& request) {
  const auto first = copy_to(exec, inputs.first.graphs);
  const auto second = inputs.second ? copy_to(exec, inputs.second->graphs) : first;
  if (request.diagonal) return self_pairs(first);
  if (inputs.pairs) return listed_pairs(first, second, *inputs.pairs);
  return inputs.second ? all_pairs(first, second) : all_pairs(first);
}

kernel_level level_of(const gram_request& request) {
  if (request.one_sided) return kernel_level::one_sided;
  if (!request.nodal) return kernel_level::graph;
  return request.diagonal ? kernel_level::nodal_diagonal : kernel_level::nodal;
}

/// Says what the gradient's last axis holds, and returns its length.
std::size_t list_parameters(const marginalized_kernel& kernel) {
  const std::vector<hyperparameter> free = kernel.free_hyperparameters();
  say("the gradient is by " + text::joined(free, &hyperparameter::name));
  return free.size();
}

/// Results go straight into the files, so they may be larger than the memory of either backend.
template <class Executor>
void compute(const Executor& exec, const gram_inputs& inputs, const gram_request& request) {
  const auto pairing = pairing_of(exec, inputs, request);
  const kernel_level level = level_of(request);
  const output_layout layout = layout_of(pairing, level);
  std::vector<std::size_t> shape{layout.rows()};
  if (!request.diagonal && !inputs.pairs) shape.push_back(layout.columns());
  dense_file values(request.output, shape, inputs.labels);
  std::optional<dense_file> gradient;
  if (!request.gradient.empty()) {
    shape.push_back(list_parameters(request.kernel));
    gradient.emplace(request.gradient, shape);
  }
  timed(request.solver, [&](const solver_options& options) {
    return gradient
               ? differentiate_kernel_into(exec, pairing, request.kernel, level, values.view(),
                                           gradient->view(), options)
               : evaluate_kernel_into(exec, pairing, request.kernel, level, values.view(), options);
  });
  output_group both;
  if (gradient) gradient->commit();
  values.commit();
  both.commit();
}

}  // namespace

void run_gram(const gram_request& request, const backend_flags& backend) {
  // Starting a GPU takes as long as reading most inputs.
  auto gpu = std::async(std::launch::async, find_gpu, backend);
  const gram_inputs inputs = load_all(request);
  const any_executor exec = choose_backend(backend, gpu.get());
  try {
    std::visit([&](const auto& chosen) { compute(chosen, inputs, request); }, exec);
  } catch (const no_microkernel_error& fault) {
    throw invalid_input(
        fault.what() + std::string(" (--vertex-kernel, --edge-kernel), or --preset for molecules"));
  }
}

}  // namespace sparsewalk::cli
