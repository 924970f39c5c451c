#include "marginalized/prepared_kernel.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "marginalized/microkernel/type_check.hpp"

namespace sparsewalk::detail {
namespace {

// A table this small stays in the nearest cache, and then beats computing an exponential.
constexpr std::int64_t small_table_entries = 4096;
static_assert(small_table_entries <= real_summary::most_counted);

// Further than this many length scales from 0, two floats no longer hold a value to 1e-8 of one.
constexpr double max_radial_position = 1e6;

column_counts count_columns(const marginalized_kernel& kernel, const job_output& output) {
  if (output.parameters == 0) return {};
  const auto count = [](const microkernel& part) {
    return columns_of(microkernel_access::postfix(part)).last;
  };
  return {count(kernel.start), kernel.q_bounds.fixed ? 0 : 1, count(kernel.vertex),
          count(kernel.edge)};
}

/// The square exponentials that are factors of the whole expression.
std::vector<std::size_t> exponential_factors(expression_span postfix) {
  // Read backwards, a postfix product is its own operators with whole factors between them.
  const std::vector<std::size_t> starts = subexpression_starts(postfix);
  std::vector<std::size_t> found;
  for (std::size_t at = postfix.size(); at-- > 0;) {
    if (postfix[at].kind == operation::square_exponential) found.push_back(at);
    if (postfix[at].kind != operation::multiply) at = starts[at];
  }
  return found;
}

/// Whether a square exponential of this feature is better computed than looked up.
bool is_radial(const batch_storage* const (&storages)[2], const std::string& name, double scale) {
  std::int64_t table_entries = 1;
  for (const batch_storage* storage : storages) {
    const feature& column = storage->find(item_kind::edge, name);
    if (column.is_integer() || column.width != 1) return false;
    const real_summary& summary = storage->summary(column);
    if (!summary.is_sound || !(summary.largest_magnitude * scale <= max_radial_position))
      return false;
    table_entries *= summary.distinct_values + 1;
  }
  return table_entries > small_table_entries;
}

/// `prepared_kernel::concentration` for a nodal value. It rests on one vertex, at worst that of the
/// least degree.
double nodal_concentration(const batch_storage& storage, std::int32_t graph) {
  const graph_shape& shape = storage.shape(graph);
  if (shape.vertices == 0) return 1;
  const double* shares = storage.content()->layout().plain_shares.data() + shape.first_vertex;
  return std::sqrt(shape.vertices) * *std::max_element(shares, shares + shape.vertices) /
         shape.degree_spread;
}

}  // namespace

prepared_kernel::prepared_kernel(const marginalized_kernel& kernel, const pair_job& job,
                                 const any_backend& backend, std::size_t table_bytes)
    : survival_(1 - kernel.q),
      drops_first_term_(kernel.lmin == 1),
      columns_(count_columns(kernel, job.output)),
      storages_{&job.first.batch.storage, &job.second.batch.storage},
      starts_{start_weights_of(kernel.start, columns_.start, job.first, backend.cpu),
              start_weights_of(kernel.start, columns_.start, job.second, backend.cpu)},
      vertex_(microkernel_access::postfix(kernel.vertex), columns_.vertex, item_kind::vertex, job,
              backend, table_bytes) {
  if (kernel.vertex.features().empty()) static_cast<void>(vertex_.constant_value());
  form_ = choose_form(microkernel_access::postfix(kernel.edge), job, backend, table_bytes);
  for (const int side : {0, 1}) {
    const batch_storage& storage = *storages_[side];
    vertex_classes_[side] = &storage.classes_by_graph(item_kind::vertex, kernel.vertex.features());
    if (!fills_edge_tables()) continue;
    edge_classes_[side] = &storage.classes_by_graph(item_kind::edge, kernel.edge.features());
  }
}

edge_form prepared_kernel::choose_form(const expression& postfix, const pair_job& job,
                                       const any_backend& backend, std::size_t table_bytes) {
  check_similarity_types(postfix, item_kind::edge, *storages_[0], *storages_[1]);
  for (const std::size_t node : exponential_factors(postfix)) {
    if (const auto form = try_radial(postfix, node, job, backend, table_bytes)) return *form;
  }
  edge_ = std::make_unique<bound_microkernel>(postfix, columns_.edge, item_kind::edge, job, backend,
                                              table_bytes);
  if (features_of(postfix).empty()) {
    constant_factor_ = edge_->constant_value();
    return edge_form::uniform;
  }
  if (postfix.size() > 1 || postfix[0].kind != operation::kronecker_delta ||
      edge_->table_entries() > small_table_entries) {
    return edge_form::table;
  }
  mismatch_ = postfix[0].parameters[0].value;
  return mismatch_ >= 0 && mismatch_ <= 1 ? edge_form::delta : edge_form::table;
}

std::optional<edge_form> prepared_kernel::try_radial(const expression& postfix, std::size_t node,
                                                     const pair_job& job,
                                                     const any_backend& backend,
                                                     std::size_t table_bytes) {
  const std::string& name = postfix[node].features[0];
  const node_parameter& length = postfix[node].parameters[0];
  const double scale = std::sqrt(std::numbers::log2e / 2) / length.value;
  if (!is_radial(storages_, name, scale)) return std::nullopt;
  expression others = postfix;
  others[node] = {.numbers = {1}};
  auto cofactor = std::make_unique<bound_microkernel>(std::move(others), columns_.edge,
                                                      item_kind::edge, job, backend, table_bytes);
  if (!cofactor->has_one_table() || !cofactor->table_is_sound()) return std::nullopt;
  edge_ = std::move(cofactor);

  const auto values = [&](int side) {
    return storages_[side]->values(item_kind::edge, name).reals(0);
  };
  radial_ = {values(0), values(1), scale, length.column, 2 * std::numbers::ln2 / length.value};
  const bool is_constant = features_of(edge_->postfix()).empty();
  if (is_constant) constant_factor_ = edge_->constant_value();
  return is_constant ? edge_form::radial : edge_form::radial_table;
}

double prepared_kernel::concentration(const pair_job& job) const {
  const bool is_nodal = stages(job.output).kind == stage_list::method::nodal;
  const auto of_side = [&](const job_side& side, const auto& start) {
    double most = 1;
    for (const std::int32_t graph : side.graphs) {
      most = std::max(most, is_nodal ? nodal_concentration(side.batch.storage, graph)
                                     : (start ? start->concentrations[graph] : 1));
    }
    return most;
  };
  return of_side(job.first, starts_[0]) * of_side(job.second, starts_[1]);
}

bool prepared_kernel::has_uneven_start() const {
  return std::ranges::any_of(starts_, [](const auto& own) { return own && !own->weights.empty(); });
}

stage_list prepared_kernel::stages(const job_output& output) const {
  const bool is_maximin = output.wanted == comparison::maximin;
  auto kind = columns_.total() > 0 ? stage_list::method::adjoint : stage_list::method::value;
  if (output.level != kernel_level::graph || is_maximin) kind = stage_list::method::nodal;
  const bool is_directed = std::ranges::any_of(
      storages_, [](const batch_storage* each) { return each->content()->symmetry.is_one_way; });
  return {kind,       drops_first_term_, columns_, !vertex_.has_one_table(), fills_edge_tables(),
          is_maximin, is_directed};
}

oriented_problem prepared_kernel::problem(bool walks_second, bool is_double, bool is_reversed) {
  const int walked = walks_second ? 1 : 0;
  const auto start = [&](int side) { return starts_[side] ? starts_[side]->view : start_view{}; };
  radial_view radial = radial_;
  if (walks_second) std::swap(radial.walked, radial.lane);
  const bool reads_edge_table = form_ != edge_form::uniform || columns_.edge > 0;
  return {.walked = storages_[walked]->layout(is_reversed),
          .lane = storages_[1 - walked]->layout(is_reversed),
          .walked_start = start(walked),
          .lane_start = start(1 - walked),
          .vertex = vertex_.view(walks_second, is_double),
          .edge = reads_edge_table ? edge_->view(walks_second, is_double) : similarity_view{},
          .radial = radial,
          .mismatch = mismatch_,
          .survival = survival_,
          .step_weight = survival_ * survival_ * constant_factor_,
          .is_reversed = is_reversed};
}

record_extent prepared_kernel::extent(const batch_storage& storage, std::int32_t graph) const {
  const int side = &storage == storages_[0] ? 0 : 1;
  return {storage.shape(graph).vertices, vertex_classes_[side]->counts[graph],
          fills_edge_tables() ? edge_classes_[side]->counts[graph] : 0};
}

void prepared_kernel::check_values(const pair_job& job, std::int32_t first_graph,
                                   std::int32_t second_graph) const {
  vertex_.check_values(job, first_graph, second_graph);
  edge_->check_values(job, first_graph, second_graph);
}

}  // namespace sparsewalk::detail
