#include "kernel/prepared_kernel.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sparsewalk::detail {
namespace {

// A table this small stays in the nearest cache, and then beats computing an exponential.
constexpr std::int64_t small_table_entries = 4096;

// Further than this many length scales from 0, two floats no longer hold a value to 1e-8 of one.
constexpr double max_radial_position = 1e6;

void check_constant(const microkernel& kernel, const bound_microkernel& bound, item_kind kind) {
  if (!kernel.features().empty() || !std::isnan(unit_or_nan(bound(0, 0)))) return;
  throw invalid_input(message("the ", to_string(kind), " kernel must lie in [0, 1], but is ",
                              exact_text(bound(0, 0))));
}

bool is_radial(const microkernel& factor, const batch_storage& storage) {
  const expression_node& node = factor.postfix().back();
  if (node.kind != operation::square_exponential) return false;
  const feature& column = storage.find(item_kind::edge, node.feature);
  return !column.is_integer() && column.width == 1;
}

bool is_near_zero(const placed_classes& classes, double scale) {
  return std::ranges::all_of(classes.host.values, [&](std::uint64_t bits) {
    return std::abs(real_from_bits(bits) * scale) <= max_radial_position;
  });
}

}  // namespace

prepared_kernel::prepared_kernel(const marginalized_kernel& kernel, const pair_job& job,
                                 const std::optional<cuda_executor>& gpu)
    : vertex_(kernel.vertex, item_kind::vertex, job),
      edge_(kernel.edge, item_kind::edge, job),
      copies_(gpu) {
  check_constant(kernel.vertex, vertex_, item_kind::vertex);
  check_constant(kernel.edge, edge_, item_kind::edge);
  vertex_.try_table(job);
  form_ = choose_form(kernel.edge, job);

  const auto orient = [&](bool walks_second) -> oriented_problem {
    radial_view radial{};
    if (radial_) radial = {radial_->first().view, radial_->second().view, radial_scale_};
    if (walks_second) std::swap(radial.walked, radial.lane);
    return {.walked = (walks_second ? job.second : job.first).batch.storage.layout(),
            .lane = (walks_second ? job.first : job.second).batch.storage.layout(),
            .vertex = vertex_.view(walks_second, copies_),
            .edge = (radial_cofactor_ ? *radial_cofactor_ : edge_).view(walks_second, copies_),
            .radial = radial,
            .step_weight = (1 - kernel.q) * (1 - kernel.q) * constant_factor_};
  };
  problems_[0] = orient(false);
  problems_[1] = job.has_one_storage() ? problems_[0] : orient(true);
}

edge_form prepared_kernel::choose_form(const microkernel& edge, const pair_job& job) {
  if (edge.features().empty()) {
    constant_factor_ = unit_or_nan(edge_(0, 0));
    return edge_form::uniform;
  }
  if (edge_.table_entries() > small_table_entries) {
    if (const auto form = try_radial(edge, job)) return *form;
  }
  return edge_.try_table(job) ? edge_form::table : edge_form::program;
}

std::optional<edge_form> prepared_kernel::try_radial(const microkernel& edge, const pair_job& job) {
  const std::vector<microkernel> parts = factors(edge);
  for (const microkernel& part : parts) {
    if (!is_radial(part, job.first.batch.storage)) continue;
    bound_microkernel radial(part, item_kind::edge, job);
    const double scale = std::sqrt(std::numbers::log2e / 2) / part.postfix().back().parameter;
    if (!is_near_zero(radial.first(), scale) || !is_near_zero(radial.second(), scale)) continue;

    microkernel others;
    for (const microkernel& other : parts) {
      if (&other != &part) others = others * other;
    }
    bound_microkernel cofactor(others, item_kind::edge, job);
    if (!cofactor.try_table(job) || !cofactor.table_is_in_range()) continue;

    radial_ = std::move(radial);
    radial_scale_ = scale;
    if (others.features().empty()) {
      constant_factor_ = unit_or_nan(cofactor(0, 0));
      return edge_form::radial;
    }
    radial_cofactor_ = std::move(cofactor);
    return edge_form::radial_table;
  }
  return std::nullopt;
}

void prepared_kernel::check_range(const pair_job& job, std::int32_t first_graph,
                                  std::int32_t second_graph) const {
  vertex_.check_range(job, first_graph, second_graph);
  edge_.check_range(job, first_graph, second_graph);
}

}  // namespace sparsewalk::detail
