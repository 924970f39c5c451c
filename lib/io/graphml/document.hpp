#pragma once

// A GraphML file as it is written, with its ids resolved and its values still text.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/text_reader.hpp"

namespace sparsewalk::detail {

enum class graphml_type { boolean, integer, real, text };

struct graphml_key {
  /// Empty for what is not an attribute, such as yEd's graphics.
  std::string name;
  /// "node", "edge", "graph", "all" or another.
  std::string domain;
  graphml_type type;
  std::size_t line;
  std::optional<std::string> default_value{};
};

struct graphml_value {
  std::size_t key;
  std::size_t line;
  std::string text{};
};

struct graphml_item {
  std::string id;
  std::size_t line;
  std::vector<graphml_value> values{};
};

struct graphml_edge : graphml_item {
  std::string source_id;
  std::string target_id;
  bool is_directed;
  std::int32_t source = 0;
  std::int32_t target = 0;
};

struct graphml_graph : graphml_item {
  std::vector<graphml_item> nodes{};
  std::vector<graphml_edge> edges{};
};

struct graphml_document {
  std::vector<graphml_key> keys;
  std::vector<graphml_graph> graphs;
};

/// No entity is declared or fetched.
graphml_document parse_graphml(text_reader& file);

}  // namespace sparsewalk::detail
