#include "io/graphml/document.hpp"

#include <expat.h>

#include <algorithm>
#include <deque>
#include <exception>
#include <map>
#include <memory>

#include "io/text/name_table.hpp"

namespace sparsewalk::detail {
namespace {

constexpr std::size_t max_depth = 256;
// Each element or graph may get a copy of a name or a default.
constexpr std::size_t max_name_bytes = 256;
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

struct key_declaration {
  /// Empty for what is not an attribute, such as yEd's graphics.
  std::string name;
  /// "node", "edge", "graph", "all" or another.
  std::string domain;
  graphml_type type;
  bool is_vector;
};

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
    XML_SetAttlistDeclHandler(parser_.get(), guarded<&document_builder::declare_attribute>);
    XML_SetStartNamespaceDeclHandler(parser_.get(), guarded<&document_builder::declare_namespace>);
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
    // A file with no edges still says which features its edges would have.
    for (const auto& [id, key] : keys_) {
      if (key.name.empty()) continue;
      if (key.domain == "node" && document_.node_ids.empty()) column_of(key, tag_kind::node);
      if (key.domain == "edge" && document_.edges.empty()) column_of(key, tag_kind::edge);
    }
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

  void declare_attribute(const char* /*element*/, const char* name, const char* /*type*/,
                         const char* /*fallback*/, int /*is_required*/) {
    file_.refuse("an <!ATTLIST>, such as that of ", excerpt(name), ", is not allowed");
  }
  void declare_namespace(const char* /*prefix*/, const char* name) {
    check_name(name != nullptr ? name : "");
  }
  void check_name(std::string_view name) const {
    if (name.size() > max_name_bytes)
      file_.refuse("the name ", excerpt(name), " has more than ", max_name_bytes, " bytes");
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
    if (parent == key && name == "default") return default_value;
    if (parent == graph && name == "node") {
      if (document_.node_ids.size() == INT32_MAX) file_.refuse("there are 2^31 nodes or more");
      const std::string& id = document_.node_ids.emplace_back(required(attributes, "id", name));
      if (numbers_.find(id)) file_.refuse("there is a node ", excerpt(id), " already");
      numbers_.add(id);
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
        {"boolean", boolean}, {"bool", boolean},    {"short", integer},     {"int", integer},
        {"integer", integer}, {"long", integer},    {"float", real},        {"double", real},
        {"string", text},     {"liststring", text}, {"python_object", text}};
    const std::string id = required(attributes, "id", "key");
    const std::string_view type_name = attribute(attributes, "attr.type").value_or("string");
    const bool is_vector = type_name.starts_with("vector_");
    const auto type = types.find(type_name.substr(is_vector ? 7 : 0));
    if (type == types.end()) file_.refuse("there is no attribute type ", excerpt(type_name));
    const bool is_graphics = attribute(attributes, "yfiles.type").has_value();
    const std::string name(
        attribute(attributes, "attr.name").value_or(is_graphics ? "" : std::string_view(id)));
    check_name(name);
    // igraph uses one id for attributes of one name, whatever they are for.
    const std::string domain(attribute(attributes, "for").value_or("all"));
    const auto [key, is_new] = keys_.emplace(
        std::pair(id, domain),
        key_declaration{name, domain, type->second, is_vector && type->second != text});
    if (!is_new) file_.refuse("there is a key ", excerpt(id), " already");
    key_ = &key->second;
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
        {std::string(attribute(attributes, "id").value_or("")), graph_defaults_});
    if (default_bytes_ > 4096 && document_.graphs.size() > 1)
      file_.refuse("the graphs' defaults may take at most 4 KiB, since each graph gets a copy");
    return tag_kind::graph;
  }

  tag_kind start_edge(const char** attributes) {
    const auto own = attribute(attributes, "directed");
    const bool is_directed = own ? own == "true" || own == "1" : is_directed_;
    if (own && !is_directed && own != "false" && own != "0")
      file_.refuse("directed must be true or false, not ", excerpt(*own));
    document_.edges.push_back({0, 0, is_directed, file_.line_number()});
    ends_.push_back(required(attributes, "source", "edge"));
    ends_.push_back(required(attributes, "target", "edge"));
    return tag_kind::edge;
  }

  tag_kind start_data(tag_kind owner, const char** attributes) {
    const std::string id = required(attributes, "key", "data");
    auto key = keys_.find({id, owner == tag_kind::graph  ? "graph"
                               : owner == tag_kind::node ? "node"
                                                         : "edge"});
    if (key == keys_.end()) key = keys_.lower_bound({id, ""});
    if (key == keys_.end() || key->first.first != id)
      file_.refuse("there is no key ", excerpt(id), " above");
    key_ = &key->second;
    if (!key_->name.empty()) return tag_kind::data;
    file_.note("descriptions, ports, graphics and other extensions are not kept");
    return tag_kind::ignored;
  }

  graphml_attribute& column_of(const key_declaration& key, tag_kind owner) {
    auto& column = (owner == tag_kind::node ? document_.of_nodes : document_.of_edges)[key.name];
    column.type = std::max(column.type, key.type);
    column.is_vector = column.is_vector || key.is_vector;
    return column;
  }

  void add_text(const char* text, int length) {
    if (open_.back() == tag_kind::data || open_.back() == tag_kind::default_value)
      text_.append(text, length);
  }

  graphml_value take_value(std::size_t item) {
    text_.erase(text_.find_last_not_of(" \t\r\n") + 1);
    text_.erase(0, text_.find_first_not_of(" \t\r\n"));
    return {item, file_.line_number(), key_->type, std::exchange(text_, {})};
  }

  void close(const char* /*name*/) {
    using enum tag_kind;
    const tag_kind closed = open_.back();
    open_.pop_back();
    const tag_kind owner = open_.back();
    if (closed == graph) resolve_edges();
    if (closed == default_value) store_default(take_value(0));
    if (closed == data && owner == graph) {
      document_.graphs.back().properties[key_->name] = take_value(0).text;
    } else if (closed == data) {
      const std::size_t items = owner == node ? document_.node_ids.size() : document_.edges.size();
      column_of(*key_, owner).given.push_back(take_value(items - 1));
    }
  }

  void store_default(const graphml_value& value) {
    if (key_->name.empty()) return;
    if (value.text.size() > max_name_bytes)
      file_.refuse("a default may have at most ", max_name_bytes, " bytes");
    const auto is_for = [&](const char* domain) {
      return key_->domain == domain || key_->domain == "all";
    };
    if (is_for("node")) column_of(*key_, tag_kind::node).fallback = value;
    if (is_for("edge")) column_of(*key_, tag_kind::edge).fallback = value;
    if (!is_for("graph")) return;
    graph_defaults_[key_->name] = value.text;
    default_bytes_ += key_->name.size() + value.text.size() + sizeof(graph_description);
  }

  /// At the graph's end, since edges may come before their nodes.
  void resolve_edges() {
    const auto edges = std::span(document_.edges).last(ends_.size() / 2);
    for (std::size_t at = 0; at < ends_.size(); ++at) {
      if (at + 32 < ends_.size()) numbers_.expect(ends_[at + 32]);
      graphml_edge& edge = edges[at / 2];
      file_.point_at(edge.line);
      const auto found = numbers_.find(ends_[at]);
      if (!found) file_.refuse("this graph has no node ", excerpt(ends_[at]));
      (at % 2 == 0 ? edge.source : edge.target) = document_.node_offsets.back() + *found;
    }
    document_.node_offsets.push_back(static_cast<std::int32_t>(document_.node_ids.size()));
    numbers_ = {};
    ends_.clear();
  }

  text_reader& file_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  std::exception_ptr fault_;
  std::size_t lines_before_ = 0;
  graphml_document document_;
  /// By their ids and domains.
  std::map<std::pair<std::string, std::string>, key_declaration> keys_;
  std::map<std::string, std::string> graph_defaults_;
  std::size_t default_bytes_ = 0;
  std::vector<tag_kind> open_{tag_kind::outside};
  // The state of the graph element that is being read.
  bool is_directed_ = false;
  name_table numbers_;
  std::deque<std::string> ends_;
  // The state of the data element that is being read.
  const key_declaration* key_ = nullptr;
  std::string text_;
};

}  // namespace

graphml_document parse_graphml(text_reader& file) { return document_builder(file).parse(); }

}  // namespace sparsewalk::detail
