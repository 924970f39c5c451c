#pragma once

#include "io/graphml/document.hpp"
#include "sparsewalk/io/graph_file.hpp"
#include "sparsewalk/io/matrix_file.hpp"

namespace sparsewalk::detail {

// `file` is what the document was parsed from, for errors and notices.

/// Each directed edge needs its reverse.
graph_file graphs_of(const graphml_document& document, text_reader& file);

/// The document must have one graph.
matrix_file matrix_of(const graphml_document& document, text_reader& file,
                      const matrix_read_options& options);

}  // namespace sparsewalk::detail
