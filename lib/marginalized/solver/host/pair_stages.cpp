#include "marginalized/solver/host/pair_stages.hpp"

#include <algorithm>
#include <array>

#include "marginalized/gradient/tangent_sources.hpp"
#include "marginalized/solver/emit.hpp"

namespace sparsewalk::detail {
namespace {

struct single_thread {
  template <class Body>
  static void for_each(std::int32_t rows, std::int32_t columns, Body body) {
    for (std::int32_t row = 0; row < rows; ++row) {
      for (std::int32_t column = 0; column < columns; ++column) body(row, column);
    }
  }

  template <class Term>
  static double sum(std::int32_t rows, std::int32_t columns, Term term) {
    double total = 0;
    for_each(rows, columns,
             [&](std::int32_t row, std::int32_t column) { total += term(row, column); });
    return total;
  }

  template <class OfRow, class OfColumn, class Term>
  static auto sum(std::int32_t rows, std::int32_t columns, OfRow of_row, OfColumn of_column,
                  Term term) {
    constexpr std::int32_t strip = 64;
    std::array<decltype(of_column(0)), strip> found{};
    decltype(term(of_row(0), of_column(0))) total{};
    for (std::int32_t first = 0, count = 0; first < columns; first += count) {
      count = std::min(strip, columns - first);
      for (std::int32_t index = 0; index < count; ++index) found[index] = of_column(first + index);
      for (std::int32_t row = 0; row < rows; ++row) {
        const auto own = of_row(row);
        for (std::int32_t index = 0; index < count; ++index) total += term(own, found[index]);
      }
    }
    return total;
  }

  static void sync() {}
  static bool leads() { return true; }
};

// These two are nests of small lambdas, which the compiler would leave as calls.
[[gnu::flatten]] void fill_from_circuits(const solver_pair& pair, bool is_double) {
  single_thread group;
  pair.fill_by_circuits(is_double, group);
}

template <class T>
[[gnu::flatten]] pair_result emit_gradient(const solver_pair& pair, const pass_settings& settings) {
  single_thread group;
  return emit_pair<T, stage_list::method::adjoint>(pair, settings, group);
}

}  // namespace

void fill_pair_tables(const solver_pair& pair, const pass& work) {
  fill_from_circuits(pair, work.is_double);
  if (work.vertex_source != nullptr) pair.vertex_request(work.is_double).fill(*work.vertex_source);
  if (work.edge_source != nullptr) pair.edge_request(work.is_double).fill(*work.edge_source);
}

template <class T>
void make_pair_sources(const solver_pair& pair) {
  single_thread group;
  make_tangent_sources<T>(pair, group);
}

template <class T>
pair_result finish_pair(const solver_pair& pair, const pass_settings& settings,
                        const pair_result& result) {
  using enum stage_list::method;
  if (pair.stages.kind == value) return pair.store(settings, result);
  pair.header().result = result;
  single_thread group;
  return pair.stages.kind == adjoint ? emit_gradient<T>(pair, settings)
                                     : emit_pair<T, nodal>(pair, settings, group);
}

template void make_pair_sources<float>(const solver_pair&);
template void make_pair_sources<double>(const solver_pair&);
template pair_result finish_pair<float>(const solver_pair&, const pass_settings&,
                                        const pair_result&);
template pair_result finish_pair<double>(const solver_pair&, const pass_settings&,
                                         const pair_result&);

}  // namespace sparsewalk::detail
