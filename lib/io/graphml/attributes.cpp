// Turns the text of an attribute into a feature, or into weights.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>

#include "io/graphml/document.hpp"

namespace sparsewalk::detail {
namespace {

std::string_view text_of(const graphml_value* value) {
  return value == nullptr ? std::string_view() : value->text;
}

class column_reader {
 public:
  column_reader(const graphml_attribute& values, std::size_t items, const std::string& subject,
                text_reader& file)
      : subject_(subject),
        file_(file),
        cells_(items, values.fallback ? &*values.fallback : nullptr) {
    for (std::size_t last = items; const graphml_value& value : values.given) {
      file.point_at(value.line);
      if (std::exchange(last, value.item) == value.item)
        file.refuse("the ", subject, " is given twice");
      if (!value.text.empty() || values.type == graphml_type::text) cells_[value.item] = &value;
    }
  }

  std::vector<double> reals(double missing, std::string_view missing_text) {
    const std::string notice = message("where the ", subject_, " is missing it is ", missing_text);
    return convert<double>([&](const graphml_value* each) {
      if (text_of(each).empty()) {
        file_.note(notice);
        return missing;
      }
      if (each->type == graphml_type::real || each->type == graphml_type::text)
        return real(each->text);
      const std::int64_t whole = integer(each->text, each->type);
      if (whole > std::int64_t{1} << 53 || whole < -(std::int64_t{1} << 53)) {
        file_.refuse("the ", subject_, " must be real, as it has reals or gaps, but ", whole,
                     " would be rounded");
      }
      return static_cast<double>(whole);
    });
  }

  feature as_feature(const std::string& name, const graphml_attribute& values) {
    if (values.is_vector) return vectors(name, values.type);
    graphml_type type = values.type;
    if (type == graphml_type::text && holds_measurements()) type = graphml_type::real;
    if (type == graphml_type::text) return {.name = name, .values = codes(), .is_text = true};
    if (type == graphml_type::real || std::ranges::count(cells_, nullptr) > 0)
      return real_feature(name, reals(NAN, "NaN, which no microkernel takes"));
    return integer_feature(name, convert<std::int64_t>([&](const graphml_value* each) {
                             return integer(each->text, each->type);
                           }));
  }

 private:
  template <class Value, class Convert>
  std::vector<Value> convert(Convert of_cell) {
    std::vector<Value> values;
    values.reserve(cells_.size());
    for (const graphml_value* each : cells_) {
      if (each != nullptr) file_.point_at(each->line);
      values.push_back(of_cell(each));
    }
    return values;
  }

  /// graph-tool writes reals in hexadecimal, as in 0x1.8p+1.
  [[nodiscard]] double real(std::string_view text) const {
    const std::size_t sign = text.starts_with('-') ? 1 : 0;
    if (!text.substr(sign).starts_with("0x")) return file_.real(text);
    double value = 0;
    const auto [end, status] = std::from_chars(text.data() + sign + 2, text.data() + text.size(),
                                               value, std::chars_format::hex);
    if (status != std::errc{} || end != text.data() + text.size())
      file_.refuse("expected a number, not ", excerpt(text));
    return sign == 1 ? -value : value;
  }

  /// OSMnx declares everything as strings. Numbers with fractions are taken as numbers, unless two
  /// spellings would become one.
  [[nodiscard]] bool holds_measurements() const {
    std::unordered_map<double, std::string_view> spellings;
    bool has_point = false;
    for (const graphml_value* each : cells_) {
      if (text_of(each).empty()) continue;
      const std::optional<double> value = parse_real(each->text);
      if (!value || (!std::isnan(*value) &&
                     spellings.emplace(*value, each->text).first->second != each->text))
        return false;
      has_point = has_point || each->text.find('.') != std::string::npos;
    }
    return has_point;
  }

  /// Of one width if all are as long, and otherwise lists.
  feature vectors(const std::string& name, graphml_type type) {
    feature::reals reals;
    feature::integers integers;
    std::vector<std::int64_t> offsets{0};
    for (const graphml_value* each : cells_) {
      if (each != nullptr) file_.point_at(each->line);
      std::istringstream numbers{std::string(text_of(each))};
      for (std::string number; std::getline(numbers >> std::ws, number, ',');) {
        type >= graphml_type::real ? reals.push_back(real(trimmed(number)))
                                   : integers.push_back(integer(number, type));
      }
      offsets.push_back(std::ssize(reals) + std::ssize(integers));
      if (std::cmp_greater(offsets.back(), file_.content().size))
        file_.refuse("the ", subject_, " has more values by default than the file has bytes");
    }
    feature found = type >= graphml_type::real ? real_feature(name, std::move(reals))
                                               : integer_feature(name, std::move(integers));
    const std::int64_t width = cells_.empty() ? 1 : offsets[1];
    const auto differs = [&](std::int64_t begin, std::int64_t end) { return end - begin != width; };
    if (width > 0 && std::ranges::adjacent_find(offsets, differs) == offsets.end()) {
      found.width = width;
    } else {
      found.offsets = std::move(offsets);
    }
    return found;
  }

  [[nodiscard]] std::int64_t integer(std::string_view text, graphml_type type) const {
    if (type == graphml_type::integer) return file_.integer(text);
    const std::string word = lower_case(text);
    if (word == "true" || word == "1") return 1;
    if (word != "false" && word != "0") file_.refuse("expected true or false, not ", excerpt(text));
    return 0;
  }

  feature::integers codes() {
    std::unordered_map<std::int64_t, std::string_view> texts;
    const std::string notice = message("where the ", subject_, " is missing it is empty");
    return convert<std::int64_t>([&](const graphml_value* each) {
      if (each == nullptr) file_.note(notice);
      const std::string_view text = text_of(each);
      const auto [code, first] = *texts.emplace(text_code(text), text).first;
      if (first != text)
        file_.refuse(excerpt(text), " and ", excerpt(first), " have the same code");
      return code;
    });
  }

  const std::string& subject_;
  text_reader& file_;
  /// Null where an item has no value.
  std::vector<const graphml_value*> cells_;
};

}  // namespace

feature graphml_feature(const std::string& name, const graphml_attribute& values, std::size_t items,
                        const std::string& subject, text_reader& file) {
  return column_reader(values, items, subject, file).as_feature(name, values);
}

std::vector<double> graphml_weights(const graphml_attribute& values, std::size_t edges,
                                    const std::string& subject, text_reader& file) {
  return column_reader(values, edges, subject, file).reals(1, "1");
}

}  // namespace sparsewalk::detail
