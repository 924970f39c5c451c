// Prints each molecule's place in its file and its fingerprint, for Python's to be held against.
//
//   print_fingerprints FILE [explicit|geometry]

#include <algorithm>
#include <iostream>

#include "sparsewalk/core/build_info.hpp"
#include "sparsewalk/io/graph_file.hpp"

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  if (*sparsewalk::rdkit_version() == '\0') return skipped;
  const std::string mode = argc > 2 ? argv[2] : "";
  const sparsewalk::graph_file file =
      sparsewalk::read_graphs(argv[1], {.skip_bad_records = true,
                                        .explicit_hydrogens = mode == "explicit",
                                        .geometry = mode == "geometry"});
  for (std::size_t record = 0, graph = 0; graph < file.graphs.size(); ++record) {
    if (std::ranges::binary_search(file.skipped, record)) continue;
    std::cout << record << ' ' << file.graphs.select({graph++}).fingerprint() << '\n';
  }
}
