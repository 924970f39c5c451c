#pragma once

// What the two versions of a molfile's connection table share.

#include <cstdint>
#include <set>
#include <string_view>
#include <utility>

#include "io/text_reader.hpp"
#include "sparsewalk/graph/graph_batch.hpp"

namespace sparsewalk::detail {

/// The lines of one record of an SDF file.
class record_lines {
 public:
  explicit record_lines(text_reader& text) : file(text) {}

  /// Moves to the next line, and returns false at `$$$$` or at the end of the file.
  bool next();
  bool next_filled();
  /// The next line that is not blank, which the record must have. `missing` names it.
  std::string_view require(std::string_view missing);

  /// Whether it ended with `$$$$`.
  [[nodiscard]] bool is_closed() const { return is_closed_; }

  text_reader& file;

 private:
  bool is_closed_ = false;
};

/// Checks atoms and bonds as they are read, and refuses them at the file's current line.
class molecule_builder {
 public:
  explicit molecule_builder(text_reader& file) : file_(file) {}

  void add_atom(std::string_view symbol, std::int64_t charge);
  /// Atoms are numbered from 1.
  void add_bond(std::int64_t first, std::int64_t second, std::int64_t type);
  void set_charge(std::int64_t atom, std::int64_t charge);
  void clear_charges();

  [[nodiscard]] std::int64_t atoms() const { return std::ssize(elements_); }
  [[nodiscard]] std::int64_t bonds() const { return std::ssize(orders_); }

  labelled_graph finish();

 private:
  [[nodiscard]] std::int32_t vertex_of(std::int64_t atom) const;
  int element_of(std::string_view symbol);

  text_reader& file_;
  feature::integers elements_;
  feature::integers charges_;
  feature::integers orders_;
  std::vector<std::pair<std::int32_t, std::int32_t>> edges_;
  std::set<std::pair<std::int32_t, std::int32_t>> joined_;
};

inline constexpr std::string_view isotope_notice = "isotopes are not kept";
inline constexpr std::string_view radical_notice = "radicals are not kept";
inline constexpr std::string_view stereo_notice = "stereochemistry is not kept";
inline constexpr std::string_view other_flags_notice =
    "valences, query flags and reaction marks of atoms and bonds are not kept";
inline constexpr std::string_view other_properties_notice =
    "S-groups, aliases and other properties of the connection table are not kept";

// Each starts on the counts line, and ends on the line before the data fields.
labelled_graph read_v2000(record_lines& lines);
labelled_graph read_v3000(record_lines& lines);

/// Whether it is `M  END`, with any blanks.
bool is_table_end(std::string_view line);

}  // namespace sparsewalk::detail
