#include <algorithm>
#include <iostream>
#include <set>

#include "commands.hpp"

namespace sparsewalk::cli {
namespace {

using text::printable;

void print_build(const backend_flags& backend) {
  const std::string cuda = cuda_version();
  const std::string rdkit = rdkit_version();
  std::cout << "version: " << version() << '\n'
            << "cuda: " << (cuda.empty() ? "not built" : cuda) << '\n'
            << "rdkit: " << (rdkit.empty() ? "not built" : rdkit) << '\n'
            << "backend: " << describe(host_executor({.threads = backend.threads})) << '\n';
  for (int device = 0; device < cuda_device_count(); ++device) {
    if (backend.device.value_or(device) != device) continue;
    try {
      const cuda_executor gpu({.device = device});
      std::cout << "backend: " << describe(gpu) << '\n';
    } catch (const device_error& fault) {
      std::cout << "gpu: " << device << " does not work; " << fault.what() << '\n';
    }
  }
  if (cuda_device_count() == 0) std::cout << "gpu: none; " << cuda_unavailable_reason() << '\n';
}

void print_features(const char* kind, const std::vector<feature>& features) {
  std::cout << kind << " features: " << (features.empty() ? "none" : "");
  for (const feature& column : features) {
    std::cout << (&column == features.data() ? "" : ", ") << printable(column.name) << " (";
    if (column.is_list()) std::cout << "list of ";
    if (column.width > 1) std::cout << column.width << " x ";
    std::cout << (column.is_text ? "text)" : column.is_integer() ? "integer)" : "real)");
  }
  std::cout << '\n';
}

void print_properties(const std::vector<graph_description>& descriptions) {
  std::set<std::string_view> names;
  for (const graph_description& each : descriptions) {
    for (const auto& [name, value] : each.properties) names.insert(name);
  }
  if (names.empty()) return;
  std::cout << "properties:";
  for (const std::string_view name : names)
    std::cout << (name == *names.begin() ? " " : ", ") << printable(name);
  std::cout << '\n';
}

void print_notices(const std::vector<std::string>& notices) {
  for (const std::string& notice : notices) std::cout << "notice: " << printable(notice) << '\n';
}

void print_input(const graph_file& file) {
  const graph_batch<>& graphs = file.graphs;
  std::size_t largest = 0;
  for (std::size_t graph = 0; graph < graphs.size(); ++graph) {
    largest = std::max(largest, graphs.num_vertices(graph));
  }
  std::cout << "format: " << to_string(file.format) << '\n'
            << "graphs: " << graphs.size() << '\n'
            << "vertices: " << graphs.num_vertices() << '\n'
            << "edges: " << graphs.num_edges() << '\n'
            << "largest graph: " << largest << " vertices\n";
  const batch_arrays features = graphs.slice(0, 0).arrays();
  print_features("vertex", features.vertex_features);
  print_features("edge", features.edge_features);
  print_features("graph", features.graph_features);
  print_properties(file.descriptions);
  print_notices(file.notices);
}

void print_input(const matrix_file& file) {
  const auto graph = file.graph.view();
  std::size_t loops = 0;
  for (std::size_t edge = 0; edge < graph.num_edges(); ++edge)
    loops += graph.sources[edge] == graph.targets[edge] ? 1 : 0;
  const std::int64_t rows = graph.num_rows;
  const bool has_two_sets = file.metadata.is_bipartite;
  const std::int64_t vertices =
      has_two_sets ? rows + graph.num_columns : std::max<std::int64_t>(rows, graph.num_columns);
  const value_kind values = file.metadata.values;
  std::cout << "format: " << to_string(file.format) << '\n'
            << "graphs: 1\n"
            << "vertices: " << vertices << '\n'
            << "edges: " << graph.num_edges() << '\n'
            << "shape: " << graph.num_rows << " x " << graph.num_columns << '\n'
            << "self loops: " << (has_two_sets ? 0 : loops) << '\n'
            << "weights: "
            << (values == value_kind::none   ? "none"
                : values == value_kind::real ? "real"
                                             : "integer")
            << '\n';
  print_notices(file.notices);
}

void print_input(const feature_file& file) {
  std::cout << "format: " << to_string(file.format) << '\n'
            << "rows: " << file.features.num_rows() << '\n'
            << "features: " << file.features.num_columns() << '\n'
            << "entries: " << file.features.num_edges() << '\n'
            << "classes: " << file.classes.size() << '\n';
  print_notices(file.notices);
}

}  // namespace

void run_info(const info_request& request, const backend_flags& backend) {
  if (backend.name == "cuda" || backend.device) choose_backend(backend);
  if (request.input.empty()) return print_build(backend);
  std::visit([](const auto& file) { print_input(file); },
             read_any_file(request.input, request.graphs, request.features, request.matrix));
}

}  // namespace sparsewalk::cli
