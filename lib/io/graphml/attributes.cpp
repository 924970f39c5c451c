#include "io/graphml/attributes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "graph/hash.hpp"
#include "sparsewalk/io/graphml.hpp"

namespace sparsewalk {

std::int64_t text_code(std::string_view text) {
  std::uint64_t hash = text.size();
  for (const char c : text) hash = detail::hash_step(hash, static_cast<unsigned char>(c));
  return static_cast<std::int64_t>(hash);
}

namespace detail {
namespace {

/// Features are dense, so a file of many rare attributes would take far more memory than its size.
constexpr std::size_t max_cells_per_byte = 8;
constexpr std::size_t free_cells = 1 << 22;

struct cell {
  /// Null if the item has no value.
  const std::string* text = nullptr;
  std::size_t line = 0;
  graphml_type type = graphml_type::text;
};

/// All keys of one name. NetworkX writes one for each type that the values have.
struct attribute_values {
  graphml_type type = graphml_type::boolean;
  cell fallback;
  std::vector<std::pair<std::size_t, cell>> given;
};

class column_reader {
 public:
  column_reader(std::string_view domain, const std::string& name, const attribute_values& values,
                const std::vector<const graphml_item*>& items, text_reader& file)
      : name_(name),
        subject_(message(domain, " attribute ", excerpt(name))),
        file_(file),
        cells_(items.size()) {
    for (const auto& [item, value] : values.given) {
      file.point_at(value.line);
      if (cells_[item].text != nullptr) file.refuse("the ", subject_, " is given twice");
      if (!value.text->empty() || values.type == graphml_type::text) cells_[item] = value;
    }
    for (std::size_t item = 0; item < items.size(); ++item) {
      if (cells_[item].text == nullptr) cells_[item] = values.fallback;
      if (cells_[item].text == nullptr) cells_[item].line = items[item]->line;
    }
  }

  std::vector<double> reals(double missing, std::string_view missing_text) {
    return convert<double>([&](const cell& each) {
      if (each.text == nullptr) {
        file_.note(message("where the ", subject_, " is missing it is ", missing_text));
        return missing;
      }
      if (each.type == graphml_type::real || each.type == graphml_type::text)
        return file_.real(*each.text);
      const std::int64_t whole = integer(each);
      if (whole > std::int64_t{1} << 53 || whole < -(std::int64_t{1} << 53)) {
        file_.refuse("the ", subject_, " must be real, as it has reals or gaps, but ", whole,
                     " would be rounded");
      }
      return static_cast<double>(whole);
    });
  }

  feature as_feature(graphml_type type) {
    if (type == graphml_type::text) return {.name = name_, .values = codes(), .is_text = true};
    const bool has_gaps =
        std::ranges::any_of(cells_, [](const cell& each) { return each.text == nullptr; });
    if (type == graphml_type::real || has_gaps)
      return real_feature(name_, reals(NAN, "NaN, which no microkernel takes"));
    return integer_feature(name_,
                           convert<std::int64_t>([&](const cell& each) { return integer(each); }));
  }

 private:
  template <class Value, class Convert>
  std::vector<Value> convert(Convert of_cell) {
    std::vector<Value> values;
    values.reserve(cells_.size());
    for (const cell& each : cells_) {
      file_.point_at(each.line);
      values.push_back(of_cell(each));
    }
    return values;
  }

  [[nodiscard]] std::int64_t integer(const cell& each) const {
    if (each.type == graphml_type::integer) return file_.integer(*each.text);
    const std::string word = lower_case(*each.text);
    if (word == "true" || word == "1") return 1;
    if (word != "false" && word != "0")
      file_.refuse("expected true or false, not ", excerpt(*each.text));
    return 0;
  }

  feature::integers codes() {
    std::unordered_map<std::int64_t, std::string_view> texts;
    return convert<std::int64_t>([&](const cell& each) {
      if (each.text == nullptr)
        file_.note(message("where the ", subject_, " is missing it is empty"));
      const std::string_view text = each.text == nullptr ? "" : std::string_view(*each.text);
      const auto [code, first] = *texts.emplace(text_code(text), text).first;
      if (first != text)
        file_.refuse(excerpt(text), " and ", excerpt(first), " have the same code");
      return code;
    });
  }

  const std::string& name_;
  std::string subject_;
  text_reader& file_;
  std::vector<cell> cells_;
};

std::map<std::string, attribute_values> gather(const graphml_document& document,
                                               std::string_view domain,
                                               const std::vector<const graphml_item*>& items) {
  std::map<std::string, attribute_values> attributes;
  const auto attribute_of = [&](const graphml_key& key) -> attribute_values& {
    attribute_values& found = attributes[key.name];
    found.type = std::max(found.type, key.type);
    return found;
  };
  for (const graphml_key& key : document.keys) {
    if (key.name.empty() || (key.domain != domain && key.domain != "all")) continue;
    // A file with no edges still says which features its edges would have.
    if (items.empty() && key.domain == domain) attribute_of(key);
    if (key.default_value) attribute_of(key).fallback = {&*key.default_value, key.line, key.type};
  }
  for (std::size_t item = 0; item < items.size(); ++item) {
    for (const graphml_value& value : items[item]->values) {
      const graphml_key& key = document.keys[value.key];
      attribute_of(key).given.emplace_back(item, cell{&value.text, value.line, key.type});
    }
  }
  return attributes;
}

}  // namespace

graphml_columns read_attributes(const graphml_document& document, std::string_view domain,
                                const std::vector<const graphml_item*>& items, bool wants_features,
                                text_reader& file) {
  const std::map<std::string, attribute_values> attributes = gather(document, domain, items);
  if (wants_features &&
      attributes.size() * items.size() > free_cells + max_cells_per_byte * file.content().size) {
    file.refuse("there are ", attributes.size(), ' ', domain, " attributes for ", items.size(), ' ',
                domain, "s, and nearly all their values are missing");
  }
  graphml_columns columns;
  for (const auto& [name, values] : attributes) {
    if (domain == "edge" &&
        (name == "weight" || (name == "Weight" && !attributes.contains("weight")))) {
      columns.weights = column_reader(domain, name, values, items, file).reals(1, "1");
    } else if (wants_features) {
      columns.features.push_back(
          column_reader(domain, name, values, items, file).as_feature(values.type));
    } else if (!values.given.empty()) {
      file.point_at(values.given.front().second.line);
      file.note(message("the ", domain, " attribute ", excerpt(name), " is not used"));
    }
  }
  return columns;
}

}  // namespace detail
}  // namespace sparsewalk
