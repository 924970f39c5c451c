#pragma once

// The flags of gram and nearest.

#include <map>

#include "flags/common.hpp"

namespace sparsewalk::cli {

inline void add_microkernel(CLI::App& command, const std::string& flag, microkernel& kernel,
                            const std::string& help) {
  add_parsed(command, flag, kernel, parse_microkernel, help)->type_name("EXPRESSION");
}

inline void check_gram_output(const std::filesystem::path& path) {
  if (is_libsvm_output(path)) return;
  try {
    check_dense_output(path);
  } catch (const invalid_input& fault) {
    throw invalid_input(std::string(fault.what()) + ", or in .libsvm");
  }
}

inline void check_gram_flags(const gram_request& request) {
  check_files({request.input, request.against, request.pairs}, request.output, "--gradient",
              request.gradient);
  const bool is_libsvm = is_libsvm_output(request.output);
  if (is_libsvm &&
      (request.diagonal || !request.pairs.empty() || request.nodal || request.one_sided)) {
    throw CLI::ValidationError("--output", "LIBSVM's format holds only a whole matrix of graphs");
  }
  if (!is_libsvm && !request.labels.empty())
    throw CLI::ValidationError("--labels", "needs a .libsvm output");
}

inline CLI::Validator fraction() {
  return {[](const std::string& text) -> std::string {
            const double value = text::parse_real(text).value_or(0);
            return value > 0 && value < 1 ? ""
                                          : "must lie strictly between 0 and 1, but is " + text;
          },
          "in (0, 1)"};
}

inline void add_kernel_flags(CLI::App& command, marginalized_kernel& kernel,
                             graph_read_options& reading) {
  // CLI11 stores flags in the order that they are added, so the later ones change the preset.
  const auto preset = [&](const std::string& name) {
    const bool is_3d = name == "molecules-3d";
    kernel = is_3d ? presets::molecules_3d() : presets::molecules_2d();
    reading.geometry = reading.geometry || is_3d;
  };
  command
      .add_option_function<std::string>("--preset", preset,
                                        "A kernel for molecules, which the flags below change")
      ->check(CLI::IsMember({"molecules-2d", "molecules-3d"}));
  add_microkernel(command, "--vertex-kernel", kernel.vertex,
                  "Compares vertices; 1 ignores their features");
  add_microkernel(command, "--edge-kernel", kernel.edge,
                  "Compares edges. Graphs with features need one of these two");
  add_microkernel(command, "--start", kernel.start, "Weighs a vertex x, of n (default 1)");
  command.add_option("-q", kernel.q, "The probability that a walk stops at each step")
      ->check(fraction())
      ->capture_default_str();
  command.add_option("--lmin", kernel.lmin, "1 leaves out the walks of no steps")
      ->check(CLI::IsMember({0, 1}));
  command.add_flag("--normalize,!--no-normalize", kernel.normalize, "Scale self-similarities to 1");
}

inline CLI::App& add_gram(CLI::App& app, gram_request& request) {
  CLI::App& gram = *app.add_subcommand("gram", "Compare graphs by the marginalized kernel");
  const CLI::Validator named([](const std::string& path) { return path.empty() ? "is empty" : ""; },
                             "");
  gram.add_option("INPUT", request.input,
                  "SMILES, SDF, MOL2, XYZ or GraphML, a folder of XYZ or TU, or -")
      ->required();
  gram.add_option("-o,--output", request.output, "A .npy, .csv or .libsvm file")
      ->required()
      ->check(writable(check_gram_output));
  gram.add_option("--labels", request.labels,
                  "For .libsvm: the column, data field or graph feature that labels the rows");
  add_graph_reading(gram, request.reading, "csv, smi, sdf, mol2, xyz, tu or graphml");
  add_kernel_flags(gram, request.kernel, request.reading);
  auto* against =
      gram.add_option("--against", request.against, "Other graphs, for the columns")->check(named);
  auto* pairs =
      gram.add_option("--pairs", request.pairs, "Only these: a file of two indices a line, from 0")
          ->check(named);
  gram.add_flag("--diagonal", request.diagonal, "Only each graph with itself")
      ->excludes(against, pairs);
  auto* nodal = gram.add_flag("--nodal", request.nodal, "Compare vertices with vertices");
  gram.add_flag("--one-sided", request.one_sided, "Compare vertices with whole graphs")
      ->excludes(nodal);
  gram.add_option("--gradient", request.gradient, "Also write the derivatives, along the last axis")
      ->check(writable(check_dense_output));
  gram.final_callback([&] { check_gram_flags(request); });

  static const std::map<std::string, precision> precisions{{"auto", precision::automatic},
                                                           {"single", precision::float32},
                                                           {"double", precision::float64}};
  gram.add_option_function<std::string>(
          "--precision",
          [&](const std::string& name) { request.solver.precision = precisions.at(name); },
          "auto takes double for the pairs that need it")
      ->check(CLI::IsMember(precisions))
      ->default_str("auto");
  gram.add_option("--tolerance", request.solver.tolerance, "The residual at which a pair is done")
      ->check(fraction())
      ->capture_default_str();
  gram.add_option("--max-iterations", request.solver.max_iterations, "Fail past this many")
      ->check(CLI::Range(1, 1'000'000'000))
      ->capture_default_str();
  gram.footer(
      R"(Microkernels: a number, constant(c), kronecker_delta(f, h), square_exponential(f, l),
rational_quadratic(f, l, alpha), product(f), dot_product(f), table(f, [[1, 0], [0, 1]]),
convolution(k), normalize(k), and formulas in them, x.f, y.f and parameter(name, value).

Example:
  printf '2\n\nH 0 0 0\nF 0 0 0.92\n2\n\nH 0 0 0\nCl 0 0 1.27\n' > two.xyz
  sparsewalk gram two.xyz --vertex-kernel 'kronecker_delta(element, 0.2)' -q 0.05 -o K.csv)");
  return gram;
}

inline CLI::App& add_nearest(CLI::App& app, nearest_request& request) {
  CLI::App& nearest =
      *app.add_subcommand("nearest", "Find a library's graphs that are most like each query");
  nearest.add_option("LIBRARY", request.library, "Any input of gram")->required();
  nearest.add_option("--query", request.query, "Graphs of the same kind")->required();
  nearest.add_option("-k", request.k, "Matches for each query")
      ->check(CLI::Range(1, INT32_MAX))
      ->capture_default_str();
  nearest
      .add_option("-o,--output", request.output,
                  "A .csv or .tsv file; its rows and ranks count from 0")
      ->required()
      ->check(writable(check_vertices_output));
  nearest.add_flag("--titles", request.titles, "Also write both graphs' names, or their SMILES");
  add_graph_reading(nearest, request.reading, "csv, smi, sdf, mol2, xyz, tu or graphml");
  nearest.add_option("--query-smiles", request.query_smiles,
                     "The queries' column, if it is another");
  request.kernel.normalize = true;
  add_kernel_flags(nearest, request.kernel, request.reading);
  nearest.final_callback([&] {
    check_files({request.library, request.query}, request.output);
    if (request.query_smiles.empty()) request.query_smiles = request.reading.smiles_column;
    if (nearest.count("--preset") > 0 && nearest.count("--normalize") == 0)
      request.kernel.normalize = true;
    for (const char* flag : {"--start", "-q", "--lmin", "--normalize"}) {
      if (nearest.count(flag) > 0 && !request.kernel.vertex.is_given() &&
          !request.kernel.edge.is_given())
        throw CLI::ValidationError(flag, "needs --preset, --vertex-kernel or --edge-kernel");
    }
  });
  nearest.footer(
      R"(With no kernel given, the library's features choose one that tells its graphs apart.

Example:
  printf 'CCO\nCCCO\nc1ccccc1\nCc1ccccc1\n' > library.smi
  printf 'CCc1ccccc1\n' > query.smi
  sparsewalk nearest library.smi --query query.smi -k 2 --titles -o hits.csv)");
  return nearest;
}

}  // namespace sparsewalk::cli
