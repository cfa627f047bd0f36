// The command line of `beans`.
#include <fmt/core.h>
#include <malloc.h>

#include <CLI/CLI.hpp>
#include <map>

#include "compiler/driver/commands.h"

namespace {

using beans::driver::BuildOptions;
using beans::driver::Front;
using beans::driver::kMostWorkers;
using beans::driver::Output;
using beans::driver::Request;
using beans::driver::Sanitizer;

constexpr int kUsageError = 2;

template <class T>
CLI::Option* add_choice(CLI::App& command, const std::string& name, T& target,
                        const std::map<std::string, T>& choices, const std::string& help) {
  auto choose = [&target, choices](const std::string& word) { target = choices.at(word); };
  return command.add_option_function<std::string>(name, choose, help)->check(CLI::IsMember(choices));
}

void add_pass_options(CLI::App& command, beans::pipeline::PassOptions& passes) {
  std::vector<std::string> names = beans::pipeline::pass_names();
  names.emplace_back("all");
  auto add_list = [&](const std::string& name, std::vector<std::string>& list, const std::string& help) {
    auto append = [&list](const std::vector<std::string>& words) {
      list.insert(list.end(), words.begin(), words.end());
    };
    command.add_option_function<std::vector<std::string>>(name, append, help)
        ->allow_extra_args(false)
        ->delimiter(',')
        ->check(CLI::IsMember(names).description(""))
        ->type_name("PASS,...");
  };
  command.add_flag_callback(
      "--no-reuse", [&] { passes.disabled.emplace_back("reuse"); }, "Never reuse a cell in place");
  command.add_flag_callback(
      "--no-borrow", [&] { passes.disabled.emplace_back("borrow"); }, "Infer no borrowed parameter");
  add_list("--no-pass", passes.disabled, "Turn these passes off: see `beans passes`; `all` for all");
  add_list("--dump-after", passes.dump_after, "Print the IR to standard error after these passes");
  command.add_flag("--check-ir", passes.check, "Check types and ownership after every pass");
}

void add_build_options(CLI::App& command, BuildOptions& options) {
  add_choice(command, "--rc", options.all_atomic, {{"hybrid", false}, {"atomic", true}},
             "Count atomically only what tasks share (hybrid, the default), or everything");
  add_choice(command, "--sanitize", options.sanitizer,
             {{"thread", Sanitizer::Thread}, {"address", Sanitizer::Address}},
             "Build program and runtime with that sanitizer");
  command.add_flag("--check-heap", options.check_heap,
                   "Trap at a double free, a use after free, a wrong owner or a leak");
  command.add_flag("--stats", options.stats, "Count events, and report them at exit");
  command.add_option("-O", options.optimisation, "The C++ compiler's optimisation level (default: 2)")
      ->check(CLI::Range(0, 3));
  add_pass_options(command, options.passes);
}

void add_front_options(CLI::App& command, beans::driver::FrontOptions& front) {
  add_choice(command, "--front", front.kind, {{"beans", Front::BuiltIn}, {"lean", Front::Lean}},
             "Who elaborates a file: beans itself (the default), or an installed Lean 4.33");
  command.add_option("--exe", front.executable, "Which executable of a Lake project")->type_name("NAME");
  command.add_option("-I", front.module_roots, "Look for imported modules there too")
      ->allow_extra_args(false)
      ->type_name("DIR");
}

CLI::App& add_file_command(CLI::App& app, Request& request, const std::string& name,
                           const std::string& help) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.add_option("FILE", request.file, "A .lean or .lrc file, or the directory of a Lake project")
      ->required();
  add_front_options(command, request.front);
  add_build_options(command, request.options);
  return command;
}

// Everything after FILE is the program's, word for word.
CLI::App& add_running_command(CLI::App& app, Request& request, const std::string& name,
                              const std::string& help) {
  CLI::App& command = *app.add_subcommand(name, help)->prefix_command();
  add_front_options(command, request.front);
  command.footer(fmt::format(
      "After the options come FILE, a .lean or .lrc file or a Lake project, and the program's arguments:\n"
      "  beans {} [OPTIONS] FILE [ARGS...]",
      name));
  return command;
}

void take_program(const CLI::App& command, Request& request) {
  std::vector<std::string> words = command.remaining();
  if (words.empty()) throw CLI::RequiredError("FILE");
  if (words[0].starts_with('-')) throw CLI::ExtrasError({words[0]});
  request.file = words[0];
  request.arguments.assign(words.begin() + 1, words.end());
}

void describe_commands(CLI::App& app, Request& request) {
  CLI::App& run =
      add_running_command(app, request, "run", "Compile a program, unless it is cached, and run it");
  run.add_option("-j,--workers", request.workers, "Threads that compute (default: all CPUs)")
      ->check(CLI::Range(1U, kMostWorkers));
  run.add_flag("--interpret", request.interprets,
               "Start at once, with no C++ compiler; the program runs slower");
  add_build_options(run, request.options);

  CLI::App& build =
      add_file_command(app, request, "build", "Make an executable that needs no beans installation");
  build.add_option("-o,--output", request.output_path, "Where to write it")->required();
  build.add_flag("--native", request.options.is_for_this_machine,
                 "Use this machine's vector instructions, as `run` does");
  add_file_command(app, request, "check", "Report errors only");
  add_choice(
      add_file_command(app, request, "emit", "Print the program as one stage of the compiler leaves it"),
      "--stage", request.stage,
      {{"lowered", Output::Lowered},
       {"pure", Output::Pure},
       {"rc", Output::Rc},
       {"low", Output::Low},
       {"cpp", Output::Cpp}},
      "λpure before or after optimisation, λRC (the default), the low-level IR, or C++");
  add_file_command(app, request, "explain", "Say what is reused, borrowed and allocated, by source line");

  CLI::App& stress =
      add_running_command(app, request, "stress", "Run a program under many schedules, with every check");
  stress.add_option("--seconds", request.stress.seconds, "How long to go on, after building (default: 60)")
      ->check(CLI::Range(0.0, 1e7).description(""));
  stress.add_option("--runs", request.stress.most_runs, "Stop after this many runs")
      ->check(CLI::Range(1, 1 << 30).description(""));
  stress.add_option("--seed", request.stress.first_seed, "The first schedule's seed (default: 1)")
      ->check(CLI::Range(int64_t{0}, int64_t{1} << 62).description(""));
  stress.add_option("--timeout", request.stress.hang_seconds, "Seconds after which a run counts as a hang")
      ->check(CLI::Range(0.01, 1e7).description(""));
  stress.add_flag("--ignore-output", request.stress.ignore_output,
                  "Allow standard output to differ between runs");
  add_pass_options(stress, request.options.passes);

  CLI::App& bench =
      add_running_command(app, request, "bench", "Time a program with atomic and hybrid counts, and more");
  bench.add_option("--json", request.bench.json_path, "Save the results there too")->type_name("OUT");
  bench.add_option("--rounds", request.bench.rounds, "Timed runs of each variant (default: 5 to 30)")
      ->check(CLI::Range(2U, 100000U).description(""));
  bench.add_option("-j,--workers", request.bench.workers, "The most workers (default: all CPUs)")
      ->check(CLI::Range(1U, kMostWorkers));

  app.add_subcommand("passes", "List the passes that can be turned off, in order");
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): CLI11 throws only for a faulty description
int main(int argc, char** argv) {
  // Or the heap of the compiler's thread grows by a system call for every few pages.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 4 << 20);
  Request request;
  CLI::App app("Compiles Lean 4 programs to native code on a parallel reference-counting runtime.", "beans");
  app.set_version_flag("--version", "beans " BEANS_VERSION);
  app.require_subcommand(0, 1);
  describe_commands(app, request);
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) {
      fmt::print(stderr, "{}", app.help());
      return kUsageError;
    }
    const CLI::App& command = *app.get_subcommands()[0];
    request.command = command.get_name();
    if (command.get_prefix_command()) take_program(command, request);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageError;
  }
  if (request.command != "passes") return perform(request);
  for (const std::string& name : beans::pipeline::pass_names()) fmt::print("{}\n", name);
  return 0;
}
