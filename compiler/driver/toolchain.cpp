// The system's C++ compiler, set up for one variant of the runtime.
#include "compiler/driver/toolchain.h"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <sstream>

#include "compiler/driver/failure.h"
#include "compiler/driver/files.h"
#include "compiler/driver/installation.h"

namespace beans::driver {
namespace {

constexpr size_t kLongestReport = 4000;

// A variable may name a compiler with arguments of its own, such as "ccache g++".
std::vector<std::string> chosen_compiler(const char* variable, const std::string& value) {
  std::vector<std::string> words{value};
  if (!find_program(value)) {
    std::istringstream stream(value);
    words.assign(std::istream_iterator<std::string>(stream), {});
  }
  std::optional<std::string> path = words.empty() ? std::nullopt : find_program(words[0]);
  if (!path) {
    throw Failure(
        fmt::format("the C++ compiler '{}' that {} names was not found; unset it, or install GCC 12 or "
                    "Clang 14 or newer (on Debian: sudo apt install g++)",
                    value, variable));
  }
  words[0] = *path;
  return words;
}

std::vector<std::string> find_compiler() {
  for (const char* variable : {"BEANS_CXX", "CXX"}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return chosen_compiler(variable, value);
  }
  for (const char* name : {BEANS_BUILD_CXX, "c++", "g++", "clang++"}) {
    if (std::optional<std::string> path = find_program(name)) return {*path};
  }
  return {};
}

}  // namespace

bool has_cpp_compiler() { return !find_compiler().empty(); }

Toolchain::Toolchain(const BuildOptions& options)
    : compiler_(find_compiler()),
      optimisation_(options.optimisation),
      is_explored_(options.is_explored),
      library_(options.library) {
  if (compiler_.empty()) {
    throw Failure(
        "no C++ compiler was found in PATH; install GCC 12 or Clang 14 or newer (on Debian: sudo apt install "
        "g++), or name one in BEANS_CXX");
  }
  auto add = [&](std::initializer_list<std::string> flags) { flags_.insert(flags_.end(), flags); };
  add({"-std=c++20", optimisation_ == 0 && !options.stats && !options.check_heap ? "-g" : "-g1", "-w",
       "-fno-strict-aliasing", "-ffp-contract=off", "-fno-math-errno", "-fno-finite-loops",
       "-I" + include_directory()});

  // Without it, GCC vectorises no loop whose arrays it must first test for overlap.
  if (optimisation_ >= 2) vector_flags_.emplace_back("-ftree-vectorize");
#ifdef __x86_64__
  // A level, and not -march=native, so that machines that share a cache can tell their programs apart.
  if (options.is_for_this_machine && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
      __builtin_cpu_supports("fma"))
    vector_flags_.emplace_back("-march=x86-64-v3");
#endif
  if (options.counting == Counting::Atomic) add({"-DBEANS_ALL_ATOMIC"});
  if (options.counting == Counting::Shared) add({"-DBEANS_ALL_SHARED"});
  if (!library_.empty()) add({"-fPIC", "-ftls-model=initial-exec", "-fvisibility-inlines-hidden"});
  if (options.stats) add({"-DBEANS_STATS"});
  if (options.check_heap) add({"-DBEANS_CHECK_HEAP"});

  if (options.stats || options.check_heap || options.sanitizer != Sanitizer::None) add({"-DBEANS_OBSERVED"});
  if (options.sanitizer == Sanitizer::Thread) {
    add({"-fsanitize=thread", "-fno-omit-frame-pointer"});
  } else if (options.sanitizer == Sanitizer::Address) {
    add({"-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-fno-omit-frame-pointer"});
  }
  archive_ = runtime_archive(options);
}

std::string Toolchain::identity() const {
  return quote_command(compile({}, codegen::Effort::Vectors, {}).arguments) + fingerprint(compiler_[0]) +
         fingerprint(archive_) + fingerprint(include_directory() + "/beans") +
         (is_explored_ ? fingerprint(explorer_archive()) : "");
}

std::string Toolchain::description() const {
  std::vector<std::string> arguments = compiler_;
  arguments.emplace_back("--version");
  const std::string output = run_command({arguments}).output;
  return output.substr(0, output.find('\n'));
}

Command Toolchain::command(std::vector<std::string> arguments, const std::string& output) const {
  arguments.insert(arguments.begin(), compiler_.begin(), compiler_.end());
  arguments.insert(arguments.end(), {"-o", output});
  return {.arguments = std::move(arguments),
          .environment = {{"TMPDIR", std::filesystem::path(output).parent_path()}}};
}

Command Toolchain::compile(const std::string& source, codegen::Effort effort,
                           const std::string& assembly) const {
  const int most = effort >= codegen::Effort::Full     ? optimisation_
                   : effort == codegen::Effort::Little ? 1
                                                       : 0;
  std::vector<std::string> arguments = flags_;
  arguments.insert(arguments.end(), {fmt::format("-O{}", std::min(optimisation_, most)), "-S", source});
  // Or the time of a small hot function would vary by a tenth with the size of the code before it.
  if (effort >= codegen::Effort::Full) arguments.emplace_back("-falign-functions=64");
  if (effort == codegen::Effort::Vectors)
    arguments.insert(arguments.end(), vector_flags_.begin(), vector_flags_.end());
  return command(std::move(arguments), assembly);
}

Command Toolchain::compile_users(const Source& source, const std::string& step,
                                 const std::string& output) const {
  std::vector<std::string> arguments = flags_;
  const bool is_c = !is_cpp_file(source.path);
  if (is_c) std::erase(arguments, "-std=c++20");
  std::erase(arguments, "-fno-math-errno");
  // A function of the real <lean/lean.h> that is missing here would otherwise fail only at the link.
  std::erase(arguments, "-w");
  if (is_c) arguments.emplace_back("-Werror=implicit-function-declaration");
  arguments.push_back("-I" + include_directory() + "/beans/c");
  for (const std::string& root : source.front.module_roots) arguments.insert(arguments.end(), {"-I", root});
  // The explorer answers these calls itself, so the link goes without the sanitizer's library.
  if (is_explored_ && source.front.kind == Front::Cpp) arguments.emplace_back("-fsanitize=thread");
  arguments.insert(arguments.end(),
                   {"-g", fmt::format("-O{}", optimisation_), step, is_c ? "-xc" : "-xc++", source.path});
  return command(std::move(arguments), output);
}

Command Toolchain::assemble(const std::string& assembly, const std::string& object) const {
  return command({"-c", assembly}, object);
}

Command Toolchain::link(const std::vector<std::string>& objects, const std::string& executable) const {
  std::vector<std::string> arguments = flags_;
  arguments.insert(arguments.end(), objects.begin(), objects.end());
  if (is_explored_)
    arguments.insert(arguments.end(), {"-Wl,--whole-archive", explorer_archive(), "-Wl,--no-whole-archive"});
  // Its threads outlive a `dlclose`, and two libraries must not find each other's runtimes.
  if (!library_.empty()) {
    arguments.insert(arguments.end(),
                     {"-shared", "-Wl,-z,nodelete", "-Wl,-Bsymbolic", "-Xlinker", "-soname=" + library_,
                      "-Xlinker", "--version-script=" + executable + ".symbols"});
  }
  arguments.insert(arguments.end(), {archive_, "-ltbb", "-lboost_context", "-lgmp", "-pthread"});
  return command(std::move(arguments), executable);
}

Command Toolchain::probe(std::vector<std::string> inputs, const std::string& symbol,
                         const std::string& output) const {
  inputs.insert(inputs.begin(), {"-nostartfiles", "-Wl,--entry=0", "-Wl,--unresolved-symbols=ignore-all",
                                 "-no-pie", "-Wl,--undefined=" + symbol, "-Wl,--trace-symbol=" + symbol});
  inputs.emplace_back("-lm");
  Command probe = command(std::move(inputs), output);
  probe.environment.emplace_back("LC_ALL", "C");
  return probe;
}

void Toolchain::check(const Finished& finished, const std::string& output) const {
  if (finished.status == 0 && std::filesystem::exists(output)) return;
  if (finished.errors.find("undefined reference") != std::string::npos)
    throw Failure("a symbol is missing; name its file or library with --link\n" +
                  finished.errors.substr(0, kLongestReport));
  std::string advice =
      finished.errors.find("cannot find -l") != std::string::npos
          ? "install the runtime's libraries (on Debian: sudo apt install libtbb-dev "
            "libboost-context-dev libgmp-dev)"
          : "beans needs GCC 12 or Clang 14 or newer, and `beans emit --stage=cpp` shows the source";
  throw Failure(fmt::format("the C++ compiler '{}' failed with status {}; {}\n{}", compiler_[0],
                            finished.status, advice, finished.errors.substr(0, kLongestReport)));
}

}  // namespace beans::driver
