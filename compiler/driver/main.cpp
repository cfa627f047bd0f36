// The command line of `beans`.
#include <fmt/core.h>
#include <malloc.h>

#include <CLI/CLI.hpp>
#include <map>

#include "compiler/driver/commands.h"
#include "compiler/driver/installation.h"
#include "compiler/ir/reference.h"

namespace {

using beans::driver::BuildOptions;
using beans::driver::Counting;
using beans::driver::Front;
using beans::driver::kMostWorkers;
using beans::driver::Output;
using beans::driver::Request;
using beans::driver::Sanitizer;

constexpr int kUsageError = 2;
constexpr unsigned kMostLocalRanks = 256;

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
  add_choice(command, "--rc", options.counting,
             {{"hybrid", Counting::Hybrid}, {"atomic", Counting::Atomic}, {"shared", Counting::Shared}},
             "Count atomically what tasks share (hybrid, the default), or everything; shared never promotes");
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

void add_source_options(CLI::App& command, Request& request) {
  beans::driver::FrontOptions& front = request.front;
  command
      .add_option("--link", request.options.links, "A C or C++ file, an object, an archive, -lNAME or -LDIR")
      ->allow_extra_args(false)
      ->type_name("WHAT");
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
  command.add_option("FILE", request.file, "A .lean, .lrc or .cpp file, or the directory of a Lake project")
      ->required();
  add_source_options(command, request);
  add_build_options(command, request.options);
  command.add_flag("--shared", request.is_shared, "Make a shared library of the @[export] definitions");
  command
      .add_flag("--mpi", request.options.uses_mpi,
                "Make a program for mpiexec or srun, whose ranks share its pure tasks")
      ->excludes("--shared");
  return command;
}

// Everything after FILE is the program's, word for word.
CLI::App& add_running_command(CLI::App& app, Request& request, const std::string& name,
                              const std::string& help) {
  CLI::App& command = *app.add_subcommand(name, help)->prefix_command();
  add_source_options(command, request);
  command.footer(fmt::format(
      "After the options come FILE, a source file or a Lake project, and the program's arguments:\n"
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

template <class T>
CLI::Option* add_number(CLI::App& command, const std::string& name, T& target, double least, double most,
                        const std::string& help) {
  const auto check = [=](const std::string& word) {
    const double number = std::strtod(word.c_str(), nullptr);
    return number >= least && number <= most ? "" : fmt::format("{} is not from {} to {}", word, least, most);
  };
  return command.add_option(name, target, help)->check(check);
}

void describe_stress(CLI::App& command, Request& request) {
  beans::driver::StressOptions& stress = request.stress;
  add_number(command, "--seconds", stress.seconds, 0, 1e7, "How long to go on, after building (default: 60)");
  add_number(command, "--runs", stress.most_runs, 1, 1 << 30, "Stop after this many runs of each kind");
  add_number(command, "--seed", stress.first_seed, 0, 0x1p62, "The first schedule's seed (default: 1)");
  add_number(command, "--timeout", stress.hang_seconds, 0.01, 1e7,
             "Seconds after which a run counts as a hang");
  add_number(command, "--preemptions", stress.most_preemptions, 0, 100,
             "Try all schedules with up to so many (default: 3)");
  add_number(command, "--stall", stress.stall_milliseconds, 0, 1e9,
             "Milliseconds for which a task that could run may be held up (default: 50)");
  add_choice(command, "--only", stress.only,
             {{"controlled", beans::driver::Phase::Controlled}, {"threads", beans::driver::Phase::Threads}},
             "Make only the controlled runs, or only those on real threads");
  command.add_option("--replay", stress.replay, "Run the one schedule that a failure has printed")
      ->type_name("SCHEDULE")
      ->excludes("--only");
  command.add_flag("--ignore-output", stress.ignore_output, "Allow standard output to differ between runs");
  add_pass_options(command, request.options.passes);
}

void describe_bench(CLI::App& command, beans::driver::BenchOptions& bench) {
  command
      .add_option("--variant", bench.variants, "Compare these with the default, such as rc=shared+workers=1")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->type_name("A+B,...");
  add_number(command, "--width", bench.width_percent, 0.01, 1000,
             "Stop when every interval is within this many percent (default: 5)");
  add_number(command, "--seconds", bench.seconds, 0, 1e7, "Or after this long, building aside (default: 30)");
  add_number(command, "--rounds", bench.rounds, 2, 100000, "Time each variant exactly so often instead");
  add_choice(command, "--clock", bench.judges_cpu_time, {{"wall", false}, {"cpu", true}},
             "The time that widths, noise and regressions go by (default: wall)");
  command.add_option("-j,--workers", bench.workers, "The most workers (default: all CPUs)")
      ->check(CLI::Range(1U, kMostWorkers));
  command.add_flag("--no-counts", bench.skips_counts, "Only time; count no operations");
  command.add_option("--json", bench.json_path, "Save the results there too")->type_name("OUT");
  command.add_option("--report", bench.report_path, "Write them there as a web page")->type_name("OUT.html");
  command.add_option("--baseline", bench.baseline_path, "Compare with results that --json has saved")
      ->type_name("SAVED.json");
  add_number(command, "--fail-above", bench.fail_above_percent, 0, 1e6,
             "End with status 1 if a variant is surely more percent slower than in the baseline")
      ->needs("--baseline");
}

void describe_commands(CLI::App& app, Request& request) {
  CLI::App& run =
      add_running_command(app, request, "run", "Compile a program, unless it is cached, and run it");
  run.add_option("-j,--workers", request.workers, "Threads that compute (default: all CPUs)")
      ->check(CLI::Range(1U, kMostWorkers));
  run.add_flag("--interpret", request.interprets,
               "Start at once, with no C++ compiler; the program runs slower");
  add_number(run, "--ranks", request.ranks, 1, kMostLocalRanks,
             "Run as this many MPI processes, with -j workers each")
      ->excludes("--interpret");
  add_build_options(run, request.options);

  CLI::App& build =
      add_file_command(app, request, "build", "Make an executable that needs no beans installation");
  build.add_option("-o,--output", request.output_path, "Where to write it")->required();
  build.add_flag("--native", request.options.is_for_this_machine,
                 "Use this machine's vector instructions, as `run` does");
  add_file_command(app, request, "check", "Report errors only");
  CLI::App& emit =
      add_file_command(app, request, "emit", "Print the program as one stage of the compiler leaves it");
  emit.add_flag("--positions", request.options.prints_positions,
                "Say in the IR where in the source each part is");
  add_choice(emit, "--stage", request.stage,
             {{"lowered", Output::Lowered},
              {"pure", Output::Pure},
              {"rc", Output::Rc},
              {"low", Output::Low},
              {"cpp", Output::Cpp}},
             "λpure before or after optimisation, λRC (the default), the low-level IR, or C++");
  add_file_command(app, request, "explain", "Say what is reused, borrowed and allocated, by source line");

  describe_stress(
      add_running_command(app, request, "stress", "Run a program under many schedules, with every check"),
      request);
  describe_bench(
      add_running_command(app, request, "bench", "Time a program with atomic and hybrid counts, and more"),
      request.bench);
  app.add_subcommand("passes", "List the passes that can be turned off, in order");
  app.add_subcommand("primitives", "List the primitives that a .lrc file may use");
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): CLI11 throws only for a faulty description
int main(int argc, char** argv) {
  // Or the heap of the compiler's thread grows by a system call for every few pages.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 4 << 20);
  Request request;
  CLI::App app("Compiles Lean 4 programs to native code on a parallel reference-counting runtime.", "beans");
  app.set_version_flag("--version", "beans " + beans::driver::version());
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
  if (request.command == "primitives") return fmt::print("{}", beans::ir::reference_of_primitives()), 0;
  if (request.command != "passes") return perform(request);
  for (const std::string& name : beans::pipeline::pass_names()) fmt::print("{}\n", name);
  return 0;
}
