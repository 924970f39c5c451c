// A prediction is a sum over terms and training rows. The kernel between two graphs is a sum over
// the first one's vertices, so a term with that kernel is shared among the vertices in the same
// proportions. A term with several kernels is first split equally among them.

#include <numeric>

#include "model/matrices.hpp"
#include "model/model.hpp"
#include "sparsewalk/kernel/evaluate.hpp"

namespace sparsewalk {
namespace detail {
namespace {

/// Shares out what comes through one input's kernel with each of its training items.
std::vector<double> share_among_vertices(const model_state& model, const query_rows& query,
                                         std::size_t input, const std::vector<double>& by_item) {
  const matrix<double> values = model.backend.visit([&](const auto& exec) {
    const auto pairing =
        all_pairs(query.items[input].graphs_on(exec), model.items[input].graphs_on(exec));
    return copy_to(
        model.backend.cpu,
        evaluate_kernel(exec, pairing, model.recipe.inputs[input].kernel, kernel_level::one_sided)
            .values);
  });
  std::vector<double> parts(values.rows());
  for (std::size_t item = 0; item < by_item.size(); ++item) {
    double whole = 0;
    for (std::size_t vertex = 0; vertex < parts.size(); ++vertex) whole += values(vertex, item);
    for (std::size_t vertex = 0; whole != 0 && vertex < parts.size(); ++vertex)
      parts[vertex] += by_item[item] * values(vertex, item) / whole;
  }
  return parts;
}

void list_weightiest(const model_state& model, const target_model& target,
                     const std::vector<double>& weights, std::size_t most, explanation& found) {
  row_list order = all_rows(weights.size());
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t row) { return std::abs(weights[row]); });
  order.resize(std::min(most, order.size()));
  for (const std::size_t row : order) {
    found.rows.push_back(model.rows[target.rows[row]]);
    found.weights.push_back(weights[row]);
  }
}

explanation explain_row(const model_state& model, const target_model& target,
                        const query_rows& query, std::size_t neighbours) {
  const covariance_form& form = model.recipe.form;
  const std::size_t size = target.rows.size();
  arena scratch(model.backend);
  covariance_view view = query.tables.view(scratch, {0}, target.rows);
  view.parameters = scratch.share(target.parameters);
  auto* between = scratch.allocate<double>(size);

  const auto which = target.classes.empty()
                         ? 0
                         : static_cast<std::size_t>(target.predict(query.tables, {0}).values[0]);
  const double* weights = &target.weights[(target.outputs() > 1 ? which : 0) * size];
  const double scale = target.classes.size() == 2 && which == 0 ? -target.spread : target.spread;
  explanation found{target.score(std::vector<double>(target.outputs()).data(), which)};
  std::vector<std::vector<double>> by_item;
  for (const input_items& items : model.items) by_item.emplace_back(items.count);
  for (int term = 0; term < form.terms(); ++term) {
    SPARSEWALK_ON(scratch, fill_covariance, {view, term, term + 1, between});
    const std::vector<double> values = scratch.read(between, size);
    std::vector<int> kernels;
    for (int at = form.term_starts[term]; at < form.term_starts[term + 1]; ++at) {
      if (form.factors[at].kind == factor_kind::graph ||
          form.factors[at].kind == factor_kind::similarity)
        kernels.push_back(form.factors[at].input);
    }
    for (std::size_t row = 0; row < size; ++row) {
      const double part = scale * weights[row] * values[row];
      found.value += part;
      for (const int input : kernels)
        by_item[input][model.items[input].item_of[target.rows[row]]] +=
            part / static_cast<double>(kernels.size());
    }
  }
  found.rest = found.value;
  for (std::size_t input = 0; input < by_item.size(); ++input) {
    auto& parts = found.vertex_parts.emplace_back();
    if (model.recipe.inputs[input].has_graphs())
      parts.resize(query.items[input].graphs_on(scratch.cpu).num_vertices());
    if (model.recipe.solves_kernel(input))
      parts = share_among_vertices(model, query, input, by_item[input]);
    found.rest -= std::reduce(parts.begin(), parts.end());
  }

  SPARSEWALK_ON(scratch, fill_covariance, {view, 0, view.terms, between});
  solve_factored(scratch, target.factor, size, between, 1);
  list_weightiest(model, target, scratch.read(between, size), neighbours, found);
  return found;
}

}  // namespace
}  // namespace detail

std::vector<explanation> gaussian_process::explain(const std::vector<model_input>& inputs,
                                                   std::size_t target,
                                                   std::size_t neighbours) const {
  const detail::target_model& chosen = state_->target_at(target);
  const std::vector<model_input> matched = detail::matched_inputs(*state_, inputs);
  std::vector<explanation> found(detail::count_rows(matched));
  for (std::size_t row = 0; row < found.size(); ++row)
    found[row] = detail::explain_row(*state_, chosen, detail::query_rows(*state_, matched, {row}),
                                     neighbours);
  return found;
}

}  // namespace sparsewalk
