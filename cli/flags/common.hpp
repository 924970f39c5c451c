#pragma once

// Flags and checks that several commands have.

#include <CLI/CLI.hpp>

#include "commands.hpp"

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

inline void add_graph_reading(CLI::App& command, graph_read_options& reading,
                              const std::string& formats) {
  add_format(command, reading.format, formats);
  command.add_flag("--skip-bad-records", reading.skip_bad_records,
                   "Leave out SDF records that cannot be read, and say which");
}

inline void add_table_reading(CLI::App& command, feature_read_options& reading) {
  command.add_option("--label-column", reading.label_column,
                     "A table's labels, by title or number from 0 (default: the last)");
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

inline void check_one_standard_input(std::initializer_list<std::string_view> inputs) {
  if (std::ranges::count(inputs, "-") > 1)
    throw CLI::ValidationError("only one input can be standard input");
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

inline void check_distinct(const std::string& flag, const std::string& path,
                           const std::string& output) {
  const auto resolved = [](const std::string& name) {
    return weakly_canonical(std::filesystem::absolute(name));
  };
  if (!path.empty() && resolved(path) == resolved(output)) {
    throw CLI::ValidationError(flag, "is the same file as --output");
  }
}

}  // namespace sparsewalk::cli
