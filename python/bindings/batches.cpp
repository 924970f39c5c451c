// Batches of labelled graphs: from arrays, atoms and files, and back to arrays.

#include "any_array.hpp"
#include "any_batch.hpp"
#include "sparsewalk/io/graphml.hpp"
#include "sparsewalk/io/xyz.hpp"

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
                      const std::vector<column>& graph_features) {
  return {make_batch(batch_arrays{
      to_vector<std::int32_t>(vertex_offsets), to_vector<std::int64_t>(edge_offsets),
      to_vector<std::int32_t>(targets), to_vector<double>(weights), to_features(vertex_features),
      to_features(edge_features), to_features(graph_features), to_vector<double>(start_weights)})};
}

nb::tuple to_arrays(const any_batch& batch) {
  const batch_arrays arrays = batch.in().arrays();
  return nb::make_tuple(numpy_copy(arrays.vertex_offsets), numpy_copy(arrays.edge_offsets),
                        numpy_copy(arrays.targets), numpy_copy(arrays.weights),
                        numpy_copy(arrays.start_weights), from_features(arrays.vertex_features),
                        from_features(arrays.edge_features), from_features(arrays.graph_features));
}

/// Each molecule has its atomic numbers and its positions.
any_batch from_atoms(const std::vector<std::pair<any_array, any_array>>& molecules) {
  std::vector<labelled_graph> graphs;
  for (const auto& [numbers, positions] : molecules) {
    try {
      const auto points = positions.elements<double, host_space>();
      std::vector<std::array<double, 3>> places(points.size() / 3);
      for (std::size_t at = 0; at < 3 * places.size(); ++at) places[at / 3][at % 3] = points[at];
      graphs.push_back(atom_graph(to_vector<int>(numbers), places));
    } catch (const invalid_input& fault) {
      throw invalid_input("molecule " + std::to_string(graphs.size()) + ": " + fault.what());
    }
  }
  return {make_batch(graphs)};
}

nb::tuple read(const nb::bytes& path, const std::string& format, bool skip_bad_records) {
  const std::string name(path.c_str(), path.size());
  const graph_file file = [&] {
    const nb::gil_scoped_release released;
    return read_graphs(name, {parse_file_format(format), skip_bad_records});
  }();
  nb::list notices;
  for (const std::string& notice : file.notices) notices.append(lenient_text(notice));
  nb::list descriptions;
  for (const auto& [title, properties] : file.descriptions) {
    const nb::dict fields;
    for (const auto& [key, value] : properties) fields[lenient_text(key)] = lenient_text(value);
    descriptions.append(nb::make_tuple(lenient_text(title), fields));
  }
  return nb::make_tuple(any_batch{file.graphs}, notices, descriptions, file.skipped);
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
      .def_static("from_atoms", &from_atoms, without_gil{})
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
          "upload",
          [](const any_batch& batch, const any_executor& gpu) {
            return any_batch{copy_to(std::get<cuda_executor>(gpu.chosen), batch.in())};
          },
          without_gil{});
  module.def("read_graphs", &read);
  module.def("text_code", [](const std::string& text) { return text_code(text); });
}

}  // namespace sparsewalk::python
