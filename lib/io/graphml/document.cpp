#include "io/graphml/document.hpp"

#include <expat.h>

#include <algorithm>
#include <exception>
#include <map>
#include <memory>

#include "io/name_table.hpp"

namespace sparsewalk::detail {
namespace {

constexpr std::size_t max_depth = 256;
constexpr std::size_t max_keys = 65'536;
constexpr char namespace_end = '\n';

enum class tag_kind { outside, graphml, key, default_value, graph, node, edge, data, ignored };

std::optional<std::string_view> attribute(const char** attributes, std::string_view name) {
  for (; *attributes != nullptr; attributes += 2) {
    if (*attributes == name) return attributes[1];
  }
  return std::nullopt;
}

/// Empty for an element of another vocabulary.
std::string_view local_name(std::string_view name) {
  const std::size_t end = name.rfind(namespace_end);
  if (end == std::string_view::npos) return name;
  return name.substr(0, end).find("graphml.graphdrawing.org") == std::string_view::npos
             ? ""
             : name.substr(end + 1);
}

void trim_white_space(std::string& text) {
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  text.erase(0, text.find_first_not_of(" \t\r\n"));
}

class document_builder {
 public:
  explicit document_builder(text_reader& file)
      : file_(file),
        parser_(XML_ParserCreateNS(file.content().was_converted ? "UTF-8" : nullptr, namespace_end),
                &XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetParamEntityParsing(parser_.get(), XML_PARAM_ENTITY_PARSING_NEVER);
    XML_SetElementHandler(parser_.get(), guarded<&document_builder::open>,
                          guarded<&document_builder::close>);
    XML_SetCharacterDataHandler(parser_.get(), guarded<&document_builder::add_text>);
    XML_SetEntityDeclHandler(parser_.get(), refuse_entity);
    XML_SetSkippedEntityHandler(parser_.get(), refuse_entity);
  }

  graphml_document parse() {
    constexpr std::size_t block_bytes = 1 << 24;
    // XML allows nothing before its declaration, and editors leave blank lines there.
    std::string_view rest = file_.rest();
    const std::size_t start = std::min(rest.find_first_not_of(" \t\r\n"), rest.size());
    lines_before_ = count_line_ends(rest.substr(0, start));
    rest.remove_prefix(start);
    do {
      const std::string_view block = rest.substr(0, block_bytes);
      rest.remove_prefix(block.size());
      if (XML_Parse(parser_.get(), block.data(), static_cast<int>(block.size()), rest.empty()) ==
          XML_STATUS_OK)
        continue;
      if (fault_) std::rethrow_exception(fault_);
      point_here();
      file_.refuse("this is not well-formed XML: ",
                   XML_ErrorString(XML_GetErrorCode(parser_.get())));
    } while (!rest.empty());
    return std::move(document_);
  }

 private:
  /// An exception must not pass through Expat, which is C.
  template <auto Handler, class... Arguments>
  static void guarded(void* builder, Arguments... arguments) {
    auto& self = *static_cast<document_builder*>(builder);
    if (self.fault_) return;
    try {
      self.point_here();
      (self.*Handler)(arguments...);
    } catch (...) {
      self.fault_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  template <class... Others>
  static void refuse_entity(void* builder, const char* name, Others... /*others*/) {
    guarded<&document_builder::refuse_entity_named>(builder, name);
  }
  void refuse_entity_named(const char* name) {
    file_.refuse("entities of a file's own, such as ", excerpt(name), ", are not allowed");
  }

  void point_here() { file_.point_at(lines_before_ + XML_GetCurrentLineNumber(parser_.get())); }

  std::string required(const char** attributes, std::string_view name,
                       std::string_view owner) const {
    const auto value = attribute(attributes, name);
    if (!value || value->empty()) file_.refuse('<', owner, "> needs the attribute ", name);
    return std::string(*value);
  }

  void open(const char* full_name, const char** attributes) {
    if (open_.size() > max_depth) file_.refuse("elements may nest at most ", max_depth, " deep");
    open_.push_back(start(local_name(full_name), attributes));
  }

  tag_kind start(std::string_view name, const char** attributes) {
    using enum tag_kind;
    const tag_kind parent = open_.back();
    if (parent == ignored) return ignored;
    if (parent == outside) {
      if (name != "graphml") file_.refuse("the outermost element must be <graphml>");
      return graphml;
    }
    if (parent == graphml && name == "key") return start_key(attributes);
    if (parent == graphml && name == "graph") return start_graph(attributes);
    if (parent == key && name == "default") {
      text_ = &document_.keys.back().default_value.emplace();
      return default_value;
    }
    if (parent == graph && name == "node") {
      document_.graphs.back().nodes.push_back(
          {required(attributes, "id", name), file_.line_number()});
      return node;
    }
    if (parent == graph && name == "edge") return start_edge(attributes);
    if (name == "data" && (parent == graph || parent == node || parent == edge))
      return start_data(parent, attributes);
    if (name == "hyperedge" || name == "locator") file_.refuse('<', name, "> is not supported");
    if (name == "graph") file_.refuse("graphs within graphs are not supported");
    if (name == "node" || name == "edge" || name == "key")
      file_.refuse('<', name, "> is out of its place");
    file_.note("descriptions, ports, graphics and other extensions are not kept");
    return ignored;
  }

  tag_kind start_key(const char** attributes) {
    using enum graphml_type;
    static const std::map<std::string_view, graphml_type> types{
        {"boolean", boolean}, {"bool", boolean}, {"int", integer},
        {"integer", integer}, {"long", integer}, {"float", real},
        {"double", real},     {"string", text},  {"liststring", text}};
    const std::string id = required(attributes, "id", "key");
    const auto type_name = attribute(attributes, "attr.type");
    const auto type = types.find(type_name.value_or("string"));
    if (type == types.end())
      file_.refuse("there is no attribute type ", excerpt(type_name.value_or("")));
    if (document_.keys.size() == max_keys)
      file_.refuse("a file may have at most ", max_keys, " keys");
    if (!keys_.emplace(id, document_.keys.size()).second)
      file_.refuse("there is a key ", excerpt(id), " already");
    const bool is_graphics = attribute(attributes, "yfiles.type").has_value();
    document_.keys.push_back(
        {std::string(
             attribute(attributes, "attr.name").value_or(is_graphics ? "" : std::string_view(id))),
         std::string(attribute(attributes, "for").value_or("all")), type->second,
         file_.line_number()});
    return tag_kind::key;
  }

  tag_kind start_graph(const char** attributes) {
    const auto edges = attribute(attributes, "edgedefault");
    if (!edges) file_.note("a graph with no edgedefault is taken as undirected");
    if (edges && edges != "directed" && edges != "undirected") {
      file_.refuse("edgedefault must be directed or undirected, not ", excerpt(*edges));
    }
    is_directed_ = edges == "directed";
    document_.graphs.push_back(
        {{std::string(attribute(attributes, "id").value_or("")), file_.line_number()}});
    return tag_kind::graph;
  }

  tag_kind start_edge(const char** attributes) {
    const auto own = attribute(attributes, "directed");
    const bool is_directed = own ? own == "true" || own == "1" : is_directed_;
    if (own && !is_directed && own != "false" && own != "0")
      file_.refuse("directed must be true or false, not ", excerpt(*own));
    document_.graphs.back().edges.push_back({{"", file_.line_number()},
                                             required(attributes, "source", "edge"),
                                             required(attributes, "target", "edge"),
                                             is_directed});
    return tag_kind::edge;
  }

  tag_kind start_data(tag_kind owner, const char** attributes) {
    const std::string id = required(attributes, "key", "data");
    const auto key = keys_.find(id);
    if (key == keys_.end()) file_.refuse("there is no key ", excerpt(id), " above");
    if (document_.keys[key->second].name.empty()) {
      file_.note("descriptions, ports, graphics and other extensions are not kept");
      return tag_kind::ignored;
    }
    graphml_graph& graph = document_.graphs.back();
    graphml_item* item = &graph;
    if (owner != tag_kind::graph)
      item = owner == tag_kind::node ? &graph.nodes.back() : &graph.edges.back();
    item->values.push_back({key->second, file_.line_number()});
    text_ = &item->values.back().text;
    return tag_kind::data;
  }

  [[nodiscard]] bool takes_text() const {
    return open_.back() == tag_kind::data || open_.back() == tag_kind::default_value;
  }

  void add_text(const char* text, int length) {
    if (takes_text()) text_->append(text, length);
  }

  void close(const char* /*name*/) {
    if (takes_text()) trim_white_space(*text_);
    if (open_.back() == tag_kind::graph) resolve_edges(document_.graphs.back());
    open_.pop_back();
  }

  /// At the graph's end, since edges may come before their nodes.
  void resolve_edges(graphml_graph& graph) {
    name_table numbers;
    for (const graphml_item& node : graph.nodes) {
      file_.point_at(node.line);
      if (numbers.find(node.id)) file_.refuse("there is a node ", excerpt(node.id), " already");
      numbers.add(node.id);
    }
    for (graphml_edge& edge : graph.edges) {
      file_.point_at(edge.line);
      const auto number_of = [&](const std::string& id) {
        const auto found = numbers.find(id);
        if (!found) file_.refuse("this graph has no node ", excerpt(id));
        return *found;
      };
      edge.source = number_of(edge.source_id);
      edge.target = number_of(edge.target_id);
    }
  }

  text_reader& file_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  std::exception_ptr fault_;
  std::size_t lines_before_ = 0;
  graphml_document document_;
  std::map<std::string, std::size_t> keys_;
  std::vector<tag_kind> open_{tag_kind::outside};
  std::string* text_ = nullptr;
  bool is_directed_ = false;
};

}  // namespace

graphml_document parse_graphml(text_reader& file) { return document_builder(file).parse(); }

}  // namespace sparsewalk::detail
