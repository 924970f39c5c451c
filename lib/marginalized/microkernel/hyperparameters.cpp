// Lists, names and sets the hyperparameters of a marginalized kernel.

#include <map>

#include "marginalized/microkernel/syntax.hpp"
#include "sparsewalk/core/error.hpp"
#include "sparsewalk/kernel/definition.hpp"

namespace sparsewalk {
namespace {

using text::message;

/// For each node, the feature that its hyperparameters are named after, if any. In a vertex or edge
/// kernel, a constant that multiplies an expression of one feature takes that one.
std::vector<std::string> owning_features(detail::expression_span postfix, bool is_start) {
  const std::vector<std::size_t> starts = detail::subexpression_starts(postfix);
  std::vector<std::string> owners(postfix.size());
  for (std::size_t at = 0; at < postfix.size(); ++at) {
    const detail::expression_node& node = postfix[at];
    if (!node.features.empty() && node.kind != detail::operation::custom)
      owners[at] = node.features[0];
    if (is_start || node.kind != detail::operation::multiply) continue;
    for (const std::size_t operand : {starts[at - 1] - 1, at - 1}) {
      if (postfix[operand].kind != detail::operation::constant) continue;
      const auto features = detail::features_of(postfix.subspan(starts[at], at - starts[at]));
      if (features.size() == 1) owners[operand] = features[0];
    }
  }
  return owners;
}

/// Calls `edit` on each hyperparameter, under its full name, and keeps the changes.
template <class Edit>
void edit_each(microkernel& kernel, std::string_view owner, Edit& edit) {
  if (!kernel.is_given()) return;
  detail::expression postfix = detail::microkernel_access::postfix(kernel);
  std::map<std::string, int> uses;
  std::map<std::string, hyperparameter> shared;
  const std::vector<std::string> owners = owning_features(postfix, owner == "start");
  for (detail::expression_node& node : postfix) {
    const bool is_shared = node.kind == detail::operation::parameter;
    const std::string& feature = owners[&node - postfix.data()];
    for (hyperparameter& own : node.parameters) {
      if (const auto known = shared.find(own.name); is_shared && known != shared.end()) {
        own = known->second;
        continue;
      }
      const auto stem = message(owner, '.', feature.empty() ? "" : feature + '.', own.name);
      hyperparameter full{stem, own.value, own.bounds};
      while (uses[full.name] > 0) full.name = message(stem, '.', ++uses[stem]);
      ++uses[full.name];
      edit(full);
      own = {own.name, full.value, full.bounds};
      if (is_shared) shared.emplace(own.name, own);
    }
  }
  kernel = detail::microkernel_access::make(std::move(postfix));
}

template <class Edit>
marginalized_kernel edited(marginalized_kernel kernel, Edit edit) {
  edit_each(kernel.start, "start", edit);
  hyperparameter q{"q", kernel.q, kernel.q_bounds};
  edit(q);
  detail::check_bounds(q);
  kernel.q = q.value;
  kernel.q_bounds = q.bounds;
  edit_each(kernel.vertex, "vertex", edit);
  edit_each(kernel.edge, "edge", edit);
  return kernel;
}

}  // namespace

std::vector<hyperparameter> marginalized_kernel::hyperparameters() const {
  std::vector<hyperparameter> all;
  edited(*this, [&](const hyperparameter& each) { all.push_back(each); });
  return all;
}

std::vector<hyperparameter> marginalized_kernel::free_hyperparameters() const {
  std::vector<hyperparameter> free = hyperparameters();
  std::erase_if(free, [](const hyperparameter& each) { return each.bounds.fixed; });
  return free;
}

std::vector<double> marginalized_kernel::free_values() const {
  std::vector<double> values;
  for (const hyperparameter& each : free_hyperparameters()) values.push_back(each.value);
  return values;
}

void marginalized_kernel::set_free_values(const std::vector<double>& values) {
  if (const std::size_t count = free_values().size(); values.size() != count) {
    throw invalid_input("the kernel has ", count, " free hyperparameters, not ", values.size());
  }
  auto next = values.begin();
  *this = edited(*this, [&](hyperparameter& each) {
    if (!each.bounds.fixed) each.value = *next++;
  });
}

void marginalized_kernel::set_hyperparameter(const hyperparameter& changed) {
  bool is_known = false;
  *this = edited(*this, [&](hyperparameter& each) {
    if (each.name != changed.name) return;
    each = changed;
    is_known = true;
  });
  if (!is_known) {
    throw invalid_input("there is no hyperparameter '", changed.name, "'; there are ",
                        text::joined(hyperparameters(), &hyperparameter::name));
  }
}

}  // namespace sparsewalk
