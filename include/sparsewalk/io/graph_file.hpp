#pragma once

// Collections of labelled graphs in files: TU data sets, XYZ, SDF and GraphML.

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "sparsewalk/graph/graph_batch.hpp"
#include "sparsewalk/io/format.hpp"

namespace sparsewalk {

/// What a file says of one graph as text.
struct graph_description {
  /// An SDF record's title, an XYZ frame's comment, or a GraphML graph's id.
  std::string title{};
  /// An SDF record's data fields, or a GraphML graph's attributes.
  std::map<std::string, std::string> properties{};

  bool operator==(const graph_description&) const = default;
};

/// What a reader found.
struct graph_file {
  graph_batch<host_space> graphs;
  file_format format;
  /// Everything that was guessed, merged, reordered or left out. Show these to the user.
  std::vector<std::string> notices;
  /// One for each graph, or none for a TU data set, whose graphs have features.
  std::vector<graph_description> descriptions{};
  /// The places in the file, from 0, of the records that were skipped.
  std::vector<std::size_t> skipped{};
};

struct graph_read_options {
  file_format format = file_format::automatic;
  /// Leave out an SDF record that cannot be read, with a notice, and go on.
  bool skip_bad_records = false;
};

/// Reads and validates a whole file, in time and memory that grow with its size. Throws `io_error`.
graph_file read_graphs(const std::filesystem::path& path, const graph_read_options& options = {});

}  // namespace sparsewalk
