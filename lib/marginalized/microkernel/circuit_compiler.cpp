#include "marginalized/microkernel/circuit_compiler.hpp"

#include <cmath>
#include <set>

namespace sparsewalk::detail {
namespace {

// This bounds the recursion, and the cofactors, whose total length grows with its square.
constexpr std::size_t max_gates = 256;

// Features of few classes make one term together, if that has a small table. Finding out takes a
// pass over the batch, so it is tried only where their values have few combinations.
constexpr double max_tried_combinations = 4096;
constexpr double max_joint_entries = 1 << 14;
constexpr double min_uses_of_joint_entry = 256;

/// A term, or an operation on earlier gates.
struct gate {
  /// `lookup` for a term, `add`, `multiply` or `normalize`.
  operation kind;
  /// A term, or the operand of a normalisation.
  expression part{};
  std::size_t operands[2]{};
  /// A term's table, or the inverse roots of the first batch and of the second.
  circuit_step steps[2]{};
};

/// Whether it reads the same features of x as of y, without which it cannot be symmetric.
bool is_balanced(expression_span part) {
  std::set<std::string> read[2];
  for (const expression_node& node : part) {
    if (reads_one_side(node.kind))
      read[node.kind == operation::x_feature ? 0 : 1].insert(node.features[0]);
  }
  return read[0] == read[1];
}

/// Steps on the host, to which whole gates are appended.
class step_list {
 public:
  explicit step_list(const std::vector<gate>& gates) : gates_(gates) {}

  void add(std::size_t number, stack_move move) {
    const gate& own = gates_[number];
    if (own.kind == operation::lookup) return add(own.steps[0], move);
    const auto joins = own.kind == operation::add ? stack_move::add : stack_move::multiply;
    const bool stands_apart =
        move != joins && move != stack_move::start && move != stack_move::push;
    add(own.operands[0], stands_apart ? stack_move::push : move);
    own.kind == operation::normalize ? add_roots(own) : add(own.operands[1], joins);
    if (!stands_apart) return;
    circuit_step join = steps.back();
    join.joins = true;
    add(join, move);
  }

  void add_roots(const gate& own) {
    for (const circuit_step& root : own.steps) add(root, stack_move::multiply);
  }

  void add(circuit_step step, stack_move move) {
    step.move = move;
    depth_ += (move == stack_move::push ? 1 : 0) - (step.joins ? 1 : 0);
    is_too_deep = is_too_deep || depth_ > max_circuit_depth;
    steps.push_back(step);
  }

  std::vector<circuit_step> steps;
  bool is_too_deep = false;

 private:
  const std::vector<gate>& gates_;
  int depth_ = 0;
};

class circuit_compiler {
 public:
  circuit_compiler(const item_sides& sides, const compile_options& options, arena& memory)
      : sides_(sides), options_(options), memory_(memory) {}

  std::array<circuit_view, 2> compile(expression_span postfix) {
    const std::size_t whole = split(postfix, 0);
    if (gates_.size() == 1 || gates_.size() > max_gates || !tables_pay() || !tabulate(postfix))
      return {};
    step_list list(gates_);
    list.add(whole, stack_move::start);
    const std::size_t length = list.steps.size();
    if (options_.columns > 0) differentiate(whole, list, {}, true);
    if (list.is_too_deep) return {};
    const circuit_view first = keep(list.steps, length);
    // Terms are symmetric, so a batch against itself reads them the same way in both roles.
    if (&sides_.first == &sides_.second) return {first, first};
    for (circuit_step& step : list.steps) {
      std::swap(step.class_of[0], step.class_of[1]);
      std::swap(step.strides[0], step.strides[1]);
    }
    for (const listed_group& group : groups_) {
      if (group.are_roots)
        std::swap(list.steps[group.first_term], list.steps[group.first_term + 1]);
    }
    return {first, keep(list.steps, length)};
  }

 private:
  /// A `term_group`, by positions among the steps.
  struct listed_group {
    std::size_t first;
    std::size_t first_term;
    std::size_t last;
    bool are_roots;
    bool is_factor;
  };
  /// A gate, or only the roots of one.
  struct factor {
    std::size_t gate;
    bool is_roots = false;
  };

  std::size_t add_gate(gate added) {
    gates_.push_back(std::move(added));
    return gates_.size() - 1;
  }

  /// Whether what reads these features is best looked up as one term.
  [[nodiscard]] bool has_few_classes(const std::vector<std::string>& names) const {
    if (names.size() < 2) return true;
    double entries = 1;
    for (const batch_storage* side : {&sides_.first, &sides_.second}) {
      double combinations = 1;
      for (const std::string& name : names)
        combinations *= side->classes(sides_.kind, {name}).count();
      if (combinations > max_tried_combinations) return false;
      entries *= side->classes(sides_.kind, names).count() + 1;
    }
    return entries <= std::min(max_joint_entries, options_.evaluations / min_uses_of_joint_entry);
  }

  /// Adds the gates of an expression, and returns the last.
  std::size_t split(expression_span part, std::size_t depth) {
    const auto as_term = [&] { return add_gate({operation::lookup, {part.begin(), part.end()}}); };
    const operation kind = part.back().kind;
    if (operand_count(kind) == 0 || depth > max_gates || has_few_classes(features_of(part)))
      return as_term();
    const expression_span operands = part.first(part.size() - 1);
    if (kind == operation::normalize) {
      return add_gate({kind, {operands.begin(), operands.end()}, {split(operands, depth + 1)}});
    }
    const expression_span right = operands.subspan(subexpression_starts(operands).back());
    const expression_span left = operands.first(operands.size() - right.size());
    if (kind == operation::divide && features_of(right).empty()) {
      expression inverse{{.numbers = {1}}};
      inverse.insert(inverse.end(), right.begin(), part.end());
      const std::size_t numerator = split(left, depth + 1);
      return add_gate(
          {operation::multiply, {}, {numerator, add_gate({operation::lookup, inverse})}});
    }
    if ((kind != operation::add && kind != operation::multiply) || !is_balanced(left) ||
        !is_balanced(right)) {
      return as_term();
    }
    return add_gate({kind, {}, {split(left, depth + 1), split(right, depth + 1)}});
  }

  [[nodiscard]] bool tables_pay() const {
    auto bytes_left = static_cast<double>(options_.table_bytes);
    return std::ranges::all_of(gates_, [&](const gate& each) {
      return each.kind != operation::lookup || claim_table(each.part, sides_, options_, bytes_left);
    });
  }

  /// Returns whether all terms are symmetric. Only formulas can fail to be.
  bool tabulate(expression_span whole) {
    for (gate& each : gates_) {
      if (each.kind == operation::lookup) {
        each.steps[0] = to_step(tabulate_part(each.part, sides_, options_, memory_));
        if (std::ranges::none_of(each.part, reads_one_side, &expression_node::kind)) continue;
        const circuit_step& made = each.steps[0];
        // The table begins one entry in, past the padding.
        const auto values = memory_.read(made.table - 1, made.plane);
        if (std::ranges::any_of(values, [](double value) { return std::isnan(value); }))
          return false;
      } else if (each.kind == operation::normalize) {
        tabulate_roots(each, features_of(whole));
      }
    }
    return true;
  }

  /// The classes of all the microkernel's features serve, since those are known already.
  void tabulate_roots(gate& own, const std::vector<std::string>& names) {
    const batch_storage* storages[]{&sides_.first, &sides_.second};
    for (const int side : {0, 1}) {
      circuit_step& step = own.steps[side];
      step = side == 1 && storages[0] == storages[1]
                 ? own.steps[0]
                 : to_step(tabulate_inverse_roots(own.part,
                                                  {sides_.kind, *storages[side], *storages[side]},
                                                  names, options_, memory_));
      for (const int axis : {0, 1}) {
        step.class_of[axis] = storages[axis]->classes(sides_.kind, names).view.class_of;
        step.strides[axis] = axis == side ? 1 : 0;
      }
    }
  }

  static circuit_step to_step(const instruction& lookup) {
    return {lookup.table,
            {lookup.x_lookup.class_of, lookup.y_lookup.class_of},
            {static_cast<std::uint32_t>(lookup.x_lookup.stride), 1},
            stack_move::start,
            false,
            {lookup.columns[0], lookup.columns[1]},
            // A term's table begins one entry in, and so do its slopes.
            lookup.table + (lookup.plane - 1 + lookup.columns[1] - lookup.columns[0]),
            lookup.plane};
  }

  /// Adds the groups of a gate whose cofactor is the product of `factors`. A group of roots comes
  /// after those of its operand. `is_factor` says that the whole is a product with this gate in it.
  void differentiate(std::size_t number, step_list& list, const std::vector<factor>& factors,
                     bool is_factor) {
    const auto with = [&](factor more) {
      std::vector<factor> longer = factors;
      longer.push_back(more);
      return longer;
    };
    const gate& own = gates_[number];
    if (own.kind == operation::multiply) {
      differentiate(own.operands[0], list, with({own.operands[1]}), is_factor);
      differentiate(own.operands[1], list, with({own.operands[0]}), is_factor);
    } else if (own.kind == operation::normalize) {
      differentiate(own.operands[0], list, with({number, true}), is_factor);
      add_group(list, with({number}), {own.steps[0], own.steps[1]}, true, is_factor);
    } else {
      std::vector<circuit_step> terms;
      for (std::vector<std::size_t> left{number}; !left.empty();) {
        const std::size_t at = left.back();
        left.pop_back();
        if (gates_[at].kind == operation::add) {
          left.insert(left.end(), {gates_[at].operands[0], gates_[at].operands[1]});
        } else if (gates_[at].kind == operation::lookup) {
          terms.push_back(gates_[at].steps[0]);
        } else {
          differentiate(at, list, factors, false);
        }
      }
      add_group(list, factors, terms, false, is_factor && own.kind == operation::lookup);
    }
  }

  void add_group(step_list& list, const std::vector<factor>& factors,
                 std::vector<circuit_step> terms, bool are_roots, bool is_factor) {
    std::erase_if(terms,
                  [](const circuit_step& term) { return term.columns.first == term.columns.last; });
    if (terms.empty()) return;
    const std::size_t first = list.steps.size();
    for (const auto [number, is_roots] : factors)
      is_roots ? list.add_roots(gates_[number]) : list.add(number, stack_move::multiply);
    const std::size_t first_term = list.steps.size();
    list.steps.insert(list.steps.end(), terms.begin(), terms.end());
    groups_.push_back({first, first_term, list.steps.size(), are_roots, is_factor});
  }

  circuit_view keep(const std::vector<circuit_step>& steps, std::size_t length) {
    const circuit_step* kept = memory_.keep(steps);
    std::vector<term_group> groups;
    groups.reserve(groups_.size());
    for (const auto [first, first_term, last, are_roots, is_factor] : groups_) {
      groups.push_back({{kept + first, kept + first_term},
                        {kept + first_term, kept + last},
                        are_roots,
                        is_factor});
    }
    return {{kept, kept + length}, memory_.keep(groups), static_cast<std::int32_t>(groups.size())};
  }

  const item_sides& sides_;
  const compile_options& options_;
  arena& memory_;
  std::vector<gate> gates_;
  std::vector<listed_group> groups_;
};

}  // namespace

std::array<circuit_view, 2> compile_circuit(expression_span postfix, const item_sides& sides,
                                            const compile_options& options, arena& memory) {
  return circuit_compiler(sides, options, memory).compile(postfix);
}

}  // namespace sparsewalk::detail
