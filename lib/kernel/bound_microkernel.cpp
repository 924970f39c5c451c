#include "kernel/bound_microkernel.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "graph/batch_arrays.hpp"
#include "graph/feature_table.hpp"

namespace sparsewalk::detail {
namespace {

constexpr std::int64_t max_table_entries = std::int64_t{1} << 22;
constexpr std::int64_t free_table_entries = 4096;

/// Such as "graph 3, edge 0 -> 1", numbered as the caller numbers it.
std::string item_text(const batch_selection& batch, item_kind kind, std::int32_t graph,
                      std::int64_t item) {
  const batch_arrays& arrays = batch.storage.arrays();
  const auto position = std::ranges::find(batch.members, graph) - batch.members.begin();
  return message("graph ", position, ", ", to_string(kind), ' ',
                 kind == item_kind::edge ? edge_text(arrays, graph, item)
                                         : std::to_string(item - arrays.vertex_offsets[graph]));
}

void check_faults(const job_side& side, item_kind kind, const std::vector<feature_fault>& faults) {
  if (faults.empty()) return;
  for (const std::int32_t graph : side.graphs) {
    const auto fault = std::ranges::lower_bound(faults, graph, {}, &feature_fault::graph);
    if (fault == faults.end() || fault->graph != graph) continue;
    throw invalid_input(message(
        item_text(side.batch, kind, graph, fault->item), ": feature '", fault->column->name, "' ",
        fault->cause == feature_fault::not_finite ? "is not a finite number"
                                                  : "differs between the edge's two directions"));
  }
}

std::vector<instruction> compile(const microkernel& kernel, item_kind kind, const pair_job& job) {
  std::map<std::string, instruction> places{{"", {}}};
  std::int32_t next_word = 0;
  for (const std::string& name : kernel.features()) {
    const feature& column = job.first.batch.storage.find(kind, name);
    const feature& other = job.second.batch.storage.find(kind, name);
    if (type_text(column) != type_text(other)) {
      throw invalid_input(message(to_string(kind), " feature '", name, "' holds ",
                                  type_text(column), " in one batch and ", type_text(other),
                                  " in the other"));
    }
    const auto words = static_cast<std::int32_t>(column.width);
    places[name] = {{}, next_word, words, column.is_integer(), 0};
    next_word += words;
  }
  std::vector<instruction> program;
  for (const expression_node& node : kernel.postfix()) {
    instruction& step = program.emplace_back(places.at(node.feature));
    step.kind = node.kind;
    step.parameter = node.parameter;
  }
  return program;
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

}  // namespace

bound_microkernel::bound_microkernel(const microkernel& kernel, item_kind kind, const pair_job& job)
    : kind_(kind),
      first_(&job.first.batch.storage.classes(kind, kernel.features())),
      second_(&job.second.batch.storage.classes(kind, kernel.features())),
      program_(compile(kernel, kind, job)) {
  check_faults(job.first, kind, first_->host.faults);
  check_faults(job.second, kind, second_->host.faults);
}

double bound_microkernel::operator()(std::int32_t first_class, std::int32_t second_class) const {
  const std::int64_t width = first_->host.width;
  const program_view program{program_.data(), static_cast<std::int32_t>(program_.size())};
  return program(first_->host.values.data() + first_class * width,
                 second_->host.values.data() + second_class * width);
}

std::int64_t bound_microkernel::table_entries() const {
  return (std::int64_t{first_->host.count} + 1) * (std::int64_t{second_->host.count} + 1);
}

bool bound_microkernel::try_table(const pair_job& job) {
  const std::int64_t entries = table_entries();
  if (entries > max_table_entries) return false;
  if (entries > free_table_entries && static_cast<double>(entries) > item_pairs(job, kind_)) {
    return false;
  }
  const std::int32_t rows = first_->host.count;
  const std::int32_t columns = second_->host.count;
  const bool needs_transpose = first_ != second_;
  by_first_.full.assign(entries, 0);
  by_second_.full.assign(needs_transpose ? entries : 0, 0);
  for (std::int32_t row = 0; row < rows; ++row) {
    for (std::int32_t column = 0; column < columns; ++column) {
      const double value = unit_or_nan((*this)(row, column));
      by_first_.full[row * (columns + 1) + column] = value;
      if (needs_transpose) by_second_.full[column * (rows + 1) + row] = value;
    }
  }
  for (table* each : {&by_first_, &by_second_}) {
    each->single.assign(each->full.begin(), each->full.end());
  }
  return true;
}

bool bound_microkernel::table_is_in_range() const {
  return std::ranges::none_of(by_first_.full, [](double value) { return std::isnan(value); });
}

similarity_view bound_microkernel::view(bool walks_second, mirror& place) const {
  const table& values = walks_second && first_ != second_ ? by_second_ : by_first_;
  const bool has_table = !values.full.empty();
  return {.walked = (walks_second ? second_ : first_)->view,
          .lane = (walks_second ? first_ : second_)->view,
          .program = {place(program_), static_cast<std::int32_t>(program_.size())},
          .table32 = has_table ? place(values.single) : nullptr,
          .table64 = has_table ? place(values.full) : nullptr};
}

void bound_microkernel::check_range(const pair_job& job, std::int32_t first_graph,
                                    std::int32_t second_graph) const {
  const auto left = item_range(job.first.batch.storage.arrays(), kind_, first_graph);
  const auto right = item_range(job.second.batch.storage.arrays(), kind_, second_graph);
  for (std::int64_t a = left.first; a < left.second; ++a) {
    for (std::int64_t b = right.first; b < right.second; ++b) {
      const double value = (*this)(first_->host.class_of[a], second_->host.class_of[b]);
      if (!std::isnan(unit_or_nan(value))) continue;
      throw invalid_input(message("the ", to_string(kind_), " kernel must lie in [0, 1], but is ",
                                  exact_text(value), " between ",
                                  item_text(job.first.batch, kind_, first_graph, a), " and ",
                                  item_text(job.second.batch, kind_, second_graph, b)));
    }
  }
}

}  // namespace sparsewalk::detail
