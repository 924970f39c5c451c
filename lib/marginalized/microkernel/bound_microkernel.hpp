#pragma once

#include <cstdint>
#include <optional>

#include "marginalized/microkernel/circuit_compiler.hpp"
#include "marginalized/schedule/job.hpp"
#include "marginalized/solver/problem.hpp"

namespace sparsewalk::detail {

/// What fills the tables of single pairs: a user's compiled functor, or else a program.
struct table_source {
  program_view program{};
  const custom_function* functor = nullptr;
  custom_binding binding{};

  /// Evaluates one pair of items on the host.
  [[nodiscard]] measurement measure(std::int64_t x, std::int64_t y, const table_entry& entry) const;
};

/// A microkernel joined to the features of a job's two batches. Solvers read it from one table for
/// the two batches if that is small, and otherwise from a table for each pair of graphs, which
/// a circuit fills if there is one, and else a `table_source`.
class bound_microkernel {
 public:
  /// `columns` derivatives are wanted. Throws `invalid_input` if a feature is missing, has the
  /// wrong type, or has a fault in one of the job's graphs.
  bound_microkernel(expression postfix, std::int32_t columns, item_kind kind, const pair_job& job,
                    const any_backend& backend, std::size_t table_bytes);

  [[nodiscard]] const expression& postfix() const { return postfix_; }
  [[nodiscard]] std::int64_t table_entries() const;
  [[nodiscard]] bool has_one_table() const { return has_one_table_; }

  /// Its value, if it reads no feature. Throws `invalid_input` if that is not a similarity.
  [[nodiscard]] double constant_value() const;

  /// Whether the one table holds no fault. Waits.
  [[nodiscard]] bool table_is_sound();

  // These two evaluate what they need on first use, on the backend's stream.
  similarity_view view(bool walks_second, bool is_double);
  /// Null unless it has to fill the tables of single pairs.
  const table_source* pair_source();

  [[nodiscard]] bool has_circuit() const { return circuits_[0].exists(); }

  /// Throws `invalid_input` if it is not a similarity on these two graphs, naming where.
  void check_values(const pair_job& job, std::int32_t first_graph, std::int32_t second_graph) const;

 private:
  [[nodiscard]] bool is_compiled_functor() const;
  /// Whether a GPU's table is so small beside its batch that uploading the features would not pay.
  [[nodiscard]] bool fills_on_host() const;
  [[nodiscard]] const feature_classes& classes(int side) const;
  table_source make_source(const compile_options& options, arena& memory) const;
  const table_source& source();
  const table_request& table(bool walks_second, bool is_double);
  void check_table_indices(const job_side& side, std::int32_t graph) const;

  expression postfix_;
  std::vector<std::string> features_;
  item_sides sides_;
  compile_options options_;
  arena memory_;
  bool has_one_table_ = false;
  /// By which batch is walked.
  std::array<circuit_view, 2> circuits_{};
  std::optional<table_source> source_;
  /// The tables made so far, by which batch is walked and by precision.
  std::optional<table_request> tables_[2][2];
};

/// Such as "graph 3, edge 0 -> 1", numbered as the caller numbers it.
std::string item_text(const batch_selection& batch, item_kind kind, std::int32_t graph,
                      std::int64_t item);

}  // namespace sparsewalk::detail
