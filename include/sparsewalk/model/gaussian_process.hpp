#pragma once

// Gaussian processes on graphs and numbers; docs/models.md has the method. Fitting takes time cubic
// in the rows, and memory for about seven matrices over them; many rows go through landmarks, which
// then take their place in that. All calls wait. They throw
// `invalid_input` for data or options that do not fit, and `out_of_memory` before they start on a
// matrix that is too large.

#include <filesystem>
#include <map>
#include <variant>

#include "sparsewalk/chem/descriptors.hpp"
#include "sparsewalk/io/graph_file.hpp"
#include "sparsewalk/kernel/definition.hpp"
#include "sparsewalk/model/data.hpp"
#include "sparsewalk/model/suggestion.hpp"

namespace sparsewalk {

/// Either executor converts to it.
using any_executor = std::variant<host_executor, cuda_executor>;

/// Called now and then, on the calling thread, with what is being counted, such as "pairs". An
/// exception from it stops the work and reaches the caller.
using model_progress =
    std::function<void(std::string_view unit, std::uint64_t done, std::uint64_t total)>;

struct gaussian_process_options {
  /// Such as "similarity(solute) * matern(temperature) + graph(solvent)". By default it is chosen
  /// from the inputs.
  std::string covariance{};
  /// The kernels of inputs, by their names. The others are chosen from their graphs' features.
  std::map<std::string, marginalized_kernel> kernels{};
  /// Whether to fit the kernels' own hyperparameters too, on up to 1,000 rows.
  bool fit_kernel = false;
  /// How the graphs were read. The model only keeps it, for whoever reads new ones.
  graph_read_options reading{};
  descriptor_toolkit descriptors = rdkit_descriptors();
  model_progress progress{};
  /// How many rows to take as landmarks; with no more rows than this, the model is exact. By
  /// default it follows from the backend and its memory.
  std::optional<std::size_t> landmarks{};
};

namespace detail {
struct model_state;
}

/// A fitted model, on one backend. It never changes, so copies and threads share it.
class gaussian_process {
 public:
  /// Fits each target on the rows that have it.
  gaussian_process(const any_executor& exec, const std::vector<model_input>& inputs,
                   const std::vector<model_target>& targets,
                   const gaussian_process_options& options = gaussian_process_options());

  /// The same, reading only a block of rows at a time if it uses landmarks.
  gaussian_process(const any_executor& exec, const row_source& rows,
                   const std::vector<model_target>& targets,
                   const gaussian_process_options& options = gaussian_process_options());

  /// From the content of a model file. Throws `io_error` if that is damaged or from a later
  /// release, or if the toolkit gives other descriptors than the one that fitted it.
  gaussian_process(const any_executor& exec, std::string_view bytes,
                   const descriptor_toolkit& descriptors = rdkit_descriptors());

  /// For each target. The inputs are matched with the model's by their names, unless it has only
  /// one.
  [[nodiscard]] std::vector<prediction> predict(const std::vector<model_input>& inputs,
                                                const model_progress& progress = {}) const;

  /// For each target, what each training row would get if it were left out. It costs nothing.
  /// With landmarks, only a sample of the rows is predicted.
  [[nodiscard]] std::vector<prediction> leave_one_out() const;

  /// For each row, with as many of its weightiest training rows as `neighbours` says.
  [[nodiscard]] std::vector<explanation> explain(const std::vector<model_input>& inputs,
                                                 std::size_t target = 0,
                                                 std::size_t neighbours = 5) const;

  /// Up to `count` rows to measure next, the best first. Each is chosen as if those before it had
  /// been measured. None equals another, or a row that the model was fitted on.
  [[nodiscard]] std::vector<std::size_t> suggest(const std::vector<model_input>& pool,
                                                 std::size_t count,
                                                 const suggestion_options& options = {},
                                                 const model_progress& progress = {}) const;
  /// Its first step, for `shortlist`.
  [[nodiscard]] std::vector<rating> rate(const std::vector<model_input>& pool,
                                         const suggestion_options& options = {},
                                         const model_progress& progress = {}) const;

  /// The model with more rows, which are numbered after its own. Only their pairs are solved.
  /// Targets are matched as inputs are, and one that is missing has gaps. An exact model fits its
  /// covariance again; one with landmarks keeps it, and takes the new rows as landmarks too.
  [[nodiscard]] gaussian_process updated(const std::vector<model_input>& inputs,
                                         const std::vector<model_target>& targets,
                                         const model_progress& progress = {}) const;

  /// The same four for a model of one input of graphs, and one target.
  [[nodiscard]] prediction predict(const graph_batch<host_space>& graphs) const;
  [[nodiscard]] std::vector<explanation> explain(const graph_batch<host_space>& graphs) const;
  [[nodiscard]] std::vector<std::size_t> suggest(const graph_batch<host_space>& pool,
                                                 std::size_t count,
                                                 const suggestion_options& options = {}) const;
  [[nodiscard]] gaussian_process updated(const graph_batch<host_space>& graphs,
                                         std::vector<double> values) const;

  /// How many it has, or 0 if it is exact.
  [[nodiscard]] std::size_t landmarks() const;
  /// The inputs' names and widths, with no rows. Those of graphs have an empty batch.
  [[nodiscard]] std::vector<model_input> inputs() const;
  /// What it was fitted on.
  [[nodiscard]] std::vector<model_target> targets() const;
  /// The graphs of one input in some training rows, which must be landmarks if it has any.
  [[nodiscard]] graph_batch<host_space> training_graphs(const std::string& input,
                                                        const std::vector<std::size_t>& rows) const;
  [[nodiscard]] const graph_read_options& reading() const;

  /// The covariance and the kernels, as lines for people to read.
  [[nodiscard]] std::vector<std::string> description() const;
  /// A target's weights, scales and noise, for a standardised target; and then the kernels' own.
  [[nodiscard]] std::vector<hyperparameter> hyperparameters(std::size_t target = 0) const;

  /// The content of its file. Throws `invalid_input` if a kernel holds a user's callable.
  [[nodiscard]] std::string to_bytes() const;
  /// The file appears whole or not at all. Throws `io_error` too.
  void save(const std::filesystem::path& path) const;

 private:
  friend class landmark_fit;
  explicit gaussian_process(std::shared_ptr<const detail::model_state> state)
      : state_(std::move(state)) {}

  std::shared_ptr<const detail::model_state> state_;
};

/// A regression on graphs, whose input is named "graphs".
inline gaussian_process fit_gaussian_process(
    const any_executor& exec, const graph_batch<host_space>& graphs, std::vector<double> targets,
    const gaussian_process_options& options = gaussian_process_options()) {
  return {exec, {{"graphs", graphs}}, {{"target", std::move(targets)}}, options};
}

/// The same for any inputs and targets.
inline gaussian_process fit_gaussian_process(
    const any_executor& exec, const std::vector<model_input>& inputs,
    const std::vector<model_target>& targets,
    const gaussian_process_options& options = gaussian_process_options()) {
  return {exec, inputs, targets, options};
}

/// Reads what `save` wrote. It runs no code of the file's.
gaussian_process load_model(const any_executor& exec, const std::filesystem::path& path,
                            const descriptor_toolkit& descriptors = rdkit_descriptors());

/// Throws now what `save` would throw for this path, and leaves no file.
void check_model_output(const std::filesystem::path& path);

enum class fold_split {
  /// Row `i` of those with a target is in fold `i` modulo their number. Rows whose first graphs are
  /// equal go with the first of them.
  random,
  /// Rows whose first graphs have one scaffold stay together. That is their rings, and the paths
  /// between those.
  scaffold
};

/// For each target, what each row gets from a model that was fitted on the other folds. The kernel
/// between the graphs is solved once, unless its hyperparameters are fitted or a fold needs
/// landmarks.
std::vector<prediction> cross_validate(
    const any_executor& exec, const std::vector<model_input>& inputs,
    const std::vector<model_target>& targets, std::size_t folds,
    fold_split split = fold_split::random,
    const gaussian_process_options& options = gaussian_process_options());

/// The same for rows that are read when they are needed.
std::vector<prediction> cross_validate(
    const any_executor& exec, const row_source& rows, const std::vector<model_target>& targets,
    std::size_t folds, fold_split split = fold_split::random,
    const gaussian_process_options& options = gaussian_process_options());

}  // namespace sparsewalk
