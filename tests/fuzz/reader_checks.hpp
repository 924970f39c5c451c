#pragma once

// What must hold for any bytes at all, for each parser. The fuzzers run these, and so do the tests.

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "fuzz/expression_check.hpp"
#include "sparsewalk/core/text.hpp"
#include "sparsewalk/io/any_file.hpp"
#include "sparsewalk/io/pair_list.hpp"
#include "support/files.hpp"

namespace sparsewalk::test {

inline void insist(bool holds, const char* failure) {
  if (!holds) throw std::logic_error(failure);
}

/// Stands in for RDKit, so that only our own code is fuzzed: a record is one atom for each line.
inline std::vector<parsed_molecule> atoms_for_lines(const std::vector<std::string>& texts,
                                                    const molecule_request& /*request*/) {
  std::vector<parsed_molecule> molecules(texts.size());
  for (std::size_t at = 0; at < texts.size(); ++at) {
    parsed_molecule& each = molecules[at];
    each.elements.assign(1 + std::ranges::count(texts[at], '\n'), 2);
    each.charges = each.hydrogens = std::vector<int>(each.elements.size());
  }
  return molecules;
}

inline any_file read_without_rdkit(const fs::path& path, const graph_read_options& options = {}) {
  return detail::read_any_file_with(atoms_for_lines, path, options, {}, {.threads = 1});
}

/// Each reader gives a result, or an `io_error` that names the file and is safe to print.
class reader_checks {
 public:
  static inline const std::vector<std::string> targets{
      "expression", "tu",    "xyz",   "sdf",    "mol2",     "smi",   "graphml",
      "mtx",        "edges", "metis", "dimacs", "svmlight", "table", "pairs"};

  /// Returns whether a reader took it.
  bool check(const std::string& target, std::string_view bytes) const {
    try {
      read(target, bytes);
      return true;
    } catch (const io_error& fault) {
      const std::string_view text = fault.what();
      insist(text.find(folder_.path.string()) != std::string_view::npos,
             "the message names no file");
      insist(text::printable(text) == text, "the message is not safe to print");
      return false;
    }
  }

 private:
  void read(const std::string& target, std::string_view bytes) const {
    if (target == "expression") return check_expression(bytes);
    if (target == "tu") return check_graphs(read_graphs(write_tu(bytes)));
    const fs::path path =
        folder_.write(target == "edges" ? "input.csv" : "input", std::string(bytes));
    if (target == "pairs") return static_cast<void>(read_pairs(path));
    const file_format format = parse_file_format(target);
    if (format == file_format::matrix_market || format == file_format::edge_list) {
      return check_matrix(read_matrix(
          path, {.format = format, .threads = 1, .as_one_graph = bytes.size() % 2 == 1}));
    }
    if (format == file_format::svmlight || format == file_format::table)
      return check_features(path, bytes, format);
    // The size picks between the ways in, so that the guessing of formats is fuzzed too.
    const any_file file = read_without_rdkit(
        path, {bytes.size() % 4 == 3 ? file_format::automatic : format, bytes.size() % 2 == 1});
    if (const auto* graphs = std::get_if<graph_file>(&file)) check_graphs(*graphs);
    if (const auto* matrix = std::get_if<matrix_file>(&file)) check_matrix(*matrix);
  }

  /// The tables are separated by bars.
  fs::path write_tu(std::string_view bytes) const {
    for (const char* table :
         {"A", "graph_indicator", "node_labels", "edge_labels", "node_attributes",
          "edge_attributes", "graph_labels", "graph_attributes"}) {
      const std::string_view part = bytes.substr(0, bytes.find('|'));
      bytes.remove_prefix(std::min(bytes.size(), part.size() + 1));
      const std::string name = text::message("tu/x_", table, ".txt");
      if (part.empty()) {
        fs::remove(folder_.path / name);
      } else {
        folder_.write(name, std::string(part));
      }
    }
    return folder_.path / "tu";
  }

  static void check_graphs(const graph_file& file) {
    insist(file.descriptions.empty() || file.descriptions.size() == file.graphs.size(),
           "descriptions are out of step");
    insist(make_batch(file.graphs.arrays()).num_edges() == file.graphs.num_edges(),
           "the batch is not sound");
  }

  void check_matrix(const matrix_file& file) const {
    const auto graph = file.graph.view();
    validate(graph);
    if (std::max(graph.num_rows, graph.num_columns) > 1 << 20) return;
    const bool is_named = !file.metadata.names.empty();
    if (is_named && graph.num_edges() == 0) return;
    const fs::path path = folder_.path / (is_named ? "output.csv" : "output.mtx");
    write_matrix(path, graph, file.metadata);
    // Any two words above some numbers are a header, so the copy gets one of its own.
    if (is_named)
      folder_.write("output.csv",
                    (file.metadata.values == value_kind::none ? "source,target\n"
                                                              : "source,target,weight\n") +
                        read_file(path));
    try {
      const matrix_file again = read_matrix(
          path,
          {.format = is_named ? file_format::edge_list : file_format::matrix_market, .threads = 1});
      const auto copy = again.graph.view();
      insist(copy.num_edges() == graph.num_edges(), "edges are lost on the way back");
      for (std::size_t edge = 0; edge < graph.num_edges(); ++edge) {
        insist(
            again.metadata.name_of(copy.sources[edge]) ==
                    file.metadata.name_of(graph.sources[edge]) &&
                again.metadata.name_of(copy.targets[edge]) ==
                    file.metadata.name_of(graph.targets[edge]) &&
                (copy.payloads[edge] == graph.payloads[edge] || std::isnan(graph.payloads[edge])),
            "an edge reads back changed");
      }
    } catch (const io_error& fault) {
      // GraphML keeps apart ids such as 7 and 07, which an edge list refuses.
      if (file.format != file_format::graphml) throw std::logic_error(fault.what());
    }
  }

  /// What follows a bar is a test file.
  void check_features(const fs::path& path, std::string_view bytes, file_format format) const {
    std::vector paths{path};
    if (const std::size_t bar = bytes.find('|'); bar != std::string_view::npos) {
      paths = {folder_.write("train", std::string(bytes.substr(0, bar))),
               folder_.write("test", std::string(bytes.substr(bar + 1)))};
    }
    feature_read_options options{.format = format};
    if (format == file_format::table && bytes.size() % 4 == 1) options.label_column = "0";
    if (format == file_format::table && bytes.size() % 4 == 2) options.ignored_columns = {"1"};
    const std::vector<feature_file> files = read_feature_files(paths, options);
    for (const feature_file& file : files) {
      insist(file.features.num_columns() == files[0].features.num_columns(), "the widths differ");
      insist(file.codes.empty() || std::ssize(file.codes) == file.features.num_rows(),
             "labels are out of step");
    }
  }

  scratch_folder folder_;
};

}  // namespace sparsewalk::test
