#include "marginalized/microkernel/compiler.hpp"

#include <optional>

#include "marginalized/batch/feature_table.hpp"
#include "marginalized/microkernel/table_job.hpp"

namespace sparsewalk::detail {
namespace {

// Fewer evaluations than this cost less than numbering a feature's classes.
constexpr double min_evaluations_for_parts = 1 << 12;
constexpr double min_uses_of_an_entry = 4;
// Circuits index their tables with 32 bits.
constexpr double max_part_entries = 0x1p31;
constexpr std::int64_t max_callable_classes = 8192;

// A batch on a GPU is on the host too, where starting weights and error messages are worked out.
feature_view values_on(const any_backend& backend, const batch_storage& storage, item_kind kind,
                       const std::string& name) {
  arena host(backend.cpu);
  return backend.gpu ? storage.values(kind, name) : view_in(host, storage.find(kind, name));
}

feature_classes_view classes_on(const any_backend& backend, const feature_classes& classes) {
  arena host(backend.cpu);
  return backend.gpu ? classes.view : classes.view_in(host);
}

/// Where a program runs.
struct scope {
  item_sides sides;
  /// Within a convolution, one of its lists. Items are then their elements.
  const std::string* list = nullptr;
  /// Whether the program only ever compares an item with itself.
  bool is_diagonal = false;
  bool may_tabulate = false;
};

/// What a subexpression reads.
struct reading {
  const std::string* feature = nullptr;
  /// Set if it cannot be looked up by classes: it reads several features, or may not be symmetric.
  bool defies_table = false;

  void add(const reading& other) {
    defies_table = defies_table || other.defies_table ||
                   (feature != nullptr && other.feature != nullptr && *feature != *other.feature);
    if (feature == nullptr) feature = other.feature;
  }
};

class compiler {
 public:
  compiler(const compile_options& options, arena& memory)
      : options_(options),
        memory_(memory),
        table_bytes_left_(static_cast<double>(options.table_bytes)) {}

  program_view compile(expression_span postfix, const scope& where, column_range columns,
                       std::optional<operation> last = {}) {
    std::vector<instruction> steps = translate(postfix, where);
    if (last) steps.push_back({*last});
    return {
        memory_.keep(steps), static_cast<std::int32_t>(steps.size()), columns,
        !where.is_diagonal && std::ranges::any_of(postfix, reads_one_side, &expression_node::kind)};
  }

  instruction tabulate(expression_span part, const item_sides& sides, bool interleaves = false) {
    const std::vector<std::string> names = features_of(part);
    const auto x = classes_on(memory_, sides.first.classes(sides.kind, names));
    const auto y = classes_on(memory_, sides.second.classes(sides.kind, names));
    const column_range columns = wanted_columns(part);
    const table_request table = allocate_table(x, y, planes_of(columns), true, memory_);
    run_table_job(memory_,
                  {compile(part, {sides}, columns), table, table_job::content::parts, interleaves});
    instruction step = lookup(static_cast<const double*>(table.entries) + 1, table.plane, columns);
    step.x_lookup = {x.class_of, table.pitch};
    step.y_lookup = {y.class_of, 1};
    return step;
  }

  /// For each of the classes of `names`, which include all that `body` reads.
  instruction tabulate_roots(expression_span body, const item_sides& sides,
                             const std::vector<std::string>& names) {
    const auto own = classes_on(memory_, sides.first.classes(sides.kind, names));
    return evaluate_selves(
        compile(body, {sides, nullptr, true, true}, wanted_columns(body), operation::inverse_root),
        own.items, own.count);
  }

 private:
  /// For each node, the last node of the largest subexpression that starts there and is translated
  /// as a whole: a convolution, or what reads one feature. Without recursion, as sums may be long.
  static std::vector<std::size_t> whole_parts(expression_span postfix,
                                              const std::vector<std::size_t>& starts,
                                              bool may_tabulate) {
    std::vector<std::size_t> ends(postfix.size());
    std::vector<reading> reads(postfix.size());
    for (std::size_t at = 0; at < postfix.size(); ++at) {
      const expression_node& node = postfix[at];
      reads[at] = {node.features.empty() ? nullptr : node.features.data(),
                   reads_one_side(node.kind) || node.custom != nullptr};
      if (operand_count(node.kind) > 0) reads[at].add(reads[at - 1]);
      if (operand_count(node.kind) > 1) reads[at].add(reads[starts[at - 1] - 1]);
      ends[at] = at;
      const bool reads_one = reads[at].feature != nullptr && !reads[at].defies_table;
      if (may_tabulate ? reads_one : is_convolution(node.kind)) ends[starts[at]] = at;
    }
    return ends;
  }

  std::vector<instruction> translate(expression_span postfix, const scope& where) {
    const std::vector<std::size_t> starts = subexpression_starts(postfix);
    const std::vector<std::size_t> tabled = whole_parts(postfix, starts, where.may_tabulate);
    const std::vector<std::size_t> convolved = whole_parts(postfix, starts, false);
    std::vector<instruction> steps;
    // The operand that was added last, until an operation follows it.
    std::optional<std::size_t> fresh;
    for (std::size_t at = 0; at < postfix.size(); ++at) {
      const expression_node& node = postfix[at];
      if (operand_count(node.kind) > 0) {
        const bool adds = node.kind == operation::add;
        if (fresh && (adds || node.kind == operation::multiply)) {
          steps[*fresh].move = adds ? stack_move::add : stack_move::multiply;
        } else if (node.kind == operation::normalize) {
          add_normalization(steps, postfix.subspan(starts[at], at - starts[at]), where);
        } else {
          steps.push_back({node.kind});
        }
        fresh.reset();
        continue;
      }
      fresh = steps.size();
      const expression_span part = postfix.subspan(at, tabled[at] + 1 - at);
      if (tabled[at] >= convolved[at] && is_worth_a_table(part, where)) {
        steps.push_back(where.is_diagonal ? tabulate_selves(part, where.sides)
                                          : tabulate(part, where.sides));
        at = tabled[at];
      } else if (convolved[at] > at) {
        add_convolution(steps, postfix.subspan(at, convolved[at] + 1 - at), where);
        at = convolved[at];
      } else {
        steps.push_back(node.custom ? tabulate_callable(node, where) : leaf(node, where.sides));
      }
    }
    steps.front().move = stack_move::start;
    return steps;
  }

  instruction leaf(const expression_node& node, const item_sides& sides) {
    instruction step{node.kind};
    if (node.kind == operation::graph_size) return graph_sizes(*sides.first.content());
    if (!node.features.empty()) read_feature(step, node.features[0], sides);
    for (std::size_t number = 0; number < node.parameters.size(); ++number) {
      step.numbers[number] = node.parameters[number].value;
      step.columns[number] = node.parameters[number].column;
    }
    if (node.kind == operation::table) {
      step.numbers[0] = static_cast<double>(table_side(node));
      step.table = memory_.keep(node.numbers);
    } else if (!node.numbers.empty()) {
      step.numbers[0] = node.numbers[0];
    }
    return step;
  }

  void read_feature(instruction& step, const std::string& name, const item_sides& sides) {
    step.x = values_on(memory_, sides.first, sides.kind, name);
    step.y = values_on(memory_, sides.second, sides.kind, name);
    if (step.x.is_integer == step.y.is_integer) return;
    // The interpreter takes one type for both sides.
    feature_view& integers = step.x.is_integer ? step.x : step.y;
    const batch_storage& owner = step.x.is_integer ? sides.first : sides.second;
    integers.values = memory_.keep(as_reals(owner.find(sides.kind, name)));
    integers.is_integer = false;
  }

  instruction graph_sizes(const batch_content& content) {
    const std::vector<std::int32_t>& unmerged = content.unmerged.vertex_offsets;
    std::vector<std::int64_t> sizes;
    for (std::size_t graph = 0; graph < content.arrays.num_graphs(); ++graph) {
      sizes.resize(content.arrays.vertex_offsets[graph + 1], unmerged[graph + 1] - unmerged[graph]);
    }
    return {.kind = operation::x_feature, .x = {memory_.keep(sizes), nullptr, 1, true}};
  }

  void add_convolution(std::vector<instruction>& steps, expression_span part, const scope& where) {
    const std::string list = features_of(part).front();
    const auto body = translate(part.first(part.size() - 1), {where.sides, &list});
    instruction& head = steps.emplace_back(
        instruction{.kind = part.back().kind, .body = static_cast<std::int32_t>(body.size())});
    read_feature(head, list, where.sides);
    steps.insert(steps.end(), body.begin(), body.end());
  }

  /// Multiplies by each side's inverse root, which is evaluated ahead for all its items.
  void add_normalization(std::vector<instruction>& steps, expression_span body,
                         const scope& where) {
    if (where.is_diagonal || features_of(body).empty()) {
      steps.push_back({operation::normalize});
      return;
    }
    const item_sides& sides = where.sides;
    instruction of_x = inverse_roots(body, sides.first, where);
    instruction of_y =
        &sides.first == &sides.second ? of_x : inverse_roots(body, sides.second, where);
    of_x.x_lookup.stride = 1;
    of_y.y_lookup.stride = 1;
    steps.insert(steps.end(), {of_x, of_y});
  }

  instruction inverse_roots(expression_span body, const batch_storage& storage,
                            const scope& where) {
    const item_kind kind = where.sides.kind;
    const batch_arrays& arrays = storage.arrays();
    std::int64_t items =
        kind == item_kind::vertex ? arrays.vertex_offsets.back() : arrays.edge_offsets.back();
    if (where.list != nullptr) items = storage.find(kind, *where.list).offsets.back();
    const column_range columns = wanted_columns(body);
    const program_view program =
        compile(body, {{kind, storage, storage}, where.list, true, where.may_tabulate}, columns,
                operation::inverse_root);
    instruction step = evaluate_selves(program, nullptr, items);
    step.move = stack_move::multiply;
    return step;
  }

  /// The lookup of a program's value between each of some items and itself; by default, of all.
  instruction evaluate_selves(const program_view& program, const std::int64_t* items,
                              std::int64_t count) {
    auto* entries = memory_.allocate<double>(count * planes_of(program.columns));
    run_table_job(memory_, {program,
                            {{nullptr, items, 0}, {}, false, true, 0, entries, count},
                            table_job::content::selves});
    return lookup(entries, count, program.columns);
  }

  instruction tabulate_selves(expression_span part, const item_sides& sides) {
    const auto own = classes_on(memory_, sides.first.classes(sides.kind, features_of(part)));
    instruction step = evaluate_selves(compile(part, {sides, nullptr, true}, wanted_columns(part)),
                                       own.items, own.count);
    step.x_lookup = {own.class_of, 1};
    return step;
  }

  bool is_worth_a_table(expression_span part, const scope& where) {
    if (!where.may_tabulate || part.size() == 1) return false;
    if (where.is_diagonal) return true;
    return claim_table(part, where.sides, options_, table_bytes_left_);
  }

  /// On the calling thread, which is all that a host callable may expect.
  instruction tabulate_callable(const expression_node& node, const scope& where) {
    const item_sides& sides = where.sides;
    const expression_span part(&node, 1);
    const auto& x = sides.first.classes(sides.kind, features_of(part));
    const auto& y = sides.second.classes(sides.kind, features_of(part));
    const std::int64_t width = where.is_diagonal ? 1 : y.count();
    const std::int64_t plane = x.count() * width;
    if (plane > max_callable_classes * max_callable_classes) {
      throw invalid_input("a callable is tabulated for up to ", max_callable_classes, " x ",
                          max_callable_classes, " distinct values, but ", to_string(sides.kind),
                          " feature '", node.features[0], "' has ", x.count(), " x ", width,
                          "; a device_microkernel on its own has no such limit");
    }
    const column_range columns = wanted_columns(part);
    const custom_binding binding =
        bind_custom(node, sides, options_.columns > 0, columns.first, {});
    std::vector<double> entries(plane * planes_of(columns));
    for (std::int64_t index = 0; index < plane; ++index) {
      const std::int64_t item = x.items[index / width];
      const std::int64_t other = where.is_diagonal ? item : y.items[index % width];
      const measurement found =
          node.custom->measure(binding, item, other, {entries.data(), index, plane, true});
      if (std::abs(found.value - found.mirrored) >
          similarity_slack * std::max(1.0, std::abs(found.value))) {
        throw invalid_input("the callable on ", to_string(sides.kind), " feature '",
                            node.features[0], "' must be symmetric, but gives ", found.value,
                            " one way and ", found.mirrored, " the other");
      }
      entries[index] = found.value;
    }
    instruction step = lookup(memory_.keep(entries), plane, columns);
    step.x_lookup = {classes_on(memory_, x).class_of, width};
    step.y_lookup = {classes_on(memory_, y).class_of, where.is_diagonal ? 0 : 1};
    return step;
  }

  static instruction lookup(const double* table, std::int64_t plane, column_range columns) {
    return {.kind = operation::lookup,
            .columns = {columns.first, columns.last},
            .table = table,
            .plane = plane};
  }

  [[nodiscard]] column_range wanted_columns(expression_span part) const {
    return options_.columns > 0 ? columns_of(part) : column_range{};
  }
  static std::int32_t planes_of(column_range columns) { return 1 + columns.last - columns.first; }

  const compile_options& options_;
  arena& memory_;
  double table_bytes_left_;
};

}  // namespace

program_view compile_program(expression_span postfix, const item_sides& sides,
                             const compile_options& options, arena& memory) {
  const scope whole{.sides = sides,
                    .may_tabulate = options.evaluations >= min_evaluations_for_parts};
  return compiler(options, memory).compile(postfix, whole, {0, options.columns});
}

bool claim_table(expression_span part, const item_sides& sides, const compile_options& options,
                 double& bytes_left) {
  const std::vector<std::string> names = features_of(part);
  const double entries = sides.first.classes(sides.kind, names).count() *
                         (sides.second.classes(sides.kind, names).count() + 1.0);
  const column_range columns = options.columns > 0 ? columns_of(part) : column_range{};
  const double bytes = entries * (1 + columns.last - columns.first) * sizeof(double);
  if (entries * min_uses_of_an_entry > options.evaluations || entries > max_part_entries ||
      bytes > bytes_left)
    return false;
  bytes_left -= bytes;
  return true;
}

instruction tabulate_part(expression_span part, const item_sides& sides,
                          const compile_options& options, arena& memory) {
  return compiler(options, memory).tabulate(part, sides, true);
}

instruction tabulate_inverse_roots(expression_span body, const item_sides& sides,
                                   const std::vector<std::string>& names,
                                   const compile_options& options, arena& memory) {
  return compiler(options, memory).tabulate_roots(body, sides, names);
}

custom_binding bind_custom(const expression_node& node, const item_sides& sides, bool wants_slopes,
                           std::int32_t first_column, const any_backend& backend) {
  custom_binding binding;
  for (const std::string& name : node.features) {
    binding.x.push_back(values_on(backend, sides.first, sides.kind, name));
    binding.y.push_back(values_on(backend, sides.second, sides.kind, name));
  }
  for (const node_parameter& parameter : node.parameters) {
    binding.values.push_back(parameter.value);
    const bool is_wanted = wants_slopes && parameter.column >= 0;
    binding.planes.push_back(is_wanted ? 1 + parameter.column - first_column : 0);
  }
  return binding;
}

table_request allocate_table(const feature_classes_view& rows, const feature_classes_view& columns,
                             std::int32_t planes, bool is_double, arena& memory) {
  const std::int32_t pitch = columns.count + 1;
  const std::int64_t plane = std::int64_t{rows.count} * pitch;
  // One spare entry keeps the pointer from being null, which would mean that each pair has its own
  // table.
  const std::size_t size = plane * planes + 1;
  return {.rows = {nullptr, rows.items, rows.count},
          .columns = {nullptr, columns.items, columns.count},
          .rows_are_second = false,
          .is_double = is_double,
          .pitch = pitch,
          .entries = is_double ? static_cast<void*>(memory.allocate<double>(size))
                               : memory.allocate<float>(size),
          .plane = plane};
}

}  // namespace sparsewalk::detail
