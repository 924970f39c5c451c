#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>
#include <map>

#include "commands.hpp"
#include "terminal.hpp"

namespace sparsewalk::cli {
namespace {

constexpr int failed_job = 1;
constexpr int wrong_call = 2;

void add_backend_flags(CLI::App& command, backend_flags& flags) {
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

void add_microkernel(CLI::App& command, const std::string& flag, microkernel& kernel,
                     const std::string& help) {
  const auto parse = [flag, &kernel](const std::string& text) {
    try {
      kernel = parse_microkernel(text);
    } catch (const invalid_input& fault) {
      throw CLI::ValidationError(flag, fault.what());
    }
  };
  command.add_option_function<std::string>(flag, parse, help)->type_name("EXPRESSION");
}

CLI::Validator fraction() {
  return {[](const std::string& text) -> std::string {
            double value = 0;
            const bool is_number = CLI::detail::lexical_cast(text, value);
            return is_number && value > 0 && value < 1
                       ? ""
                       : "must lie strictly between 0 and 1, but is " + text;
          },
          "in (0, 1)"};
}

// A bad extension is a wrong call. A path that cannot be written throws, as a failed job.
CLI::Validator writable(void (*check_output)(const std::filesystem::path&)) {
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

void check_distinct(const std::string& flag, const std::string& path, const std::string& output) {
  const auto resolved = [](const std::string& name) {
    return weakly_canonical(std::filesystem::absolute(name));
  };
  if (!path.empty() && resolved(path) == resolved(output)) {
    throw CLI::ValidationError(flag, "is the same file as --output");
  }
}

CLI::App& add_gram(CLI::App& app, gram_request& request) {
  CLI::App& gram = *app.add_subcommand("gram", "Compare graphs by the marginalized kernel");
  const CLI::Validator named([](const std::string& path) { return path.empty() ? "is empty" : ""; },
                             "");
  gram.add_option("INPUT", request.input, "A TU data set's folder, or a .xyz file")->required();
  gram.add_option("-o,--output", request.output, "A .npy or .csv file")
      ->required()
      ->check(writable(check_dense_output));
  add_microkernel(gram, "--vertex-kernel", request.kernel.vertex, "Compares vertices (default 1)");
  add_microkernel(gram, "--edge-kernel", request.kernel.edge, "Compares edges (default 1)");
  add_microkernel(gram, "--start", request.kernel.start, "Weighs a vertex x, of n (default 1)");
  gram.add_option("-q", request.kernel.q, "The probability that a walk stops at each step")
      ->check(fraction())
      ->capture_default_str();
  gram.add_option("--lmin", request.kernel.lmin, "1 leaves out the walks of no steps")
      ->check(CLI::IsMember({0, 1}));
  gram.add_flag("--normalize", request.kernel.normalize, "Scale self-similarities to 1");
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
  gram.final_callback([&] { check_distinct("--gradient", request.gradient, request.output); });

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
      "Microkernels: a number, constant(c), kronecker_delta(f, h), square_exponential(f, l),\n"
      "rational_quadratic(f, l, alpha), product(f), dot_product(f), table(f, [[1, 0], [0, 1]]),\n"
      "convolution(k), normalize(k), and formulas in them, x.f, y.f and parameter(name, value).\n\n"
      "Example:\n"
      "  sparsewalk gram NCI1 --vertex-kernel 'kronecker_delta(label, 0.5)' -q 0.05 -o K.npy");
  return gram;
}

constexpr const char* graph_input = "A Matrix Market file or an edge list";

// CLI11 would wrap a negative number around, and read a leading zero as octal.
void add_count(CLI::App& command, const std::string& flag, std::uint64_t& count,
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

void add_set_flags(CLI::App& command, set_request& request) {
  static const std::map<std::string, vertex_order> orders{{"random", vertex_order::random},
                                                          {"degree", vertex_order::degree},
                                                          {"index", vertex_order::index}};
  command.add_option("INPUT", request.input, graph_input)->required();
  command.add_option("-o,--output", request.output, "A .txt, .tsv or .csv file")
      ->required()
      ->check(writable(check_vertices_output));
  add_count(command, "-k", request.k, "Members are more than this many edges apart");
  command
      .add_option_function<std::string>(
          "--order", [&](const std::string& name) { request.order = orders.at(name); },
          "Which vertices come first: degree takes the lowest")
      ->check(CLI::IsMember(orders))
      ->default_str("random");
  add_count(command, "--seed", request.seed, "For the random order");
  command.add_flag("--symmetrize", request.symmetrize, "Take one-way edges in both directions");
}

CLI::App& add_mis(CLI::App& app, set_request& request) {
  CLI::App& mis = *app.add_subcommand("mis", "List a distance-k maximal independent set");
  add_set_flags(mis, request);
  mis.footer("Example:\n  sparsewalk mis mesh.mtx -k 2 -o members.txt");
  return mis;
}

CLI::App& add_aggregate(CLI::App& app, set_request& request) {
  CLI::App& aggregate =
      *app.add_subcommand("aggregate", "Join each vertex to the nearest member of such a set");
  add_set_flags(aggregate, request);
  aggregate.add_option("--coarse", request.coarse, "Also write the graph of the aggregates")
      ->check(writable(check_matrix_output));
  aggregate.final_callback([&] { check_distinct("--coarse", request.coarse, request.output); });
  aggregate.footer(
      "Example:\n  sparsewalk aggregate mesh.mtx -k 2 -o aggregates.txt --coarse coarse.mtx");
  return aggregate;
}

CLI::App& add_reverse(CLI::App& app, std::string& input, std::string& output) {
  CLI::App& reverse = *app.add_subcommand("reverse", "Reverse every edge, or transpose a matrix");
  reverse.add_option("INPUT", input, graph_input)->required();
  reverse.add_option("-o,--output", output, "A .mtx file, or a .txt, .tsv or .csv edge list")
      ->required()
      ->check(writable(check_matrix_output));
  reverse.footer("Example:\n  sparsewalk reverse links.csv -o backlinks.csv");
  return reverse;
}

constexpr const char* feature_input = "An svmlight file, or a table such as CSV";

void add_reading_flags(CLI::App& command, feature_read_options& reading) {
  command.add_option("--label-column", reading.label_column,
                     "A table's labels, by title or number from 0 (default: the last)");
  command
      .add_option_function<int>(
          "--index-base", [&](int base) { reading.index_base = base; },
          "svmlight's first column (default: 0 if one is seen, else 1)")
      ->check(CLI::IsMember({0, 1}));
}

CLI::App& add_class_stats(CLI::App& app, statistics_request& request) {
  static const std::map<std::string, std::optional<statistic>> statistics{
      {"count", std::nullopt},
      {"sum", statistic::sum},
      {"sum-squares", statistic::sum_of_squares},
      {"nonzeros", statistic::nonzeros},
      {"mean", statistic::mean},
      {"variance", statistic::variance}};
  CLI::App& stats = *app.add_subcommand("class-stats", "A statistic of each feature in each class");
  stats.add_option("INPUT", request.input, feature_input)->required();
  stats.add_option("-o,--output", request.output, "A .npy or .csv file, with a row for each class")
      ->required()
      ->check(writable(check_dense_output));
  stats
      .add_option_function<std::string>(
          "--stat", [&](const std::string& name) { request.wanted = statistics.at(name); },
          "count gives one number a class")
      ->required()
      ->check(CLI::IsMember(statistics));
  stats.add_option("--ddof", request.ddof, "A variance's divisor is the count less this")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  add_reading_flags(stats, request.reading);
  stats.footer(
      "Example:\n  sparsewalk class-stats cells.csv --label-column type --stat mean -o means.npy");
  return stats;
}

CLI::App& add_naive_bayes(CLI::App& app, bayes_request& request) {
  static const std::map<std::string, bayes_model> models{{"multinomial", bayes_model::multinomial},
                                                         {"bernoulli", bayes_model::bernoulli},
                                                         {"complement", bayes_model::complement},
                                                         {"gaussian", bayes_model::gaussian},
                                                         {"categorical", bayes_model::categorical}};
  CLI::App& bayes = *app.add_subcommand("naive-bayes", "Fit a classifier, and predict labels");
  bayes.add_option("TRAIN", request.train, feature_input)->required();
  bayes
      .add_option("--predict", request.test,
                  "The rows to classify; with labels, the accuracy is printed")
      ->required();
  bayes.add_option("-o,--output", request.output, "A .txt file, with a label a line")
      ->required()
      ->check(writable(check_vertices_output));
  bayes
      .add_option_function<std::string>(
          "--model", [&](const std::string& name) { request.model.model = models.at(name); },
          "How features are distributed")
      ->check(CLI::IsMember(models))
      ->default_str("multinomial");
  bayes.add_option("--alpha", request.model.alpha, "Added to every count")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  bayes
      .add_option("--threshold", request.model.threshold,
                  "For bernoulli: a feature is present above this")
      ->capture_default_str();
  bayes
      .add_option("--min-categories", request.model.min_categories,
                  "For categorical: room for those that TRAIN lacks")
      ->check(CLI::Range(1, INT32_MAX));
  add_reading_flags(bayes, request.reading);
  bayes.footer(
      "Example:\n  sparsewalk naive-bayes train.svm --predict test.svm --model bernoulli -o "
      "labels.txt");
  return bayes;
}

int run(int argc, char** argv) {
  CLI::App app("Sparse-graph algorithms for GPUs and CPUs", "sparsewalk");
  app.set_version_flag("--version", version());
  app.require_subcommand(0, 1);

  backend_flags backend;
  gram_request request;
  CLI::App& gram = add_gram(app, request);
  std::string input;
  std::string output;
  CLI::App& reverse = add_reverse(app, input, output);
  set_request set;
  CLI::App& mis = add_mis(app, set);
  set_request roots;
  roots.k = 2;
  CLI::App& aggregate = add_aggregate(app, roots);
  statistics_request statistics;
  CLI::App& stats = add_class_stats(app, statistics);
  bayes_request classifier;
  CLI::App& bayes = add_naive_bayes(app, classifier);
  CLI::App& info = *app.add_subcommand("info", "Describe an input, or this build and its GPUs");
  info.add_option("INPUT", input, "A TU data set's folder, or a file of any format that is read");
  info.footer("Example:\n  sparsewalk info molecules.xyz");
  for (CLI::App* command : {&gram, &reverse, &mis, &aggregate, &stats, &bayes, &info})
    add_backend_flags(*command, backend);

  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty())
      throw CLI::RequiredError(
          "A command (gram, reverse, mis, aggregate, class-stats, naive-bayes or info)");
  } catch (const CLI::ParseError& fault) {
    if (fault.get_exit_code() == 0) return app.exit(fault);
    say(std::string(fault.what()) + " (see --help)");
    return wrong_call;
  }
  if (gram.parsed()) run_gram(request, backend);
  if (reverse.parsed()) run_reverse(input, output, backend);
  if (mis.parsed()) run_mis(set, backend);
  if (aggregate.parsed()) run_aggregate(roots, backend);
  if (stats.parsed()) run_class_stats(statistics, backend);
  if (bayes.parsed()) run_naive_bayes(classifier, backend);
  if (info.parsed()) run_info(input, backend);
  return 0;
}

}  // namespace
}  // namespace sparsewalk::cli

int main(int argc, char** argv) {
  // A file size limit should fail the write, which cleans up, and not kill the process.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  try {
    return sparsewalk::cli::run(argc, argv);
  } catch (const std::bad_alloc&) {
    sparsewalk::cli::say("error: out of memory");
  } catch (const std::exception& fault) {
    sparsewalk::cli::say(std::string("error: ") + fault.what());
  }
  return sparsewalk::cli::failed_job;
}
