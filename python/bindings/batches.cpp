// Batches of labelled graphs: from arrays, and back to arrays.

#include "any_array.hpp"
#include "any_batch.hpp"
#include "sparsewalk/graph/make_batch.hpp"

namespace sparsewalk::python {
namespace {

/// A name, values, their width, the offsets of lists, and whether the values are codes of text.
using column = std::tuple<std::string, any_array, std::size_t, any_array, bool>;

std::vector<feature> to_features(const std::vector<column>& columns) {
  std::vector<feature> features;
  for (const auto& [name, values, width, offsets, is_text] : columns) {
    features.push_back(values.holds<double>()
                           ? real_feature(name, to_vector<double>(values), width)
                           : integer_feature(name, to_vector<std::int64_t>(values), width));
    features.back().offsets = to_vector<std::int64_t>(offsets);
    features.back().is_text = is_text;
  }
  return features;
}

nb::list from_features(const std::vector<feature>& features) {
  nb::list columns;
  for (const feature& each : features) {
    auto values = std::visit([](const auto& held) { return numpy_copy(held); }, each.values);
    columns.append(nb::make_tuple(lenient_text(each.name), values, each.width,
                                  numpy_copy(each.offsets), each.is_text));
  }
  return columns;
}

any_batch from_arrays(const any_array& vertex_offsets, const any_array& edge_offsets,
                      const any_array& targets, const any_array& weights,
                      const any_array& start_weights, const std::vector<column>& vertex_features,
                      const std::vector<column>& edge_features,
                      const std::vector<column>& graph_features, bool directed) {
  return {make_batch(
      batch_arrays{to_vector<std::int32_t>(vertex_offsets), to_vector<std::int64_t>(edge_offsets),
                   to_vector<std::int32_t>(targets), to_vector<double>(weights),
                   to_features(vertex_features), to_features(edge_features),
                   to_features(graph_features), to_vector<double>(start_weights), directed})};
}

any_batch from_edges(const any_array& vertex_offsets, const any_array& sources,
                     const any_array& targets, const any_array& weights,
                     const any_array& start_weights, const std::vector<column>& vertex_features,
                     const std::vector<column>& edge_features, bool has_both_directions,
                     bool directed) {
  const auto offsets = to_vector<std::int64_t>(vertex_offsets);
  const std::int64_t vertices = offsets.at(offsets.size() - 1);
  const coo_view<std::int64_t, std::int64_t, double> edges{
      vertices, vertices, sources.elements<std::int64_t, host_space>(),
      targets.elements<std::int64_t, host_space>(), weights.elements<double, host_space>()};
  return {make_batch(edges, offsets,
                     {to_features(vertex_features),
                      to_features(edge_features),
                      {},
                      to_vector<double>(start_weights),
                      has_both_directions,
                      directed})};
}

nb::tuple to_arrays(const any_batch& batch) {
  const batch_arrays arrays = batch.in().arrays();
  return nb::make_tuple(numpy_copy(arrays.vertex_offsets), numpy_copy(arrays.edge_offsets),
                        numpy_copy(arrays.targets), numpy_copy(arrays.weights),
                        numpy_copy(arrays.start_weights), from_features(arrays.vertex_features),
                        from_features(arrays.edge_features), from_features(arrays.graph_features),
                        arrays.directed);
}

any_batch select(const any_batch& batch, const any_array& indices) {
  const auto chosen = indices.elements<std::int64_t, host_space>();
  return std::visit(
      [&](const auto& graphs) { return any_batch{graphs.select({chosen.begin(), chosen.end()})}; },
      batch.graphs);
}

/// Each graph's vertices and stored edges.
any_array sizes(const any_batch& batch) {
  const auto& graphs = batch.in();
  matrix<std::int64_t> counts({}, graphs.size(), 2);
  for (std::size_t graph = 0; graph < graphs.size(); ++graph) {
    counts(graph, 0) = graphs.num_vertices(graph);
    counts(graph, 1) = graphs.num_edges(graph);
  }
  return counts;
}

}  // namespace

void bind_batches(nb::module_& module) {
  nb::class_<any_batch>(module, "Batch")
      .def_static("from_arrays", &from_arrays, without_gil{})
      .def_static("from_edges", &from_edges, without_gil{})
      .def("to_arrays", &to_arrays)
      .def("sizes", &sizes)
      .def("select", &select)
      .def(
          "fingerprint", [](const any_batch& batch) { return batch.in().fingerprint(); },
          without_gil{})
      .def(
          "followed_by",
          [](const any_batch& first, const any_batch& second) {
            return any_batch{concatenate(first.in(), second.in())};
          },
          without_gil{})
      .def(
          "with_neighbourhoods",
          [](const any_batch& batch, const std::string& name, int radius) {
            return any_batch{with_neighbourhoods(batch.in(), name, radius)};
          },
          without_gil{})
      .def(
          "upload",
          [](const any_batch& batch, const any_executor& gpu) {
            return any_batch{copy_to(std::get<cuda_executor>(gpu.chosen), batch.in())};
          },
          without_gil{});
  module.def("text_code", [](const std::string& text) { return text_code(text); });
}

}  // namespace sparsewalk::python
