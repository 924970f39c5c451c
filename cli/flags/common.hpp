#pragma once

// Flags and checks that several commands have.

#include <CLI/CLI.hpp>

#include "commands.hpp"
#include "terminal.hpp"

namespace sparsewalk::cli {

inline void add_backend_flags(CLI::App& command, backend_flags& flags) {
  command.add_option("--backend", flags.name, "Where to compute")
      ->check(CLI::IsMember({"auto", "cpu", "cuda"}))
      ->capture_default_str();
  command
      .add_option_function<int>(
          "--device", [&](int device) { flags.device = device; }, "The GPU's number (default 0)")
      ->check(CLI::Range(0, 1023));
  command.add_option("--threads", flags.threads, "CPU threads (default: all cores)")
      ->check(CLI::Range(1, 4096));
}

/// Adds a flag whose text goes through one of the library's parsers.
template <class Value>
CLI::Option* add_parsed(CLI::App& command, const std::string& flag, Value& value,
                        Value (*parse)(std::string_view), const std::string& help) {
  const auto store = [flag, parse, &value](const std::string& text) {
    try {
      value = parse(text);
    } catch (const invalid_input& fault) {
      throw CLI::ValidationError(flag, fault.what());
    }
  };
  return command.add_option_function<std::string>(flag, store, help);
}

inline void add_format(CLI::App& command, file_format& format, const std::string& names) {
  add_parsed(command, "--format", format, parse_file_format,
             names + " (default: by name or content)")
      ->type_name("NAME");
}

inline void add_table_flags(CLI::App& command, table_options& table) {
  command.add_flag_function(
      "--header,!--no-header", [&](std::int64_t sum) { table.header = sum > 0; },
      "Whether a table's first row names its columns");
  const auto separator = [&](const std::string& text) {
    const bool is_tab = text == "tab" || text == "\\t";
    if (!is_tab && text != "blank" && (text.size() != 1 || text == "\""))
      throw CLI::ValidationError("--separator",
                                 "must be tab, blank or one character, but is " + text);
    table.separator = is_tab ? '\t' : text == "blank" ? ' ' : text[0];
  };
  command.add_option_function<std::string>("--separator", separator,
                                           "Between a table's cells: tab, blank or a character");
  command
      .add_option_function<std::string>(
          "--decimal", [&](const std::string& mark) { table.decimal = mark[0]; },
          "A table's decimal mark; the other may then group thousands")
      ->check(CLI::IsMember({".", ","}))
      ->option_text(". or ,");
}

inline void add_record_flags(CLI::App& command, graph_read_options& reading,
                             const std::string& formats) {
  add_format(command, reading.format, formats);
  command.add_flag("--skip-bad-records", reading.skip_bad_records,
                   "Leave out molecules that cannot be read, and say which");
  add_table_flags(command, reading.table);
}

/// How records become graphs.
inline void add_molecule_flags(CLI::App& command, graph_read_options& reading) {
  command.add_flag("--directed", reading.directed, "The edges of a TU data set lead one way");
  command.add_flag("--explicit-hydrogens", reading.explicit_hydrogens,
                   "Make hydrogens vertices, and not counts on their atoms");
  command.add_flag("--geometry", reading.geometry,
                   "Join the atoms of SDF and MOL2 by distance, as those of XYZ");
  command
      .add_option_function<double>(
          "--cutoff", [&](double cutoff) { reading.distances.cutoff = cutoff; },
          "Atoms are joined up to this many angstroms (default: by their radii)")
      ->check(CLI::PositiveNumber);
  add_parsed(command, "--weight", reading.distances.weight, parse_edge_weight,
             "How an edge's weight falls with its length: tent, tent(a), bell or bell(a, b)");
}

inline void add_graph_reading(CLI::App& command, graph_read_options& reading,
                              const std::string& formats) {
  command
      .add_option("--smiles", reading.smiles_column, "A table's SMILES, by title or number from 0")
      ->capture_default_str();
  add_record_flags(command, reading, formats);
  add_molecule_flags(command, reading);
}

inline void add_edge_columns(CLI::App& command, matrix_read_options& reading) {
  command.add_option("--source-column", reading.source_column,
                     "An edge list's sources, by title or number from 0");
  command.add_option("--target-column", reading.target_column, "Its targets");
  command.add_option("--weight-column", reading.weight_column,
                     "Its weights, or an attribute of the edges, or none");
}

inline void add_feature_columns(CLI::App& command, feature_read_options& reading) {
  command.add_option("--label-column", reading.label_column,
                     "A table's labels, by title or number from 0 (default: label, or the last)");
  command
      .add_option("--ignore-column", reading.ignored_columns,
                  "A table's column that is no feature; may be repeated")
      ->allow_extra_args(false);
  command
      .add_option_function<int>(
          "--index-base", [&](int base) { reading.index_base = base; },
          "svmlight's first column (default: 0 if one is seen, else 1)")
      ->check(CLI::IsMember({0, 1}));
}

// A bad extension is a wrong call. A path that cannot be written throws, as a failed job.
inline CLI::Validator writable(void (*check_output)(const std::filesystem::path&)) {
  return {[check_output](const std::string& path) -> std::string {
            try {
              check_output(path);
            } catch (const invalid_input& fault) {
              return fault.what();
            }
            return "";
          },
          ""};
}

/// Refuses a call that would lose one of its files. An empty name is a flag that was not given.
inline void check_files(const std::vector<std::string>& inputs, const std::string& output,
                        const std::string& second_flag = "",
                        const std::string& second_output = "") {
  namespace fs = std::filesystem;
  if (std::ranges::count(inputs, "-") > 1)
    throw CLI::ValidationError("only one input can be standard input");
  const auto resolved = [](const fs::path& name) { return weakly_canonical(absolute(name)); };
  if (!output.empty() && !second_output.empty() && resolved(second_output) == resolved(output))
    throw CLI::ValidationError(second_flag, "is the same file as --output");
  for (const std::string& input : inputs) {
    for (const fs::path& file : files_of_input(input)) {
      std::error_code absent;
      const bool is_first = equivalent(file, output, absent);
      if (!is_first && !equivalent(file, second_output, absent)) continue;
      throw CLI::ValidationError(
          is_first ? "--output" : second_flag,
          "would replace the input " + shown_name(input == "-" ? input : file.string()));
    }
  }
}

}  // namespace sparsewalk::cli
