#include "model/pair_tables.hpp"

#include "sparsewalk/kernel/marginalized.hpp"

namespace sparsewalk::detail {
namespace {

/// Extends the kernel among the first graphs, as a packed triangle, to all of them.
template <class Executor, class Graphs>
std::vector<double> with_later_pairs(const Executor& exec, const Graphs& graphs,
                                     const marginalized_kernel& kernel,
                                     std::vector<double> triangle, const solver_options& options) {
  const auto known = static_cast<std::size_t>(std::sqrt(2 * triangle.size()));
  const Graphs later = graphs.slice(known, graphs.size());
  const auto across = to_vector(
      cross_matrix(exec, later, graphs.slice(0, known), kernel, options).values.elements());
  const auto among = to_vector(gram_matrix(exec, later, kernel, options).values.elements());
  for (std::size_t row = 0; row < later.size(); ++row) {
    std::copy_n(&across[row * known], known, std::back_inserter(triangle));
    std::copy_n(&among[row * later.size()], row + 1, std::back_inserter(triangle));
  }
  return triangle;
}

}  // namespace

pair_tables::pair_tables(const any_backend& backend, const model_recipe& recipe, item_sets& rows,
                         const item_sets& columns, const model_progress& progress)
    : memory_(backend), recipe_(recipe), rows_(rows), columns_(columns), tables_(rows.size()) {
  for (std::size_t input = 0; input < rows.size(); ++input) {
    if (recipe.solves_kernel(input)) solve_kernel(input, rows[input], progress);
    arena scratch(backend);
    const input_items* sides[]{&rows[input], &columns[input]};
    if (recipe.form.uses(factor_kind::similarity, input)) {
      table_fill job = fill_for(input, factor_kind::similarity);
      job.values = kernel_values(input);
      for (const int side : {0, 1}) job.numbers[side] = scratch.share(sides[side]->selves);
      SPARSEWALK_ON(backend, fill_pair_table, job);
    }
    if (recipe.form.uses(factor_kind::subtrees, input)) {
      table_fill job = fill_for(input, factor_kind::subtrees);
      for (const int side : {0, 1}) {
        job.offsets[side] = scratch.share(sides[side]->subtrees.offsets);
        job.colours[side] = scratch.share(sides[side]->subtrees.colours);
      }
      SPARSEWALK_ON(backend, fill_pair_table, job);
    }
  }
}

int pair_tables::count_tables(const model_recipe& recipe, std::size_t input) {
  using enum factor_kind;
  const bool is_needed[]{recipe.solves_kernel(input), recipe.measures_distance(input),
                         recipe.form.uses(similarity, input), recipe.form.uses(subtrees, input),
                         recipe.form.uses(linear, input)};
  return static_cast<int>(std::ranges::count(is_needed, true));
}

table_fill pair_tables::fill_for(std::size_t input, factor_kind kind) {
  const std::size_t rows = rows_[input].count;
  const std::size_t columns = columns_[input].count;
  double*& table = tables_[input].by_kind[static_cast<int>(kind)];
  if (table == nullptr) table = memory_.allocate<double>(checked_product(rows, columns));
  return {kind, rows, columns, table};
}

void pair_tables::solve_kernel(std::size_t input, input_items& rows,
                               const model_progress& progress) {
  const table_fill table = fill_for(input, factor_kind::graph);
  const marginalized_kernel& kernel = recipe_.inputs[input].kernel;
  solver_options options;
  if (progress) options.progress = std::bind_front(progress, "pairs");
  memory_.visit([&]<class Executor>(const Executor& exec) {
    using space = Executor::space;
    const matrix_view<double, space> out(table.out, table.rows, table.columns);
    const auto& graphs = rows.graphs_on(exec);
    if (&rows_ == &columns_) {
      if (rows.solved_pairs.empty()) {
        gram_matrix_into(exec, graphs, kernel, out, options);
      } else {
        arena scratch(exec);
        const auto all = with_later_pairs(exec, graphs, kernel, rows.solved_pairs, options);
        unpack_triangle<space>(exec, scratch.share(all), table.rows, 0, true, table.out);
      }
      rows.selves = diagonal_of<space>(exec, table.out, table.rows);
    } else {
      cross_matrix_into(exec, graphs, columns_[input].graphs_on(exec), kernel, out, options);
      rows.selves = to_vector(gram_diagonal(exec, graphs, kernel).values);
    }
  });
}

void pair_tables::set_scalings(const std::vector<input_scaling>& scalings) {
  for (std::size_t input = 0; input < tables_.size(); ++input) {
    input_tables& own = tables_[input];
    own.kernel_scale = 1 / scalings[input].mean_self;
    own.distance_scale = 1 / scalings[input].median_distance;
    const std::size_t width = recipe_.inputs[input].width;
    const std::vector<double> points[]{scalings[input].standardized(rows_[input]),
                                       scalings[input].standardized(columns_[input])};
    own.squared_lengths.assign(rows_[input].count, 0);
    for (std::size_t at = 0; at < points[0].size(); ++at)
      own.squared_lengths[at / width] += points[0][at] * points[0][at];
    arena scratch(backend());
    const auto fill = [&](factor_kind kind) {
      table_fill job = fill_for(input, kind);
      job.width = width;
      for (const int side : {0, 1}) job.numbers[side] = scratch.share(points[side]);
      SPARSEWALK_ON(memory_, fill_pair_table, job);
    };
    if (recipe_.measures_distance(input)) fill(factor_kind::matern);
    if (recipe_.form.uses(factor_kind::linear, input)) fill(factor_kind::linear);
  }
}

covariance_view pair_tables::view(arena& memory, const row_list& rows,
                                  const row_list& columns) const {
  const auto places = [&](const input_items& items, const row_list& chosen) {
    std::vector<std::int32_t> numbers(chosen.size());
    std::ranges::transform(chosen, numbers.begin(),
                           [&](std::size_t row) { return items.item_of[row]; });
    return memory.keep(numbers);
  };
  std::vector<factor_view> factors;
  for (const covariance_factor& factor : recipe_.form.factors) {
    const input_tables& own = tables_[factor.input];
    const factor_kind stored =
        factor.kind == factor_kind::gaussian ? factor_kind::matern : factor.kind;
    double scale = stored == factor_kind::matern ? own.distance_scale : 1;
    if (stored == factor_kind::graph) scale = own.kernel_scale;
    if (stored == factor_kind::linear)
      scale = 1 / static_cast<double>(recipe_.inputs[factor.input].width);
    factors.push_back({factor, own.of(stored), scale, columns_[factor.input].count,
                       places(rows_[factor.input], rows), places(columns_[factor.input], columns)});
  }
  return {memory.keep(factors), memory.keep(recipe_.form.term_starts),
          recipe_.form.terms(), nullptr,
          rows.size(),          columns.size()};
}

double pair_tables::prior_variance(const std::vector<double>& parameters, std::size_t row) const {
  const covariance_form& form = recipe_.form;
  double variance = 0;
  for (int term = 0; term < form.terms(); ++term) {
    double product = parameters[term];
    for (int at = form.term_starts[term]; at < form.term_starts[term + 1]; ++at) {
      const int input = form.factors[at].input;
      const std::int32_t item = rows_[input].item_of[row];
      if (form.factors[at].kind == factor_kind::graph)
        product *= rows_[input].selves[item] * tables_[input].kernel_scale;
      if (form.factors[at].kind == factor_kind::linear)
        product *=
            tables_[input].squared_lengths[item] / static_cast<double>(recipe_.inputs[input].width);
    }
    variance += product;
  }
  return variance;
}

}  // namespace sparsewalk::detail
