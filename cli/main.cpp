#include <CLI/CLI.hpp>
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
CLI::Validator writable_output() {
  return {[](const std::string& path) -> std::string {
            try {
              check_dense_output(path);
            } catch (const invalid_input& fault) {
              return fault.what();
            }
            return "";
          },
          ""};
}

CLI::App& add_gram(CLI::App& app, gram_request& request) {
  CLI::App& gram = *app.add_subcommand("gram", "Compare graphs by the marginalized kernel");
  const CLI::Validator named([](const std::string& path) { return path.empty() ? "is empty" : ""; },
                             "");
  gram.add_option("INPUT", request.input, "A TU data set's folder, or a .xyz file")->required();
  gram.add_option("-o,--output", request.output, "A .npy or .csv file")
      ->required()
      ->check(writable_output());
  add_microkernel(gram, "--vertex-kernel", request.kernel.vertex, "Compares vertices (default 1)");
  add_microkernel(gram, "--edge-kernel", request.kernel.edge, "Compares edges (default 1)");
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
      "Microkernels: a number, constant(c), kronecker_delta(feature, h),\n"
      "square_exponential(feature, length_scale), and their sums and products.\n\n"
      "Example:\n"
      "  sparsewalk gram NCI1 --vertex-kernel 'kronecker_delta(label, 0.5)' -q 0.05 -o K.npy");
  return gram;
}

int run(int argc, char** argv) {
  CLI::App app("Sparse-graph algorithms for GPUs and CPUs", "sparsewalk");
  app.set_version_flag("--version", version());
  app.require_subcommand(0, 1);

  backend_flags backend;
  gram_request request;
  CLI::App& gram = add_gram(app, request);
  add_backend_flags(gram, backend);

  std::string described;
  CLI::App& info = *app.add_subcommand("info", "Describe an input, or this build and its GPUs");
  info.add_option("INPUT", described, "A TU data set's folder, or a .xyz file");
  info.footer("Example:\n  sparsewalk info molecules.xyz");
  add_backend_flags(info, backend);

  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command, gram or info,");
  } catch (const CLI::ParseError& fault) {
    if (fault.get_exit_code() == 0) return app.exit(fault);
    say(std::string(fault.what()) + " (see --help)");
    return wrong_call;
  }
  if (gram.parsed()) run_gram(request, backend);
  if (info.parsed()) run_info(described, backend);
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
