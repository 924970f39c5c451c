#include "marginalized/microkernel/type_check.hpp"

#include "marginalized/batch/feature_table.hpp"
#include "sparsewalk/detail/kernel/custom_function.hpp"
#include "sparsewalk/kernel/definition.hpp"

namespace sparsewalk::detail {
namespace {

/// What a built-in node needs and the feature is not, or nothing.
std::string unmet_need(const expression_node& node, const feature& column, bool in_convolution) {
  if (column.record_bytes > 0) return "numbers; only a user's own microkernel reads records";
  if (column.is_list() && !in_convolution) return "to be inside a convolution";
  if (!column.is_list() && in_convolution) return "lists, as it is inside a convolution";
  if (column.is_text && node.kind != operation::kronecker_delta)
    return "numbers; kronecker_delta compares text";
  if (node.kind == operation::table && (!column.is_integer() || column.width > 1))
    return "integers";
  if (node.kind == operation::product && column.width > 1) return "scalars; there is dot_product";
  if (!reads_one_side(node.kind)) return "";
  if (node.numbers.empty()) return column.width == 1 ? "" : "a component, such as [0]";
  const bool exists = node.numbers[0] < static_cast<double>(column.width);
  return exists ? "" : message("a component below ", column.width);
}

std::string unmet_need(const field_type& field, const feature& column) {
  using enum field_type::shape;
  const bool is_plain = column.record_bytes == 0;
  const bool is_scalar = is_plain && !column.is_list() && column.width == 1;
  if (field.kind == integer) return is_scalar && column.is_integer() ? "" : "integers";
  if (field.kind == number) return is_scalar && !column.is_text ? "" : "single numbers";
  if (field.kind == integers)
    return is_plain && column.is_integer() ? "" : "vectors or lists of integers";
  if (field.kind == reals) return column.is_integer() ? "vectors or lists of reals" : "";
  return column.record_bytes == field.record_bytes
             ? ""
             : message("records of ", field.record_bytes, " bytes");
}

void check_features_of(const expression_node& node, item_kind kind, const batch_storage& storage,
                       bool in_convolution) {
  for (std::size_t number = 0; number < node.features.size(); ++number) {
    const feature& column = storage.find(kind, node.features[number]);
    const std::string need = node.custom ? unmet_need(node.custom->fields()[number], column)
                                         : unmet_need(node, column, in_convolution);
    if (need.empty()) continue;
    throw invalid_input(to_string(kind), " feature '", column.name, "' holds ", type_text(column),
                        ", but ", node_name(node), " needs ", need);
  }
}

void check_convolution(expression_span body, item_kind kind, const batch_storage& storage) {
  for (const expression_node& node : body) {
    if (node.custom) {
      throw invalid_input("a user's callable cannot be inside a convolution: it takes lists whole");
    }
    check_features_of(node, kind, storage, true);
  }
  const std::vector<std::string> names = features_of(body);
  if (names.empty()) throw invalid_input("a convolution must read a feature that holds lists");
  for (const std::string& name : names) {
    if (name == names[0] ||
        storage.find(kind, name).offsets == storage.find(kind, names[0]).offsets)
      continue;
    throw invalid_input("one convolution reads the ", to_string(kind), " features '", names[0],
                        "' and '", name, "', whose lists differ in length");
  }
}

void check_types(expression_span postfix, item_kind kind, const batch_storage& storage) {
  const std::vector<std::size_t> starts = subexpression_starts(postfix);
  for (std::size_t end = postfix.size(); end-- > 0;) {
    check_features_of(postfix[end], kind, storage, false);
    if (!is_convolution(postfix[end].kind)) continue;
    const expression_span body = postfix.subspan(starts[end], end - starts[end]);
    if (std::ranges::any_of(body, is_convolution, &expression_node::kind)) {
      throw invalid_input("a convolution cannot be inside another");
    }
    check_convolution(body, kind, storage);
    end = starts[end];
  }
}

std::string example_for(const feature& column) {
  if (column.record_bytes > 0) return "host_microkernel<...>(...)";
  const microkernel each =
      column.is_integer() ? kronecker_delta(column.name, 0.5) : square_exponential(column.name, 1);
  return to_string(column.is_list() ? convolution(each) : each);
}

}  // namespace

void check_similarity_types(expression_span postfix, item_kind kind, const batch_storage& first,
                            const batch_storage& second) {
  if (holds(postfix, operation::graph_size)) {
    throw invalid_input("the ", to_string(kind),
                        " kernel cannot read n; only starting weights can");
  }
  for (const std::string& name : features_of(postfix)) {
    const feature& own = first.find(kind, name);
    const feature& other = second.find(kind, name);
    if (are_comparable(own, other)) continue;
    throw invalid_input(to_string(kind), " feature '", name, "' holds ", type_text(own),
                        " in one batch and ", type_text(other), " in the other");
  }
  check_types(postfix, kind, first);
  if (&second != &first) check_types(postfix, kind, second);
}

void check_has_no_features(const batch_arrays& arrays) {
  if (arrays.vertex_features.empty() && arrays.edge_features.empty()) return;
  const auto listed = [](const feature_table& table) {
    const auto described = [](const feature& column) {
      return message(excerpt(column.name), " (", type_text(column), ')');
    };
    return table.empty() ? "none" : joined(table, described);
  };
  const bool on_vertices = !arrays.vertex_features.empty();
  const feature& first = (on_vertices ? arrays.vertex_features : arrays.edge_features).front();
  throw no_microkernel_error(
      "no microkernel is given, so the graphs' features would be ignored. Their vertices have ",
      listed(arrays.vertex_features), ", and their edges ", listed(arrays.edge_features), ". Give ",
      on_vertices ? "a vertex" : "an edge", " kernel such as '", printable(example_for(first)),
      "', or 1 to ignore them");
}

void check_start_types(expression_span postfix, const batch_storage& storage) {
  for (const expression_node& node : postfix) {
    const bool reads_two = (!node.features.empty() && node.kind != operation::x_feature) ||
                           is_convolution(node.kind) || node.kind == operation::normalize;
    if (!reads_two) continue;
    throw invalid_input(
        "a starting weight is a formula in one vertex x and n, so it "
        "cannot hold ",
        node_name(node));
  }
  check_types(postfix, item_kind::vertex, storage);
}

}  // namespace sparsewalk::detail
