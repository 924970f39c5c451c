#pragma once

#include <memory>
#include <optional>

#include "marginalized/microkernel/bound_microkernel.hpp"
#include "marginalized/solver/coupling.hpp"
#include "marginalized/start_weights.hpp"

namespace sparsewalk::detail {

/// A kernel made ready for the graphs of one job on one backend: its tables, and the cheapest
/// coupling that can express its edge kernel. It also serves any job over some of those graphs.
class prepared_kernel {
 public:
  /// It has derivatives if the job's output has parameters. Work on a GPU is queued on its stream.
  prepared_kernel(const marginalized_kernel& kernel, const pair_job& job,
                  const any_backend& backend, std::size_t table_bytes);

  [[nodiscard]] edge_form form() const { return form_; }
  /// The residual is a mean over all pairs of vertices. This is the most by which a job's values
  /// can magnify it, by resting on fewer vertices than that: about the root of each graph's size
  /// over the number that count. It is 1 where all count alike.
  [[nodiscard]] double concentration(const pair_job& job) const;
  [[nodiscard]] bool has_uneven_start() const;
  [[nodiscard]] stage_list stages(const job_output& output) const;

  // What these three point to lasts as long as this object.
  oriented_problem problem(bool walks_second, bool is_double, bool is_reversed = false);
  const table_source* vertex_source() { return vertex_.pair_source(); }
  const table_source* edge_source() { return fills_edge_tables() ? edge_->pair_source() : nullptr; }

  /// The numbers of a graph's vertices and classes, which set the size of its pairs' records.
  [[nodiscard]] record_extent extent(const batch_storage& storage, std::int32_t graph) const;

  /// Throws `invalid_input` if a microkernel is no similarity on these two graphs.
  void check_values(const pair_job& job, std::int32_t first_graph, std::int32_t second_graph) const;

 private:
  [[nodiscard]] bool fills_edge_tables() const {
    return form_ == edge_form::table && !edge_->has_one_table();
  }
  edge_form choose_form(const expression& postfix, const pair_job& job, const any_backend& backend,
                        std::size_t table_bytes);
  std::optional<edge_form> try_radial(const expression& postfix, std::size_t node,
                                      const pair_job& job, const any_backend& backend,
                                      std::size_t table_bytes);

  double survival_;
  bool drops_first_term_;
  column_counts columns_;
  /// In these arrays, element 0 is for the first batch and 1 for the second.
  const batch_storage* storages_[2];
  std::shared_ptr<const start_weights> starts_[2];
  const local_classes* vertex_classes_[2]{};
  const local_classes* edge_classes_[2]{};

  bound_microkernel vertex_;
  /// The edge kernel's square exponential, if it has one, with the first batch walked.
  radial_view radial_{};
  /// The rest of the edge kernel. The constructor always sets it.
  std::unique_ptr<bound_microkernel> edge_;
  double mismatch_ = 0;
  double constant_factor_ = 1;
  edge_form form_ = edge_form::table;
};

}  // namespace sparsewalk::detail
