// Carries out what the command line asks for.
#include "compiler/driver/commands.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <new>

#include "compiler/driver/cache.h"
#include "compiler/driver/failure.h"
#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/machine.h"
#include "compiler/driver/mpi.h"
#include "compiler/driver/process.h"
#include "compiler/driver/toolchain.h"

namespace beans::driver {
namespace {

[[noreturn]] void run(Invocation invocation, const Request& request) {
  BuildOptions& options = invocation.options;
  // Else a run that does not stop would seem to show that nothing is copied.
  if (std::getenv("BEANS_STOP_AT_COPY") != nullptr && !options.stats)
    fmt::print(stderr, "beans: warning: BEANS_STOP_AT_COPY needs --stats\n");
  options.uses_mpi = request.ranks != 0;
  bool interprets = request.interprets;
  if (!interprets && !options.uses_mpi && invocation.source.front.kind != Front::Cpp && !has_cpp_compiler()) {
    fmt::print(stderr,
               "beans: note: no C++ compiler was found, so this runs in the interpreter, which is slower\n");
    interprets = true;
  }
  Command command{invocation.arguments};
  std::vector<std::string>& arguments = command.arguments;
  if (interprets) {
    arguments.insert(arguments.begin(),
                     {interpreter_executable(options), cached_bytecode(invocation.source, options)});
  } else {
    options.is_for_this_machine = true;
    arguments.insert(arguments.begin(), cached_executable(invocation.source, options));
  }
  unsigned workers = request.workers;
  if (options.uses_mpi) {
    command = on_local_ranks(arguments, request.ranks);
    if (workers == 0 && std::getenv("BEANS_WORKERS") == nullptr)
      workers = std::max(available_cpus() / request.ranks, 1U);
  }
  if (workers > 0) command.environment.emplace_back("BEANS_WORKERS", std::to_string(workers));
  become(command.arguments, command.environment);
}

// Before the work that would fill it.
void check_output(const Source& source, const std::filesystem::path& output) {
  std::error_code missing;
  if (std::filesystem::equivalent(source.path, output, missing)) {
    throw Failure(fmt::format("the output would overwrite the source file '{}'", output.string()));
  }
  if (output.has_parent_path() && !std::filesystem::is_directory(output.parent_path(), missing)) {
    throw Failure(fmt::format("cannot write '{}': there is no such directory", output.string()));
  }
}

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Failure("cannot write to standard output");
  }
}

int dispatch(const Request& request) {
  Invocation invocation{open_source(request.file, request.front), request.arguments, request.options};
  const std::string& command = request.command;
  if (request.is_shared) {
    invocation.options.library =
        command == "build" ? std::filesystem::path(request.output_path).filename() : "libexports.so";
    if (invocation.options.library.find(".so") == std::string::npos)
      throw Failure(
          fmt::format("a shared library is named like libNAME.so, and not '{}'", request.output_path));
  }
  if (command == "run") run(invocation, request);
  if (command == "stress") return stress(invocation, request.stress);
  if (command == "bench") {
    check_output(invocation.source, request.bench.json_path);
    check_output(invocation.source, request.bench.report_path);
    return bench(invocation, request.bench);
  }
  if (command == "build") {
    check_output(invocation.source, request.output_path);
    for (const std::string& link : request.options.links) check_output({link}, request.output_path);
    request.is_shared
        ? build_library(invocation.source, invocation.options, request.output_path)
        : install_executable(cached_executable(invocation.source, invocation.options), request.output_path);
  } else {
    Output output = command == "check"     ? Output::Nothing
                    : command == "explain" ? Output::Explanation
                                           : request.stage;
    print(compile(invocation.source, invocation.options, output).text);
  }
  return 0;
}

}  // namespace

int perform(const Request& request) {
  try {
    return dispatch(request);
  } catch (const SourceErrors& errors) {
    fmt::print(stderr, "{}", errors.what());
  } catch (const std::bad_alloc&) {
    fmt::print(stderr, "beans: error: out of memory\n");
  } catch (const std::runtime_error& failure) {
    fmt::print(stderr, "beans: error: {}\n", failure.what());
  } catch (const std::exception& fault) {
    fmt::print(stderr, "beans: internal error: {}\n", fault.what());
  }
  return 1;
}

}  // namespace beans::driver
