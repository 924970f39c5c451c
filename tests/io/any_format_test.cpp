// What all readers have in common, on the fuzzers' seeds and on seeded changes to them.

#include <zlib.h>

#include <bit>
#include <random>
#include <set>

#include "fuzz/reader_checks.hpp"
#include "support/catch.hpp"
#include "support/edge_lists.hpp"

using namespace sw::test;

namespace {

fs::path seeds() { return fs::path(__FILE__).parent_path() / "../fuzz/seeds"; }

std::string replaced(const std::string& text, char from, const std::string& to) {
  std::string result;
  for (const char c : text) result += c == from ? to : std::string(1, c);
  return result;
}

/// All that a file gives, but its notices.
std::string summary(const sw::any_file& any) {
  std::ostringstream text;
  const auto list = [&](const auto& values) {
    for (const auto& value : values) text << value << ' ';
  };
  if (const auto* file = std::get_if<sw::graph_file>(&any)) {
    text << to_string(file->format) << file->graphs.fingerprint();
    for (const auto& [title, properties] : file->descriptions) text << title << properties.size();
  } else if (const auto* matrix = std::get_if<sw::matrix_file>(&any)) {
    text << to_string(matrix->format);
    list(matrix->graph.sources()), list(matrix->graph.targets()), list(matrix->graph.payloads()),
        list(matrix->metadata.names);
  } else {
    const auto& rows = std::get<sw::feature_file>(any);
    text << to_string(rows.format);
    list(rows.features.view().targets), list(rows.features.view().payloads), list(rows.codes),
        list(rows.classes);
  }
  return text.str();
}

}  // namespace

TEST_CASE("every format is told from its content, however it was saved", "[io]") {
  const scratch_folder folder;
  const std::pair<std::string, const char*> samples[]{
      {read_file(seeds() / "xyz/frames"), "XYZ"},
      {read_file(seeds() / "sdf/v2000"), "SDF"},
      {read_file(seeds() / "sdf/v3000"), "SDF"},
      {read_file(seeds() / "mol2/water"), "MOL2"},
      {"name,smiles\nethanol,CCO\n", "table"},
      {read_file(seeds() / "dimacs/edges"), "DIMACS"},
      {read_file(seeds() / "graphml/attributes"), "GraphML"},
      {read_file(seeds() / "mtx/general"), "Matrix Market"},
      {read_file(seeds() / "edges/numbers"), "edge list"},
      {"1 1:0.5 7:2\n-1 2:1\n", "svmlight"},
      {"a,b,c,kind\n1,2,3,x\n4,5,6,y\n", "table"}};
  for (const auto& [text, format] : samples) {
    CAPTURE(text);
    const std::string clean =
        summary(read_without_rdkit(folder.write("donn\xC3\xA9"
                                                "es",
                                                text)));
    CHECK(clean.starts_with(format));
    std::string wide = "\xFF\xFE";
    for (const char c : replaced(text, '\n', "\r\n")) (wide += c) += '\0';
    for (const std::string& saved :
         {replaced(text, '\n', "\r\n"), replaced(text, '\n', "\r"), replaced(text, '\n', "  \n"),
          "\xEF\xBB\xBF" + text, text.substr(0, text.size() - 1), '\n' + text + "\n\n", wide}) {
      CHECK(summary(read_without_rdkit(folder.write("saved.txt", saved))) == clean);
    }
    gzFile packed = gzopen((folder.path / "packed").c_str(), "wb");
    gzputs(packed, text.c_str());
    gzclose(packed);
    CHECK(summary(read_without_rdkit(folder.path / "packed")) == clean);
  }
}

TEST_CASE("a format can be named, and one that does not suit is refused", "[io]") {
  const scratch_folder folder;
  const fs::path path = folder.write("times.xyz", "a 12:30\nb 13:00\n");
  CHECK(sw::read_matrix(path, {.format = sw::parse_file_format("edges")}).graph.num_edges() == 2);
  CHECK_REFUSED(io_error, "taken to be XYZ", sw::read_matrix(path));
  CHECK_REFUSED(io_error, "taken to be svmlight", sw::read_matrix(folder.write("a", "1 2:3\n")));
  CHECK_REFUSED(io_error, "taken to be Matrix Market",
                sw::read_features(folder.write("a", "%%MatrixMarket\n1 1 1\n")));
  CHECK_REFUSED(invalid_input, "did you mean 'graphml'?", sw::parse_file_format("grahpml"));
}

TEST_CASE("a damaged file is read or refused, and nothing else", "[io]") {
  const reader_checks checks;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  for (const std::string& target : reader_checks::targets) {
    for (const auto& seed : std::set(fs::directory_iterator(seeds() / target), {})) {
      const std::string text = read_file(seed.path());
      CAPTURE(seed.path());
      CHECK(checks.check(target, text));
      for (int round = 0; round < 150; ++round) {
        std::string damaged = text;
        for (int change = 0; change <= round % 3; ++change) {
          const std::size_t at = random() % (damaged.size() + 1);
          damaged.replace(at, random() % 4,
                          round % 2 == 0 ? text.substr(random() % text.size(), random() % 8)
                                         : std::string(1, static_cast<char>(random())));
        }
        CAPTURE(damaged);
        CHECK_NOTHROW(checks.check(target, damaged));
      }
    }
  }
}

TEST_CASE("random graphs with awkward names and weights read back exactly", "[io]") {
  const std::vector<std::string> pieces{"a", "7", " ", "\t", ",", ";",        "\"", "'",
                                        "=", "-", "@", "#",  "%", "\xC3\xA9", "+1"};
  const scratch_folder folder;
  std::mt19937_64 random(2);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  for (int round = 0; round < 100; ++round) {
    sw::matrix_metadata metadata;
    edge_list list{8, 8, {}};
    for (int vertex = 0; vertex < 8; ++vertex) {
      std::string& name = metadata.names.emplace_back();
      for (auto left = random() % 4; left > 0; --left) name += pieces[random() % pieces.size()];
      name += static_cast<char>('p' + vertex);
      list.edges.push_back(
          {vertex, (vertex + 1) % 8, std::bit_cast<double>(random() & ~(1ULL << 62))});
    }
    const auto graph = coo_of<int, std::int64_t, double>(sw::host_executor{}, list);
    for (const std::string name : {"g.csv", "g.tsv", "g.mtx"}) {
      CAPTURE(name, metadata.names);
      sw::write_matrix(folder.path / name, graph.view(), metadata);
      const sw::matrix_file file = sw::read_matrix(folder.path / name);
      CHECK(edges_of(file.graph) == list);
      CHECK(file.metadata.names == (name == "g.mtx" ? std::vector<std::string>{} : metadata.names));
    }
  }
}

TEST_CASE("messages cannot steer a terminal, and keep other languages", "[io]") {
  using sw::text::printable;
  CHECK(printable("a\x1b[2J\r\x7f") == "a\\x1b[2J\\x0d\\x7f");
  CHECK(printable("\xC2\x9B\x9B\xC0\x9B") == "\\xc2\\x9b\\x9b\\xc0\\x9b");
  CHECK(printable(std::string("\xE2\x80") + '\xAE') == "\\xe2\\x80\\xae");
  CHECK(printable("größe 水 🙂") == "größe 水 🙂");
}
