#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <iostream>
#include <map>
#include <thread>

#include "flags/analysis.hpp"
#include "flags/features.hpp"
#include "flags/gram.hpp"
#include "flags/graphs.hpp"
#include "flags/models.hpp"
#include "terminal.hpp"

namespace sparsewalk::cli {
namespace {

constexpr int failed_job = 1;
constexpr int wrong_call = 2;

CLI::App& add_info(CLI::App& app, info_request& request) {
  CLI::App& info = *app.add_subcommand("info", "Describe an input, or this build and its GPUs");
  info.add_option("INPUT", request.input, "A file of any format that is read, a folder, or -");
  add_graph_reading(info, request.graphs, "Any of the other commands' formats");
  add_feature_columns(info, request.features);
  add_edge_columns(info, request.matrix);
  info.footer(R"(Example:
  printf '2\n\nH 0 0 0\nF 0 0 0.92\n' | sparsewalk info -)");
  return info;
}

/// For the first word that is close to a command, or to a flag of the command that was named.
std::string suggest(const CLI::App& app, const std::vector<std::string>& words) {
  const std::vector<CLI::App*> named = app.get_subcommands();
  std::vector<std::string> known;
  if (named.empty()) {
    for (const CLI::App* command : app.get_subcommands(nullptr))
      known.push_back(command->get_name());
  } else {
    for (const CLI::Option* flag : named[0]->get_options()) {
      for (const std::string& name : flag->get_lnames()) known.push_back("--" + name);
    }
  }
  for (const std::string& word : words) {
    const std::string name = word.substr(0, word.find('='));
    if (name.starts_with("--") == named.empty() || std::ranges::count(known, name) > 0) continue;
    if (std::string hint = text::suggestion(name, known); !hint.empty()) return hint;
  }
  return "";
}

void end_by_signal(int number) {
  remove_unfinished_outputs();  // NOLINT(bugprone-signal-handler): it only unlinks
  static_cast<void>(std::signal(number, SIG_DFL));
  static_cast<void>(std::raise(number));
}

/// Newer versions of RDKit catch Ctrl-C themselves, and go on with a partial result. No handler
/// gets a signal that all threads block, so one thread waits for it.
void await_interrupt() {
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  pthread_sigmask(SIG_BLOCK, &interrupt, nullptr);
  if (std::signal(SIGINT, SIG_DFL) == SIG_IGN) return;
  std::thread([interrupt] {
    int number = 0;
    sigwait(&interrupt, &number);
    pthread_sigmask(SIG_UNBLOCK, &interrupt, nullptr);
    for (;;) end_by_signal(number);  // RDKit may put its handler back in between.
  }).detach();
}

void handle_signals() {
  // A file size limit should fail the write, which cleans up, and not kill the process.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  for (const int number : {SIGTERM, SIGHUP, SIGPIPE}) {
    // Under nohup, or in the background, some are ignored and must stay so.
    if (std::signal(number, end_by_signal) == SIG_IGN)
      static_cast<void>(std::signal(number, SIG_IGN));
  }
  await_interrupt();
}

/// A closed standard stream would lend its number to the next file that is opened. Its stand-in
/// faces the wrong way, so that using it still fails.
void hold_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

int run(int argc, char** argv) {
  CLI::App app("Graph kernels, models on them, and sparse-graph algorithms, for GPUs and CPUs",
               "sparsewalk");
  app.set_version_flag("--version", version());
  app.require_subcommand(0, 1);

  backend_flags backend;
  std::map<const CLI::App*, std::function<void()>> jobs;
  const auto offer = [&](auto add_flags, auto& request, auto run_command) {
    CLI::App& command = add_flags(app, request);
    add_backend_flags(command, backend);
    jobs[&command] = [&, run_command] { run_command(request, backend); };
  };
  fit_request training;
  offer(add_fit, training, run_fit);
  predict_request unseen;
  offer(add_predict, unseen, run_predict);
  suggest_request pool;
  offer(add_suggest, pool, run_suggest);
  update_request measured;
  offer(add_update, measured, run_update);
  nearest_request search;
  offer(add_nearest, search, run_nearest);
  gram_request request;
  offer(add_gram, request, run_gram);
  analysis_request analysis;
  offer(add_bfs, analysis, run_bfs);
  offer(add_shortest_paths, analysis, run_shortest_paths);
  offer(add_components, analysis, run_components);
  offer(add_page_rank, analysis, run_page_rank);
  offer(add_rcm, analysis, run_rcm);
  matrix_request reversal;
  offer(add_reverse, reversal, run_reverse);
  set_request set;
  offer(add_mis, set, run_mis);
  set_request roots;
  roots.k = 2;
  offer(add_aggregate, roots, run_aggregate);
  statistics_request statistics;
  offer(add_class_stats, statistics, run_class_stats);
  bayes_request classifier;
  offer(add_naive_bayes, classifier, run_naive_bayes);
  info_request described;
  offer(add_info, described, run_info);

  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty())
      throw CLI::RequiredError(
          "A command (" + text::joined(app.get_subcommands(nullptr), &CLI::App::get_name) + ")");
  } catch (const CLI::ParseError& fault) {
    if (fault.get_exit_code() == 0) return app.exit(fault);
    say(fault.what() + suggest(app, {argv + 1, argv + argc}) + " (see --help)");
    return wrong_call;
  }
  for (graph_read_options* reading :
       {&training.reading, &unseen.reading, &pool.reading, &measured.reading, &search.reading,
        &request.reading, &described.graphs})
    reading->threads = backend.threads;
  jobs.at(app.get_subcommands().front())();
  if (!std::cout.flush()) throw io_error("cannot write to standard output");
  return 0;
}

}  // namespace
}  // namespace sparsewalk::cli

int main(int argc, char** argv) {
  sparsewalk::cli::hold_standard_streams();
  try {
    sparsewalk::cli::handle_signals();
    return sparsewalk::cli::run(argc, argv);
  } catch (const std::bad_alloc&) {
    sparsewalk::cli::say("error: out of memory");
  } catch (const std::exception& fault) {
    sparsewalk::cli::say(std::string("error: ") + fault.what());
  }
  return sparsewalk::cli::failed_job;
}
