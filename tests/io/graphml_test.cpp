#include "support/catch.hpp"
#include "support/edge_lists.hpp"
#include "support/files.hpp"

using namespace sw::test;

namespace {

std::string key(const std::string& id, const std::string& domain, const std::string& name,
                const std::string& type, const std::string& inside = "") {
  return sw::text::message("<key id='", id, "' for='", domain, "' attr.name='", name,
                           "' attr.type='", type, "'>", inside, "</key>");
}

std::string document(const std::string& keys, const std::string& body,
                     const std::string& edges = "undirected") {
  return "<graphml xmlns='http://graphml.graphdrawing.org/xmlns'>" + keys +
         "\n<graph id='g' edgedefault='" + edges + "'>\n" + body + "</graph></graphml>";
}

sw::graph_file graphml_of(const std::string& text) {
  return sw::read_graphs(scratch_folder().write("g", text));
}

bool has_notice(const std::vector<std::string>& notices, const std::string& part) {
  return std::ranges::any_of(
      notices, [&](const std::string& notice) { return notice.find(part) != std::string::npos; });
}

}  // namespace

TEST_CASE("GraphML attributes become features, weights and properties", "[io]") {
  const sw::graph_file file = graphml_of(
      document(key("a", "node", "kind", "string", "<default>ice &amp; snow</default>") +
                   key("b", "node", "size", "long") + key("c", "node", "size", "double") +
                   key("d", "edge", "weight", "float") + key("e", "edge", "ring", "boolean") +
                   key("f", "graph", "name", "string") + key("g", "node", "id", "long"),
               "<data key='f'> first </data><edge source='q' target='p'><data "
               "key='d'>0.5</data><data key='e'>True</data></edge>"
               "<node id='p'><data key='a'>rock</data><data key='b'>3</data><data "
               "key='g'>9007199254740993</data></node>"
               "<node id='q'><data key='c'>\n 2.5\n</data><data key='g'>-1</data></node>"
               "<edge source='q' target='q'><data key='e'>0</data></edge>"));
  const sw::labelled_graph expected{
      2,
      {{1, 0}, {1, 1}},
      {0.5, 1},
      {sw::integer_feature("id", {9007199254740993, -1}),
       {.name = "kind",
        .values = sw::feature::integers{sw::text_code("rock"), sw::text_code("ice & snow")},
        .is_text = true},
       sw::real_feature("size", {3, 2.5})},
      {sw::integer_feature("ring", {1, 0})}};
  CHECK(file.format == sw::file_format::graphml);
  CHECK(file.graphs.arrays() == sw::make_batch({expected}).arrays());
  CHECK(file.descriptions == std::vector<sw::graph_description>{{"g", {{"name", "first"}}}});
  CHECK(file.notices.size() == 1);
  CHECK(has_notice(file.notices, "where the edge attribute 'weight' is missing it is 1"));
}

TEST_CASE("a missing GraphML number is an error only where it is used", "[io]") {
  const sw::graph_file file = graphml_of(document(
      key("a", "node", "size", "int"), "<node id='p'><data key='a'>1</data></node><node id='q'/>"));
  CHECK(has_notice(file.notices, "'size' is missing it is NaN"));
  CHECK(sw::gram_matrix(file.graphs, {.vertex = 1}).values(0, 0) == 4);
  CHECK_REFUSED(invalid_input, "vertex 1: feature 'size' is not a finite",
                sw::gram_matrix(file.graphs, {sw::product("size")}));
}

TEST_CASE("a directed GraphML graph is a matrix, or a directed batch", "[io]") {
  const std::string nodes =
      "<node id='b'/><node id='a'/><node id='lone'/>\n<edge source='b' target='a'/>";
  const scratch_folder folder;
  const fs::path path = folder.write(
      "g.graphml",
      document("", nodes + "<edge source='a' target='lone' directed='false'/>", "directed"));
  const sw::matrix_file matrix = sw::read_matrix(path);
  CHECK(matrix.metadata.names == std::vector<std::string>{"b", "a", "lone"});
  CHECK(edges_of(matrix.graph) == edge_list{3, 3, {{0, 1}, {1, 2}, {2, 1}}});
  CHECK(std::holds_alternative<sw::matrix_file>(sw::read_any_file(path)));
  CHECK(sw::read_graphs(path).graphs.is_directed());
  CHECK(sw::read_graphs(path).graphs.arrays().targets == std::vector{1, 2, 1});
  CHECK(graphml_of(document("", nodes + "<edge source='a' target='b'/>", "directed"))
            .graphs.fingerprint() == graphml_of(document("", nodes)).graphs.fingerprint());

  const fs::path two = folder.write(
      "two.xml", "\n<?xml version='1.0'?>" +
                     document("", nodes + "</graph><graph edgedefault='directed'><node id='a'/>"));
  CHECK(sw::read_graphs(two).graphs.arrays().vertex_offsets == std::vector{0, 3, 4});
  CHECK_REFUSED(io_error, "has 2 graphs, and one is needed", sw::read_matrix(two));
}

TEST_CASE("a broken or unsupported GraphML file is refused with its line", "[io]") {
  const std::string size = key("a", "node", "size", "int");
  CHECK_REFUSED(io_error, "line 3: this is not well-formed XML: mismatched tag",
                graphml_of(document("", "<node id='a'>")));
  CHECK_REFUSED(io_error, "line 4: this graph has no node 'b'",
                graphml_of(document("", "<node id='a'/>\n<edge source='a' target='b'/>")));
  CHECK_REFUSED(io_error, "a node 'a' already",
                graphml_of(document("", "<node id='a'/><node id='a'/>")));
  CHECK_REFUSED(io_error, "needs the attribute id", graphml_of(document("", "<node/>")));
  CHECK_REFUSED(io_error, "no key 'a'", graphml_of(document("", "<data key='a'/>")));
  CHECK_REFUSED(io_error, "line 3: expected an integer, not '1.5'",
                graphml_of(document(size, "<node id='p'><data key='a'>1.5</data></node>")));
  CHECK_REFUSED(io_error, "given twice",
                graphml_of(document(
                    size, "<node id='p'><data key='a'>1</data><data key='a'>1</data></node>")));
  CHECK_REFUSED(io_error, "not negative",
                graphml_of(document(key("w", "edge", "weight", "int", "<default>-1</default>"),
                                    "<node id='a'/><edge source='a' target='a'/>")));
  CHECK_REFUSED(io_error, "graphs within graphs",
                graphml_of(document("", "<node id='a'><graph/></node>")));
  CHECK_REFUSED(io_error, "<hyperedge> is not supported", graphml_of(document("", "<hyperedge/>")));
  CHECK_REFUSED(io_error, "must be <graphml>", graphml_of("<?xml version='1.0'?><gexf/>"));
  std::string deep;
  for (int depth = 0; depth < 1000; ++depth) deep += "<desc>";
  CHECK_REFUSED(io_error, "at most 256 deep", graphml_of(document("", deep)));
}

TEST_CASE("a GraphML file cannot pull in other files, or grow by entities", "[io]") {
  const scratch_folder folder;
  const std::string other = folder.write("other", "<!ENTITY e 'text'>").string();
  const std::string body =
      document(key("a", "graph", "name", "string"), "<data key='a'>&e;</data>");
  for (const std::string& type : {"[<!ENTITY e SYSTEM '" + other + "'>]",
                                  std::string("[<!ENTITY e 'text'>]"), "SYSTEM '" + other + "'"}) {
    CHECK_REFUSED(io_error, "such as 'e', are not allowed",
                  graphml_of(sw::text::message("<!DOCTYPE graphml ", type, '>', body)));
  }
}

TEST_CASE("the GraphML of igraph, graph-tool and OSMnx is read", "[io]") {
  const std::string keys =
      key("name", "graph", "name", "string") + key("name", "node", "name", "short") +
      key("p", "node", "pos", "vector_float") + key("r", "node", "rings", "vector_int") +
      key("w", "edge", "weight", "float") + key("l", "edge", "length", "string") +
      key("z", "node", "zip", "string");
  const std::string text =
      document(keys,
               "<data key='name'>g</data><node id='a'><data key='name'>1</data><data "
               "key='p'>0x1.8p+1, -0x1p-1</data>"
               "<data key='r'>5, 6</data><data key='z'>1.10</data></node><node id='b'><data "
               "key='name'>2</data><data key='p'>1, 2</data>"
               "<data key='z'>1.1</data></node><edge source='a' target='b'><data "
               "key='w'>0x1p+1</data><data key='l'>12.5</data></edge>");
  const sw::graph_file file = graphml_of(text);
  const sw::labelled_graph expected{
      2,
      {{0, 1}},
      {2},
      {sw::integer_feature("name", {1, 2}),
       sw::real_feature("pos", {3, -0.5, 1, 2}, 2),
       sw::integer_list_feature("rings", {{5, 6}, {}}),
       {.name = "zip",
        .values = sw::feature::integers{sw::text_code("1.10"), sw::text_code("1.1")},
        .is_text = true}},
      {sw::real_feature("length", {12.5})}};
  CHECK(file.graphs.arrays() == sw::make_batch({expected}).arrays());
  CHECK(file.descriptions.at(0).properties.at("name") == "g");
  CHECK(edges_of(sw::read_matrix(scratch_folder().write("g", text), {.weight_column = "length"})
                     .graph) == edge_list{2, 2, {{0, 1, 12.5}, {1, 0, 12.5}}});
}

TEST_CASE("nothing long in GraphML is copied to every element", "[io]") {
  const std::string text(1000, 'x');
  CHECK_REFUSED(
      io_error, "<!ATTLIST>",
      graphml_of("<!DOCTYPE graphml [<!ATTLIST graph id CDATA 'x'>]>" + document("", "")));
  CHECK_REFUSED(io_error, "more than 256 bytes",
                graphml_of(document(key("a", "graph", text, "int"), "")));
  CHECK_REFUSED(io_error, "more than 256 bytes", graphml_of("<graphml xmlns:a='" + text + "'/>"));
  CHECK_REFUSED(
      io_error, "at most 256 bytes",
      graphml_of(document(key("a", "node", "a", "string", "<default>" + text + "</default>"), "")));
}
