#pragma once

// Each command takes a plain struct. The flags are headers that only main.cpp includes, so CLI11 is
// compiled once.

#include <optional>
#include <string>
#include <variant>

#include "sparsewalk/core/text.hpp"
#include "sparsewalk/sparsewalk.hpp"

namespace sparsewalk::cli {

struct backend_flags {
  std::string name = "auto";
  std::optional<int> device;
  int threads = 0;
};

/// Starts the GPU that the flags ask for, if any.
gpu_choice find_gpu(const backend_flags& flags);

/// With `auto`, says on standard error which backend it took.
any_executor choose_backend(const backend_flags& flags, const gpu_choice& found);
inline any_executor choose_backend(const backend_flags& flags) {
  return choose_backend(flags, find_gpu(flags));
}

std::string describe(const host_executor& exec);
std::string describe(const cuda_executor& exec);

struct gram_request {
  std::string input;
  std::string output;
  std::string against;
  std::string pairs;
  std::string gradient;
  std::string labels;
  graph_read_options reading;
  bool diagonal = false;
  bool nodal = false;
  bool one_sided = false;
  marginalized_kernel kernel;
  solver_options solver;
};

void run_gram(const gram_request& request, const backend_flags& backend);

/// The rows that a model is fitted on, or predicts.
struct table_request {
  std::string input;
  std::string output;
  graph_read_options reading;
  std::vector<std::string> smiles;
  std::vector<std::string> conditions;
};

struct fit_request : table_request {
  std::vector<std::string> targets;
  std::string task;
  std::string covariance;
  bool fit_kernel = false;
  std::size_t folds = 0;
  fold_split split = fold_split::random;
  std::string predictions;
  std::optional<std::size_t> landmarks;
};

void run_fit(const fit_request& request, const backend_flags& backend);

struct predict_request : table_request {
  std::string model;
};

void run_predict(const predict_request& request, const backend_flags& backend);

struct update_request : predict_request {
  std::vector<std::string> targets;
};

void run_update(const update_request& request, const backend_flags& backend);

struct suggest_request : predict_request {
  std::size_t count = 20;
  std::string target;
  suggestion_options options;
};

void run_suggest(const suggest_request& request, const backend_flags& backend);

struct nearest_request {
  std::string library;
  std::string query;
  std::string output;
  graph_read_options reading;
  std::string query_smiles;
  std::size_t k = 10;
  bool titles = false;
  /// With neither microkernel, the library's features choose one.
  marginalized_kernel kernel;
};

void run_nearest(const nearest_request& request, const backend_flags& backend);

struct matrix_request {
  std::string input;
  std::string output;
  matrix_read_options reading;
};

void run_reverse(const matrix_request& request, const backend_flags& backend);

struct set_request : matrix_request {
  /// Only for `aggregate`.
  std::string coarse;
  std::uint64_t k = 1;
  vertex_order order = vertex_order::random;
  std::uint64_t seed = 0;
  bool symmetrize = false;
};

void run_mis(const set_request& request, const backend_flags& backend);
void run_aggregate(const set_request& request, const backend_flags& backend);

struct analysis_request : matrix_request {
  /// For the searches, and for PageRank where its jumps end. They are named as in the input.
  std::vector<std::string> sources;
  bool symmetrize = false;
  bool parents = false;
  double damping = page_rank_options<>{}.damping;
  double tolerance = page_rank_options<>{}.tolerance;
  std::uint64_t max_iterations = page_rank_options<>{}.max_iterations;
};

void run_bfs(const analysis_request& request, const backend_flags& backend);
void run_components(const analysis_request& request, const backend_flags& backend);
void run_shortest_paths(const analysis_request& request, const backend_flags& backend);
void run_page_rank(const analysis_request& request, const backend_flags& backend);
void run_rcm(const analysis_request& request, const backend_flags& backend);

struct statistics_request {
  std::string input;
  std::string output;
  feature_read_options reading;
  /// Unset for the classes' counts.
  std::optional<statistic> wanted;
  double ddof = 0;
};

void run_class_stats(const statistics_request& request, const backend_flags& backend);

struct bayes_request {
  std::string train;
  std::string test;
  std::string output;
  feature_read_options reading;
  naive_bayes_options model;
};

void run_naive_bayes(const bayes_request& request, const backend_flags& backend);

struct info_request {
  std::string input;
  graph_read_options graphs;
  feature_read_options features;
  matrix_read_options matrix;
};

/// Describes the input, or the build if there is none.
void run_info(const info_request& request, const backend_flags& backend);

}  // namespace sparsewalk::cli
