#include "marginalized/microkernel/bound_microkernel.hpp"

#include <algorithm>
#include <cmath>

#include "marginalized/batch/batch_arrays.hpp"
#include "marginalized/batch/feature_table.hpp"
#include "marginalized/microkernel/table_job.hpp"
#include "marginalized/microkernel/type_check.hpp"

namespace sparsewalk::detail {
namespace {

constexpr std::int64_t max_table_entries = std::int64_t{1} << 22;
constexpr std::int64_t free_table_entries = 4096;
// One table of a functor is filled on the calling thread, and those of single pairs by all.
constexpr std::int64_t max_functor_table_entries = std::int64_t{1} << 14;

void check_faults(const job_side& side, item_kind kind, const std::vector<feature_fault>& faults) {
  if (faults.empty()) return;
  for (const std::int32_t graph : side.graphs) {
    const auto fault = std::ranges::lower_bound(faults, graph, {}, &feature_fault::graph);
    if (fault == faults.end() || fault->graph != graph) continue;
    throw invalid_input(
        item_text(side.batch, kind, graph, fault->item), ": feature '", fault->column->name, "' ",
        fault->cause == feature_fault::not_finite ? "is not a finite number"
                                                  : "differs between the edge's two directions");
  }
}

/// How many pairs of vertices, or of edges, the job compares.
double item_pairs(const pair_job& job, item_kind kind) {
  const auto items = [&](const job_side& side, std::size_t index) {
    const auto [first, last] = item_range(side.batch.storage.arrays(), kind, side.graphs[index]);
    return static_cast<double>(last - first);
  };
  double all_second = 0;
  for (std::size_t j = 0; j < job.second.graphs.size(); ++j) all_second += items(job.second, j);
  double pairs = 0;
  for (std::size_t i = 0; i < job.first.graphs.size(); ++i) {
    pairs += items(job.first, i) * (job.is_list() ? items(job.second, i) : all_second);
  }
  return pairs;
}

/// What is wrong with a value, to follow "the vertex kernel must"; or nothing.
std::string fault_text(const measurement& found) {
  if (!found.is_in_range()) return message("lie in [0, 1], but is ", exact_text(found.value));
  if (!found.is_symmetric()) {
    return message("be symmetric, but is ", found.value, " one way and ", found.mirrored,
                   " the other");
  }
  return found.has_finite_slopes ? "" : "have finite derivatives, but has not";
}

}  // namespace

std::string item_text(const batch_selection& batch, item_kind kind, std::int32_t graph,
                      std::int64_t item) {
  const batch_content& content = *batch.storage.content();
  const batch_arrays& arrays = content.unmerged;
  const auto& originals = kind == item_kind::edge ? content.origin.edges : content.origin.vertices;
  if (!originals.empty()) item = static_cast<std::int64_t>(originals[item]);
  const auto position = std::ranges::find(batch.members, graph) - batch.members.begin();
  return message("graph ", position, ", ", to_string(kind), ' ',
                 kind == item_kind::edge ? edge_text(arrays, graph, item)
                                         : std::to_string(item - arrays.vertex_offsets[graph]));
}

measurement table_source::measure(std::int64_t x, std::int64_t y, const table_entry& entry) const {
  if (functor != nullptr) return functor->measure(binding, x, y, entry);
  return visit_evaluator(program, [&](const auto& own) { return own.measure(x, y, entry); });
}

bound_microkernel::bound_microkernel(expression postfix, std::int32_t columns, item_kind kind,
                                     const pair_job& job, const any_backend& backend,
                                     std::size_t table_bytes)
    : postfix_(std::move(postfix)),
      features_(features_of(postfix_)),
      sides_{kind, job.first.batch.storage, job.second.batch.storage},
      options_{columns, features_.empty() ? 0 : item_pairs(job, kind), table_bytes},
      memory_(backend) {
  check_similarity_types(postfix_, kind, sides_.first, sides_.second);
  // A constant needs no class for each item, unless solvers come to read its table.
  if (!features_.empty()) {
    check_faults(job.first, kind, classes(0).faults);
    check_faults(job.second, kind, classes(1).faults);
  }

  const std::int64_t entries = table_entries();
  const auto size = static_cast<double>(entries);
  has_one_table_ =
      entries <= free_table_entries ||
      (entries <= (is_compiled_functor() ? max_functor_table_entries : max_table_entries) &&
       size <= options_.evaluations &&
       size * (1 + columns) * sizeof(double) <= static_cast<double>(table_bytes));
  if (has_one_table_) options_.evaluations = size;
  // A circuit makes no planes of derivatives, and only the adjoint method does without them, for V.
  const bool needs_planes =
      columns > 0 && (kind == item_kind::edge || job.output.level != kernel_level::graph);
  if (!has_one_table_ && !needs_planes)
    circuits_ = compile_circuit(postfix_, sides_, options_, memory_);
}

bool bound_microkernel::is_compiled_functor() const {
  return postfix_.back().custom && postfix_.back().custom->is_compiled();
}

std::int64_t bound_microkernel::table_entries() const {
  if (features_.empty()) return 4;
  return (std::int64_t{classes(0).count()} + 1) * (std::int64_t{classes(1).count()} + 1);
}

const feature_classes& bound_microkernel::classes(int side) const {
  return (side == 0 ? sides_.first : sides_.second).classes(sides_.kind, features_);
}

table_source bound_microkernel::make_source(const compile_options& options, arena& memory) const {
  if (has_one_table_ || !is_compiled_functor())
    return {compile_program(postfix_, sides_, options, memory)};
  const expression_node& node = postfix_.back();
  return {{}, node.custom.get(), bind_custom(node, sides_, options.columns > 0, 0, memory)};
}

const table_source& bound_microkernel::source() {
  if (!source_) source_ = make_source(options_, memory_);
  return *source_;
}

const table_source* bound_microkernel::pair_source() {
  return has_one_table_ || has_circuit() ? nullptr : &source();
}

bool bound_microkernel::fills_on_host() const {
  // The host evaluates an entry in the time that the features of this many items take to upload.
  constexpr std::size_t items_per_entry = 256;
  const std::size_t items = std::max(classes(0).class_of.size(), classes(1).class_of.size());
  return memory_.gpu && !features_.empty() && items_per_entry * table_entries() < items &&
         std::ranges::none_of(
             postfix_, [](const expression_node& node) { return node.custom != nullptr; });
}

const table_request& bound_microkernel::table(bool walks_second, bool is_double) {
  const bool is_transposed = walks_second && &sides_.first != &sides_.second;
  std::optional<table_request>& made = tables_[is_transposed ? 1 : 0][is_double ? 1 : 0];
  if (!made) {
    const int rows = is_transposed ? 1 : 0;
    table_request table = allocate_table(classes(rows).view, classes(1 - rows).view,
                                         1 + options_.columns, is_double, memory_);
    table.rows_are_second = is_transposed;
    if (fills_on_host()) {
      arena host(memory_.cpu);
      std::vector<std::byte> bytes(table.plane * (1 + options_.columns) *
                                   (is_double ? sizeof(double) : sizeof(float)));
      table_request own = table;
      own.entries = bytes.data();
      own.rows.items = classes(rows).items.data();
      own.columns.items = classes(1 - rows).items.data();
      run_table_job(host, {make_source({options_.columns}, host).program, own,
                           table_job::content::similarities});
      memory_.write(bytes, static_cast<std::byte*>(table.entries));
    } else {
      run_table_job(memory_, {source().program, table, table_job::content::similarities});
    }
    made = table;
  }
  return *made;
}

double bound_microkernel::constant_value() const {
  arena host;
  std::vector<double> slopes(1 + options_.columns);
  const measurement found =
      make_source({options_.columns}, host).measure(0, 0, {slopes.data(), 0, 1, true});
  if (const std::string fault = fault_text(found); !fault.empty()) {
    throw invalid_input("the ", to_string(sides_.kind), " kernel must ", fault);
  }
  return found.similarity();
}

bool bound_microkernel::table_is_sound() {
  const table_request& made = table(false, false);
  return std::ranges::none_of(memory_.read(static_cast<const float*>(made.entries), made.plane),
                              [](float value) { return std::isnan(value); });
}

similarity_view bound_microkernel::view(bool walks_second, bool is_double) {
  const auto side = [&](const batch_storage& storage, const feature_classes& own) {
    // Solvers keep a row of V for each of a graph's own classes, wherever the values come from.
    const bool numbers_locally = !has_one_table_ || sides_.kind == item_kind::vertex;
    const local_classes_view local = numbers_locally
                                         ? storage.classes_by_graph(sides_.kind, features_).view
                                         : local_classes_view{};
    return similarity_side{has_one_table_ ? own.view.class_of : local.class_of, own.view.items,
                           local};
  };
  similarity_view made{side(sides_.first, classes(0)), side(sides_.second, classes(1))};
  if (walks_second) std::swap(made.walked, made.lane);
  made.circuit = circuits_[walks_second ? 1 : 0];
  if (has_one_table_) {
    const table_request& one = table(walks_second, is_double);
    made.table = one.entries;
    made.shape = {one.pitch, one.plane};
  }
  return made;
}

void bound_microkernel::check_table_indices(const job_side& side, std::int32_t graph) const {
  const auto [first, last] = item_range(side.batch.storage.arrays(), sides_.kind, graph);
  for (const expression_node& node : postfix_) {
    if (node.kind != operation::table) continue;
    const feature& column = side.batch.storage.find(sides_.kind, node.features[0]);
    const auto& values = std::get<feature::integers>(column.values);
    for (std::int64_t item = first; item < last; ++item) {
      for (auto [index, end] = value_range(column, item); index < end; ++index) {
        if (static_cast<std::uint64_t>(values[index]) < table_side(node)) continue;
        throw invalid_input(item_text(side.batch, sides_.kind, graph, item), ": feature '",
                            column.name, "' is ", values[index], ", but its table has ",
                            table_side(node), " rows, numbered from 0");
      }
    }
  }
}

void bound_microkernel::check_values(const pair_job& job, std::int32_t first_graph,
                                     std::int32_t second_graph) const {
  check_table_indices(job.first, first_graph);
  check_table_indices(job.second, second_graph);
  arena host;
  const table_source evaluator = make_source({options_.columns}, host);
  std::vector<double> slopes(1 + options_.columns);
  const item_kind kind = sides_.kind;
  const auto left = item_range(sides_.first.arrays(), kind, first_graph);
  const auto right = item_range(sides_.second.arrays(), kind, second_graph);
  for (std::int64_t a = left.first; a < left.second; ++a) {
    for (std::int64_t b = right.first; b < right.second; ++b) {
      const measurement found = evaluator.measure(a, b, {slopes.data(), 0, 1, true});
      if (!std::isnan(found.similarity())) continue;
      throw invalid_input("the ", to_string(kind), " kernel must ", fault_text(found), " between ",
                          item_text(job.first.batch, kind, first_graph, a), " and ",
                          item_text(job.second.batch, kind, second_graph, b));
    }
  }
}

}  // namespace sparsewalk::detail
