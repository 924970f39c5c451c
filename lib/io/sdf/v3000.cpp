// A V3000 connection table is statements of words in free columns, within BEGIN and END.

#include <algorithm>
#include <map>

#include "io/sdf/molecule.hpp"

namespace sparsewalk::detail {
namespace {

class v3000_reader {
 public:
  explicit v3000_reader(record_lines& lines) : lines_(lines), file_(lines.file), molecule_(file_) {}

  labelled_graph read() {
    if (!next_statement() || !is("BEGIN", "CTAB")) file_.refuse("expected BEGIN CTAB");
    if (!next_statement() || words_.size() < 3 || words_[0] != "COUNTS")
      file_.refuse("expected COUNTS, with the atoms and the bonds");
    const std::int64_t atoms = file_.integer(words_[1]);
    const std::int64_t bonds = file_.integer(words_[2]);
    while (next_before_end("CTAB")) {
      if (is("BEGIN", "ATOM")) {
        while (next_before_end("ATOM")) read_atom();
      } else if (is("BEGIN", "BOND")) {
        while (next_before_end("BOND")) read_bond();
      } else if (words_[0] == "BEGIN") {
        file_.note(other_properties_notice);
      }
    }
    if (molecule_.atoms() != atoms || molecule_.bonds() != bonds) {
      file_.refuse("it has ", molecule_.atoms(), " atoms and ", molecule_.bonds(),
                   " bonds, but its COUNTS are ", atoms, " and ", bonds);
    }
    if (next_statement()) file_.note("what follows END CTAB, such as R-groups, is not kept");
    while (!is_table_end(file_.line()) && next_statement()) continue;
    return molecule_.finish();
  }

 private:
  [[nodiscard]] bool is(std::string_view verb, std::string_view block) const {
    return words_.size() >= 2 && words_[0] == verb && words_[1] == block;
  }

  bool next_before_end(std::string_view block) {
    if (!next_statement()) file_.refuse("expected END ", block);
    return !is("END", block);
  }

  /// Joins lines that end in a hyphen. Returns false at M  END.
  bool next_statement() {
    constexpr std::string_view prefix = "M  V30";
    statement_.clear();
    for (bool goes_on = true; goes_on;) {
      const std::string_view line = lines_.require("its line M  END");
      if (is_table_end(line) && statement_.empty()) return false;
      if (!line.starts_with(prefix))
        file_.refuse("expected a line that begins with ", prefix, ", not ", excerpt(line));
      const std::string_view text =
          trimmed(line).substr(std::min(prefix.size() + 1, trimmed(line).size()));
      goes_on = text.empty() || text.ends_with('-');
      statement_ += text.substr(0, text.size() - (text.ends_with('-') ? 1 : 0));
    }
    split_statement();
    return true;
  }

  /// Blanks within quotes or brackets do not end a word.
  void split_statement() {
    words_.clear();
    for (std::string_view rest = trimmed(statement_); !rest.empty();) {
      char closer = 0;
      const auto end = std::ranges::find_if(rest, [&](char c) {
        if (closer == 0 && (c == '"' || c == '(')) {
          closer = c == '"' ? c : ')';
        } else if (c == closer) {
          closer = 0;
        }
        return closer == 0 && is_blank(c);
      });
      rest = trimmed(rest.substr(words_.emplace_back(rest.begin(), end).size()));
    }
  }

  void note_option(std::string_view option) {
    if (option.ends_with("=0")) return;
    if (option.starts_with("MASS=")) return file_.note(isotope_notice);
    if (option.starts_with("RAD=")) return file_.note(radical_notice);
    file_.note(option.starts_with("CFG=") ? stereo_notice : other_flags_notice);
  }

  /// Its number, its symbol, three coordinates and a mapping, and then options.
  void read_atom() {
    constexpr std::size_t first_option = 6;
    std::string_view symbol = words_.size() > 1 ? words_[1] : "";
    if (symbol.size() > 2 && symbol.starts_with('"') && symbol.ends_with('"'))
      symbol = symbol.substr(1, symbol.size() - 2);
    molecule_.add_atom(symbol, 0);
    if (words_.size() < first_option || !std::all_of(&words_[2], &words_[2] + 4, parse_real)) {
      file_.refuse("an atom must have a number, a symbol, three coordinates and a mapping");
    }
    if (!places_.emplace(file_.integer(words_[0]), molecule_.atoms()).second) {
      file_.refuse("there is an atom ", words_[0], " already");
    }
    for (std::size_t at = first_option; at < words_.size(); ++at) {
      if (lower_case(words_[at]).starts_with("chg=")) {
        molecule_.set_charge(molecule_.atoms(), file_.integer(words_[at].substr(4)));
      } else {
        note_option(words_[at]);
      }
    }
  }

  /// Its number, its type and two atoms, and then options.
  void read_bond() {
    if (words_.size() < 4) file_.refuse("a bond must have a number, a type and two atoms");
    const auto atom = [&](std::string_view number) {
      const auto found = places_.find(file_.integer(number));
      if (found == places_.end()) file_.refuse("there is no atom ", number);
      return found->second;
    };
    const std::int64_t first = atom(words_[2]);
    molecule_.add_bond(first, atom(words_[3]), file_.integer(words_[1]));
    std::for_each(words_.begin() + 4, words_.end(),
                  [&](std::string_view option) { note_option(option); });
  }

  record_lines& lines_;
  text_reader& file_;
  molecule_builder molecule_;
  std::string statement_;
  std::vector<std::string_view> words_;
  /// Atoms have any numbers; these are their places, from 1.
  std::map<std::int64_t, std::int64_t> places_;
};

}  // namespace

labelled_graph read_v3000(record_lines& lines) { return v3000_reader(lines).read(); }

}  // namespace sparsewalk::detail
