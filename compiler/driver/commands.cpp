// Carries out what the command line asks for.
#include "compiler/driver/commands.h"

#include <fmt/core.h>

#include <cstdio>
#include <filesystem>
#include <new>

#include "compiler/driver/cache.h"
#include "compiler/driver/failure.h"
#include "compiler/driver/files.h"
#include "compiler/driver/process.h"

namespace beans::driver {
namespace {

[[noreturn]] void run(const Invocation& invocation, unsigned workers) {
  std::vector<std::string> arguments = invocation.arguments;
  arguments.insert(arguments.begin(), cached_executable(invocation.source, invocation.options));
  Environment environment;
  if (workers > 0) environment.emplace_back("BEANS_WORKERS", std::to_string(workers));
  become(arguments, environment);
}

void build(const Invocation& invocation, const std::string& output_path) {
  std::error_code missing;
  if (std::filesystem::equivalent(invocation.source.path, output_path, missing)) {
    throw Failure(fmt::format("the output would overwrite the source file '{}'", output_path));
  }
  install_executable(cached_executable(invocation.source, invocation.options), output_path);
}

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Failure("cannot write to standard output");
  }
}

int dispatch(const Request& request) {
  Invocation invocation{{request.file, read_file(request.file)}, request.arguments, request.options};
  const std::string& command = request.command;
  if (command == "run") run(invocation, request.workers);
  if (command == "stress") return stress(invocation, request.stress);
  if (command == "bench") {
    bench(invocation, request.bench);
  } else if (command == "build") {
    build(invocation, request.output_path);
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
