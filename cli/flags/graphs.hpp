#pragma once

// The flags of reverse, mis and aggregate.

#include <charconv>
#include <map>

#include "flags/common.hpp"

namespace sparsewalk::cli {

inline void add_graph_input(CLI::App& command, matrix_request& request) {
  command
      .add_option("INPUT", request.input,
                  "Matrix Market, an edge list, METIS, DIMACS or GraphML; - is standard input")
      ->required();
  add_format(command, request.reading.format, "mtx, edges, metis, dimacs or graphml");
  add_edge_columns(command, request.reading);
  add_table_flags(command, request.reading.table);
}

inline void add_vertex_output(CLI::App& command, matrix_request& request) {
  command.add_option("-o,--output", request.output, "A .txt, .tsv or .csv file")
      ->required()
      ->check(writable(check_vertices_output));
}

inline void add_symmetrize(CLI::App& command, bool& symmetrize) {
  command.add_flag("--symmetrize", symmetrize, "Take one-way edges in both directions");
}

// CLI11 would wrap a negative number around, and read a leading zero as octal.
inline void add_count(CLI::App& command, const std::string& flag, std::uint64_t& count,
                      const std::string& help) {
  const auto parse = [flag, &count](const std::string& text) {
    const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (status != std::errc{} || end != text.data() + text.size())
      throw CLI::ValidationError(flag, "must be a whole number from 0 to 2^64 - 1, but is " + text);
  };
  command.add_option_function<std::string>(flag, parse, help)
      ->type_name("N")
      ->default_str(std::to_string(count));
}

inline void add_set_flags(CLI::App& command, set_request& request) {
  static const std::map<std::string, vertex_order> orders{
      {"random", vertex_order::random},
      {"degree", vertex_order::degree},
      {"degree-then-random", vertex_order::degree_then_random},
      {"index", vertex_order::index}};
  add_graph_input(command, request);
  add_vertex_output(command, request);
  add_count(command, "-k", request.k, "Members are more than this many edges apart");
  command
      .add_option_function<std::string>(
          "--order", [&](const std::string& name) { request.order = orders.at(name); },
          "Which vertices come first: degree takes the lowest")
      ->check(CLI::IsMember(orders))
      ->default_str("random");
  add_count(command, "--seed", request.seed, "For the random orders");
  add_symmetrize(command, request.symmetrize);
}

inline CLI::App& add_mis(CLI::App& app, set_request& request) {
  CLI::App& mis = *app.add_subcommand("mis", "List a distance-k maximal independent set");
  add_set_flags(mis, request);
  mis.final_callback([&] { check_files({request.input}, request.output); });
  mis.footer(R"(Example:
  printf '1 2\n2 3\n3 4\n' | sparsewalk mis - -k 2 --symmetrize -o members.txt)");
  return mis;
}

inline CLI::App& add_aggregate(CLI::App& app, set_request& request) {
  CLI::App& aggregate =
      *app.add_subcommand("aggregate", "Join each vertex to the nearest member of such a set");
  add_set_flags(aggregate, request);
  aggregate.add_option("--coarse", request.coarse, "Also write the graph of the aggregates")
      ->check(writable(check_matrix_output));
  aggregate.final_callback(
      [&] { check_files({request.input}, request.output, "--coarse", request.coarse); });
  aggregate.footer(R"(Example:
  printf '1 2\n2 3\n3 4\n' | sparsewalk aggregate - --symmetrize -o parts.txt --coarse coarse.mtx)");
  return aggregate;
}

inline CLI::App& add_reverse(CLI::App& app, matrix_request& request) {
  CLI::App& reverse = *app.add_subcommand("reverse", "Reverse every edge, or transpose a matrix");
  add_graph_input(reverse, request);
  reverse
      .add_option("-o,--output", request.output, "A .mtx file, or a .txt, .tsv or .csv edge list")
      ->required()
      ->check(writable(check_matrix_output));
  reverse.final_callback([&] { check_files({request.input}, request.output); });
  reverse.footer(R"(Example:
  printf 'from,to\nhome,news\nnews,story\n' | sparsewalk reverse - -o backlinks.csv)");
  return reverse;
}

}  // namespace sparsewalk::cli
